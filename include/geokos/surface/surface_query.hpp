#pragma once

#include <geokos/core/detail/published.hpp>
#include <geokos/surface/detail/overlap_search.hpp>
#include <geokos/surface/detail/ray_queries.hpp>
#include <geokos/surface/detail/side_queries.hpp>

namespace geokos {

/// Runs one query at a time, inside a kernel. It is the trivially copyable handle that `Surface::query()`
/// returns, valid until that surface is destroyed. It sees each update. Its results have the bits of the
/// batch functions'.
///
/// Beyond `max_distance`, which must be positive, a distance is that maximum with the correct sign. A signed
/// query on a surface that cannot be oriented, or has `InsideRule::none`, aborts the kernel;
/// `Surface::require_orientable` throws instead.
template <Real T>
class SurfaceQuery {
 public:
  SurfaceQuery(impl::Published<impl::SurfaceData> surface, impl::Published<impl::SurfaceData> solid,
               impl::Pose const& pose)
      : surface_(surface), solid_(solid), pose_(pose) {}

  KOKKOS_INLINE_FUNCTION T distance(Vec3<T> p, T max_distance = impl::infinity<T>) const {
    return run_query<T>(impl::DistanceQuery{require_positive(max_distance)}, p);
  }

  KOKKOS_INLINE_FUNCTION SurfacePoint<T> closest_point(Vec3<T> p, T max_distance = impl::infinity<T>) const {
    return run_query<SurfacePoint<T>>(impl::ClosestPointQuery{require_positive(max_distance)}, p);
  }

  /// Negative inside.
  KOKKOS_INLINE_FUNCTION T signed_distance(Vec3<T> p, T max_distance = impl::infinity<T>) const {
    return run_query<T>(impl::SignedDistanceQuery{require_positive(max_distance)}, p);
  }

  KOKKOS_INLINE_FUNCTION SignedSurfacePoint<T> signed_closest_point(
      Vec3<T> p, T max_distance = impl::infinity<T>) const {
    return run_query<SignedSurfacePoint<T>>(impl::SignedClosestPointQuery{require_positive(max_distance)}, p);
  }

  /// Whether p is inside or on the surface.
  KOKKOS_INLINE_FUNCTION bool contains(Vec3<T> p) const { return run_query<bool>(impl::ContainsQuery{}, p); }

  /// 1 inside a closed surface that faces outward, and 0 outside it.
  KOKKOS_INLINE_FUNCTION T winding_number(Vec3<T> p) const {
    return run_query<T>(impl::WindingNumberQuery{}, p);
  }

  /// The corners of the input triangle `index`, in world coordinates. They are NaN if there is none.
  KOKKOS_INLINE_FUNCTION Triangle<T> get_triangle(int index) const {
    return impl::get_world_triangle<T>(get_posed_data(), index);
  }

  /// The first hit of a `Ray` or a `Segment`. Hit or miss is exact, edges included.
  template <class RayOrSegment>
  KOKKOS_INLINE_FUNCTION SurfaceHit<T> first_hit(RayOrSegment const& path, HitRange range = {}) const {
    return impl::query_first_hit<T>(surface_.get(), pose_, path, impl::NoFilter{}, range);
  }

  template <class RayOrSegment, class Tags>
  KOKKOS_INLINE_FUNCTION SurfaceHit<T> first_hit(RayOrSegment const& path, HitFilter<Tags> const& filter,
                                                 HitRange range = {}) const {
    return impl::query_first_hit<T>(surface_.get(), pose_, path, filter, range);
  }

  template <class RayOrSegment>
  KOKKOS_INLINE_FUNCTION bool any_hit(RayOrSegment const& path, HitRange range = {}) const {
    return impl::query_any_hit(surface_.get(), pose_, path, impl::NoFilter{}, range);
  }

  template <class RayOrSegment, class Tags>
  KOKKOS_INLINE_FUNCTION bool any_hit(RayOrSegment const& path, HitFilter<Tags> const& filter,
                                      HitRange range = {}) const {
    return impl::query_any_hit(surface_.get(), pose_, path, filter, range);
  }

  /// Calls `visit(hit)` for each hit of `all_hits`, in order.
  template <class RayOrSegment, class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_hit(RayOrSegment const& path, Visit const& visit,
                                           HitRange range = {}) const {
    impl::query_all_hits<T>(surface_.get(), pose_, path, impl::NoFilter{}, range, visit);
  }

  template <class RayOrSegment, class Visit, class Tags>
  KOKKOS_INLINE_FUNCTION void for_each_hit(RayOrSegment const& path, Visit const& visit,
                                           HitFilter<Tags> const& filter, HitRange range = {}) const {
    impl::query_all_hits<T>(surface_.get(), pose_, path, filter, range, visit);
  }

  /// The origin for a ray that is reflected at `hit`, which is `first_hit` of the same other arguments: a
  /// point just before the hit, such that the segment to it from the old origin hits nothing. NaN for a miss.
  template <class RayOrSegment>
  KOKKOS_INLINE_FUNCTION auto get_restart_point(RayOrSegment const& path, SurfaceHit<T> const& hit,
                                                HitRange range = {}) const {
    return impl::query_restart_point(get_posed_data(), path, hit, impl::NoFilter{}, range);
  }

  template <class RayOrSegment, class Tags>
  KOKKOS_INLINE_FUNCTION auto get_restart_point(RayOrSegment const& path, SurfaceHit<T> const& hit,
                                                HitFilter<Tags> const& filter, HitRange range = {}) const {
    return impl::query_restart_point(get_posed_data(), path, hit, filter, range);
  }

  /// Whether any triangle overlaps or touches a `Box`, a `Sphere` or a `Triangle`.
  template <class Shape>
  KOKKOS_INLINE_FUNCTION bool overlaps(Shape const& shape) const {
    return impl::has_overlap({surface_.get(), pose_}, shape);
  }

  /// Calls `visit(triangle)` with the index of each triangle that does, in no particular order.
  template <class Shape, class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_overlap(Shape const& shape, Visit const& visit) const {
    impl::find_overlaps({surface_.get(), pose_}, shape, visit);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static double require_positive(T max_distance) {
    if (!(max_distance > 0)) Kokkos::abort("geokos: max_distance must be positive");
    return impl::widen(max_distance);
  }

  KOKKOS_FORCEINLINE_FUNCTION impl::SurfaceData get_posed_data() const {
    impl::SurfaceData surface = surface_.get();
    surface.pose = pose_;
    return surface;
  }

  KOKKOS_FORCEINLINE_FUNCTION static void require_sign(impl::SurfaceData const& surface) {
    if (surface.inside_rule == InsideRule::none)
      Kokkos::abort("geokos: a signed query on a surface that was built with InsideRule::none");
    if (!surface.is_orientable) {
      Kokkos::abort(
          "geokos: a signed query on a surface that cannot be oriented; Surface::require_orientable gives "
          "the cause");
    }
  }

  /// The query runs in body coordinates.
  template <class Result, class Query>
  KOKKOS_FORCEINLINE_FUNCTION Result run_query(Query const& query, Vec3<T> p) const {
    impl::SurfaceData const& surface = impl::DependsOnInsideRule<Query> ? solid_.get() : surface_.get();
    if constexpr (Query::is_signed) require_sign(surface);
    Vec3d const in_body = pose_.to_body(impl::widen(p));
    auto const convert = [&](typename Query::Result const& computed) GEOKOS_INLINE_LAMBDA {
      return convert_result(impl::As<Result>{}, pose_.result_to_world(computed));
    };
    if constexpr (impl::DependsOnInsideRule<Query>) {
      if (surface.inside_rule == InsideRule::side) [[unlikely]]
        return convert(impl::run_side_query(&surface, impl::to_side_query(query), in_body));
    }
    Result result;
    query(surface, impl::make_packet(in_body),
          [&](int, auto const& computed) { result = convert(computed); });
    return result;
  }

  impl::Published<impl::SurfaceData> surface_;
  impl::Published<impl::SurfaceData> solid_;
  impl::Pose pose_;
};

}  // namespace geokos
