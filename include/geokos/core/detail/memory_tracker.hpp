#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>

#include <geokos/core/error.hpp>
#include <geokos/core/memory_report.hpp>

namespace geokos::impl {

/// Counts the allocations in one memory space. It is thread-safe.
class MemoryTracker {
 public:
  explicit MemoryTracker(char const* space) { report_.space = space; }

  /// Throws if `bytes` more would exceed the limit.
  void check_capacity(std::string_view label, std::size_t bytes) const {
    std::scoped_lock const lock(mutex_);
    if (bytes > limit_ - std::min(limit_, report_.total.bytes))
      throw_out_of_memory(label, bytes, " and is limited to " + std::to_string(limit_));
  }

  [[noreturn]] void throw_out_of_memory(std::string_view label, std::size_t bytes,
                                        std::string const& suffix = "") const {
    std::scoped_lock const lock(mutex_);
    throw_error(Errc::out_of_memory, '"', label, "\" needs ", bytes, " bytes, which do not fit in ",
                report_.space, " memory; geokos holds ", report_.total.bytes, " bytes there", suffix);
  }

  /// Returns `memory`, which is counted until its last reference is released.
  std::shared_ptr<std::byte> record(std::string const& label, std::size_t bytes,
                                    std::shared_ptr<std::byte> memory) {
    std::scoped_lock const lock(mutex_);
    check_capacity(label, bytes);  // Another thread may have allocated since the first check.
    MemoryUse* const labeled = &report_.by_label[label];
    for (MemoryUse* const use : {labeled, &report_.total}) {
      ++use->allocations;
      use->bytes += bytes;
      use->peak_bytes = std::max(use->peak_bytes, use->bytes);
    }
    std::byte* const data = memory.get();
    return {data, [this, labeled, bytes, owned = std::move(memory)](std::byte*) mutable {
              owned.reset();
              std::scoped_lock const release_lock(mutex_);
              for (MemoryUse* const use : {labeled, &report_.total}) {
                --use->allocations;
                use->bytes -= bytes;
              }
            }};
  }

  MemoryReport get_report() const {
    std::scoped_lock const lock(mutex_);
    return report_;
  }

  void reset_peaks() {
    std::scoped_lock const lock(mutex_);
    std::erase_if(report_.by_label, [](auto const& entry) { return entry.second.allocations == 0; });
    for (auto& [label, use] : report_.by_label) use.peak_bytes = use.bytes;
    report_.total.peak_bytes = report_.total.bytes;
  }

  void set_limit(std::size_t bytes) {
    std::scoped_lock const lock(mutex_);
    limit_ = bytes;
  }

 private:
  mutable std::recursive_mutex mutex_;
  MemoryReport report_;
  std::size_t limit_ = SIZE_MAX;
};

/// It is never destroyed, because a static object may free its memory later.
template <class MemorySpace>
MemoryTracker& get_memory_tracker() {
  static auto* const instance = new MemoryTracker(MemorySpace::name());
  return *instance;
}

}  // namespace geokos::impl
