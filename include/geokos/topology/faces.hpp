#pragma once

#include <geokos/topology/detail/infer_dimension.hpp>
#include <geokos/topology/detail/polygon_edges.hpp>

namespace geokos {

/// The faces of a mesh, each once, in the order of their owners. All indices are zero-based. A face of a
/// planar mesh is an edge, with two nodes in the owner's order.
template <class MemorySpace>
struct MeshFaces {
  using Offsets = Kokkos::View<std::int64_t*, MemorySpace>;
  using Indices = Kokkos::View<int*, MemorySpace>;

  Offsets offsets;   ///< face f has `nodes(offsets(f))` up to `nodes(offsets(f + 1))`
  Indices nodes;     ///< counterclockwise as seen from outside the owner
  Indices owner;     ///< the cell with the lower index
  Indices neighbor;  ///< the other, or -1 on the boundary
  MixedConnectivity<Offsets, Indices> polygons;  ///< the offsets and nodes, for the functions that take faces

  std::size_t size() const { return owner.extent(0); }
};

/// Finds the faces of a mesh of tetrahedra, pyramids, wedges and hexahedra, or the edges of a planar mesh, in
/// linear time, and fences `exec`. Faces are matched by node indices. Throws `Errc::non_manifold` if more
/// than two cells share one.
template <ExecutionSpace Exec, PointArray Points, AnyElements Cells>
MeshFaces<typename Exec::memory_space> extract_faces(Exec const& exec, Points const& nodes,
                                                     Cells const& cells,
                                                     Dimension dimension = Dimension::automatic) {
  using namespace impl;
  auto const validated = check_elements(exec, nodes, cells, dimension);
  check_limit("mesh", "nodes", validated.vertex_count(), INT32_MAX - 1);
  if (infer_dimension(exec, nodes, validated, dimension) == Dimension::two) {
    require_sizes(exec, validated, polygon_role);
    return extract_edges<MeshFaces<typename Exec::memory_space>>(exec, validated);
  }
  require_sizes(exec, validated, cell_role);
  HalfFaces<std::remove_const_t<decltype(validated)>> const half_faces{validated,
                                                                       validated.sizes() == 1 << 4 ? 4 : 6};
  int const count = check_limit("mesh", "half-faces", validated.size() * half_faces.per_cell, INT32_MAX - 1);
  auto arena = make_scratch_arena<Exec>();
  auto const [slots, twins] =
      arena.template allocate_arrays<int, int>(exec, HashTable::get_size_for(count), count);
  match_half_faces(exec, half_faces, slots, twins, validated.label());
  return list_faces<MeshFaces<typename Exec::memory_space>>(exec, half_faces, twins);
}

}  // namespace geokos
