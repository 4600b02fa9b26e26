#pragma once

#include <cfloat>

#include <Kokkos_BitManipulation.hpp>
#include <Kokkos_Macros.hpp>

#ifdef GEOKOS_USE_PRECOMPILED
#include <geokos/config/precompiled_tag.hpp>
#endif

/// Marks a function template that precompiled.hpp instantiates, so its symbols differ by instruction set.
#ifdef GEOKOS_PRECOMPILED_TAG
#define GEOKOS_PRECOMPILED __attribute__((abi_tag(GEOKOS_PRECOMPILED_TAG)))
#else
#define GEOKOS_PRECOMPILED
#endif

/// Marks a rare path, so that its code and registers stay out of the caller's loop.
#define GEOKOS_OUT_OF_LINE_FUNCTION KOKKOS_FUNCTION __attribute__((noinline))

/// Marks a mesh traversal. A GPU needs it inlined. On a CPU, one shared copy is as fast and compiles faster.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define GEOKOS_TRAVERSAL_FUNCTION KOKKOS_FORCEINLINE_FUNCTION
#else
#define GEOKOS_TRAVERSAL_FUNCTION GEOKOS_OUT_OF_LINE_FUNCTION
#endif

/// Forces a lambda inline, where a call would pass SIMD registers through memory.
#define GEOKOS_INLINE_LAMBDA __attribute__((always_inline))

/// Marks each header function that contains a KOKKOS_LAMBDA. nvcc keeps the lambda's state per translation
/// unit, but lets the linker merge the code that uses it. A copy of the function that was inlined or cloned
/// in one translation unit would call that code from another, and crash.
#if defined(__NVCC__) && !defined(__clang__)
#define GEOKOS_LAUNCHER __attribute__((noinline, noclone))
#elif defined(__NVCC__)
#define GEOKOS_LAUNCHER __attribute__((noinline))
#else
#define GEOKOS_LAUNCHER
#endif

/// Precedes a host-device function template that host code also instantiates with host-only arguments. nvcc
/// rejects the calls in that instantiation even though no kernel uses it.
#ifdef __NVCC__
#define GEOKOS_ALLOW_HOST_CALLS _Pragma("nv_exec_check_disable")
#else
#define GEOKOS_ALLOW_HOST_CALLS
#endif

/// Unrolls a short loop over an array, which can then live in registers.
#if defined(__clang__) || defined(__CUDACC__)
#define GEOKOS_UNROLL  // These compilers unroll it automatically.
#else
#define GEOKOS_UNROLL _Pragma("GCC unroll 8")
#endif

/// The same for a longer loop, which no compiler unrolls by default.
#if defined(__clang__) || defined(__CUDA_ARCH__)
#define GEOKOS_UNROLL_ALL _Pragma("unroll")
#elif defined(__CUDACC__)
#define GEOKOS_UNROLL_ALL  // nvcc's host pass supports neither pragma.
#else
#define GEOKOS_UNROLL_ALL _Pragma("GCC unroll 16")
#endif

/// The same for a loop with a `break`. Clang warns where it cannot unroll one.
#ifdef __clang__
#define GEOKOS_UNROLL_WITH_BREAK
#else
#define GEOKOS_UNROLL_WITH_BREAK GEOKOS_UNROLL_ALL
#endif

namespace geokos::impl {

/// The last template argument of a precompiled member function, on which Clang ignores the attribute. Define
/// the function outside its class, because `extern template` does not apply to an inline function.
struct GEOKOS_PRECOMPILED PrecompiledTag;

/// Whether this is the device pass of a GPU compiler.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
inline constexpr bool on_gpu = true;
#else
inline constexpr bool on_gpu = false;
#endif

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || FLT_EVAL_METHOD > 0
inline constexpr bool has_ieee_arithmetic = false;
#else
inline constexpr bool has_ieee_arithmetic = true;
#endif

/// Fails to compile a function that depends on IEEE 754 rounding if compiler flags disable it.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr void require_ieee() {
  static_assert(has_ieee_arithmetic || sizeof(T) == 0,
                "This geokos function needs IEEE 754 arithmetic, which -ffast-math, -Ofast, "
                "-funsafe-math-optimizations, -fassociative-math, -freciprocal-math, -ffinite-math-only "
                "and -mfpmath=387 disable. Compile this file without them.");
}

using Kokkos::bit_cast;
using Kokkos::Experimental::countl_zero_builtin;
using Kokkos::Experimental::countr_zero_builtin;
using Kokkos::Experimental::popcount_builtin;

}  // namespace geokos::impl
