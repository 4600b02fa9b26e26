#pragma once

#include <geokos/cells/detail/cell_records.hpp>
#include <geokos/core/detail/validate_vertices.hpp>

// What each node records about the cells that use it. A point at a node is in all of those cells, and in no
// other if they enclose it, so locating it needs no search.

namespace geokos::impl {

/// Sets `lowest_cell` of the nodes that cells use. It is `PaddedNode::unused` on input.
template <ExecutionSpace Exec>
GEOKOS_LAUNCHER void find_lowest_cells(Exec const& exec, CellRecords cells) {
  Kokkos::parallel_for(
      "geokos::CellMesh::find_lowest_cells", make_range(exec, cells.count), KOKKOS_LAMBDA(int cell) {
        cells.for_each_node(cell, [&](int node) {
          int* const lowest = &cells.nodes[node].lowest_cell;
          if (cell < load_relaxed(lowest)) Kokkos::atomic_min(lowest, cell);
        });
      });
}

// Whether a cell is flat or has an edge of no length, so that a node may lie on a face that does not list it.

template <bool OnlyTetrahedra>
KOKKOS_INLINE_FUNCTION bool is_degenerate(StandardTopology<OnlyTetrahedra> const& cells, int cell) {
  return dispatch_kind(cells.get_kind(cell), [&](auto constant) GEOKOS_INLINE_LAMBDA {
    constexpr CellKind kind = decltype(constant)::value;
    constexpr int size = static_cast<int>(kind);
    constexpr int base_size = kind == CellKind::tetrahedron || kind == CellKind::wedge ? 3 : 4;
    auto const shape = cells.template get_shape<kind>(cell);
    auto const& n = shape.nodes;
    double shortest = 1;
    if constexpr (kind != CellKind::tetrahedron) {
      GEOKOS_UNROLL
      for (int k = 0; k < base_size; ++k) {
        int const next = (k + 1) % base_size;
        shortest =
            min(shortest, min(max_norm(n[k] - n[next]), max_norm(n[k] - n[min(k + base_size, size - 1)])));
        if constexpr (size > 5) shortest = min(shortest, max_norm(n[k + base_size] - n[next + base_size]));
      }
    }
    return shortest == 0 || get_filtered_sign(n[1] - n[0], n[base_size - 1] - n[0], n[base_size] - n[0]) == 0;
  });
}

KOKKOS_INLINE_FUNCTION bool is_degenerate(PolygonTopology const& cells, int cell) {
  int const size = cells.get_face_count(cell);
  Vec3d a = cells.get_position(cells.get_node(cell, size - 2));
  Vec3d b = cells.get_position(cells.get_node(cell, size - 1));
  for (int corner = 0; corner < size; ++corner) {
    Vec3d const c = cells.get_position(cells.get_node(cell, corner));
    if (!(dot(a - b, c - b) < 0) && orient2d(drop_axis(a, 2), drop_axis(b, 2), drop_axis(c, 2)) == 0)
      return true;
    a = b;
    b = c;
  }
  return false;
}

KOKKOS_INLINE_FUNCTION bool is_degenerate(PolyhedronTopology const& cells, int cell) {
  for (int face = 0; face < cells.get_face_count(cell); ++face) {
    PolyhedronFace const polygon = cells.get_face(cell, face);
    for (int k = 0; k < polygon.size(); ++k) {
      if (cells.get_position(polygon[k]) == cells.get_position(polygon[k > 0 ? k - 1 : polygon.size() - 1]))
        return true;
    }
  }
  return cells.polyhedra[cell].has_kernel == 0;
}

/// Clears `is_enclosed` of the nodes of boundary faces and of degenerate cells.
template <ExecutionSpace Exec>
GEOKOS_LAUNCHER void mark_open_nodes(Exec const& exec, CellRecords records) {
  Kokkos::parallel_for(
      "geokos::CellMesh::mark_open_nodes", make_range(exec, records.count), KOKKOS_LAMBDA(int cell) {
        dispatch_topology(records, [&](auto const& cells) {
          bool const is_open = is_degenerate(cells, cell);
          for (int face = 0; face < cells.get_face_count(cell); ++face) {
            if (!is_open && cells.is_valid(cells.get_neighbor(cell, face))) continue;
            auto const polygon = cells.get_face(cell, face);
            for (int k = 0; k < polygon.size(); ++k) store_relaxed(&cells.nodes[polygon[k]].is_enclosed, 0);
          }
        });
      });
}

struct UsedNodeSummary {
  PointSummary points;
  int count = 0;

  KOKKOS_INLINE_FUNCTION void join(UsedNodeSummary const& other) {
    points.join(other.points);
    count += other.count;
  }
};

/// Summarizes `get_node(i)` for the nodes that cells use, of which there is at least one. It fences `exec`.
template <ExecutionSpace Exec, class GetNode>
GEOKOS_LAUNCHER UsedNodeSummary summarize_used_nodes(Exec const& exec, GetNode const& get_node,
                                                     CellRecords cells) {
  double const weight = 1.0 / cells.node_count;
  auto summary = reduce<UsedNodeSummary>(
      "geokos::CellMesh::summarize_nodes", exec, cells.node_count,
      KOKKOS_LAMBDA(int i, UsedNodeSummary& partial) {
        if (cells.nodes[i].lowest_cell == PaddedNode::unused) return;
        Vec3d const p = get_node(i);
        partial.join(UsedNodeSummary{{{p, p}, p * weight}, 1});
      });
  summary.points.mean = summary.points.mean / (summary.count * weight);
  return summary;
}

}  // namespace geokos::impl
