#pragma once

#include <geokos/cells/detail/cell_records.hpp>
#include <geokos/topology/faces.hpp>

// Copies cells that are given by their nodes, and finds their neighbors.

namespace geokos::impl {

/// Allocates the records of `arrays` in `memory`, and copies the nodes of each cell.
template <ExecutionSpace Exec, class Checked, class MemorySpace>
GEOKOS_LAUNCHER void copy_standard_cells(Exec const& exec, Checked const& input, Arena<MemorySpace>& memory,
                                         CellArrays& arrays) {
  bool const only_tetrahedra = arrays.topology == TopologyKind::tetrahedra;
  int const record_size = only_tetrahedra ? +TetrahedronTopology::record_size : +MixedTopology::record_size;
  arrays.records = memory.template allocate_array<int>(exec, Index{arrays.count} * record_size).data();
  CellArrays const cells = arrays;
  Kokkos::parallel_for(
      "geokos::CellMesh::copy_cells", make_range(exec, cells.count), KOKKOS_LAMBDA(int i) {
        auto const get_node = [&](int k) { return static_cast<int>(input(i, k)); };
        if (only_tetrahedra) {
          TetrahedronTopology(cells).set_record(i, 4, get_node);
        } else {
          MixedTopology(cells).set_record(i, input.corners(i), get_node);
        }
      });
}

/// The same for polygons.
template <ExecutionSpace Exec, class Checked, class MemorySpace>
GEOKOS_LAUNCHER void copy_polygons(Exec const& exec, Checked const& input, Arena<MemorySpace>& memory,
                                   CellArrays& arrays) {
  Index const corner_count = write_polygon_edges(exec, input, {});
  auto const [offsets, records] =
      memory.template allocate_arrays<int, int>(exec, arrays.count + 1, 2 * corner_count);
  arrays.polygon_offsets = offsets.data();
  arrays.records = records.data();
  CellArrays const cells = arrays;
  Kokkos::parallel_scan(
      "geokos::CellMesh::copy_polygons", make_range(exec, cells.count + 1),
      KOKKOS_LAMBDA(int i, Index& first, bool is_final) {
        int const size = i < cells.count ? input.corners(i) : 0;
        if (is_final) cells.polygon_offsets[i] = static_cast<int>(first);
        for (int k = 0; k < size && is_final; ++k)
          cells.records[2 * (first + k)] = static_cast<int>(input(i, k));
        first += size;
      });
}

/// Sets the tangled flag of each cell from the positions of its nodes.
template <ExecutionSpace Exec>
GEOKOS_LAUNCHER void mark_tangled_cells(Exec const& exec, MixedTopology cells) {
  Kokkos::parallel_for(
      "geokos::CellMesh::mark_tangled_cells", make_range(exec, cells.count),
      KOKKOS_LAMBDA(int cell) { cells.get_tangled_flag(cell) = int{cells.may_be_tangled(cell)}; });
}

/// The records of standard cells as a connectivity.
struct RecordConnectivity {
  CellArrays cells;

  KOKKOS_FORCEINLINE_FUNCTION int corners(int cell) const {
    return cells.topology == TopologyKind::tetrahedra ? 4
                                                      : static_cast<int>(MixedTopology(cells).get_kind(cell));
  }
  KOKKOS_FORCEINLINE_FUNCTION int operator()(int cell, int k) const {
    return cells.topology == TopologyKind::tetrahedra ? TetrahedronTopology(cells).get_record(cell)[k]
                                                      : MixedTopology(cells).get_record(cell)[k];
  }
  Index vertex_count() const { return cells.node_count; }
};

/// The records of polygons as a connectivity.
struct PolygonConnectivity {
  PolygonTopology cells;

  KOKKOS_FORCEINLINE_FUNCTION int corners(Index cell) const {
    return cells.get_face_count(static_cast<int>(cell));
  }
  KOKKOS_FORCEINLINE_FUNCTION int operator()(Index cell, int k) const {
    return cells.get_node(static_cast<int>(cell), k);
  }
  Index size() const { return cells.count; }
  Index vertex_count() const { return cells.node_count; }
};

template <class HalfFaceList>
KOKKOS_FORCEINLINE_FUNCTION int get_twin_cell(HalfFaceList const& half_faces, int twin) {
  return twin == unmatched || twin == no_face ? CellArrays::encode_tag(0) : half_faces.get_cell_index(twin);
}

template <ExecutionSpace Exec>
GEOKOS_LAUNCHER void link_standard_cells(Exec const& exec, CellRecords cells, std::string const& label) {
  HalfFaces<RecordConnectivity> const half_faces{{cells}, cells.topology == TopologyKind::tetrahedra ? 4 : 6};
  int const count = cells.count * half_faces.per_cell;
  Arena<typename Exec::memory_space> scratch("geokos::build::faces");
  ArrayView<int> slots;
  ArrayView<int> twins;
  std::tie(slots, twins) =
      scratch.template allocate_arrays<int, int>(exec, HashTable::get_size_for(count), count);
  match_half_faces(exec, half_faces, slots, twins, label);
  Kokkos::parallel_for(
      "geokos::CellMesh::link", make_range(exec, count), KOKKOS_LAMBDA(int i) {
        cells.get_neighbor(half_faces.get_cell_index(i), half_faces.get_face_index(i)) =
            get_twin_cell(half_faces, twins(i));
      });
}

template <ExecutionSpace Exec>
GEOKOS_LAUNCHER void link_polygons(Exec const& exec, PolygonTopology cells, std::string const& label) {
  PolygonEdges<PolygonConnectivity> half_faces{{cells}, {}};
  int const count = write_polygon_edges(exec, half_faces.cells, {});
  Arena<typename Exec::memory_space> scratch("geokos::build::faces");
  ArrayView<int> slots;
  ArrayView<int> twins;
  std::tie(half_faces.edges, slots, twins) = scratch.template allocate_arrays<PolygonEdge, int, int>(
      exec, count, HashTable::get_size_for(count), count);
  write_polygon_edges(exec, half_faces.cells, half_faces.edges);
  match_half_faces(exec, half_faces, slots, twins, label);
  Kokkos::parallel_for(
      "geokos::CellMesh::link", make_range(exec, count),
      KOKKOS_LAMBDA(int i) { cells.records[2 * Index{i} + 1] = get_twin_cell(half_faces, twins(i)); });
}

}  // namespace geokos::impl
