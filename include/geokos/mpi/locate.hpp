#pragma once

#include <geokos/mpi/cell_mesh.hpp>
#include <geokos/mpi/detail/owner_search.hpp>

namespace geokos::mpi {

/// Collective, and fences `exec`. Gives the global index of the cell that contains each of this rank's
/// points, or -1, and optionally the reference coordinates there. On a face, an edge or a node, it is the
/// lowest index among the incident cells of all ranks. An error on any rank is thrown on all.
template <ExecutionSpace Exec, class T, class Space, PointArray Points, CellIds Ids,
          PointArray... Coordinates>
  requires(sizeof...(Coordinates) <= 1)
void locate(Exec const& exec, CellMesh<T, Space> const& mesh, Points const& points, Ids const& cell_ids,
            Coordinates const&... coordinates) {
  mesh.impl_state().channel.run_collective(exec, [&](auto const& call) {
    impl::locate_globally(call, mesh.impl_state(), points, cell_ids, coordinates...);
  });
}

}  // namespace geokos::mpi
