#pragma once

#include <geokos/math/detail/exact_determinant.hpp>
#include <geokos/math/vec2.hpp>

// Each predicate returns the sign of the rounded determinant if its magnitude exceeds an error bound, and
// otherwise uses integer arithmetic. The bounds hold with and without fused multiply-add. An overflow makes
// the comparison fail, and the `min_normal` term covers underflow.

namespace geokos {
namespace impl {

/// The permanent of the matrix with these rows, after taking magnitudes.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION T permanent(Vec3<T> u, Vec3<T> v, Vec3<T> w) {
  u = component_abs(u);
  v = component_abs(v);
  return dot(Vec3<T>{u.y * v.z + u.z * v.y, u.z * v.x + u.x * v.z, u.x * v.y + u.y * v.x}, component_abs(w));
}

/// The sign of u x v . w, or 0 if rounding could hide it. Each component may have been rounded once.
/// This is Shewchuk's bound, which suits flat and long tetrahedra too.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION int get_filtered_sign(Vec3<T> u, Vec3<T> v, Vec3<T> w) {
  T const determinant = dot(cross(u, v), w);
  T const bound = 9 * roundoff<T> * permanent(u, v, w) + min_normal<T> * (1 + max_norm(w));
  return abs(determinant) > bound ? sign(determinant) : 0;
}

template <Real T>
GEOKOS_OUT_OF_LINE_FUNCTION int exact_orient2d(Vec2<T> a, Vec2<T> b, Vec2<T> c) {
  // The most common zeros: both products have a zero factor, or they are the same product.
  if (((a.x == b.x || a.y == c.y) && (a.y == b.y || a.x == c.x)) || b == c) return 0;
  return ExactDeterminant<T, 2, 3>::get_sign({a, b, c});
}

template <Real T>
GEOKOS_OUT_OF_LINE_FUNCTION int exact_orient3d(Vec3<T> a, Vec3<T> b, Vec3<T> c, Vec3<T> d) {
  for (int axis = 0; axis < 3; ++axis) {
    if (a[axis] == b[axis] && a[axis] == c[axis] && a[axis] == d[axis]) return 0;
  }
  if (int const filtered = get_filtered_sign(b - a, c - a, d - a); filtered != 0) return filtered;
  if (d == a || d == b || d == c) return 0;
  return -ExactDeterminant<T, 3, 4>::get_sign({a, b, c, d});
}

template <Real T>
GEOKOS_OUT_OF_LINE_FUNCTION int exact_orient_line(Vec3<T> origin, Vec3<T> direction, Vec3<T> a, Vec3<T> b) {
  return -ExactDeterminant<T, 3, 4>::get_sign({origin, a, b, direction}, LastRow::direction);
}

/// The exact sign of (a - origin) x (b - origin) . direction.
template <Real T>
KOKKOS_INLINE_FUNCTION int orient_line(Vec3<T> origin, Vec3<T> direction, Vec3<T> a, Vec3<T> b) {
  int const filtered = get_filtered_sign(a - origin, b - a, direction);
  return filtered != 0 ? filtered : exact_orient_line(origin, direction, a, b);
}

}  // namespace impl

/// +1 if a, b, c turn counterclockwise, -1 if clockwise, 0 if they are collinear.
/// Exact for all finite input; 0 if a coordinate is not finite.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION int orient2d(Vec2<T> a, Vec2<T> b, Vec2<T> c) {
  using W = impl::AtLeastDouble<T>;
  Vec2<W> const ab = impl::widen(b) - impl::widen(a), ac = impl::widen(c) - impl::widen(a);
  W const left = ab.x * ac.y, right = ab.y * ac.x;
  W const bound = 4 * impl::roundoff<W> * (impl::abs(left) + impl::abs(right)) + impl::min_normal<W>;
  if (impl::abs(left - right) > bound) [[likely]]
    return left > right ? 1 : -1;
  return impl::exact_orient2d(impl::widen(a), impl::widen(b), impl::widen(c));
}

/// The sign of (b - a) x (c - a) . (d - a): +1 if a, b, c turn counterclockwise as seen from d.
/// Shewchuk's `orient3d` has the opposite sign. Exact for all finite input; 0 if a coordinate is not finite.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION int orient3d(Vec3<T> a, Vec3<T> b, Vec3<T> c, Vec3<T> d) {
  using W = impl::AtLeastDouble<T>;
  Vec3<W> const origin = impl::widen(a);
  Vec3<W> const ab = impl::widen(b) - origin, ac = impl::widen(c) - origin, ad = impl::widen(d) - origin;
  W const determinant = dot(cross(ab, ac), ad);
  // The permanent is at most (2 / sqrt 3) (size / 3)^(3/2), so the error is below 2u size^(3/2).
  W const size = squared_norm(ab) + squared_norm(ac) + squared_norm(ad);
  W const squared_bound = impl::square(2 * impl::roundoff<W> * size) * size + impl::min_normal<W>;
  if (impl::square(determinant) > squared_bound) [[likely]]
    return determinant > 0 ? 1 : -1;
  return impl::exact_orient3d(origin, impl::widen(b), impl::widen(c), impl::widen(d));
}

/// Whether p, a and b lie on one line, exactly. Coincident points do; non-finite ones do not.
template <Real T>
KOKKOS_INLINE_FUNCTION bool is_collinear(Vec3<T> p, Vec3<T> a, Vec3<T> b) {
  for (int axis = 0; axis < 3; ++axis) {
    if (orient2d(drop_axis(p, axis), drop_axis(a, axis), drop_axis(b, axis)) != 0) return false;
  }
  return are_finite(p, a, b);
}

}  // namespace geokos
