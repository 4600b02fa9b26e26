#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "backends.hpp"

namespace geokos::test {

/// The events that Kokkos Tools reported.
struct Recording {
  std::string
      violations;  ///< kernels and allocations without geokos's prefix, and kernels on another instance
  int kernel_count = 0;
  int global_fence_count = 0;
  std::int64_t allocated_bytes = 0;
  std::int64_t retained_bytes = 0;
};

/// Records `action`, which should use only `exec`.
template <class Exec, class Action>
Recording record_events(Exec const& exec, Action const& action) {
  namespace tools = Kokkos::Tools::Experimental;
  static Recording recording;
  static std::uint32_t instance;
  recording = {};
  instance = tools::device_id(exec);

  auto const on_kernel = [](char const* label, std::uint32_t device, std::uint64_t*) {
    ++recording.kernel_count;
    if (!std::string_view(label).starts_with("geokos::") || device != instance)
      (recording.violations += label) += ' ';
  };
  tools::set_begin_parallel_for_callback(on_kernel);
  tools::set_begin_parallel_reduce_callback(on_kernel);
  tools::set_begin_parallel_scan_callback(on_kernel);
  tools::set_begin_fence_callback([](char const* label, std::uint32_t device, std::uint64_t*) {
    if (std::string_view(label).starts_with("Kokkos::Tools")) return;  // Recording itself fences.
    auto const global = tools::int_for_synchronization_reason(
        tools::SpecialSynchronizationCases::GlobalDeviceSynchronization);
    recording.global_fence_count += int{tools::identifier_from_devid(device).instance_id == global};
  });
  // Kokkos may grow its own reduction scratch at any time.
  tools::set_allocate_data_callback(
      [](Kokkos_Profiling_SpaceHandle, char const* label, void const*, std::uint64_t bytes) {
        if (std::string_view(label).starts_with("Kokkos::")) return;
        if (!std::string_view(label).starts_with("geokos::")) (recording.violations += label) += ' ';
        recording.allocated_bytes += static_cast<std::int64_t>(bytes);
        recording.retained_bytes += static_cast<std::int64_t>(bytes);
      });
  tools::set_deallocate_data_callback(
      [](Kokkos_Profiling_SpaceHandle, char const* label, void const*, std::uint64_t bytes) {
        if (std::string_view(label).starts_with("geokos::"))
          recording.retained_bytes -= static_cast<std::int64_t>(bytes);
      });
  action();
  tools::set_callbacks({});
  return recording;
}

}  // namespace geokos::test
