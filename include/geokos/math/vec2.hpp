#pragma once

#include <geokos/math/vec3.hpp>

namespace geokos {

/// A point of the plane, as `orient2d` and `incircle` take it.
template <class T>
struct Vec2 {
  T x, y;

  KOKKOS_FORCEINLINE_FUNCTION constexpr T operator[](int axis) const { return axis == 0 ? x : y; }

  KOKKOS_FORCEINLINE_FUNCTION friend constexpr bool operator==(Vec2 a, Vec2 b) {
    return a.x == b.x && a.y == b.y;
  }
  KOKKOS_FORCEINLINE_FUNCTION friend constexpr Vec2 operator-(Vec2 a, Vec2 b) {
    return {a.x - b.x, a.y - b.y};
  }
};

template <class T>
KOKKOS_DEDUCTION_GUIDE Vec2(T, T) -> Vec2<T>;

using Vec2f = Vec2<float>;
using Vec2d = Vec2<double>;

/// `a` as seen from the positive end of `axis`: (y, z), (z, x) or (x, y).
template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Vec2<T> drop_axis(Vec3<T> a, int axis) {
  Vec3<T> const rotated = impl::rotate_axes(a, axis);
  return {rotated.x, rotated.y};
}

namespace impl {

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Vec2<AtLeastDouble<T>> widen(Vec2<T> a) {
  return {widen(a.x), widen(a.y)};
}

}  // namespace impl
}  // namespace geokos
