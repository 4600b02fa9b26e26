#pragma once

#include <geokos/shapes/overlap.hpp>
#include <geokos/surface/detail/all_hits.hpp>
#include <geokos/surface/detail/restart_point.hpp>

// The ray queries of `SurfaceQuery`, on one `Ray` or `Segment`. `Filter` is `NoFilter` or a `HitFilter`.
// A `pose` argument replaces `surface.pose`, so that the published data need not be copied.

namespace geokos::impl {

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> get_path_origin(Ray<T> const& ray) {
  return ray.origin;
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> get_path_origin(Segment<T> const& segment) {
  return segment.start;
}

template <class Path>
KOKKOS_FORCEINLINE_FUNCTION PerLane<OneLane, RaySegment> make_ray_lane(Pose const& pose, Path const& path,
                                                                       HitRange range) {
  return {{make_ray_segment(path, range, pose)}};
}

template <Real T, class Path, class Filter>
KOKKOS_FORCEINLINE_FUNCTION SurfaceHit<T> query_first_hit(SurfaceData const& surface, Pose const& pose,
                                                          Path const& path, Filter const& filter,
                                                          HitRange range) {
  auto const first = find_first_hits(OneLane{}, surface, make_ray_lane(pose, path, range), 1, Hits::first,
                                     bind_filter(filter, surface.tags));
  return convert_result(As<SurfaceHit<T>>{}, first[0].to_surface_hit(surface.tags));
}

template <class Path, class Filter>
KOKKOS_FORCEINLINE_FUNCTION bool query_any_hit(SurfaceData const& surface, Pose const& pose, Path const& path,
                                               Filter const& filter, HitRange range) {
  return find_first_hits(OneLane{}, surface, make_ray_lane(pose, path, range), 1, Hits::any,
                         bind_filter(filter, surface.tags))[0]
      .found();
}

template <Real T, class Path, class Filter, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void query_all_hits(SurfaceData const& surface, Pose const& pose,
                                                Path const& path, Filter const& filter, HitRange range,
                                                Visit const& visit) {
  PerLane<OneLane, ResumableRay> rays{{ResumableRay{make_ray_segment(path, range, pose)}}};
  find_all_hits(OneLane{}, surface, rays, 1, bind_filter(filter, surface.tags),
                [&](int, SurfaceHit<double> const& hit) { visit(convert_result(As<SurfaceHit<T>>{}, hit)); });
}

/// The result has the scalar type of `path`.
template <class Path, Real T, class Filter>
KOKKOS_FORCEINLINE_FUNCTION auto query_restart_point(SurfaceData const& surface, Path const& path,
                                                     SurfaceHit<T> const& hit, Filter const& filter,
                                                     HitRange range) {
  using U = decltype(get_path_origin(path).x);
  PerLane<OneLane, RestartCandidates<U>> candidates{
      {RestartCandidates<U>(surface.pose, to_double_ray(path), widen(hit.t), hit.triangle)}};
  find_restart_points(OneLane{}, surface, candidates, Mask{surface.has_triangle(hit.triangle)}, range.min_t,
                      bind_filter(filter, surface.tags));
  return candidates[0].get_point();
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Triangle<T> get_world_triangle(SurfaceData const& surface, int index) {
  Vec3<T> const nan = Vec3<T>::filled(not_a_number<T>);
  if (!surface.has_triangle(index)) return {nan, nan, nan};
  auto const corners = surface.get_body_triangle(index);
  auto const get_corner = [&](int k) { return vec3_cast<T>(surface.pose.to_world(corners[k])); };
  return {get_corner(0), get_corner(1), get_corner(2)};
}

}  // namespace geokos::impl
