#pragma once

#include <geokos/math/accurate.hpp>

namespace geokos {

template <Real T>
struct SegmentPoint {
  Vec3<T> point;
  T squared_distance;
  T fraction;  ///< the parameter from a to b, in [0, 1]
};

namespace impl {

/// The point of a segment nearest to the origin, which is the query point.
template <class T>
struct SegmentProjection {
  Vec3<T> offset;
  T squared_distance;
  T fraction;  ///< the parameter from the first endpoint to the second
};

/// `from` and `to` are the endpoints minus the query point, and `edge` is their difference.
/// Both orders of the endpoints give the same distance, so the triangles at an edge tie exactly.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION SegmentProjection<T> project_to_edge(Vec3<T> from, Vec3<T> to, Vec3<T> edge) {
  T const after_from = -fused_dot(from, edge), before_to = fused_dot(to, edge);
  auto const use_from = after_from == before_to ? LexicographicLess{}(from, to) : after_from < before_to;
  T const numerator = use_from ? after_from : before_to;
  T const fraction = numerator > 0 ? numerator / (after_from + before_to) : T{};
  Vec3<T> const offset =
      multiply_add(use_from ? fraction : -fraction, edge, select_vector(use_from, from, to));
  return {offset, fused_dot(offset, offset), use_from ? fraction : 1 - fraction};
}

/// Interpolates linearly from the nearer endpoint, so that t = 0 and t = 1 are exact.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> lerp(T t, Vec3<T> from, Vec3<T> to) {
  return t < T(0.5) ? multiply_add(t, to - from, from) : multiply_add(t - 1, to - from, to);
}

}  // namespace impl

/// The point of the segment from a to b, which may be a point, nearest to p. The distance is within 8u R of
/// the true one, where R is the distance from p to the farther end. Every backend gives the same bits.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION SegmentPoint<T> closest_point_on_segment(Vec3<T> p, Vec3<T> a, Vec3<T> b) {
  auto const scale = impl::get_scale(a - p, b - p);
  auto const closest =
      impl::project_to_edge((a - p) * scale.factor, (b - p) * scale.factor, (b - a) * scale.factor);
  return {impl::lerp(closest.fraction, a, b),
          closest.squared_distance * scale.inverse_factor * scale.inverse_factor, closest.fraction};
}

}  // namespace geokos
