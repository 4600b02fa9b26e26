#pragma once

#include <geokos/core/detail/arena.hpp>

// The sizes of sparse results change as a body moves. They get headroom, so that most calls allocate nothing.

namespace geokos::impl {

class Capacity {
 public:
  /// The capacity for `count` elements. It changes only if they exceed the last one.
  Index fit(Index count) {
    if (count > value_) value_ = count + count / 2;
    return value_;
  }

 private:
  Index value_ = 0;
};

/// An uninitialized View for a result. `size` is a count or a layout.
template <class View, ExecutionSpace Exec, class Size>
View make_result_view(Exec const& exec, char const* label, Size const& size) {
  auto view = make_view<View>(label, size, exec, Kokkos::WithoutInitializing);
  if constexpr (std::same_as<typename View::memory_space, Kokkos::HostSpace>)
    prefer_huge_pages(reinterpret_cast<std::byte*>(view.data()), view.size() * sizeof(*view.data()));
  return view;
}

template <class T, class MemorySpace>
class ReusedArray {
 public:
  using View = Kokkos::View<T*, MemorySpace>;

  /// Returns `count` uninitialized elements, which replace those of the last call.
  template <ExecutionSpace Exec>
  View acquire(Exec const& exec, char const* label, Index count) {
    if (count > static_cast<Index>(storage_.size()))
      storage_ = make_result_view<View>(exec, label, static_cast<std::size_t>(Capacity().fit(count)));
    return Kokkos::subview(storage_, std::pair<Index, Index>(0, count));
  }

 private:
  View storage_;
};

}  // namespace geokos::impl
