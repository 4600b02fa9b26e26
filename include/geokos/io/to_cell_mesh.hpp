#pragma once

#include <geokos/cells/cell_mesh.hpp>
#include <geokos/io/to_view.hpp>
#include <geokos/topology/detail/infer_dimension.hpp>
#include <geokos/topology/polyhedra.hpp>

namespace geokos::io {

/// Whether the cells of `mesh` are polygons whose nodes have one z, to rounding.
inline bool is_planar(Mesh const& mesh) {
  if (mesh.dimension() != 2) return false;
  Box<double> box;
  for (int const node : mesh.cells().nodes) box.include(mesh.nodes[static_cast<std::size_t>(node)]);
  return geokos::impl::is_flat_in_z<double>(box);
}

/// Copies `mesh.polyhedra` to the memory space of `exec`, and fences `exec`. Throws `Errc::invalid_argument`
/// unless `mesh.has_polyhedra()`.
template <ExecutionSpace Exec>
auto to_polyhedra(Exec const& exec, Mesh const& mesh) {
  if (!mesh.has_polyhedra())
    geokos::impl::throw_error(Errc::invalid_argument, "mesh.polyhedra is empty; use to_connectivity");
  auto const faces = to_connectivity(exec, mesh.polyhedra.faces, mesh.nodes.size());
  // With a deduced template argument, nvcc would drop the qualifier and select `io::Polyhedra`.
  return geokos::Polyhedra<std::remove_const_t<decltype(faces)>>(
      exec, faces, to_view(exec, mesh.polyhedra.owner, "owner"),
      to_view(exec, mesh.polyhedra.neighbor, "neighbor"), mesh.cells().size());
}

/// Builds a `CellMesh` of the standard cells, polyhedra or planar polygons of `mesh`, with the same cell and
/// node indices, and fences `exec`. Throws `Errc::invalid_argument` if `mesh` has none of those.
template <ExecutionSpace Exec>
CellMesh<double, typename Exec::memory_space> to_cell_mesh(Exec const& exec, Mesh const& mesh,
                                                           PeriodicBox const& periodic = {}) {
  using Result = CellMesh<double, typename Exec::memory_space>;
  if (mesh.dimension() != 3 && !is_planar(mesh))
    geokos::impl::throw_error(Errc::invalid_argument,
                              "the mesh has no volume cells, and no faces that share one z");
  auto const nodes = to_view(exec, mesh.nodes, "nodes");
  if (mesh.has_polyhedra()) return Result(exec, nodes, to_polyhedra(exec, mesh), periodic);
  return Result(exec, nodes, to_connectivity(exec, mesh.cells(), mesh.nodes.size()),
                mesh.dimension() == 2 ? Dimension::two : Dimension::three, periodic);
}

}  // namespace geokos::io
