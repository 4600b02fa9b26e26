#pragma once

#include <geokos/math/angle.hpp>
#include <geokos/surface/detail/crossings.hpp>
#include <geokos/surface/detail/curve/data.hpp>

namespace geokos::impl::planar {

/// Sums, exactly, the weights of the edges that a ray along +x crosses from each lane in `active_mask`. An
/// end at the height of a ray counts as below it.
template <class Lanes>
GEOKOS_TRAVERSAL_FUNCTION Crossings<Lanes> count_edge_crossings(EdgeBvh const& bvh,
                                                                BvhTransform const& to_bvh,
                                                                Packet<Lanes> const& packet,
                                                                Mask active_mask) {
  Crossings<Lanes> crossings;
  AxisRays const rays(get_ray_origins(packet, to_bvh).point, {.axis = 0, .sign = +1});
  auto const add_edge = [&](int sorted_index) GEOKOS_INLINE_LAMBDA {
    RoundedTriangle const& rounded = bvh.mesh.rounded[sorted_index];
    Aabb aabb{};
    aabb.set({component_min(rounded[0], rounded[1]), component_max(rounded[0], rounded[1])});
    Mask const near_mask = rays.intersect(aabb) & active_mask;
    if (near_mask == 0) return;
    CurveEdge const& edge = bvh.get_edge(sorted_index);
    Box<double> const box = bvh.get_ends(sorted_index).get_box();
    int const ascent = edge.support.start.y < edge.support.end.y ? 1 : -1;
    for_each_lane<Lanes>(near_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      Vec3d const p = packet.points[lane];
      int const side = orient(edge.support, p);
      if (side == ascent && box.low.y <= p.y && p.y < box.high.y) crossings.count[lane] += side * edge.weight;
      crossings.touching |= Mask{side == 0 && box.contains(p)} << lane;
    });
  };
  auto const test = [&](BvhNode<Aabb> const& node) GEOKOS_INLINE_LAMBDA {
    return packet.lanes.any(rays.intersect(node.bound) & active_mask);
  };
  traverse(bvh.mesh.aabbs, test, for_each_item(add_edge));
  return crossings;
}

/// What the ends of an open curve add to its crossing count at p, to give the winding number.
KOKKOS_INLINE_FUNCTION double compute_end_term(CurveData const& curve, Vec3d p) {
  double sum = 0;
  for (int i = 0; i < curve.end_count; ++i) {
    Vec3d const offset = p - curve.ends[i].position;
    sum = fma(double(curve.ends[i].excess), Kokkos::atan2(offset.y == 0 ? 0.0 : offset.y, offset.x), sum);
  }
  return sum / (2 * pi<double>);
}

struct Containment {
  Mask inside = 0;    ///< the boundary included
  Mask touching = 0;  ///< on an edge that signed queries measure to
};

template <class Lanes>
KOKKOS_FORCEINLINE_FUNCTION Containment classify_points(CurveData const& curve, Packet<Lanes> const& packet) {
  Mask active_mask = packet.active;
  for (int lane = 0; lane < Lanes::per_thread; ++lane)
    active_mask &= ~(Mask{curve.end_count == 0 && !curve.box.contains(packet.points[lane])} << lane);
  auto const walls = count_edge_crossings(curve.boundary, curve.to_bvh, packet, active_mask);
  auto const caps = curve.caps.edges != nullptr
                        ? count_edge_crossings(curve.caps, curve.to_bvh, packet, active_mask)
                        : Crossings<Lanes>{};
  Containment result{walls.touching | caps.touching, walls.touching};
  for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
    double winding = walls.count[lane] + caps.count[lane];
    if (curve.inside_rule == InsideRule::winding_number)
      winding += compute_end_term(curve, packet.points[lane]);
    result.inside |= Mask{abs(winding) > 0.5 + winding_error_per_edge * curve.end_count} << lane;
  });
  return result;
}

}  // namespace geokos::impl::planar
