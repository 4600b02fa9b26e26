#pragma once

#include <geokos/core/spaces.hpp>

namespace geokos::impl {

/// Loads a record of a mesh. nvcc emits 16-byte loads only if it is given `int4` explicitly.
#ifdef __CUDA_ARCH__
template <class Record>
KOKKOS_FORCEINLINE_FUNCTION Record fetch(Record const& record) {
  static_assert(alignof(Record) >= sizeof(int4));
  int4 pieces[sizeof(Record) / sizeof(int4)];
  for (unsigned i = 0; i < sizeof(Record) / sizeof(int4); ++i)
    pieces[i] = reinterpret_cast<int4 const*>(&record)[i];
  return bit_cast<Record>(pieces);
}
#else
template <class Record>
KOKKOS_FORCEINLINE_FUNCTION Record const& fetch(Record const& record) {
  return record;  // NOLINT(bugprone-return-const-ref-from-parameter): records live in a mesh
}
#endif

enum class Access { read, write };

/// Prefetches a cache line on a CPU. A GPU hides the latency with other threads.
template <Access For = Access::read>
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] void const* address) {
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
  __builtin_prefetch(address, int{For == Access::write});
  asm volatile("");  // GCC would drop a loop that does nothing else.
#endif
}

/// Loads an integer that other threads update atomically. `Kokkos::atomic_load` would also swap.
KOKKOS_FORCEINLINE_FUNCTION int load_relaxed(int const* address) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  return *static_cast<int const volatile*>(address);
#else
  return __atomic_load_n(address, __ATOMIC_RELAXED);
#endif
}

/// The store that matches `load_relaxed`.
// NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it
KOKKOS_FORCEINLINE_FUNCTION void store_relaxed(int* address, int value) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  *static_cast<int volatile*>(address) = value;
#else
  __atomic_store_n(address, value, __ATOMIC_RELAXED);
#endif
}

}  // namespace geokos::impl
