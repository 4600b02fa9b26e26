#pragma once

#include "meshes.hpp"

// Reference results that loop over every triangle, without a BVH.

namespace geokos::test {

struct NearestTriangle {
  double distance;
  int triangle;
};

/// The triangle that minimizes the distance of `closest_point_on_triangle`. Ties go to the lowest index.
NearestTriangle find_nearest_brute_force(Mesh const& mesh, Vec3d p);

/// The sum of the solid angles over 4 pi, in long double. It is accurate to 1e-9 for points 1e-9 from the
/// surface.
double sum_winding_number(Mesh const& mesh, Vec3d p);

/// -1 inside a closed mesh, 0 on it and +1 outside, from an oblique ray in rational arithmetic.
int classify_point_exactly(Mesh const& mesh, Vec3d p);

}  // namespace geokos::test
