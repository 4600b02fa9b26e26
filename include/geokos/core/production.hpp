#pragma once

// The checks for a production run: the device that it runs on, and the memory that it uses.

#include <geokos/core/detail/memory_tracker.hpp>
#include <geokos/core/device.hpp>

namespace geokos {

/// The meshes, workspaces and scratch memory of this process in one memory space. Views that a function
/// returns belong to the caller, and are not counted.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
MemoryReport memory_report() {
  return impl::get_memory_tracker<MemorySpace>().get_report();
}

/// Sets each peak to the current size.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
void reset_memory_peaks() {
  impl::get_memory_tracker<MemorySpace>().reset_peaks();
}

inline constexpr std::size_t no_memory_limit = SIZE_MAX;

/// Makes each later allocation that would raise the report's total above `bytes` throw `Errc::out_of_memory`.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
void limit_memory(std::size_t bytes) {
  impl::get_memory_tracker<MemorySpace>().set_limit(bytes);
}

}  // namespace geokos
