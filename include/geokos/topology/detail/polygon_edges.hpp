#pragma once

#include <geokos/topology/detail/half_faces.hpp>

// The faces of a planar mesh, which are the edges of its polygons.

namespace geokos::impl {

/// An edge as one cell sees it.
struct PolygonEdge {
  int from;
  int to;
  int cell;
};

/// The edges of all polygons in order, for `match_half_faces`.
template <class Validated>
struct PolygonEdges {
  Validated cells;
  ArrayView<PolygonEdge> edges;

  KOKKOS_FORCEINLINE_FUNCTION int get_cell_index(int i) const { return edges(i).cell; }

  /// A triangle whose third node is the same for all edges, so that equal edges have equal keys.
  KOKKOS_FORCEINLINE_FUNCTION HalfFace operator()(int i) const {
    return HalfFace::from_nodes(edges(i).from, edges(i).to, INT32_MAX - 1, INT32_MAX - 1);
  }
};

/// Writes the edges of each polygon, and returns their number. With an empty array, it only counts.
template <ExecutionSpace Exec, class Validated>
GEOKOS_LAUNCHER int write_polygon_edges(Exec const& exec, Validated const& cells,
                                        ArrayView<PolygonEdge> edges) {
  Index count = 0;
  Kokkos::parallel_scan(
      "geokos::faces::edges", make_range(exec, cells.size()),
      KOKKOS_LAMBDA(Index cell, Index & next, bool is_final) {
        int const size = cells.corners(cell);
        for (int k = 0; is_final && edges.size() != 0 && k < size; ++k) {
          edges(next + k) =
              PolygonEdge{static_cast<int>(cells(cell, k)),
                          static_cast<int>(cells(cell, k + 1 < size ? k + 1 : 0)), static_cast<int>(cell)};
        }
        next += size;
      },
      count);
  return check_limit("mesh", "half-faces", count, INT32_MAX - 1);
}

/// Builds the `MeshFaces`, from the edges that precede their twins.
template <class Faces, ExecutionSpace Exec>
GEOKOS_LAUNCHER Faces list_edges(Exec const& exec, ArrayView<PolygonEdge> edges, ArrayView<int> twins,
                                 Index node_count) {
  auto const range = make_range(exec, twins.extent_int(0));
  Index size = 0;
  Kokkos::parallel_reduce(
      "geokos::faces::count", range, KOKKOS_LAMBDA(int i, Index& sum) { sum += Index{twins(i) > i}; }, size);
  auto const make_indices = [&](char const* label, Index length) {
    return make_view<typename Faces::Indices>(label, length, exec, Kokkos::WithoutInitializing);
  };
  auto const offsets = make_view<typename Faces::Offsets>("geokos::faces::offsets", size + 1, exec);
  auto const nodes = make_indices("geokos::faces::nodes", 2 * size);
  auto const owner = make_indices("geokos::faces::owner", size);
  auto const neighbor = make_indices("geokos::faces::neighbor", size);
  Kokkos::parallel_scan(
      "geokos::faces::list", range, KOKKOS_LAMBDA(int i, Index& face, bool is_final) {
        if (twins(i) <= i) return;
        if (is_final) {
          nodes(2 * face) = edges(i).from;
          nodes(2 * face + 1) = edges(i).to;
          offsets(face + 1) = 2 * face + 2;
          owner(face) = edges(i).cell;
          neighbor(face) = twins(i) == unmatched ? -1 : edges(twins(i)).cell;
        }
        ++face;
      });
  return {offsets, nodes, owner, neighbor, {exec, offsets, nodes, static_cast<std::size_t>(node_count)}};
}

template <class Faces, ExecutionSpace Exec, class Validated>
Faces extract_edges(Exec const& exec, Validated const& cells) {
  int const count = write_polygon_edges(exec, cells, {});
  auto arena = make_scratch_arena<Exec>();
  auto const [edges, slots, twins] = arena.template allocate_arrays<PolygonEdge, int, int>(
      exec, count, HashTable::get_size_for(count), count);
  write_polygon_edges(exec, cells, edges);
  match_half_faces(exec, PolygonEdges<Validated>{cells, edges}, slots, twins, cells.label());
  return list_edges<Faces>(exec, edges, twins, cells.vertex_count());
}

}  // namespace geokos::impl
