#pragma once

#include <geokos/surface/curve_results.hpp>
#include <geokos/surface/detail/curve/winding.hpp>
#include <geokos/surface/detail/nearest_search.hpp>

// Each query runs on a whole packet, and calls `callback(lane, result)` for each lane that a thread holds.
// The batch functions and `CurveQuery` share these, so they cannot disagree.

namespace geokos::impl::planar {

/// The mean outward normal of the boundary edges that end at `vertex`. If they cancel, that of `nearest`.
GEOKOS_OUT_OF_LINE_FUNCTION inline Vec3d compute_vertex_normal(EdgeBvh bvh, BvhTransform to_bvh, Vec3d vertex,
                                                               CurveEdge nearest) {
  // The sum is in fixed point, so that the traversal order does not matter.
  constexpr double one = power_of_two<double, 48>;
  constexpr double negligible = power_of_two<double, 16>;
  Vec3<std::int64_t> sum{};
  Vec3f const rounded = to_bvh.round_point(vertex);
  traverse(
      bvh.mesh.aabbs, [&](BvhNode<Aabb> const& node) { return node.bound.to_box().contains(rounded); },
      for_each_item([&](int sorted_index) {
        Line const ends = bvh.get_ends(sorted_index);
        CurveEdge const& edge = bvh.get_edge(sorted_index);
        if (ends.start == vertex || ends.end == vertex)
          sum += vec3_cast<std::int64_t>(edge.support.get_normal() * (one * edge.weight));
      }));
  Vec3d const mean = vec3_cast<double>(sum);
  if (max_norm(mean) > negligible) return normalized(mean);
  return nearest.support.start == nearest.support.end ? Vec3d{1, 0, 0} : nearest.support.get_normal();
}

/// The closest point of an edge, less its distance. If `WithNormal`, also the normal for `result.sign`.
template <bool WithNormal>
KOKKOS_FORCEINLINE_FUNCTION void set_closest_edge_point(CurveData const& curve, EdgeBvh const& bvh,
                                                        int sorted_index, Vec3d p,
                                                        SignedCurvePoint<double>& result) {
  CurveEdge const& edge = bvh.get_edge(sorted_index);
  Line const ends = bvh.get_ends(sorted_index);
  Line const segment = curve.segments.edges[edge.segment].support;
  auto const closest = closest_point_on_segment(p, ends.start, ends.end);
  bool const is_whole = ends.start == segment.start && ends.end == segment.end;
  result.point = drop_z(result.distance == 0 ? p : closest.point);
  result.fraction = is_whole ? closest.fraction
                             : closest_point_on_segment(closest.point, segment.start, segment.end).fraction;
  result.segment = edge.segment;
  result.tag = curve.tags(edge.segment).tag;
  if constexpr (WithNormal) {
    if (closest.fraction > 0 && closest.fraction < 1) {
      int const side = -orient(edge.support, p) * result.sign;
      result.normal = drop_z(edge.support.get_normal() * ((side != 0 ? side : edge.weight) < 0 ? -1.0 : 1.0));
    } else if (result.sign != 0 && p != closest.point) {
      result.normal = drop_z(normalized(p - closest.point) * double(result.sign));
    } else {
      result.normal = drop_z(compute_vertex_normal(bvh, curve.to_bvh, closest.point, edge));
    }
  }
}

/// The distance, or the closest point with its details.
template <class DistanceOrPoint, bool IsSigned>
struct NearestEdgeQuery {
  using Result = DistanceOrPoint;
  static constexpr bool is_signed = IsSigned;

  double max_distance;

  template <class Lanes, class Callback>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(CurveData const& curve, Packet<Lanes> const& packet,
                                              Callback const& callback) const {
    double const nan = not_a_number<double>;
    EdgeBvh const& bvh = IsSigned ? curve.boundary : curve.segments;
    auto const nearest = find_nearest(bvh.mesh, curve.to_bvh, packet, max_distance);
    Containment containment;
    if constexpr (IsSigned) containment = classify_points(curve, packet);
    for (int lane = 0; lane < Lanes::per_thread; ++lane) {
      Vec3d const p = packet.points[lane];
      double measured = sqrt(nearest[lane].squared_distance) * curve.to_bvh.get_unit_at(p).inverse_factor;
      // The ends of an edge may be rounded, so the exact test decides between zero and not zero.
      if constexpr (IsSigned)
        measured = has_lane(containment.touching, lane) ? 0 : measured > 0 ? measured : +min_normal<double>;
      double const distance = packet.is_active(lane) ? min(measured, max_distance) : nan;
      int const side = has_lane(containment.inside, lane) ? -sign(distance) : sign(distance);
      if constexpr (Real<Result>) {
        callback(lane, side < 0 ? -distance : distance);
      } else {
        SignedCurvePoint<double> result{{{nan, nan}, distance, nan, -1, -1}, {nan, nan}, side};
        if (measured <= max_distance && nearest[lane].sorted_index != NearestTriangle::none)
          set_closest_edge_point<IsSigned>(curve, bvh, nearest[lane].sorted_index, p, result);
        callback(lane, static_cast<Result const&>(result));
      }
    }
  }
};

using DistanceQuery = NearestEdgeQuery<double, false>;
using SignedDistanceQuery = NearestEdgeQuery<double, true>;
using ClosestPointQuery = NearestEdgeQuery<CurvePoint<double>, false>;
using SignedClosestPointQuery = NearestEdgeQuery<SignedCurvePoint<double>, true>;

struct ContainsQuery {
  using Result = bool;
  static constexpr bool is_signed = true;

  template <class Lanes, class Callback>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(CurveData const& curve, Packet<Lanes> const& packet,
                                              Callback const& callback) const {
    Mask const inside = classify_points(curve, packet).inside;
    for (int lane = 0; lane < Lanes::per_thread; ++lane) callback(lane, has_lane(inside, lane));
  }
};

struct WindingNumberQuery {
  using Result = double;
  static constexpr bool is_signed = true;

  template <class Lanes, class Callback>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(CurveData const& curve, Packet<Lanes> const& packet,
                                              Callback const& callback) const {
    auto const crossings = count_edge_crossings(curve.segments, curve.to_bvh, packet, packet.active);
    for (int lane = 0; lane < Lanes::per_thread; ++lane) {
      callback(lane, packet.is_active(lane)
                         ? crossings.count[lane] + compute_end_term(curve, packet.points[lane])
                         : +not_a_number<double>);
    }
  }
};

}  // namespace geokos::impl::planar
