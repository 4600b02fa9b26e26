#pragma once

#include <geokos/math/orientation.hpp>
#include <geokos/surface/detail/point_queries.hpp>

// The signed queries of `InsideRule::side`. They are separate kernels, so that the other rules pay nothing.

namespace geokos::impl {

/// -1 if p is behind the edge or the vertex that contains `closest`, its closest point on the triangle with
/// these `corners`, and otherwise +1. The result is exact if the triangles that meet there agree. If they do
/// not, their angle-weighted pseudonormal decides.
KOKKOS_INLINE_FUNCTION int find_side_of_feature(TriangleBvh<Obb> const& mesh, BvhTransform const& to_bvh,
                                                Vec3d p, Kokkos::Array<Vec3d, 3> const& corners,
                                                TriangleClosestPoint<double> const& closest) {
  // Relative to a corner, the rounding error of the closest point does not grow with the coordinates.
  auto const& weights = closest.barycentric;
  Vec3d const anchor = corners[find_largest_axis(Vec3d{weights[0], weights[1], weights[2]})];
  Vec3d point{};
  for (int k = 0; k < 3; ++k) point = multiply_add(weights[k], corners[k] - anchor, point);

  // The search is centered on the rounded point, so its radius includes that rounding error.
  auto const origin = get_ray_origins(make_packet(closest.point), to_bvh);
  float const radius =
      origin.error_bound + to_bvh.round_length_up(8 * roundoff<double> * max_norm(closest.point));
  NormalSum sum;
  bool is_in_front = false;
  bool is_behind = false;
  for_each_triangle_within(mesh, origin.point, radius, [&](int sorted_index) {
    auto const other = mesh.get_oriented(sorted_index);
    auto const contact =
        find_closest_on_triangle(point, other[0] - anchor, other[1] - anchor, other[2] - anchor, 1.0);
    if (!is_in_contact(contact)) return;
    int const side = orient3d(other[0], other[1], other[2], p);
    is_in_front = is_in_front || side > 0;
    is_behind = is_behind || side < 0;
    // On an edge of a sliver, rounding can move the point into the face.
    sum.add(other, min(get_covered_angle(other, contact.barycentric), +pi<double>));
  });
  if (!is_in_front || !is_behind) return is_behind ? -1 : 1;
  return fused_dot(sum.get(), closest.scaled_offset) > 0 ? -1 : 1;
}

/// -1 if p is behind its nearest triangle, and otherwise +1. p is not on the surface.
GEOKOS_OUT_OF_LINE_FUNCTION inline int find_side(TriangleBvh<Obb> mesh, BvhTransform to_bvh, Vec3d p,
                                                 int nearest) {
  auto const corners = mesh.get_oriented(nearest);
  auto const closest = find_closest_on_triangle(p, corners[0], corners[1], corners[2], 1.0);
  int const side = closest.feature == Feature::face ? orient3d(corners[0], corners[1], corners[2], p) : 0;
  return side != 0 ? side : find_side_of_feature(mesh, to_bvh, p, corners, closest);
}

/// The signed distance, the signed closest point or, as `bool`, the containment.
template <class Output>
struct SideQuery {
  using Result = Output;
  static constexpr bool is_signed = true;

  double max_distance;

  template <class Lanes, class Callback>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(SurfaceData const& surface, Packet<Lanes> const& packet,
                                              Callback const& callback) const {
    // The sign needs the nearest triangle, even beyond `max_distance`.
    auto const nearest = find_nearest(surface.mesh, surface.to_bvh, packet, infinity<double>);
    double const nan = not_a_number<double>;
    for (int lane = 0; lane < Lanes::per_thread; ++lane) {
      Vec3d const p = packet.points[lane];
      int const sorted_index = nearest[lane].sorted_index;
      bool const is_found = packet.is_active(lane) && sorted_index != NearestTriangle::none;
      double const distance =
          sqrt(nearest[lane].squared_distance) * surface.to_bvh.get_unit_at(p).inverse_factor;
      double const clamped = packet.is_active(lane) ? min(distance, max_distance) : nan;
      int const side =
          is_found && distance > 0 ? find_side(surface.mesh, surface.to_bvh, p, sorted_index) : sign(clamped);
      if constexpr (std::same_as<Result, bool>) {
        callback(lane, is_found && side <= 0);
      } else if constexpr (Real<Result>) {
        callback(lane, side < 0 ? -clamped : clamped);
      } else {
        Result result{
            {Vec3d::filled(nan), clamped, {nan, nan, nan}, -1, Feature::none}, Vec3d::filled(nan), side};
        if (is_found && distance <= max_distance)
          set_closest_point<true, InsideRule::side>(surface, sorted_index, p, result);
        callback(lane, result);
      }
    }
  }
};

/// The counterpart of a query under `InsideRule::side`.
template <class Result>
KOKKOS_FORCEINLINE_FUNCTION SideQuery<Result> to_side_query(NearestQuery<Result, true> const& query) {
  return {query.max_distance};
}

KOKKOS_FORCEINLINE_FUNCTION SideQuery<bool> to_side_query(ContainsQuery) {
  return {infinity<double>};
}

/// The winding number is the same under each rule, so it has no counterpart.
template <class Query>
concept DependsOnInsideRule = Query::is_signed && !std::same_as<Query, WindingNumberQuery>;

/// Runs a query for one point in body coordinates, out of line, from a kernel that does not know the rule.
template <class Result>
GEOKOS_OUT_OF_LINE_FUNCTION Result run_side_query(SurfaceData const* surface, SideQuery<Result> query,
                                                  Vec3d p) {
  Result result;
  query(*surface, make_packet(p), [&](int, Result const& computed) { result = computed; });
  return result;
}

}  // namespace geokos::impl
