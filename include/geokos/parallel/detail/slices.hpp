#pragma once

#include <algorithm>

#include <geokos/core/spaces.hpp>

namespace geokos::impl {

/// Splits a range into one slice for each CPU thread, for work that keeps thread-local state.
template <ExecutionSpace Exec>
class Slices {
  static_assert(runs_on_host<Exec>, "geokos supports the Serial, OpenMP, CUDA and HIP backends.");

 public:
  Slices(Exec const& exec, int count, int min_length)
      : exec_(exec), count_(count), size_(std::clamp(count / min_length, 1, exec.concurrency())) {}

  int size() const { return size_; }

  /// Runs `body(slice, begin, end)` for each slice, and fences.
  template <class Body>
  void for_each(char const* label, Body const& body) const {
    if (size_ == 1) {
      fence_before_inline_work(exec_, label);
      return body(0, 0, count_);
    }
    Kokkos::parallel_for(label, make_range(exec_, size_), [&](int slice) {
      body(slice, Index{count_} * slice / size_, Index{count_} * (slice + 1) / size_);
    });
    exec_.fence(label);
  }

 private:
  Exec exec_;
  int count_, size_;
};

}  // namespace geokos::impl
