#pragma once

#include <geokos/surface/curve_results.hpp>
#include <geokos/surface/detail/curve/data.hpp>
#include <geokos/surface/detail/hit_point.hpp>

namespace geokos::impl::planar {

/// +1 if p is to the left of a ray's line, -1 if it is to the right, and 0 if it is on it. It is exact.
KOKKOS_FORCEINLINE_FUNCTION int orient_ray(RaySegment const& ray, Vec3d p) {
  if (ray.is_segment) return orient({ray.origin, ray.target}, p);
  return orient_line(ray.origin, ray.target, p, Vec3d{p.x, p.y, 1});
}

/// The upright plane through a line. Its positive side is to the right.
KOKKOS_FORCEINLINE_FUNCTION PlanePoints make_upright_plane(Line const& line) {
  return {line.start, line.end, Vec3d{line.start.x, line.start.y, max_norm(line.get_direction())}};
}

/// The hits at one point of a ray, represented by the lowest segment. A segment that is collinear with the
/// ray is not hit.
struct EdgeHit {
  double t = infinity<double>, fraction = 0;
  HitInterval interval{};
  int segment = -1;
  Feature feature = Feature::none;
  int facing = 0;          ///< for the caller's order of the vertices
  int half_crossings = 0;  ///< the sum of the repaired facings, doubled except at a vertex

  KOKKOS_FORCEINLINE_FUNCTION bool found() const { return segment >= 0; }

  KOKKOS_FORCEINLINE_FUNCTION CurveHit<double> to_curve_hit(CurveData const& curve) const {
    if (!found()) return {};
    return {t, fraction, facing * curve.segments.edges[segment].weight, segment, curve.tags(segment).tag};
  }
};

GEOKOS_OUT_OF_LINE_FUNCTION inline int compare_edge_hits_exactly(CurveEdge const* edges, RaySegment ray,
                                                                 EdgeHit first, EdgeHit second) {
  HitPoint const point(make_upright_plane(edges[first.segment].support), first.feature, first.facing);
  return get_hit_side(ray, point, make_upright_plane(edges[second.segment].support)) * second.facing;
}

/// The exact sign of the first hit's t minus the second's.
KOKKOS_FORCEINLINE_FUNCTION int compare_edge_hits(CurveData const& curve, RaySegment const& ray,
                                                  EdgeHit const& first, EdgeHit const& second) {
  if (first.interval.high < second.interval.low) return -1;
  if (first.interval.low > second.interval.high) return 1;
  return first.segment == second.segment
             ? 0
             : compare_edge_hits_exactly(curve.segments.edges, ray, first, second);
}

/// Hit or miss is exact, apart from the comparison of t with the range.
KOKKOS_INLINE_FUNCTION EdgeHit intersect_edge(RaySegment const& ray, CurveEdge const& edge) {
  auto const [a, b] = edge.support;
  int const side_a = orient_ray(ray, a);
  int const side_b = orient_ray(ray, b);
  if (side_a == side_b) return {};
  int const facing = side_b > side_a ? 1 : -1;
  int const start = orient(edge.support, ray.origin);
  int const end = ray.is_segment ? orient(edge.support, ray.target) : -facing;
  if (start == -facing || end == facing) return {};

  Scale<double> const scale = get_scale(a - ray.origin, b - ray.origin);
  Scale<double> const ray_scale = get_scale(ray.get_direction());
  Vec3d const u = (a - ray.origin) * scale.factor;
  Vec3d const v = (b - ray.origin) * scale.factor;
  Vec3d const d = ray.get_direction() * ray_scale.factor;
  Vec3d const along = (b - a) * scale.factor;
  // At a vertex, t comes from the vertex alone, so that all segments which share it get the same bits.
  Vec3d const to_vertex = (side_a == 0 ? a : b) - ray.origin;
  double t = 0;
  double fraction = side_a == 0 ? 0 : 1;
  if (side_a == 0 || side_b == 0) {
    Scale<double> const own = get_scale(to_vertex);
    t = fused_dot(to_vertex * own.factor, d) / fused_dot(d, d) * own.inverse_factor;
  } else {
    // At a grazing angle t is ill-conditioned, so it is clamped to the range of the ends' projections.
    double const at_a = fused_dot(u, d) / fused_dot(d, d);
    double const at_b = fused_dot(v, d) / fused_dot(d, d);
    double const slope = facing * max(facing * kahan_cross(d, along).z, +min_normal<double>);
    t = clamp(kahan_cross(u, along).z / slope, min(at_a, at_b), max(at_a, at_b)) * scale.inverse_factor;
    fraction = clamp(kahan_cross(u, d).z / slope, 0.0, 1.0);
  }
  t = start == 0 ? 0 : end == 0 ? 1 : max(t, 0.0) * ray_scale.factor;
  if (ray.is_segment) t = min(t, 1.0);
  if (t < ray.range.min_t || t > ray.range.max_t) return {};
  Feature const feature = side_a == 0   ? Feature::vertex_a
                          : side_b == 0 ? Feature::vertex_b
                                        : Feature::edge_ab;
  HitInterval const interval = get_hit_interval(ray, a, b, make_upright_plane(edge.support)[2]);
  return {t, fraction, interval, edge.segment, feature, facing, (side_b - side_a) * edge.weight};
}

/// The first hit of each lane in `active_mask`; with `Hits::any`, some hit; and with `Hits::all`, the first
/// after `previous`.
template <Hits Mode, class Lanes>
GEOKOS_TRAVERSAL_FUNCTION PerLane<Lanes, EdgeHit> find_next_hits(
    Lanes lanes, CurveData const& curve, PerLane<Lanes, RaySegment> const& rays, Mask active_mask,
    PerLane<Lanes, EdgeHit> const& previous = {}) {
  using Float = typename Lanes::Float;
  auto remaining = rays;
  for_each_lane<Lanes>(Mode == Hits::all ? active_mask : 0, [&](int lane) GEOKOS_INLINE_LAMBDA {
    HitRange& range = remaining[lane].range;
    range.min_t = max(range.min_t, min(previous[lane].interval.low, range.max_t));
  });
  BvhRays<Lanes> const rounded(remaining, active_mask, curve.to_bvh);
  Float const margin = rounded.error_bound + get_error_bound(4.0F);
  SlabTest<Float> const slabs(rounded.origin, rounded.direction, margin, rounded.start - margin);
  Float radius = rounded.end + margin;
  Mask searching = rounded.active;
  PerLane<Lanes, EdgeHit> hits{};
  auto const test_edge = [&](int sorted_index) GEOKOS_INLINE_LAMBDA {
    Float across[2];
    Float along[2];
    for (int k = 0; k < 2; ++k) {
      Vec3f const corner = curve.segments.mesh.rounded[sorted_index][k];
      Float const x = corner.x - rounded.origin.x;
      Float const y = corner.y - rounded.origin.y;
      across[k] = rounded.direction.x * y - rounded.direction.y * x;
      along[k] = rounded.direction.x * x + rounded.direction.y * y;
    }
    Float const beside = lane_max(lane_min(across[0], across[1]), -lane_max(across[0], across[1]));
    Mask const near_mask =
        not_greater(lane_max(beside, lane_min(along[0], along[1]) - radius), margin) & searching;
    if (near_mask == 0) return;
    auto radii = from_lanes<Lanes>(radius);
    auto const farthest = from_lanes<Lanes>(lane_max(along[0], along[1]) + 2 * margin);
    for_each_lane<Lanes>(near_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      EdgeHit const hit = intersect_edge(rays[lane], curve.segments.get_edge(sorted_index));
      if (!hit.found()) return;
      if (Mode == Hits::all && previous[lane].found() &&
          compare_edge_hits(curve, rays[lane], hit, previous[lane]) <= 0)
        return;
      int const order = Mode != Hits::any && hits[lane].found()
                            ? compare_edge_hits(curve, rays[lane], hit, hits[lane])
                            : -1;
      if (order > 0) return;
      int const half_crossings = hit.half_crossings + (order == 0 ? hits[lane].half_crossings : 0);
      if (order < 0 || hit.segment < hits[lane].segment) hits[lane] = hit;
      hits[lane].half_crossings = half_crossings;
      if constexpr (Mode == Hits::any) searching &= ~(Mask{1} << lane);
      radii[lane] = min(radii[lane], farthest[lane]);
    });
    radius = to_lanes<Lanes>(radii);
  };
  traverse_nearest_first(
      lanes, curve.segments.mesh.aabbs,
      [&](Aabb const& box) GEOKOS_INLINE_LAMBDA { return slabs.get_entry(box); },
      [&](Float entry) GEOKOS_INLINE_LAMBDA { return not_greater(entry, radius) & searching; },
      for_each_item(test_edge));
  return hits;
}

/// Calls `visit(lane, hit)` for the hits of each lane, in order. Where a ray slides along the curve, the hit
/// at which it leaves has the net crossing.
template <class Lanes, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void find_all_edge_hits(Lanes lanes, CurveData const& curve,
                                                    PerLane<Lanes, RaySegment> const& rays, Mask active_mask,
                                                    Visit const& visit) {
  PerLane<Lanes, EdgeHit> hits{};
  PerLane<Lanes, int> pending{};  // the half crossing at the start of a slide
  while (active_mask != 0) {
    hits = find_next_hits<Hits::all>(lanes, curve, rays, active_mask, hits);
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      if (!hits[lane].found()) {
        active_mask &= ~(Mask{1} << lane);
        return;
      }
      bool const is_half = hits[lane].half_crossings % 2 != 0;
      int const total = hits[lane].half_crossings + (is_half ? pending[lane] : 0);
      if (is_half) pending[lane] = total % 2;
      CurveHit<double> hit = hits[lane].to_curve_hit(curve);
      hit.facing = total / 2;
      visit(lane, hit);
    });
  }
}

}  // namespace geokos::impl::planar
