#pragma once

#include <geokos/bvh/detail/error_bounds.hpp>
#include <geokos/parallel/detail/lanes.hpp>

// Whether two triangles are disjoint in the xy plane, apart from the vertices that they share.

namespace geokos::impl {

template <class Float>
using LaneTriangle = Kokkos::Array<Vec3<Float>, 3>;

/// An AABB in each lane.
template <class Float>
struct LaneBox {
  Vec3<Float> low, high;

  KOKKOS_FORCEINLINE_FUNCTION static LaneBox enclose(LaneTriangle<Float> const& points) {
    LaneBox box{points[0], points[0]};
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] = lane_min(lane_min(points[0][axis], points[1][axis]), points[2][axis]);
      box.high[axis] = lane_max(lane_max(points[0][axis], points[1][axis]), points[2][axis]);
    }
    return box;
  }

  /// The distance to another box along an axis; negative if they overlap on it.
  template <class Other>
  KOKKOS_FORCEINLINE_FUNCTION Float get_gap(Other const& other, int axis) const {
    return lane_max(low[axis] - other.high[axis], other.low[axis] - high[axis]);
  }

  template <class Other>
  KOKKOS_FORCEINLINE_FUNCTION Float get_max_gap(Other const& other) const {
    return lane_max(lane_max(get_gap(other, 0), get_gap(other, 1)), get_gap(other, 2));
  }
};

/// A triangle of a pair. Its z coordinates are ignored.
template <class Float>
struct ProjectedTriangle {
  LaneTriangle<Float> points;
  Vec3<Float> shared;  ///< for each corner: `huge_length` if the other triangle has it too, and otherwise 0

  /// Twice the areas that are positive if this triangle is counterclockwise and the other is outside it.
  struct Clearance {
    Float of_triangle;  ///< if they share no vertex: all its corners are beyond one edge
    Float of_corners;   ///< otherwise: each unshared corner is beyond an edge through the shared ones
  };

  KOKKOS_FORCEINLINE_FUNCTION Clearance measure_clearance(ProjectedTriangle const& other) const {
    Vec3<Float> beyond[3], of_edge, of_corner;
    for (int k = 0; k < 3; ++k) {
      for (int edge = 0; edge < 3; ++edge) beyond[k][edge] = measure_beyond(edge, other.points[k]);
      of_corner[k] = get_max(beyond[k] - Vec3<Float>{shared.z, shared.x, shared.y}) + other.shared[k];
    }
    for (int edge = 0; edge < 3; ++edge)
      of_edge[edge] = get_min({beyond[0][edge], beyond[1][edge], beyond[2][edge]});
    Float const area = -measure_beyond(0, points[2]);
    return {lane_min(area, get_max(of_edge)), lane_min(area, get_min(of_corner))};
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static Float get_min(Vec3<Float> const& a) {
    return lane_min(lane_min(a.x, a.y), a.z);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Float get_max(Vec3<Float> const& a) {
    return lane_max(lane_max(a.x, a.y), a.z);
  }

  KOKKOS_FORCEINLINE_FUNCTION Float measure_beyond(int edge, Vec3<Float> const& p) const {
    Vec3<Float> const from = p - points[edge], to = p - points[(edge + 1) % 3];
    return from.y * to.x - from.x * to.y;
  }
};

/// Moving three points by `error` changes twice their area by at most `error` times their perimeter.
template <class Float>
KOKKOS_FORCEINLINE_FUNCTION Float bound_area_error(LaneBox<Float> const& first, LaneBox<Float> const& second,
                                                   Float error) {
  Float const width = lane_max(first.high.x, second.high.x) - lane_min(first.low.x, second.low.x);
  Float const height = lane_max(first.high.y, second.high.y) - lane_min(first.low.y, second.low.y);
  return 2 * error * (width + height + 4 * error);
}

}  // namespace geokos::impl
