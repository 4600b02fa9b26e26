#pragma once

#include <geokos/surface/detail/ray_search.hpp>

// A restart point is a point of the ray just before its first hit, rounded to the caller's scalar type. It is
// accepted only if the segment from the ray's origin to that rounded point hits nothing. That test is exact,
// so by induction a reflected ray never leaves the region in which it started.

namespace geokos::impl {

/// The candidates for a restart point, at doubling distances before the hit. The last one is the origin.
template <Real T>
class RestartCandidates {
 public:
  RestartCandidates() = default;

  /// `ray` is in world coordinates, and `triangle` is the input index of the triangle that it hits at
  /// `hit_t`.
  KOKKOS_FORCEINLINE_FUNCTION RestartCandidates(Pose const& pose, Ray<double> const& ray, double hit_t,
                                                int triangle)
      : ray_(ray), hit_t_(hit_t), triangle_(triangle) {
    double const magnitude = max_norm(ray.origin) + max_norm(pose.forward.translation);
    step_ = max(double{roundoff<T>} * (magnitude / max_norm(ray.direction) + hit_t), +min_normal<double>);
  }

  /// Moves to the next candidate that is strictly on the origin's side of the hit triangle's plane. Returns
  /// false if that is the origin, which needs no test.
  KOKKOS_INLINE_FUNCTION bool advance(SurfaceData const& surface) {
    auto const [a, b, c] = surface.get_body_triangle(triangle_);
    int const origin_side = orient3d(a, b, c, surface.pose.to_body(ray_.origin));
    while (true) {
      step_ *= 2;
      if (!(step_ < hit_t_)) break;
      point_ = vec3_cast<T>(multiply_add(hit_t_ - step_, ray_.direction, ray_.origin));
      if (orient3d(a, b, c, surface.pose.to_body(widen(point_))) * origin_side > 0) return true;
    }
    point_ = vec3_cast<T>(ray_.origin);
    return false;
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec3<T> get_point() const { return point_; }

  /// The segment from the origin to the candidate, less the part before the ray's `min_t`.
  KOKKOS_FORCEINLINE_FUNCTION RaySegment get_segment(Pose const& pose, double min_t) const {
    return make_ray_segment(Segment<double>{ray_.origin, widen(point_)}, {min_t / (hit_t_ - step_), 1}, pose);
  }

 private:
  Ray<double> ray_{};
  double hit_t_ = 0, step_ = 0;
  int triangle_ = -1;
  Vec3<T> point_ = Vec3<T>::filled(not_a_number<T>);
};

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Ray<double> to_double_ray(Ray<T> const& ray) {
  return {widen(ray.origin), widen(ray.direction)};
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Ray<double> to_double_ray(Segment<T> const& segment) {
  return {widen(segment.start), widen(segment.end) - widen(segment.start)};
}

/// Leaves each lane in `active_mask` at its restart point. The first candidate nearly always passes.
template <class Lanes, Real T, class Filter>
KOKKOS_FORCEINLINE_FUNCTION void find_restart_points(Lanes lanes, SurfaceData const& surface,
                                                     PerLane<Lanes, RestartCandidates<T>>& candidates,
                                                     Mask active_mask, double min_t, Filter const& filter) {
  PerLane<Lanes, RaySegment> segments{};
  while (true) {
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      if (candidates[lane].advance(surface)) {
        segments[lane] = candidates[lane].get_segment(surface.pose, min_t);
      } else {
        active_mask &= ~(Mask{1} << lane);
      }
    });
    if (active_mask == 0) return;
    auto const blockers = find_first_hits(lanes, surface, segments, active_mask, Hits::any, filter);
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      if (!blockers[lane].found()) active_mask &= ~(Mask{1} << lane);
    });
  }
}

}  // namespace geokos::impl
