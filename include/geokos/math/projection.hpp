#pragma once

#include <geokos/math/mat3.hpp>

// Components parallel and orthogonal to a direction, and reflections. A direction may have any finite length.

namespace geokos {

/// The component of a parallel to b, within 8u |a|. It is zero if b is.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> parallel_component(Vec3<T> a, Vec3<T> b) {
  b = impl::normalize_exponent(b);
  return b * (dot(a, b) / impl::max(impl::min_normal<T>, squared_norm(b)));
}

/// The component of a orthogonal to b, within 9u |a|. It equals a if b is zero.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> orthogonal_component(Vec3<T> a, Vec3<T> b) {
  return a - parallel_component(a, b);
}

/// I - 2 n n^T for the unit vector n along `normal`, with each entry within 12u. A zero normal gives I.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Mat3<T> mirror_matrix(Vec3<T> normal) {
  normal = impl::normalize_exponent(normal);
  T const factor = 2 / impl::max(impl::min_normal<T>, squared_norm(normal));
  return Mat3<T>::identity() - outer_product(normal, normal) * factor;
}

/// Reflects a in the plane through the origin with that normal, within 17u |a|. A zero normal gives a.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> mirror(Vec3<T> a, Vec3<T> normal) {
  return a - 2 * parallel_component(a, normal);
}

/// Applies a `mirror_matrix`.
template <Real T, std::same_as<Mat3<T>> Matrix>
KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<T> mirror(Vec3<T> a, Matrix const& m) {
  return m * a;
}

}  // namespace geokos
