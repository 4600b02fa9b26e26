#pragma once

#include <geokos/mpi/detail/transfer_plan.hpp>
#include <geokos/mpi/locate.hpp>

namespace geokos::mpi {

/// Stores where this rank's points lie in a mesh, so that a transfer needs no search and one exchange. It
/// shares the mesh, and copies share it.
template <class T, class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class InterpolationPlan {
 public:
  using memory_space = MemorySpace;

  /// Collective, and fences `exec`.
  template <ExecutionSpace Exec, PointArray Points>
  InterpolationPlan(Exec const& exec, CellMesh<T, MemorySpace> const& mesh, Points const& points)
      : mesh_(mesh) {
    impl_mesh().channel.run_collective(exec,
                                       [&](auto const& call) { plan_.build(call, impl_mesh(), points); });
  }

  /// How many of this rank's points have no cell on any rank.
  std::size_t outside_count() const { return plan_.outside_count; }

  /// The memory that it holds on this rank.
  std::size_t bytes() const { return plan_.memory.bytes(); }

  /// Not part of the public interface.
  impl::DistributedCells<T, MemorySpace>& impl_mesh() const { return mesh_.impl_state(); }
  impl::TransferPlan<MemorySpace> const& impl_plan() const { return plan_; }

 private:
  CellMesh<T, MemorySpace> mesh_;
  impl::TransferPlan<MemorySpace> plan_;
};

/// Collective, and fences `exec`. `nodal` has a value for each of this rank's nodes, shared ones too, and
/// `values` gets one for each of its points. A point with no cell gets NaN.
template <ExecutionSpace Exec, class T, class Space, Field Nodal, Field Values>
void interpolate(Exec const& exec, InterpolationPlan<T, Space> const& plan, Nodal const& nodal,
                 Values const& values) {
  plan.impl_mesh().channel.run_collective(exec, [&](auto const& call) {
    plan.impl_plan().interpolate(call, plan.impl_mesh().local, nodal, values);
  });
}

/// The transpose of `interpolate`. Each point counts on one rank, so the total at a shared node is the sum of
/// the ranks' values for it, as after any finite element assembly. Returns `plan.outside_count()`.
template <ExecutionSpace Exec, class T, class Space, Field Values, Field Nodal>
std::size_t deposit(Exec const& exec, InterpolationPlan<T, Space> const& plan, Values const& values,
                    Nodal const& nodal) {
  plan.impl_mesh().channel.run_collective(
      exec, [&](auto const& call) { plan.impl_plan().deposit(call, plan.impl_mesh().local, values, nodal); });
  return plan.outside_count();
}

}  // namespace geokos::mpi
