#pragma once

#include <geokos/bvh/bvh_query.hpp>
#include <geokos/core/detail/shared_state.hpp>

namespace geokos {

/// A rank-1 View of `Box<float>` or `Box<double>`.
template <class View>
concept BoxArray = ArrayOfRank<View, 1> && (std::same_as<typename View::non_const_value_type, Box<float>> ||
                                            std::same_as<typename View::non_const_value_type, Box<double>>);

/// A bounding volume hierarchy over boxes. Its copies share one copy of the input, which queries never
/// change.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class Bvh {
 public:
  using memory_space = MemorySpace;

  /// A BVH with no boxes.
  Bvh() = default;

  /// Builds on `exec`, and fences it. Throws `Errc::invalid_argument` for a box that is empty or not finite.
  template <ExecutionSpace Exec, BoxArray Boxes>
  Bvh(Exec const& exec, Boxes const& boxes) {
    impl::require_ieee<Boxes>();
    impl::require_accessible<Exec, Bvh, Boxes>();
    boxes_.edit().build(exec, boxes);
  }

  /// Refits it to the same number of boxes, and fences `exec`. It allocates only if the BVH has degraded and
  /// is rebuilt. Throws as the constructor does, before it changes anything.
  template <ExecutionSpace Exec, BoxArray Boxes>
  void update(Exec const& exec, Boxes const& boxes) {
    impl::require_accessible<Exec, Bvh, Boxes>();
    boxes_.edit().update(exec, boxes);
  }

  /// The handle to capture in a kernel. It stays valid across `update`.
  BvhQuery query() const { return BvhQuery(boxes_->published); }

  int size() const { return boxes_->data.count; }
  Box<double> bounds() const { return boxes_->data.bounds; }

  /// The memory that it holds.
  std::size_t bytes() const { return boxes_->bytes(); }

  /// For the batch functions; not part of the public interface.
  impl::BoxData const& impl_data() const { return boxes_->data; }

 private:
  impl::SharedState<impl::BoxStorage<MemorySpace>> boxes_;
};

template <ExecutionSpace Exec, BoxArray Boxes>
Bvh(Exec, Boxes) -> Bvh<typename Exec::memory_space>;

}  // namespace geokos
