#pragma once

#if defined(__SSE2__) && !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
#define GEOKOS_X86_SIMD
#include <immintrin.h>
#elif defined(__aarch64__) && !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
#define GEOKOS_NEON_SIMD
#endif

#include <geokos/config/scalar.hpp>

// The widest vector of floats that the compiler's target has, and what the vector extension of GCC and
// Clang lacks. Kokkos's SIMD types would follow the flags that Kokkos was built with, not the user's.

namespace geokos::impl {

/// One bit for each lane that a thread holds.
using Mask = unsigned;

KOKKOS_FORCEINLINE_FUNCTION bool has_lane(Mask mask, int lane) {
  return (mask >> lane & 1) != 0;
}

/// Where a <= b, or either is NaN.
KOKKOS_FORCEINLINE_FUNCTION Mask not_greater(float a, float b) {
  return Mask{!(a > b)};
}

/// a / b within 2 ulps, for b in [2^-126, 2^126].
KOKKOS_FORCEINLINE_FUNCTION float fast_divide(float a, float b) {
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(b));
  return a * b;
#else
  return a / b;
#endif
}

/// The square root within 2 ulps. The argument is not negative, and may be taken as zero if it is subnormal.
KOKKOS_FORCEINLINE_FUNCTION float fast_sqrt(float a) {
#ifdef __CUDA_ARCH__
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(a));
  return a;
#else
  return std::sqrt(std::fabs(a));  // The compiler can then see that errno stays as it is.
#endif
}

#ifdef __CUDA_ARCH__
// One instruction each, where a comparison and a select would be two.
KOKKOS_FORCEINLINE_FUNCTION float lane_min(float a, float b) {
  return fminf(a, b);
}
KOKKOS_FORCEINLINE_FUNCTION float lane_max(float a, float b) {
  return fmaxf(a, b);
}
#elif defined(GEOKOS_X86_SIMD) && defined(__AVX__)
// A compiler would emit an unpredictable branch here.
KOKKOS_FORCEINLINE_FUNCTION float select_by_sign(float x, float if_negative, float if_positive) {
  asm("vblendvps {%1, %2, %3, %0|%0, %3, %2, %1}" : "=x"(x) : "x"(x), "x"(if_negative), "x"(if_positive));
  return x;
}
#endif

/// Zero may count as either.
template <class Float>
KOKKOS_FORCEINLINE_FUNCTION Float select_by_sign(Float x, Float if_negative, Float if_positive) {
  return x < 0 ? if_negative : if_positive;
}

/// For values that are not NaN.
template <class Float>
KOKKOS_FORCEINLINE_FUNCTION Float lane_min(Float a, Float b) {
  return impl::min(a, b);
}

template <class Float>
KOKKOS_FORCEINLINE_FUNCTION Float lane_max(Float a, Float b) {
  return impl::max(a, b);
}

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)

// The device pass parses host code but never runs it, and has no vector types.
inline constexpr int simd_width = 1;
using SimdFloat = float;
using SimdDouble = double;
using SimdWord = std::uint32_t;

#else

#if defined(__AVX512F__)
inline constexpr int simd_width = 16;
#elif defined(__AVX__)
inline constexpr int simd_width = 8;
#else
inline constexpr int simd_width = 4;
#endif

// NOLINTBEGIN(modernize-use-using): nvcc drops the attribute from an alias.
typedef float SimdFloat __attribute__((vector_size(4 * simd_width)));
typedef double SimdDouble __attribute__((vector_size(4 * simd_width)));
typedef std::uint32_t SimdWord __attribute__((vector_size(4 * simd_width)));
// NOLINTEND(modernize-use-using)

KOKKOS_FORCEINLINE_FUNCTION SimdFloat abs(SimdFloat a) {
  return bit_cast<SimdFloat>(bit_cast<SimdWord>(a) & 0x7fffffffU);
}

KOKKOS_FORCEINLINE_FUNCTION SimdFloat fast_divide(SimdFloat a, SimdFloat b) {
  return a / b;
}

KOKKOS_FORCEINLINE_FUNCTION SimdFloat sqrt(SimdFloat a) {
#if defined(__AVX512F__)
  return _mm512_maskz_sqrt_ps(0xffff, a);
#elif defined(__AVX__)
  return _mm256_sqrt_ps(a);
#elif defined(GEOKOS_X86_SIMD)
  return _mm_sqrt_ps(a);
#elif defined(GEOKOS_NEON_SIMD)
  asm("fsqrt %0.4s, %0.4s" : "+w"(a));
  return a;
#else
  for (int lane = 0; lane < simd_width; ++lane) a[lane] = std::sqrt(a[lane]);
  return a;
#endif
}

KOKKOS_FORCEINLINE_FUNCTION SimdFloat fast_sqrt(SimdFloat a) {
  return sqrt(a);
}

KOKKOS_FORCEINLINE_FUNCTION Mask not_greater(SimdFloat a, SimdFloat b) {
#if defined(__AVX512F__)
  return _mm512_cmp_ps_mask(a, b, _CMP_NGT_UQ);
#elif defined(__AVX__)
  return static_cast<Mask>(_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_NGT_UQ)));
#elif defined(GEOKOS_X86_SIMD)
  return static_cast<Mask>(_mm_movemask_ps(_mm_cmpngt_ps(a, b)));
#elif defined(GEOKOS_NEON_SIMD)
  SimdWord const bits = SimdWord{1, 2, 4, 8} & ~bit_cast<SimdWord>(a > b);
  Mask mask;
  asm("addv %s0, %1.4s" : "=w"(mask) : "w"(bits));
  return mask;
#else
  Mask mask = 0;
  for (int lane = 0; lane < simd_width; ++lane) mask |= not_greater(a[lane], b[lane]) << lane;
  return mask;
#endif
}

#endif

#if (defined(GEOKOS_X86_SIMD) && defined(__FMA__)) || defined(GEOKOS_NEON_SIMD)
inline constexpr bool has_simd_fma = true;
#else
inline constexpr bool has_simd_fma = false;
#endif

template <class Doubles>
KOKKOS_FORCEINLINE_FUNCTION Doubles load_vector(double const* from) {
  Doubles values;
  __builtin_memcpy(&values, from, sizeof(values));
  return values;
}

template <class Doubles>
KOKKOS_FORCEINLINE_FUNCTION void store_vector(double* to, Doubles values) {
  __builtin_memcpy(to, &values, sizeof(values));
}

/// Replaces each value by its square root. A plain loop would not vectorize, because `sqrt` may set errno.
template <Real T, std::size_t N>
KOKKOS_FORCEINLINE_FUNCTION void sqrt_in_place(T (&values)[N]) {
#if defined(GEOKOS_X86_SIMD) && defined(__AVX__)
  for (std::size_t i = 0; i < N; i += sizeof(__m256) / sizeof(T)) {
    if constexpr (std::same_as<T, float>) {
      _mm256_storeu_ps(values + i, _mm256_sqrt_ps(_mm256_loadu_ps(values + i)));
    } else {
      _mm256_storeu_pd(values + i, _mm256_sqrt_pd(_mm256_loadu_pd(values + i)));
    }
  }
#elif defined(GEOKOS_NEON_SIMD)
  for (std::size_t i = 0; i < N; i += sizeof(SimdFloat) / sizeof(T)) {
    SimdFloat vector;
    __builtin_memcpy(&vector, values + i, sizeof(vector));
    if constexpr (std::same_as<T, float>) {
      vector = sqrt(vector);
    } else {
      asm("fsqrt %0.2d, %0.2d" : "+w"(vector));
    }
    __builtin_memcpy(values + i, &vector, sizeof(vector));
  }
#else
  for (T& value : values) value = sqrt(value);
#endif
}

/// `value` in every lane.
template <class Float>
KOKKOS_FORCEINLINE_FUNCTION Float splat(float value) {
  return value - Float{};
}

/// The same for a clamping limit, hidden from the compiler, which would otherwise branch on each value.
template <class Float>
KOKKOS_FORCEINLINE_FUNCTION Float splat_opaque(float value) {
#ifdef GEOKOS_X86_SIMD
  if constexpr (std::same_as<Float, float>) asm("" : "+x"(value));
#endif
  return splat<Float>(value);
}

template <class Float>
KOKKOS_FORCEINLINE_FUNCTION Float positive_part(Float a) {
  return lane_max(a, splat_opaque<Float>(0));
}

}  // namespace geokos::impl
