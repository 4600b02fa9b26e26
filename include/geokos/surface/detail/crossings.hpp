#pragma once

#include <geokos/bvh/detail/packet.hpp>
#include <geokos/shapes/detail/axis_crossing.hpp>
#include <geokos/shapes/incidence.hpp>
#include <geokos/surface/detail/triangle_bvh.hpp>

namespace geokos::impl {

template <class Lanes>
struct Crossings {
  PerLane<Lanes, int> count{};  ///< exits through the front of a triangle, less entries
  Mask touching = 0;            ///< the lanes whose origin lies on a triangle
};

/// The origins of rays along an axis, in BVH space. Clamping one that is outside the mesh's cube does not
/// change what its ray intersects.
template <class Lanes>
KOKKOS_FORCEINLINE_FUNCTION BvhPoints<Lanes> get_ray_origins(Packet<Lanes> const& packet,
                                                             BvhTransform const& to_bvh) {
  return packet.to_bvh_space(to_bvh, 2);
}

/// Calls `visit(sorted_index, estimate)` for each triangle near the rays of `active_mask`.
template <class Lanes, class Bound, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void trace_axis_rays(Lanes lanes, TriangleBvh<Bound> const& mesh,
                                                 BvhPoints<Lanes> const& origins, Mask active_mask,
                                                 AxisDirection direction, Visit const& visit) {
  AxisRays const rays(origins.point, direction);
  auto const test = [&](BvhNode<Aabb> const& node) GEOKOS_INLINE_LAMBDA {
    Mask hit_mask = rays.intersect(node.bound) & active_mask;
    if (node.bound.is_loose) [[unlikely]] {
      Bound const& obb = mesh.obbs.nodes[&node - mesh.aabbs.nodes].bound;
      hit_mask &= obb.may_intersect(origins.point, direction.axis, origins.error_bound);
    }
    return lanes.any(hit_mask);
  };
  traverse(mesh.aabbs, test, for_each_item([&](int i) GEOKOS_INLINE_LAMBDA {
             visit(i, mesh.precomputed[i].estimate_crossing(origins.point, direction, origins.error_bound));
           }));
}

/// Traces one ray again, and decides each possible crossing with exact predicates.
template <class Bound>
GEOKOS_OUT_OF_LINE_FUNCTION Crossings<OneLane> count_exactly(TriangleBvh<Bound> mesh, Vec3d p,
                                                             BvhPoints<OneLane> origin,
                                                             AxisDirection direction) {
  Crossings<OneLane> crossings;
  trace_axis_rays(OneLane{}, mesh, origin, 1, direction, [&](int sorted_index, CrossingEstimate estimate) {
    if (estimate.possible == 0) return;
    auto const corners = mesh.get_oriented(sorted_index);
    crossings.count[0] +=
        get_z_crossing(direction.rotate_to_z(p), direction.rotate_to_z(corners[0]),
                       direction.rotate_to_z(corners[1]), direction.rotate_to_z(corners[2]));
    crossings.touching |= Mask{is_on_triangle(p, corners[0], corners[1], corners[2])};
  });
  return crossings;
}

/// Counts, exactly, the crossings of a ray from each lane in `active_mask`.
template <class Lanes, class Bound>
KOKKOS_FORCEINLINE_FUNCTION Crossings<Lanes> count_crossings(TriangleBvh<Bound> const& mesh,
                                                             Packet<Lanes> const& packet,
                                                             BvhPoints<Lanes> const& origins,
                                                             Mask active_mask, AxisDirection direction) {
  Crossings<Lanes> crossings;
  Mask undecided = 0;
  auto const add_crossing = [&](int, CrossingEstimate estimate) GEOKOS_INLINE_LAMBDA {
    undecided |= estimate.possible & ~estimate.certain;
    for (int lane = 0; lane < Lanes::per_thread; ++lane)
      crossings.count[lane] += (estimate.certain & active_mask & 1U << lane) != 0 ? estimate.facing : 0;
  };
  trace_axis_rays(packet.lanes, mesh, origins, active_mask, direction, add_crossing);
  for_each_lane<Lanes>(undecided & active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
    auto const exact = count_exactly(mesh, packet.points[lane], origins.get_lane(lane), direction);
    crossings.count[lane] = exact.count[0];
    crossings.touching |= exact.touching << lane;
  });
  return crossings;
}

}  // namespace geokos::impl
