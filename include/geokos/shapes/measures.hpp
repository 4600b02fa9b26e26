#pragma once

#include <cstddef>

#include <geokos/math/norm.hpp>
#include <geokos/math/orientation.hpp>

// Each function works on differences of its points, so its error does not grow with their distance from the
// origin. Areas and volumes overflow and underflow where their true values would.

namespace geokos {
namespace impl {

/// A multiple of u x v that neither cancels, overflows nor underflows.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> get_normal_direction(Vec3<T> u, Vec3<T> v) {
  return cross_accurate(normalize_exponent(u), normalize_exponent(v));
}

}  // namespace impl

/// The normal whose length is the triangle's area, on the side from which a, b, c turn counterclockwise.
/// Error at most 3u |b - a| |c - a|.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<T> face_normal(Vec3<T> a, Vec3<T> b, Vec3<T> c) {
  return cross(b - a, c - a) / 2;
}

/// The vector area of a quadrilateral, flat or warped, from its diagonals. Error at most 3u |c - a| |d - b|.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<T> face_normal(Vec3<T> a, Vec3<T> b, Vec3<T> c, Vec3<T> d) {
  return cross(c - a, d - b) / 2;
}

/// The direction of `face_normal`, for a triangle of any size. The error is at most 8u over the sine of the
/// angle at a. It is zero if b - a and c - a are parallel.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> unit_normal(Vec3<T> a, Vec3<T> b, Vec3<T> c) {
  return normalized(impl::get_normal_direction(b - a, c - a));
}

/// The same for a quadrilateral, with the angle between its diagonals.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> unit_normal(Vec3<T> a, Vec3<T> b, Vec3<T> c, Vec3<T> d) {
  return normalized(impl::get_normal_direction(c - a, d - b));
}

/// Error at most 4u |b - a| |c - a|.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION T triangle_area(Vec3<T> a, Vec3<T> b, Vec3<T> c) {
  return norm(face_normal(a, b, c));
}

/// (b - a) x (c - a) . (d - a) / 6, within 2u |b - a| |c - a| |d - a|. `orient3d` gives its sign exactly.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T tetrahedron_volume(Vec3<T> a, Vec3<T> b, Vec3<T> c, Vec3<T> d) {
  return dot(cross(b - a, c - a), d - a) / 6;
}

/// The vector area of the polygon `points[0]` to `points[count - 1]`, which may be concave or warped. The
/// error is at most count^2 u D^2 for a diameter D. Fewer than three points give zero.
template <class Points>
KOKKOS_INLINE_FUNCTION constexpr auto polygon_vector_area(Points const& points, std::size_t count) {
  std::remove_cvref_t<decltype(points[0])> sum{};
  for (std::size_t i = 2; i < count; ++i) sum += face_normal(points[0], points[i - 1], points[i]);
  return sum;
}

/// The same for all of an array, or of anything with `size()` and `[]`.
template <class Points>
KOKKOS_INLINE_FUNCTION constexpr auto polygon_vector_area(Points const& points) {
  if constexpr (std::is_array_v<Points>) {
    return polygon_vector_area(points, std::extent_v<Points>);
  } else {
    return polygon_vector_area(points, points.size());
  }
}

/// The solid angle of a triangle as seen from p, in [-2 pi, 2 pi], by the formula of Van Oosterom and
/// Strackee (1983). It is positive behind the triangle, and zero in its plane; that sign is exact. The error
/// is at most 32u (1 + L / d), where L is the longest edge and d the distance from p to the nearest edge.
template <Real T>
KOKKOS_INLINE_FUNCTION T solid_angle(Vec3<T> p, Vec3<T> a, Vec3<T> b, Vec3<T> c) {
  Vec3<Vec3<T>> unit{normalized(a - p), normalized(b - p), normalized(c - p)};
  // Written from the direction w that is most opposed to the others, the triple product and
  // 1 + u.v + v.w + w.u stay accurate near an edge.
  Vec3<T> const cosines{dot(unit.y, unit.z), dot(unit.z, unit.x), dot(unit.x, unit.y)};
  unit = impl::rotate_axes(unit, impl::find_largest_axis(cosines));
  Vec3<T> const uw = unit.x + unit.z, vw = unit.y + unit.z;
  T const sine = impl::abs(dot(cross(uw, vw), unit.z)), cosine = dot(uw, vw);
  return 2 * T(-orient3d(a, b, c, p)) * impl::atan2(sine, cosine);
}

}  // namespace geokos
