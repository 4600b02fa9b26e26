#pragma once

#include <geokos/surface/detail/outward_normal.hpp>

// Each query runs on a whole packet, and calls `callback(lane, result)` for each lane that a thread holds.
// The batch functions and `SurfaceQuery` share these, so they cannot disagree.

namespace geokos::impl {

/// Replaces the triangle of `result`, which is part of the boundary of a solid, by the input triangle that
/// contains it. `point` is the closest point in body coordinates.
KOKKOS_FORCEINLINE_FUNCTION void map_to_input_triangle(SurfaceData const& surface, Vec3d point,
                                                       SurfacePoint<double>& result) {
  int const source = surface.solid.sources[result.triangle];
  result.triangle = source < 0 ? ~source : source;
  if (source >= 0) return;
  auto const corners = surface.get_body_triangle(result.triangle);
  auto const closest = find_closest_on_triangle(point, corners[0], corners[1], corners[2], 1.0);
  result.barycentric = closest.barycentric;
  result.feature = closest.feature;
}

/// The closest point of a triangle, less its distance. If `WithNormal`, also the normal for `result.sign`.
template <bool WithNormal, InsideRule Rule = InsideRule::winding_number>
KOKKOS_FORCEINLINE_FUNCTION void set_closest_point(SurfaceData const& surface, int sorted_index, Vec3d p,
                                                   SignedSurfacePoint<double>& result) {
  SortedTriangle const triangle = surface.mesh.triangles[sorted_index];
  auto const [a, b, c] = triangle.corners;
  Vec3d const* const vertices = surface.mesh.vertices;
  auto const closest = find_closest_on_triangle(p, vertices[a], vertices[b], vertices[c], 1.0);
  result.point = surface.pose.to_world(closest.point);
  result.barycentric = closest.barycentric;
  result.triangle = static_cast<int>(triangle.index);
  result.feature = closest.feature;
  if (WithNormal && surface.solid.sources != nullptr) map_to_input_triangle(surface, closest.point, result);
  surface.tags.set_tag_and_face(result);
  if constexpr (WithNormal) {
    Vec3d normal;
    if (!is_in_contact(closest)) {
      normal = normalized(closest.scaled_offset) * -result.sign;
    } else if constexpr (Rule == InsideRule::side) {
      normal = compute_front_normal(surface.mesh, surface.to_bvh, p, sorted_index);
    } else {
      normal = compute_pseudonormal(surface, p, sorted_index);
    }
    result.normal = surface.pose.direction_to_world(normal);
  }
}

/// The distance, or the closest point with its details.
template <class DistanceOrPoint, bool IsSigned>
struct NearestQuery {
  using Result = DistanceOrPoint;
  static constexpr bool is_signed = IsSigned;

  double max_distance;

  template <class Lanes, class Callback>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(SurfaceData const& surface, Packet<Lanes> const& packet,
                                              Callback const& callback) const {
    double const nan = not_a_number<double>;
    auto const nearest = find_nearest(surface.mesh, surface.to_bvh, packet, max_distance);
    PerLane<Lanes, double> distances;
    PerLane<Lanes, int> sorted_indices;
    for (int lane = 0; lane < Lanes::per_thread; ++lane) {
      double const distance = sqrt(nearest[lane].squared_distance) *
                              surface.to_bvh.get_unit_at(packet.points[lane]).inverse_factor;
      sorted_indices[lane] = distance <= max_distance ? nearest[lane].sorted_index : NearestTriangle::none;
      distances[lane] = packet.is_active(lane) ? min(distance, max_distance) : nan;
    }
    Mask inside = 0;
    if constexpr (IsSigned) {
      PerLane<Lanes, float> clearance;
      Mask off_surface = 0;
      for (int lane = 0; lane < Lanes::per_thread; ++lane) {
        off_surface |= Mask{distances[lane] > 0} << lane;
        clearance[lane] = float(min(distances[lane] * surface.to_bvh.inverse_unit, 4.0));
      }
      inside = classify_inside(surface, packet, off_surface, to_lanes<Lanes>(clearance));
    }
    for (int lane = 0; lane < Lanes::per_thread; ++lane) {
      double const distance = distances[lane];
      if constexpr (Real<Result>) {
        callback(lane, has_lane(inside, lane) ? -distance : distance);
      } else {
        SignedSurfacePoint<double> result{{Vec3d::filled(nan), distance, {nan, nan, nan}, -1, Feature::none},
                                          Vec3d::filled(nan),
                                          has_lane(inside, lane) ? -1 : sign(distance)};
        if (sorted_indices[lane] != NearestTriangle::none)
          set_closest_point<IsSigned>(surface, sorted_indices[lane], packet.points[lane], result);
        callback(lane, static_cast<Result const&>(result));
      }
    }
  }
};

using DistanceQuery = NearestQuery<double, false>;
using SignedDistanceQuery = NearestQuery<double, true>;
using ClosestPointQuery = NearestQuery<SurfacePoint<double>, false>;
using SignedClosestPointQuery = NearestQuery<SignedSurfacePoint<double>, true>;

struct ContainsQuery {
  using Result = bool;
  static constexpr bool is_signed = true;

  template <class Lanes, class Callback>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(SurfaceData const& surface, Packet<Lanes> const& packet,
                                              Callback const& callback) const {
    Mask const inside = classify_inside(surface, packet, packet.active, typename Lanes::Float{});
    for (int lane = 0; lane < Lanes::per_thread; ++lane) callback(lane, has_lane(inside, lane));
  }
};

struct WindingNumberQuery {
  using Result = double;
  static constexpr bool is_signed = true;

  template <class Lanes, class Callback>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(SurfaceData const& surface, Packet<Lanes> const& packet,
                                              Callback const& callback) const {
    auto const winding = compute_winding_numbers(surface, packet, packet.active);
    for (int lane = 0; lane < Lanes::per_thread; ++lane)
      callback(lane, packet.is_active(lane) ? winding[lane] : +not_a_number<double>);
  }
};

}  // namespace geokos::impl
