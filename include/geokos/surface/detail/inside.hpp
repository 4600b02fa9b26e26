#pragma once

#include <geokos/surface/detail/nearest_search.hpp>
#include <geokos/surface/detail/winding.hpp>
#include <geokos/topology/detail/hash_table.hpp>

// The inside test is the winding number of the closure, except in the gaps that rounding leaves between parts
// that touch.

namespace geokos::impl {

/// The lanes in `active_mask` that may be within the gap width of a cap, a sheet or a buried triangle.
template <class Lanes>
GEOKOS_PRECOMPILED GEOKOS_TRAVERSAL_FUNCTION Mask find_gap_lanes(SurfaceData const& surface,
                                                                 Packet<Lanes> const& packet,
                                                                 Mask active_mask) {
  auto const origins = get_ray_origins(packet, surface.to_bvh);
  auto const radius = origins.error_bound + surface.to_bvh.round_length_up(surface.solid.gap_width);
  Mask near_mask = 0;
  traverse(
      surface.solid.hidden_nodes,
      [&](BvhNode<Obb> const& node) GEOKOS_INLINE_LAMBDA {
        return packet.lanes.any(active_mask &
                                not_greater(node.bound.squared_distance(origins.point), radius * radius));
      },
      for_each_item([&](int sorted_index) GEOKOS_INLINE_LAMBDA {
        PrecomputedTriangle const& triangle = fetch(surface.solid.hidden_triangles[sorted_index]);
        auto const limit = radius + triangle.error_bound;
        near_mask |= not_greater(triangle.squared_distance(origins.point), limit * limit);
      }));
  return near_mask & active_mask;
}

/// Classifies a point that may be in a gap. Unless the boundary of the solid is near, it is inside if a point
/// a few gap widths away in any octant is.
GEOKOS_OUT_OF_LINE_FUNCTION inline Mask classify_near_gap(SurfaceData surface, Vec3d p) {
  double const step = 4 * surface.solid.gap_width;
  auto const origin = get_ray_origins(make_packet(p), surface.to_bvh);
  double const inverse_unit = surface.to_bvh.get_unit_at(p).factor;
  NearestTriangle const nearest = find_nearest_among_ties(
      surface.mesh, p, origin.point, origin.error_bound + surface.to_bvh.round_length_up(step), inverse_unit);
  if (nearest.squared_distance == 0) return 1;
  bool const is_near_boundary = nearest.squared_distance <= square(step * inverse_unit);
  // Sample 0 is p. It would count as inside on a face that is buried between two cavities.
  int const first = !is_near_boundary && surface.solid.has_cavities ? 1 : 0;
  for (int i = first; i < (is_near_boundary ? 1 : 9); ++i) {
    std::uint64_t const bits = mix_bits(static_cast<std::uint64_t>(i));
    Vec3d direction{};
    for (int axis = 0; axis < 3 && i > 0; ++axis)
      direction[axis] =
          ((i >> axis & 1) != 0 ? 1 : -1) * static_cast<double>(256 + (bits >> 10 * axis) % 1024);
    if (classify_by_winding(surface, make_packet(p + step * normalized(direction)), 1, 0.0F) != 0) return 1;
  }
  return 0;
}

/// The lanes in `active_mask` that are inside or on the surface. No triangle of the mesh is nearer to a lane
/// than its `clearance`, in BVH space, which may be zero.
template <class Lanes>
KOKKOS_FORCEINLINE_FUNCTION Mask classify_inside(SurfaceData const& surface, Packet<Lanes> const& packet,
                                                 Mask active_mask, typename Lanes::Float clearance) {
  Mask const gap_mask =
      surface.solid.hidden_nodes.is_empty() ? 0 : find_gap_lanes(surface, packet, active_mask);
  Mask inside =
      classify_by_winding(surface, packet, active_mask & ~gap_mask, clearance - surface.solid.clearance_loss);
  for_each_lane<Lanes>(gap_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
    inside |= classify_near_gap(surface, packet.points[lane]) << lane;
  });
  return inside;
}

}  // namespace geokos::impl
