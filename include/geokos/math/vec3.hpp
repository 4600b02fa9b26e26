#pragma once

#include <geokos/config/scalar.hpp>

namespace geokos {

/// A point or a direction. It is an aggregate: `Vec3d{1, 2, 3}`, and `Vec3d{}` is zero.
/// `+`, `-`, `*` and `/` and their assignments act on each component, and round it once. The other operand is
/// a `Vec3<T>`, or on either side a scalar of any arithmetic type, which is first converted to T.
template <class T>
struct Vec3 {
  using value_type = T;

  T x, y, z;

  KOKKOS_FORCEINLINE_FUNCTION constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  KOKKOS_FORCEINLINE_FUNCTION constexpr T operator[](int axis) const {
    return axis == 0 ? x : axis == 1 ? y : z;
  }

  KOKKOS_FORCEINLINE_FUNCTION static constexpr Vec3 filled(T value) { return {value, value, value}; }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr Vec3 unit_x() { return {1, 0, 0}; }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr Vec3 unit_y() { return {0, 1, 0}; }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr Vec3 unit_z() { return {0, 0, 1}; }

  KOKKOS_FORCEINLINE_FUNCTION friend constexpr bool operator==(Vec3 a, Vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }
  KOKKOS_FORCEINLINE_FUNCTION friend constexpr Vec3 operator+(Vec3 a) { return a; }
  KOKKOS_FORCEINLINE_FUNCTION friend constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator.
#define GEOKOS_COMPONENTWISE(op)                                                                      \
  KOKKOS_FORCEINLINE_FUNCTION friend constexpr Vec3 operator op(Vec3 a, Vec3 b) {                     \
    return {a.x op b.x, a.y op b.y, a.z op b.z};                                                      \
  }                                                                                                   \
  template <Arithmetic S>                                                                             \
  KOKKOS_FORCEINLINE_FUNCTION friend constexpr Vec3 operator op(Vec3 a, S s) {                        \
    return a op filled(static_cast<T>(s));                                                            \
  }                                                                                                   \
  template <Arithmetic S>                                                                             \
  KOKKOS_FORCEINLINE_FUNCTION friend constexpr Vec3 operator op(S s, Vec3 a) {                        \
    return filled(static_cast<T>(s)) op a;                                                            \
  }                                                                                                   \
  KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3& operator op## = (Vec3 b) { return *this = *this op b; } \
  template <Arithmetic S>                                                                             \
  KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3& operator op## = (S s) {                                 \
    return *this = *this op s;                                                                        \
  }
  // NOLINTEND(bugprone-macro-parentheses)

  GEOKOS_COMPONENTWISE(+)
  GEOKOS_COMPONENTWISE(-)
  GEOKOS_COMPONENTWISE(*)
  GEOKOS_COMPONENTWISE(/)
#undef GEOKOS_COMPONENTWISE
};

template <class T>
KOKKOS_DEDUCTION_GUIDE Vec3(T, T, T) -> Vec3<T>;

using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;

/// Converts each component, rounding to nearest.
template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<To> vec3_cast(Vec3<From> a) {
  return {static_cast<To>(a.x), static_cast<To>(a.y), static_cast<To>(a.z)};
}

/// Error at most 3u |a| |b|, where u is the unit roundoff. See also `dot_accurate`.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T dot(Vec3<T> a, Vec3<T> b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

/// Error at most 3u |a| |b|. Where the compiler fuses multiplies and adds, `cross(a, a)` need not be
/// zero; `cross_accurate(a, a)` is.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<T> cross(Vec3<T> a, Vec3<T> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Relative error at most 3u. It overflows and underflows where the true square does.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T squared_norm(Vec3<T> a) {
  return dot(a, a);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<T> component_min(Vec3<T> a, Vec3<T> b) {
  return {impl::min(a.x, b.x), impl::min(a.y, b.y), impl::min(a.z, b.z)};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<T> component_max(Vec3<T> a, Vec3<T> b) {
  return {impl::max(a.x, b.x), impl::max(a.y, b.y), impl::max(a.z, b.z)};
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<T> component_abs(Vec3<T> a) {
  return {impl::abs(a.x), impl::abs(a.y), impl::abs(a.z)};
}

/// The largest magnitude of a component.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T max_norm(Vec3<T> a) {
  return impl::max(impl::max(impl::abs(a.x), impl::abs(a.y)), impl::abs(a.z));
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr bool is_finite(Vec3<T> a) {
  return impl::is_finite(a.x) && impl::is_finite(a.y) && impl::is_finite(a.z);
}

template <Real... Ts>
KOKKOS_FORCEINLINE_FUNCTION constexpr bool are_finite(Vec3<Ts>... vectors) {
  return (is_finite(vectors) && ...);
}

/// Orders by x, then y, then z.
struct LexicographicLess {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION constexpr auto operator()(Vec3<T> a, Vec3<T> b) const {
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
  }
};

namespace impl {

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<AtLeastDouble<T>> widen(Vec3<T> a) {
  return {widen(a.x), widen(a.y), widen(a.z)};
}

/// `a == b`, also where the GPU is set to flush subnormal floats.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr bool are_equal(Vec3<T> a, Vec3<T> b) {
  return widen(a) == widen(b);
}

/// `mask ? a : b`, also for SIMD vectors.
template <class Mask, class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<T> select_vector(Mask mask, Vec3<T> const& a, Vec3<T> const& b) {
  return {mask ? a.x : b.x, mask ? a.y : b.y, mask ? a.z : b.z};
}

/// The first axis on which `a` is largest.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr int find_largest_axis(Vec3<T> a) {
  return a.x >= a.y && a.x >= a.z ? 0 : a.y >= a.z ? 1 : 2;
}

/// The components in the cyclic order that puts `axis` last, which keeps handedness.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<T> rotate_axes(Vec3<T> a, int axis) {
  return axis == 0 ? Vec3<T>{a.y, a.z, a.x} : axis == 1 ? Vec3<T>{a.z, a.x, a.y} : a;
}

/// The scale that maps the largest component of all the vectors to near 1.
template <Real T, class... More>
KOKKOS_FORCEINLINE_FUNCTION Scale<T> get_scale(Vec3<T> first, More... more) {
  T largest = max_norm(first);
  ((largest = max(largest, max_norm(more))), ...);
  return get_scale(largest);
}

/// Scales `a` exactly, by a power of two, to a length near 1.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> normalize_exponent(Vec3<T> a) {
  return a * get_scale(a).factor;
}

}  // namespace impl
}  // namespace geokos
