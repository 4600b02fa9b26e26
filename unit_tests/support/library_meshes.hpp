#pragma once

#include <geokos/cells/cell_mesh.hpp>
#include <geokos/io/to_view.hpp>
#include <geokos/surface/surface.hpp>

#include "batches.hpp"
#include "general_meshes.hpp"
#include "meshes.hpp"

// Builds the library's mesh types from the tests' host meshes.

namespace geokos::test {

template <class Exec>
auto make_surface(Exec const& exec, Mesh const& mesh, SurfaceOptions const& options = {}) {
  return Surface(exec, io::to_view(exec, mesh.vertices, "nodes"), io::to_view(exec, mesh.triangles, "faces"),
                 options);
}

template <class T = double, class Exec>
auto make_cell_mesh(Exec const& exec, VolumeMesh const& mesh, PeriodicBox const& periodic = {}) {
  return CellMesh<T, typename Exec::memory_space>(
      exec, to_device(exec, mesh.nodes, "nodes"),
      make_mixed_connectivity(exec, mesh.cells, mesh.nodes.size()), periodic);
}

template <class T = double, class Exec>
auto make_cell_mesh(Exec const& exec, FaceListMesh const& mesh, PeriodicBox const& periodic = {}) {
  Polyhedra const cells(exec, make_mixed_connectivity(exec, mesh.faces, mesh.nodes.size()),
                        to_device(exec, mesh.owner), to_device(exec, mesh.neighbor), mesh.cell_count);
  return CellMesh<T, typename Exec::memory_space>(exec, to_device(exec, mesh.nodes, "nodes"), cells,
                                                  periodic);
}

}  // namespace geokos::test
