#pragma once

#include <string>

#include <geokos/core/error.hpp>
#include <geokos/core/spaces.hpp>

// GEOKOS_GPU(Name) is cudaName or hipName. These macros are not defined if Kokkos has neither backend.
#if defined(KOKKOS_ENABLE_CUDA)
#define GEOKOS_GPU(name) cuda##name
#define GEOKOS_GPU_STREAM(exec) (exec).cuda_stream()
#elif defined(KOKKOS_ENABLE_HIP)
#define GEOKOS_GPU(name) hip##name
#define GEOKOS_GPU_STREAM(exec) (exec).hip_stream()
#endif

namespace geokos {
namespace impl {

/// The GPU backend, if `GEOKOS_GPU` is defined.
using Gpu = Kokkos::DefaultExecutionSpace;

/// The reason that Kokkos's default execution space is not a working GPU; empty if it is one.
inline std::string get_device_error() {
  std::string const backend = Kokkos::DefaultExecutionSpace::name();
#ifdef GEOKOS_GPU
  int count = 0;
  auto const status = GEOKOS_GPU(GetDeviceCount)(&count);
  if (status == GEOKOS_GPU(Success) && count > 0) return {};
  static_cast<void>(GEOKOS_GPU(GetLastError)());
  return backend + " finds no GPU: " + GEOKOS_GPU(GetErrorString)(status);
#else
  return "this Kokkos was built without CUDA and HIP, so kernels run on the host, with " + backend;
#endif
}

}  // namespace impl

/// Whether Kokkos's default execution space is a GPU that is present. It may be called before Kokkos starts.
inline bool runs_on_device() {
  return impl::get_device_error().empty();
}

/// Whether work on `exec` runs on a GPU.
template <ExecutionSpace Exec>
constexpr bool runs_on_device(Exec const&) {
  return !impl::runs_on_host<Exec>;
}

/// Throws `Errc::no_device`, with the cause, unless `runs_on_device()`. Call it before `Kokkos::initialize`,
/// which aborts if it has a GPU backend and finds no GPU.
inline void require_device() {
  if (std::string const reason = impl::get_device_error(); !reason.empty())
    impl::throw_error(Errc::no_device, "a device is required, but ", reason);
}

/// Throws `Errc::no_device` unless work on `exec` runs on a GPU.
template <ExecutionSpace Exec>
void require_device(Exec const& exec) {
  if (!runs_on_device(exec))
    impl::throw_error(Errc::no_device, "a device is required, but ", Exec::name(), " runs on the host");
}

/// Fails to compile unless a kernel on `exec` can access these Views or meshes. Batch functions make this
/// check themselves; call it for the captures of your own kernels.
template <ExecutionSpace Exec, class... Arrays>
void require_reachable(Exec const&, Arrays const&...) {
  impl::require_accessible<Exec, Arrays...>();
}

}  // namespace geokos
