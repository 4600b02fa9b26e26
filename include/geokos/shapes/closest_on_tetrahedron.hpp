#pragma once

#include <geokos/shapes/closest_on_triangle.hpp>

namespace geokos {

template <Real T>
struct TetrahedronPoint {
  Vec3<T> point;
  T squared_distance;
};

/// Whether p is in or on a tetrahedron of either orientation, exactly. The tetrahedron may be flat.
template <Real T>
KOKKOS_INLINE_FUNCTION bool is_in_tetrahedron(Vec3<T> p, Vec3<T> a, Vec3<T> b, Vec3<T> c, Vec3<T> d) {
  Vec3<T> const corners[] = {a, b, c, d};
  bool positive = false, negative = false;
  for (int i = 0; i < 4; ++i) {
    int const side = orient3d(i == 0 ? p : a, i == 1 ? p : b, i == 2 ? p : c, i == 3 ? p : d);
    positive |= side > 0;
    negative |= side < 0;
  }
  if (positive || negative) return positive != negative && are_finite(p, a, b, c, d);
  for (int i = 0; i < 4; ++i) {
    if (is_on_triangle(p, corners[i], corners[(i + 1) % 4], corners[(i + 2) % 4])) return true;
  }
  return false;
}

/// The point of a solid tetrahedron nearest to p: p itself exactly when `is_in_tetrahedron`, and otherwise
/// the nearest of `closest_point_on_triangle` over the faces.
template <Real T>
KOKKOS_INLINE_FUNCTION TetrahedronPoint<T> closest_point_in_tetrahedron(Vec3<T> p, Vec3<T> a, Vec3<T> b,
                                                                        Vec3<T> c, Vec3<T> d) {
  using impl::widen;
  if (!are_finite(p, a, b, c, d)) return {Vec3<T>::filled(impl::not_a_number<T>), impl::not_a_number<T>};
  if (is_in_tetrahedron(p, a, b, c, d)) return {p, 0};
  using W = impl::AtLeastDouble<T>;
  Vec3<W> const q = widen(p), corners[] = {widen(a), widen(b), widen(c), widen(d)};
  auto const scale = impl::get_scale(corners[0] - q, corners[1] - q, corners[2] - q, corners[3] - q);
  TetrahedronPoint<W> best{{}, impl::infinity<W>};
  for (int i = 0; i < 4; ++i) {
    auto const face = impl::find_closest_on_triangle(q, corners[i], corners[(i + 1) % 4],
                                                     corners[(i + 2) % 4], scale.factor);
    if (face.squared_distance < best.squared_distance) best = {face.point, face.squared_distance};
  }
  return {vec3_cast<T>(best.point), T(best.squared_distance * scale.inverse_factor * scale.inverse_factor)};
}

}  // namespace geokos
