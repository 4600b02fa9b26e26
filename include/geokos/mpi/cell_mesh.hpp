#pragma once

#include <geokos/mpi/detail/distributed_cells.hpp>

namespace geokos::mpi {

/// A cell mesh that is partitioned over ranks. Its results are those of a `geokos::CellMesh` of all the
/// cells, in the order of their global indices. Copies share it.
template <class T, class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
  requires std::same_as<T, float> || std::same_as<T, double>
class CellMesh {
 public:
  using value_type = T;
  using memory_space = MemorySpace;

  /// Collective. `cells` index this rank's `nodes`, and may be empty. Cells with the same global index are
  /// ghost copies, and must have the same corners. An error on any rank is thrown on all.
  template <ExecutionSpace Exec, PointArray Nodes, AnyElements Cells, GlobalIndices Indices>
  CellMesh(Exec const& exec, Ranks ranks, Nodes const& nodes, Cells const& cells,
           Indices const& global_indices, PeriodicBox const& periodic = {})
      : state_(std::make_shared<impl::DistributedCells<T, MemorySpace>>(ranks)) {
    impl::require_accessible<Exec, CellMesh, Nodes, Cells, Indices>();
    state_->channel.run_collective(
        exec, [&](auto const& call) { state_->build(call, nodes, cells, global_indices, periodic); });
  }

  template <ExecutionSpace Exec, PointArray Nodes, class Faces, class... More>
  CellMesh(Exec const&, Ranks, Nodes const&, Polyhedra<Faces> const&, More const&...) {
    static_assert(sizeof(Faces) == 0, "geokos: mpi::CellMesh does not support Polyhedra.");
  }

  // These describe the whole mesh, and are the same on all ranks. None is collective.

  /// Ghost copies count once.
  std::int64_t cell_count() const { return state_->cell_count; }
  bool is_planar() const { return state_->is_planar; }
  Box<T> bounds() const { return {vec3_cast<T>(state_->box.low), vec3_cast<T>(state_->box.high)}; }

  /// The memory that it holds on this rank, including the buffers that it keeps between queries.
  std::size_t bytes() const {
    return state_->memory.bytes() + state_->channel.bytes() + state_->local.bytes();
  }

  /// What this rank has sent to others, for the build and for all queries and plans since.
  std::size_t bytes_sent() const { return state_->channel.communicator.bytes_sent(); }

  /// Not part of the public interface.
  impl::DistributedCells<T, MemorySpace>& impl_state() const { return *state_; }

 private:
  std::shared_ptr<impl::DistributedCells<T, MemorySpace>> state_;
};

template <ExecutionSpace Exec, PointArray Nodes, class Cells, GlobalIndices Indices, class... Periodic>
CellMesh(Exec, Ranks, Nodes, Cells, Indices, Periodic...)
    -> CellMesh<ScalarOf<Nodes>, typename Exec::memory_space>;

}  // namespace geokos::mpi
