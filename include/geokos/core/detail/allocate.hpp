#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <new>
#include <string>
#include <utility>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

#include <geokos/core/detail/memory_tracker.hpp>
#include <geokos/core/device.hpp>

namespace geokos::impl {

enum class Lifetime {
  any,
  /// Used by one execution space instance, and freed in stream order. Freeing a View fences all instances.
  one_call,
};

/// Asks Linux to back an array with 2 MB pages, which makes first touch and random access much cheaper.
inline void prefer_huge_pages([[maybe_unused]] std::byte* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{1} << 21;
  std::size_t const skipped = -reinterpret_cast<std::uintptr_t>(data) % page;
  if (bytes >= skipped + page) madvise(data + skipped, (bytes - skipped) / page * page, MADV_HUGEPAGE);
#endif
}

/// A stream-ordered allocator. `allocate` returns null on failure.
template <ExecutionSpace Exec>
struct StreamAllocator {
  static void* allocate(Exec const&, std::size_t bytes) {
    return runs_on_host<Exec> ? ::operator new(bytes, std::nothrow) : nullptr;
  }
  static void free(Exec const& exec, void* data) {
    exec.fence("geokos::free");
    ::operator delete(data);
  }
};

// hipMallocAsync gives wrong results with some ROCm versions, so it follows Kokkos's configuration.
#if defined(KOKKOS_ENABLE_CUDA) || \
    (defined(KOKKOS_ENABLE_HIP) && defined(KOKKOS_ENABLE_IMPL_HIP_MALLOC_ASYNC))
template <>
struct StreamAllocator<Gpu> {
  static void* allocate(Gpu const& exec, std::size_t bytes) {
    void* data = nullptr;
    if (GEOKOS_GPU(MallocAsync)(&data, bytes, GEOKOS_GPU_STREAM(exec)) != GEOKOS_GPU(Success))
      static_cast<void>(GEOKOS_GPU(GetLastError)());
    return data;
  }
  static void free(Gpu const& exec, void* data) {
    static_cast<void>(GEOKOS_GPU(FreeAsync)(data, GEOKOS_GPU_STREAM(exec)));
  }
};
#endif

/// A new View with those `view_alloc` properties. `size` is a count or a layout. Throws
/// `Errc::out_of_memory`.
template <class View, class Size, class... Properties>
View make_view(std::string const& label, Size const& size, Properties const&... properties) {
  try {
    return View(Kokkos::view_alloc(properties..., label), size);
  } catch (std::exception const&) {  // Kokkos's type for this differs between versions.
    get_memory_tracker<typename View::memory_space>().throw_out_of_memory(
        label, View::required_allocation_size(size));
  }
}

template <class MemorySpace, ExecutionSpace Exec>
std::shared_ptr<std::byte> allocate_untracked(Exec const& exec, char const* label, std::size_t bytes,
                                              Lifetime lifetime) {
  if (void* const data =
          lifetime == Lifetime::one_call ? StreamAllocator<Exec>::allocate(exec, bytes) : nullptr) {
    auto const space = Kokkos::Profiling::make_space_handle(Exec::memory_space::name());
    Kokkos::Profiling::allocateData(space, label, data, bytes);
    return {static_cast<std::byte*>(data), [=](std::byte*) {
              Kokkos::Profiling::deallocateData(space, label, data, bytes);
              StreamAllocator<Exec>::free(exec, data);
            }};
  }
  using Bytes = Kokkos::View<std::byte*, MemorySpace>;
  auto const view =
      std::make_shared<Bytes>(make_view<Bytes>(label, bytes, exec, Kokkos::WithoutInitializing));
  return {view, view->data()};
}

/// Uninitialized memory, named `label` in the memory report and Kokkos Tools. Throws `Errc::out_of_memory`.
template <class MemorySpace, ExecutionSpace Exec>
GEOKOS_PRECOMPILED std::shared_ptr<std::byte> allocate(Exec const& exec, char const* label, std::size_t bytes,
                                                       Lifetime lifetime) {
  get_memory_tracker<MemorySpace>().check_capacity(label, bytes);
  auto memory = allocate_untracked<MemorySpace>(exec, label, bytes, lifetime);
  if constexpr (std::same_as<MemorySpace, Kokkos::HostSpace>) prefer_huge_pages(memory.get(), bytes);
  return get_memory_tracker<MemorySpace>().record(label, bytes, std::move(memory));
}

}  // namespace geokos::impl
