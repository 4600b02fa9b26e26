#pragma once

#include <map>
#include <mutex>
#include <vector>

#include <geokos/core/device.hpp>

// Pointers and streams that come from outside Kokkos.

namespace geokos::impl {

/// The location of memory or of a kernel is the index of a GPU, or one of these.
enum DeviceId : int { on_host = -1, any_device = -2 };

/// Throws unless a kernel on device `work` can access memory on device `memory`.
inline void require_same_device(char const* role, int memory, int work) {
  if (memory == any_device || memory == work) return;
  if (memory == on_host)
    throw_error(Errc::wrong_memory, role, " is in host memory, but the mesh is on the device");
  if (work == on_host)
    throw_error(Errc::wrong_memory, role, " is in device memory, but the mesh is on the host");
  throw_error(Errc::wrong_device, role, " is on device ", memory, ", but the mesh is on device ", work);
}

#ifdef GEOKOS_GPU

#ifdef KOKKOS_ENABLE_CUDA
using PointerAttributes = cudaPointerAttributes;
#else
using PointerAttributes = hipPointerAttribute_t;
#endif

inline void require_success(GEOKOS_GPU(Error_t) status, char const* operation) {
  if (status == GEOKOS_GPU(Success)) return;
  static_cast<void>(GEOKOS_GPU(GetLastError)());
  throw_error(Errc::backend_failure, operation, ": ", GEOKOS_GPU(GetErrorString)(status));
}

/// Managed and pinned memory are `any_device`.
inline int get_device_id(void const* pointer) {
  PointerAttributes attributes{};
  auto const status = GEOKOS_GPU(PointerGetAttributes)(&attributes, pointer);
  if (status == GEOKOS_GPU(ErrorInvalidValue)) {  // Some runtimes return this for unregistered memory.
    static_cast<void>(GEOKOS_GPU(GetLastError)());
    return on_host;
  }
  require_success(status, "querying the attributes of a pointer");
  if (attributes.type == GEOKOS_GPU(MemoryTypeDevice)) return attributes.device;
  return attributes.devicePointer == pointer ? any_device : on_host;
}

/// Makes future work in `later` wait for the work that is now in `earlier`.
inline void order_streams(GEOKOS_GPU(Stream_t) earlier, GEOKOS_GPU(Stream_t) later) {
  GEOKOS_GPU(Event_t) event = nullptr;
  require_success(GEOKOS_GPU(SetDevice)(Kokkos::device_id()), "setting the device");
  require_success(GEOKOS_GPU(EventCreateWithFlags)(&event, GEOKOS_GPU(EventDisableTiming)),
                  "creating an event");
  auto status = GEOKOS_GPU(EventRecord)(event, earlier);
  if (status == GEOKOS_GPU(Success)) status = GEOKOS_GPU(StreamWaitEvent)(later, event, 0);
  static_cast<void>(GEOKOS_GPU(EventDestroy)(event));
  if (status == GEOKOS_GPU(ErrorInvalidResourceHandle)) {
    static_cast<void>(GEOKOS_GPU(GetLastError)());
    throw_error(Errc::wrong_device, "stream is not a stream of device ", Kokkos::device_id());
  }
  require_success(status, "waiting for the stream");
}

/// An instance with its own stream, as a proxy for the caller's. A wrapper of the caller's stream would need
/// a device-wide fence to create and destroy, and could not be cached, as the stream may be destroyed.
inline Gpu get_proxy_instance(void* stream) {
  static std::mutex mutex;
  static auto* const instances = [] {
    auto* const cache = new std::map<void*, Gpu>;
    Kokkos::push_finalize_hook([cache] { cache->clear(); });
    return cache;
  }();
  constexpr std::size_t max_cached = 64;
  std::scoped_lock const lock(mutex);
  if (auto const found = instances->find(stream); found != instances->end()) return found->second;
  if (instances->size() == max_cached) instances->clear();
  return instances->emplace(stream, Kokkos::Experimental::partition_space(Gpu{}, std::vector{1})[0])
      .first->second;
}

template <class Work>
void run_in_stream(void* stream, Work const& work) {
  auto const caller_stream = static_cast<GEOKOS_GPU(Stream_t)>(stream);
  Gpu const exec = get_proxy_instance(stream);
  order_streams(caller_stream, GEOKOS_GPU_STREAM(exec));
  work(exec);
  order_streams(GEOKOS_GPU_STREAM(exec), caller_stream);
}

#else

inline int get_device_id(void const*) {
  return on_host;
}

template <class Work>
void run_in_stream(void* stream, Work const& work);  // With no GPU backend, nothing calls it.

#endif

/// Throws `Errc::wrong_memory` or `Errc::wrong_device` unless kernels on `Exec` can use the pointer.
template <ExecutionSpace Exec>
void require_usable(char const* role, void const* pointer) {
  require_same_device(role, get_device_id(pointer), runs_on_host<Exec> ? on_host : Kokkos::device_id());
}

/// Calls `work(exec)` in the order of a GPU stream. If `stream` is null, it fences `exec` instead.
template <ExecutionSpace Exec, class Work>
void run_in_order(void* stream, Work const& work) {
  if (stream == nullptr) {
    Exec const exec;
    work(exec);
    exec.fence("geokos::run_in_order");
  } else if constexpr (runs_on_host<Exec>) {
    throw_error(Errc::invalid_argument, "a stream was given, but the mesh is on the host");
  } else {
    run_in_stream(stream, work);
  }
}

}  // namespace geokos::impl
