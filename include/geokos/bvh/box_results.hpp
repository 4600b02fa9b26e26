#pragma once

#include <geokos/shapes/ray.hpp>

// What the traversals of a `Bvh` pass to a callback. The callback may lower the limit that it refers to,
// which prunes the rest of that query. A negative limit ends it.

namespace geokos {

/// A box within `max_distance` of a query point.
struct NearBox {
  int index;
  double distance;  ///< 0 for a point in the box
  double& max_distance;
};

/// A box that a ray or a segment enters no later than `max_t`.
struct HitBox {
  int index;
  double enter, exit;  ///< as in `intersect_ray_box`
  double& max_t;
};

}  // namespace geokos
