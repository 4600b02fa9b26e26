#pragma once

#include <geokos/math/in_sphere.hpp>
#include <geokos/shapes/line_and_plane.hpp>

namespace geokos {
namespace impl {

/// The circumcenter of the triangle (0, u, v), whose edges are not far from 1 in length.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> get_local_circumcenter(Vec3<T> u, Vec3<T> v) {
  Vec3<T> const normal = cross_accurate(u, v);
  return cross(squared_norm(u) * v - squared_norm(v) * u, normalized(normal)) / (2 * norm(normal));
}

/// The distance from p to the circle through a, b and c. NaN if there is none.
template <Real T>
KOKKOS_INLINE_FUNCTION T distance_to_circle(Vec3<T> p, Vec3<T> a, Vec3<T> b, Vec3<T> c) {
  Scale<T> const scale = get_scale(b - a, c - a, p - a);
  Vec3<T> const u = (b - a) * scale.factor, v = (c - a) * scale.factor, q = (p - a) * scale.factor;
  Vec3<T> const center = get_local_circumcenter(u, v);
  Vec3<T> const axial = parallel_component(q, get_normal_direction(u, v));
  Vec3<T> const in_plane = q - axial;
  // The point's power over the sum of the radii does not cancel on a huge circle, as their difference would.
  T const radial = dot(in_plane, in_plane - 2 * center) / (norm(in_plane - center) + norm(center));
  return norm(Vec3<T>{radial, norm(axial), 0}) * scale.inverse_factor;
}

}  // namespace impl

/// The center of the circle through a, b and c. It is within 16u L / s^2 before its last rounding, where L is
/// the longest edge and s the sine of the angle at a. It is not finite if b - a and c - a are parallel.
template <Real T>
KOKKOS_INLINE_FUNCTION Vec3<T> circumcenter(Vec3<T> a, Vec3<T> b, Vec3<T> c) {
  auto const scale = impl::get_scale(b - a, c - a);
  Vec3<T> const u = (b - a) * scale.factor, v = (c - a) * scale.factor;
  return a + impl::get_local_circumcenter(u, v) * scale.inverse_factor;
}

/// The center of the sphere through a, b, c and d, with the same bound for
/// s = 6 |volume| / (|b - a| |c - a| |d - a|). It is not finite if they are coplanar.
template <Real T>
KOKKOS_INLINE_FUNCTION Vec3<T> circumcenter(Vec3<T> a, Vec3<T> b, Vec3<T> c, Vec3<T> d) {
  auto const scale = impl::get_scale(b - a, c - a, d - a);
  Vec3<T> const u = (b - a) * scale.factor, v = (c - a) * scale.factor, w = (d - a) * scale.factor;
  Vec3<T> const sum =
      squared_norm(u) * cross(v, w) + squared_norm(v) * cross(w, u) + squared_norm(w) * cross(u, v);
  return a + sum / (T(2 * orient3d(a, b, c, d)) * impl::abs(dot(cross(u, v), w))) * scale.inverse_factor;
}

/// Whether some circle passes through all four points, exactly and in any order. A line is not a circle, so
/// three distinct collinear points give false, as does non-finite input.
template <Real T>
KOKKOS_INLINE_FUNCTION bool is_concyclic(Vec3<T> p, Vec3<T> a, Vec3<T> b, Vec3<T> c) {
  using impl::are_equal;
  if (!are_finite(p, a, b, c) || orient3d(a, b, c, p) != 0) return false;
  if (are_equal(a, b) || are_equal(b, c) || are_equal(c, a)) {
    Vec3<T> const other = are_equal(a, b) ? c : b;
    return are_equal(p, a) || are_equal(p, other) || are_equal(a, other) || !is_collinear(p, a, other);
  }
  // Any sphere through a, b, c and a point off their plane cuts that plane in their circle.
  for (int axis = 0; axis < 3; ++axis) {
    if (orient2d(drop_axis(a, axis), drop_axis(b, axis), drop_axis(c, axis)) == 0) continue;
    Vec3<T> off_plane = a;
    off_plane[axis] = a[axis] != 0 ? 0 : 1;
    return insphere(a, b, c, off_plane, p) == 0;
  }
  return false;
}

/// Whether one of the points is within `tolerance` of the circle through the other three, or they are exactly
/// concyclic. The order of the points does not matter.
template <Real T>
KOKKOS_INLINE_FUNCTION bool is_concyclic(Vec3<T> p, Vec3<T> a, Vec3<T> b, Vec3<T> c,
                                         std::type_identity_t<T> tolerance) {
  // Sorting makes the rounding independent of the argument order.
  Vec3<T> sorted[] = {p, a, b, c};
  for (int i = 1; i < 4; ++i) {
    Vec3<T> const next = sorted[i];
    int j = i;
    for (; j > 0 && LexicographicLess{}(next, sorted[j - 1]); --j) sorted[j] = sorted[j - 1];
    sorted[j] = next;
  }
  for (int i = 0; i < 4; ++i) {
    T const distance =
        impl::distance_to_circle(sorted[i], sorted[(i + 1) % 4], sorted[(i + 2) % 4], sorted[(i + 3) % 4]);
    if (distance <= tolerance) return true;
  }
  return is_concyclic(p, a, b, c);
}

}  // namespace geokos
