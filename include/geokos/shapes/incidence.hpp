#pragma once

#include <geokos/math/orientation.hpp>
#include <geokos/shapes/box.hpp>

// Exact tests of a point against a closed shape, which may be degenerate. Non-finite input gives false.

namespace geokos {

template <Real T>
KOKKOS_INLINE_FUNCTION bool is_on_segment(Vec3<T> p, Vec3<T> a, Vec3<T> b) {
  return impl::make_bounding_box(a, b).contains(impl::widen(p)) && is_collinear(p, a, b);
}

template <Real T>
GEOKOS_OUT_OF_LINE_FUNCTION bool is_on_triangle(Vec3<T> p, Vec3<T> a, Vec3<T> b, Vec3<T> c) {
  if (!are_finite(a, b, c) || !impl::make_bounding_box(a, b, c).contains(impl::widen(p))) return false;
  if (impl::are_equal(p, a) || impl::are_equal(p, b) || impl::are_equal(p, c)) return true;
  if (orient3d(a, b, c, p) != 0) return false;
  // p is in the plane. It is outside if, from some axis, it is left of one edge and right of another.
  for (int axis = 0; axis < 3; ++axis) {
    Vec2<T> const corners[3] = {drop_axis(a, axis), drop_axis(b, axis), drop_axis(c, axis)};
    bool left = false, right = false;
    for (int i = 0; i < 3; ++i) {
      int const side = orient2d(corners[i], corners[(i + 1) % 3], drop_axis(p, axis));
      left |= side > 0;
      right |= side < 0;
    }
    if (left && right) return false;
  }
  return true;
}

}  // namespace geokos
