#pragma once

#include <geokos/math/vec3.hpp>

// Every product here is inside an explicit fma or feeds one, so a compiler has nothing to contract, and every
// backend gives the same bits. Where T need not be `Real`, it may be a SIMD vector of doubles.

namespace geokos {
namespace impl {

/// A rounded result and its rounding error.
template <Real T>
struct ValueAndError {
  T value, error;
};

/// Knuth's error-free sum.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr ValueAndError<T> two_sum(T a, T b) {
  require_ieee<T>();
  T const sum = a + b;
  T const b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

/// The error-free product, barring underflow.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION ValueAndError<T> two_product(T a, T b) {
  require_ieee<T>();
  T const product = fma(a, b, T{0});  // A plain product could be fused into the caller's sum.
  return {product, fma(a, b, -product)};
}

/// a b - c d with a relative error of at most 2u, by Kahan's method.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T difference_of_products(T a, T b, T c, T d) {
  require_ieee<T>();
  T const cd = c * d;
  return fma(a, b, -cd) + fma(-c, d, cd);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> kahan_cross(Vec3<T> a, Vec3<T> b) {
  return {difference_of_products(a.y, b.z, a.z, b.y), difference_of_products(a.z, b.x, a.x, b.z),
          difference_of_products(a.x, b.y, a.y, b.x)};
}

/// As accurate as `dot`, with one fixed order of rounding.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T fused_dot(Vec3<T> a, Vec3<T> b) {
  return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z));
}

/// As accurate as `cross`, with one fixed order of rounding.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> fused_cross(Vec3<T> a, Vec3<T> b) {
  return {fma(a.y, b.z, -(a.z * b.y)), fma(a.z, b.x, -(a.x * b.z)), fma(a.x, b.y, -(a.y * b.x))};
}

/// s a + b, rounded once.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> multiply_add(T s, Vec3<T> a, Vec3<T> b) {
  return {fma(s, a.x, b.x), fma(s, a.y, b.y), fma(s, a.z, b.z)};
}

}  // namespace impl

/// Each component has a relative error of at most 2u, barring over- and underflow. Parallel vectors give 0.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> cross_accurate(Vec3<T> a, Vec3<T> b) {
  return impl::kahan_cross(a, b);
}

/// As if computed in twice the precision: the error is at most u |a.b| + 10 u^2 |a| |b|, barring overflow and
/// underflow. This is Dot2 of Ogita, Rump and Oishi.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION T dot_accurate(Vec3<T> a, Vec3<T> b) {
  auto const x = impl::two_product(a.x, b.x);
  auto const y = impl::two_product(a.y, b.y);
  auto const z = impl::two_product(a.z, b.z);
  auto const xy = impl::two_sum(x.value, y.value);
  auto const xyz = impl::two_sum(xy.value, z.value);
  return xyz.value + ((x.error + (xy.error + y.error)) + (xyz.error + z.error));
}

}  // namespace geokos
