#pragma once

#include <geokos/mpi/detail/distributed_surface.hpp>

namespace geokos::mpi {

/// A triangle surface that is partitioned over ranks. Its results are those of a `geokos::Surface` of all the
/// triangles, in the order of their global indices, under `InsideRule::winding_number`. Copies share it.
template <class T, class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
  requires std::same_as<T, float> || std::same_as<T, double>
class Surface {
 public:
  using value_type = T;
  using memory_space = MemorySpace;

  /// Collective. `triangles` index this rank's `vertices`, and may be empty. Triangles with the same global
  /// index are ghost copies, and must have the same corners. An error on any rank is thrown on all.
  template <ExecutionSpace Exec, PointArray Vertices, Elements Triangles, GlobalIndices Indices>
  Surface(Exec const& exec, Ranks ranks, Vertices const& vertices, Triangles const& triangles,
          Indices const& global_indices)
      : state_(std::make_shared<impl::DistributedSurface<T, MemorySpace>>(ranks)) {
    impl::require_ieee<T>();
    impl::require_accessible<Exec, Surface, Vertices, Triangles, Indices>();
    state_->channel.run_collective(
        exec, [&](auto const& call) { state_->build(call, vertices, triangles, global_indices); });
  }

  // These describe the whole surface, and are the same on all ranks. None is collective.

  /// Ghost copies count once.
  std::int64_t triangle_count() const { return state_->triangle_count; }

  Box<T> bounds() const {
    Box<double> const& box = state_->partition.data.box;
    return state_->serial ? state_->serial->bounds() : Box<T>{vec3_cast<T>(box.low), vec3_cast<T>(box.high)};
  }

  bool is_closed() const {
    if (state_->serial) return state_->serial->is_closed();
    return is_orientable() && state_->partition.data.global_boundary_size == 0;
  }

  bool is_orientable() const { return state_->partition.orientation_error.empty(); }
  void require_orientable() const { state_->require_orientable(); }

  /// The memory that it holds on this rank, including the buffers that it keeps between queries.
  std::size_t bytes() const {
    return state_->index_memory.bytes() + state_->channel.bytes() + state_->workspace.bytes() +
           (state_->serial ? state_->serial->bytes() : state_->partition.bytes());
  }

  /// What this rank has sent to others, for the build and for all queries since.
  std::size_t bytes_sent() const { return state_->channel.communicator.bytes_sent(); }

  /// Not part of the public interface.
  impl::DistributedSurface<T, MemorySpace>& impl_state() const { return *state_; }

 private:
  std::shared_ptr<impl::DistributedSurface<T, MemorySpace>> state_;
};

template <ExecutionSpace Exec, PointArray Vertices, Elements Triangles, GlobalIndices Indices>
Surface(Exec, Ranks, Vertices, Triangles, Indices)
    -> Surface<ScalarOf<Vertices>, typename Exec::memory_space>;

}  // namespace geokos::mpi
