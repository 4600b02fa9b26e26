#pragma once

#include <geokos/core/detail/output.hpp>
#include <geokos/math/vec2.hpp>

namespace geokos {

/// The point of a curve nearest to a query. If there is none within the maximum distance, `segment` and `tag`
/// are -1, `distance` is that maximum and the rest is NaN. For a query that is not finite, `distance` is NaN
/// too.
template <Real T>
struct CurvePoint {
  Vec2<T> point;
  T distance;
  T fraction;   ///< the parameter from the segment's first vertex to its second, in [0, 1]
  int segment;  ///< the lowest zero-based index among the nearest
  int tag;

  KOKKOS_INLINE_FUNCTION bool found() const { return segment >= 0; }
};

template <Real T>
struct SignedCurvePoint : CurvePoint<T> {
  /// The outward unit normal: the gradient of the signed distance or, on the boundary, the mean normal of the
  /// segments that meet there.
  Vec2<T> normal;
  int sign;  ///< -1 inside, +1 outside, and 0 on the boundary or for a query that is not finite

  KOKKOS_INLINE_FUNCTION T signed_distance() const { return sign < 0 ? -this->distance : this->distance; }
};

/// The intersection of a ray or a segment with a curve. For a miss, `segment` and `tag` are -1 and `t` is
/// infinite.
template <Real T>
struct CurveHit {
  T t = impl::infinity<T>;
  T fraction = 0;    ///< as in `CurvePoint`; 0 or 1 at a vertex
  int facing = 0;    ///< +1 from the segment's left to its right, as out of a counterclockwise loop
  int segment = -1;  ///< the lowest zero-based index among those that are hit there
  int tag = -1;

  KOKKOS_INLINE_FUNCTION bool found() const { return segment >= 0; }
};

namespace impl {

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec2<T> convert_result(As<Vec2<T>>, CurvePoint<double> const& from) {
  return {T(from.point.x), T(from.point.y)};
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION CurvePoint<T> convert_result(As<CurvePoint<T>>, CurvePoint<double> const& from) {
  return {convert_result(As<Vec2<T>>{}, from), T(from.distance), T(from.fraction), from.segment, from.tag};
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION SignedCurvePoint<T> convert_result(As<SignedCurvePoint<T>>,
                                                               SignedCurvePoint<double> const& from) {
  return {convert_result(As<CurvePoint<T>>{}, from), {T(from.normal.x), T(from.normal.y)}, from.sign};
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION CurveHit<T> convert_result(As<CurveHit<T>>, CurveHit<double> const& from) {
  return {T(from.t), T(from.fraction), from.facing, from.segment, from.tag};
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION T convert_result(As<T>, CurveHit<double> const& from) {
  return T(from.t);
}

}  // namespace impl
}  // namespace geokos
