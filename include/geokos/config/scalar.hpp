#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <geokos/config/compiler.hpp>

// Where long double has 113 bits, as on POWER with the IEEE ABI, __float128 is no separate type.
#if defined(__SIZEOF_FLOAT128__) && LDBL_MANT_DIG != 113 && defined(__GLIBC__) && !defined(__CUDACC__) && \
    !defined(__HIPCC__)
#define GEOKOS_HAS_FLOAT128
#endif

namespace geokos {
namespace impl {

template <class T>
#ifdef GEOKOS_HAS_FLOAT128
concept Quad = std::same_as<T, __float128>;
#else
concept Quad = false;
#endif

}  // namespace impl

/// A scalar that the primitives take: `float` and `double`, and on the host `long double` and `__float128`.
template <class T>
concept Real = std::floating_point<T> || impl::Quad<T>;

/// A number of any built-in type.
template <class T>
concept Arithmetic = std::is_arithmetic_v<T> || Real<T>;

namespace impl {

template <Real T, int Exponent>
inline constexpr T power_of_two = [] {
  T power = 1;
  for (int i = 0; i < Exponent; ++i) power *= 2;
  for (int i = 0; i > Exponent; --i) power /= 2;
  return power;
}();

template <Real T>
inline constexpr int digits = Quad<T> ? 113 : std::numeric_limits<T>::digits;

/// Finite values are below 2^max_exponent.
template <Real T>
inline constexpr int max_exponent = Quad<T> ? 16384 : std::numeric_limits<T>::max_exponent;

/// The unit roundoff u: the largest relative error of one operation.
template <Real T>
inline constexpr T roundoff = power_of_two<T, -digits<T>>;

template <Real T>
inline constexpr T min_normal = power_of_two<T, 2 - max_exponent<T>>;

// This also instantiates the constants outside a template. GCC 13 cannot evaluate a first use inside one.
static_assert(roundoff<float> == 0x1p-24F && min_normal<float> == 0x1p-126F);
static_assert(roundoff<double> == 0x1p-53 && min_normal<double> == 0x1p-1022);

template <Real T>
inline constexpr T infinity = static_cast<T>(std::numeric_limits<float>::infinity());

template <Real T>
inline constexpr T not_a_number = static_cast<T>(std::numeric_limits<float>::quiet_NaN());

/// pi, as the sum of three doubles so that every precision gets all of its digits.
template <Real T>
inline constexpr T pi = T(0x1.921fb54442d18p+1) + (T(0x1.1a62633145c07p-53) + T(-0x1.f1976b7ed8fbcp-109));

using std::atan2;
using std::cos;
using std::fma;
using std::frexp;
using std::ldexp;
using std::sin;
using std::sqrt;

#ifdef GEOKOS_HAS_FLOAT128
// glibc has these, but declares them for some compilers only.
__float128 atan2(__float128, __float128) __asm__("atan2f128");
__float128 cos(__float128) __asm__("cosf128");
__float128 fma(__float128, __float128, __float128) __asm__("fmaf128");
__float128 frexp(__float128, int*) __asm__("frexpf128");
__float128 ldexp(__float128, int) __asm__("ldexpf128");
__float128 sin(__float128) __asm__("sinf128");
__float128 sqrt(__float128) __asm__("sqrtf128");
#endif

/// The scalar of a formula that also takes SIMD vectors of doubles.
template <class T>
using ElementOf = std::conditional_t<Real<T>, T, double>;

#if defined(__FMA__) || defined(__aarch64__)
/// For SIMD vectors of any width, without the cost of compiling <immintrin.h>.
template <class Doubles>
  requires(!Arithmetic<Doubles>)
KOKKOS_FORCEINLINE_FUNCTION Doubles fma(Doubles a, Doubles b, Doubles c) {
#ifdef __FMA__
  asm("vfmadd231pd {%2, %1, %0|%0, %1, %2}" : "+v"(c) : "v"(a), "v"(b));
#else
  asm("fmla %0.2d, %1.2d, %2.2d" : "+w"(c) : "w"(a), "w"(b));
#endif
  return c;
}
#endif

// min, max and clamp also accept SIMD vectors.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T min(T a, T b) {
  return a < b ? a : b;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T max(T a, T b) {
  return a > b ? a : b;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T clamp(T x, T low, T high) {
  return impl::min(impl::max(x, low), high);
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T abs(T x) {
  if constexpr (!Quad<T>) {
    if (!__builtin_is_constant_evaluated()) return std::fabs(x);
  }
  return x < 0 ? -x : x;
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr bool is_finite(T x) {
  return abs(x) < infinity<T>;
}

/// -1, 0 or +1; 0 for NaN.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr int sign(T x) {
  return int{x > 0} - int{x < 0};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T square(T x) {
  return x * x;
}

/// `double` for `float`, and every other type itself.
template <Real T>
using AtLeastDouble = std::conditional_t<std::same_as<T, float>, double, T>;

/// Converts exactly, also where the GPU is set to flush subnormal floats.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr AtLeastDouble<T> widen(T x) {
#ifdef __CUDA_ARCH__
  if constexpr (std::same_as<T, float>) {
    if (!__builtin_is_constant_evaluated()) {
      double wide;
      asm("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(x));
      return wide;
    }
  }
#endif
  return x;
}

/// A power of two and its reciprocal. Multiplying by either is exact, barring underflow.
template <Real T>
struct Scale {
  T factor;          ///< scales the magnitude to near 1
  T inverse_factor;  ///< undoes `factor`
};

/// The scale that maps `magnitude` into [1, 2), or as near as possible with both factors normal.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Scale<T> get_scale(T magnitude) {
  require_ieee<T>();
  magnitude = clamp(magnitude, min_normal<T>, 1 / min_normal<T>);
  if constexpr (sizeof(T) <= sizeof(std::uint64_t)) {
    using Bits = std::conditional_t<sizeof(T) == sizeof(std::uint32_t), std::uint32_t, std::uint64_t>;
    Bits const exponent = bit_cast<Bits>(magnitude) & bit_cast<Bits>(T{infinity<T>});
    return {bit_cast<T>(2 * bit_cast<Bits>(T{1}) - exponent), bit_cast<T>(exponent)};
  } else {
    int exponent = 0;
    frexp(magnitude, &exponent);
    return {ldexp(T{1}, 1 - exponent), ldexp(T{1}, exponent - 1)};
  }
}

}  // namespace impl
}  // namespace geokos
