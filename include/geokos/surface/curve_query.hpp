#pragma once

#include <geokos/core/detail/published.hpp>
#include <geokos/surface/detail/curve/point_queries.hpp>
#include <geokos/surface/detail/curve/ray_search.hpp>

namespace geokos {

/// The points of the plane from `start` at t = 0 to `end` at t = 1.
template <Real T>
struct Segment2 {
  Vec2<T> start, end;
};

/// The points origin + t * direction of the plane, for t >= 0. The direction may have any length.
template <Real T>
struct Ray2 {
  Vec2<T> origin, direction;
};

/// Runs one query at a time, inside a kernel. It is the trivially copyable handle that `Curve::query()`
/// returns, valid until that curve is destroyed. It sees each update. Its results have the bits of the batch
/// functions'.
///
/// Beyond `max_distance`, which must be positive, a distance is that maximum with the correct sign. A signed
/// query on a curve with `InsideRule::none` aborts the kernel.
template <Real T>
class CurveQuery {
 public:
  explicit CurveQuery(impl::Published<impl::planar::CurveData> curve) : curve_(curve) {}

  KOKKOS_INLINE_FUNCTION T distance(Vec2<T> p, T max_distance = impl::infinity<T>) const {
    return run_query<T>(impl::planar::DistanceQuery{require_positive(max_distance)}, p);
  }

  KOKKOS_INLINE_FUNCTION CurvePoint<T> closest_point(Vec2<T> p, T max_distance = impl::infinity<T>) const {
    return run_query<CurvePoint<T>>(impl::planar::ClosestPointQuery{require_positive(max_distance)}, p);
  }

  /// Negative inside.
  KOKKOS_INLINE_FUNCTION T signed_distance(Vec2<T> p, T max_distance = impl::infinity<T>) const {
    return run_query<T>(impl::planar::SignedDistanceQuery{require_positive(max_distance)}, p);
  }

  KOKKOS_INLINE_FUNCTION SignedCurvePoint<T> signed_closest_point(Vec2<T> p,
                                                                  T max_distance = impl::infinity<T>) const {
    return run_query<SignedCurvePoint<T>>(
        impl::planar::SignedClosestPointQuery{require_positive(max_distance)}, p);
  }

  /// Whether p is inside or on the curve.
  KOKKOS_INLINE_FUNCTION bool contains(Vec2<T> p) const {
    return run_query<bool>(impl::planar::ContainsQuery{}, p);
  }

  /// 1 inside a counterclockwise loop, and 0 outside it.
  KOKKOS_INLINE_FUNCTION T winding_number(Vec2<T> p) const {
    return run_query<T>(impl::planar::WindingNumberQuery{}, p);
  }

  /// The first hit of a `Ray2` or a `Segment2`. Hit or miss is exact, vertices included.
  template <class RayOrSegment>
  KOKKOS_INLINE_FUNCTION CurveHit<T> first_hit(RayOrSegment const& path, HitRange range = {}) const {
    auto const hit = impl::planar::find_next_hits<impl::Hits::first>(impl::OneLane{}, curve_.get(),
                                                                     to_lane(path, range), 1)[0];
    return convert_result(impl::As<CurveHit<T>>{}, hit.to_curve_hit(curve_.get()));
  }

  template <class RayOrSegment>
  KOKKOS_INLINE_FUNCTION bool any_hit(RayOrSegment const& path, HitRange range = {}) const {
    return impl::planar::find_next_hits<impl::Hits::any>(impl::OneLane{}, curve_.get(), to_lane(path, range),
                                                         1)[0]
        .found();
  }

  /// Calls `visit(hit)` for each hit of `all_hits`, in order.
  template <class RayOrSegment, class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_hit(RayOrSegment const& path, Visit const& visit,
                                           HitRange range = {}) const {
    impl::planar::find_all_edge_hits(
        impl::OneLane{}, curve_.get(), to_lane(path, range), 1,
        [&](int, CurveHit<double> const& hit) { visit(convert_result(impl::As<CurveHit<T>>{}, hit)); });
  }

 private:
  using Lane = Kokkos::Array<impl::RaySegment, 1>;

  template <Real U>
  KOKKOS_FORCEINLINE_FUNCTION static Lane to_lane(Ray2<U> const& ray, HitRange range) {
    return {
        {{impl::planar::lift(ray.origin), impl::planar::lift(ray.direction), /*is_segment=*/false, range}}};
  }

  template <Real U>
  KOKKOS_FORCEINLINE_FUNCTION static Lane to_lane(Segment2<U> const& segment, HitRange range) {
    return {
        {{impl::planar::lift(segment.start), impl::planar::lift(segment.end), /*is_segment=*/true, range}}};
  }

  KOKKOS_FORCEINLINE_FUNCTION static double require_positive(T max_distance) {
    if (!(max_distance > 0)) Kokkos::abort("geokos: max_distance must be positive");
    return impl::widen(max_distance);
  }

  template <class Result, class Query>
  KOKKOS_FORCEINLINE_FUNCTION Result run_query(Query const& query, Vec2<T> p) const {
    impl::planar::CurveData const& curve = curve_.get();
    if (Query::is_signed && curve.inside_rule == InsideRule::none)
      Kokkos::abort("geokos: a signed query on a curve that was built with InsideRule::none");
    Result result;
    query(curve, impl::make_packet(impl::planar::lift(p)),
          [&](int, auto const& computed) { result = convert_result(impl::As<Result>{}, computed); });
    return result;
  }

  impl::Published<impl::planar::CurveData> curve_;
};

}  // namespace geokos
