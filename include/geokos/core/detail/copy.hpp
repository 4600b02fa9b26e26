#pragma once

#include <new>
#include <vector>

#include <geokos/core/detail/memory_tracker.hpp>
#include <geokos/core/spaces.hpp>

namespace geokos::impl {

/// An unmanaged View in the memory space of `Exec`, to pass internal memory to a public function.
template <ExecutionSpace Exec, class T>
auto view_of(T* data, std::size_t count) {
  return Kokkos::View<T*, typename Exec::memory_space, Kokkos::MemoryUnmanaged>(data, count);
}

/// Enqueues a copy. All element types share one `Kokkos::deep_copy` instantiation, which is slow to compile.
template <class ToSpace, class FromSpace, ExecutionSpace Exec>
GEOKOS_PRECOMPILED void copy_bytes(Exec const& exec, void* to, void const* from, std::size_t bytes) {
  using Target = Kokkos::View<char*, ToSpace, Kokkos::MemoryUnmanaged>;
  using Source = Kokkos::View<char const*, FromSpace, Kokkos::MemoryUnmanaged>;
  if (bytes == 0) return;
  Kokkos::deep_copy(exec, Target(static_cast<char*>(to), bytes),
                    Source(static_cast<char const*>(from), bytes));
}

template <ExecutionSpace Exec, class T>
std::vector<T> copy_to_host(Exec const& exec, T const* data, std::size_t count) {
  std::vector<T> host;
  try {
    host.resize(count);
  } catch (std::bad_alloc const&) {
    get_memory_tracker<Kokkos::HostSpace>().throw_out_of_memory("geokos::copy_to_host", count * sizeof(T));
  }
  copy_bytes<Kokkos::HostSpace, typename Exec::memory_space>(exec, host.data(), data, count * sizeof(T));
  exec.fence("geokos::copy_to_host");
  return host;
}

template <ExecutionSpace Exec, ArrayOfRank<1> Array>
auto copy_to_host(Exec const& exec, Array const& contiguous) {
  return copy_to_host(exec, contiguous.data(), contiguous.size());
}

template <ExecutionSpace Exec, class T>
void copy_from_host(Exec const& exec, std::vector<T> const& host, T* data) {
  copy_bytes<typename Exec::memory_space, Kokkos::HostSpace>(exec, data, host.data(),
                                                             host.size() * sizeof(T));
  exec.fence("geokos::copy_from_host");
}

}  // namespace geokos::impl
