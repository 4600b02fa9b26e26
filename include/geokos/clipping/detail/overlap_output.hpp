#pragma once

#include <geokos/clipping/detail/overlap_chunks.hpp>
#include <geokos/clipping/detail/reused_memory.hpp>
#include <geokos/clipping/overlaps.hpp>
#include <geokos/core/detail/published.hpp>
#include <geokos/parallel/detail/transpose_rows.hpp>

// Fills the arrays of an `Overlaps`.

namespace geokos::impl {

template <ExecutionSpace Exec, class View>
void allocate_overlap_array(Exec const& exec, View& view, Index count) {
  view = make_result_view<View>(exec, "geokos::Overlaps", static_cast<std::size_t>(count));
}

/// Measures the cells into `scratch`, and copies their `volumes` and, unless that View is empty, `centroids`.
template <ExecutionSpace Exec, class MemorySpace>
GEOKOS_LAUNCHER MeasuredCells measure_cell_bodies(Exec const& exec, CellRecords records,
                                                  Arena<MemorySpace>& scratch,
                                                  Kokkos::View<double*, MemorySpace> const& volumes,
                                                  Kokkos::View<Vec3d*, MemorySpace> const& centroids) {
  auto const bodies = scratch.template allocate_array<CellBody>(exec, records.count);
  MeasuredCells const measured{records, bodies.data()};
  Kokkos::parallel_for(
      "geokos::compute_overlaps::measure", make_range(exec, records.count), KOKKOS_LAMBDA(int cell) {
        bodies(cell) =
            dispatch_topology(records, [&](auto const& cells) { return measure_cell_body(cells, cell); });
        volumes(cell) = bodies(cell).volume;
        if (centroids.size() > 0) centroids(cell) = measured.get_anchor(cell) + bodies(cell).centroid;
      });
  return measured;
}

/// The distinct nodes of each cell, padded with -1.
template <class MemorySpace, ExecutionSpace Exec>
GEOKOS_LAUNCHER Rows<int, MemorySpace> list_cell_nodes(Exec const& exec, CellRecords records) {
  Rows<int, MemorySpace> rows;
  allocate_overlap_array(exec, rows.offsets, records.count + 1);
  Kokkos::parallel_for(
      "geokos::compute_overlaps::count_nodes", make_range(exec, records.count), KOKKOS_LAMBDA(int cell) {
        Index count = 0;
        records.for_each_node(cell, [&](int) { ++count; });
        rows.offsets(cell + 1) = count;
      });
  allocate_overlap_array(exec, rows.values,
                         convert_lengths_to_offsets("geokos::compute_overlaps::nodes", exec,
                                                    rows.offsets.data(), records.count));
  Kokkos::parallel_for(
      "geokos::compute_overlaps::list_nodes", make_range(exec, records.count), KOKKOS_LAMBDA(int cell) {
        Index end = rows.offsets(cell);
        records.for_each_node(cell, [&](int node) {
          bool is_new = true;
          for (Index i = rows.offsets(cell); i < end; ++i) is_new &= rows.values(i) != node;
          if (is_new) rows.values(end++) = node;
        });
        for (; end < rows.offsets(cell + 1); ++end) rows.values(end) = -1;
      });
  return rows;
}

template <ExecutionSpace Exec, class MemorySpace>
GEOKOS_LAUNCHER void copy_overlap_chunk(Exec const& exec, OverlapChunk const& chunk,
                                        Overlaps<MemorySpace> const& overlaps) {
  Kokkos::parallel_for(
      "geokos::compute_overlaps::copy", make_range(exec, chunk.ranks.extent_int(0)), KOKKOS_LAMBDA(int i) {
        OverlapEntry const entry = chunk.entries(i);
        Index const index = overlaps.offsets(entry.target_cell) + chunk.ranks(i);
        overlaps.source_cells(index) = entry.source_cell;
        overlaps.volumes(index) = entry.volume;
        overlaps.centroid_offsets(index) = entry.centroid_offset;
      });
}

/// `magnitude` bounds the coordinates of the source. Boundaries that are meant to coincide differ by their
/// rounding.
template <ExecutionSpace Exec, class MemorySpace>
GEOKOS_LAUNCHER void compute_covered_fractions(Exec const& exec, CellRecords target, Vec3d magnitude,
                                               Overlaps<MemorySpace> const& overlaps) {
  Kokkos::parallel_for(
      "geokos::compute_overlaps::cover", make_range(exec, target.count), KOKKOS_LAMBDA(int cell) {
        double covered = 0;
        double error = 0;
        for (Index i = overlaps.offsets(cell); i < overlaps.offsets(cell + 1); ++i) {
          auto const sum = two_sum(covered, overlaps.volumes(i));
          covered = sum.value;
          error += sum.error;
        }
        covered += error;
        Vec3d const size = target.get_box(cell).extent();
        double const tolerance =
            32 * roundoff<double> *
            permanent(size, target.is_planar() ? Vec3d::unit_z() : size, magnitude + size);
        double const volume = overlaps.target_volumes(cell);
        bool const is_empty = overlaps.offsets(cell) == overlaps.offsets(cell + 1);
        overlaps.covered_fractions(cell) = is_empty                             ? 0
                                           : abs(covered - volume) <= tolerance ? 1
                                                                                : covered / volume;
      });
}

template <ExecutionSpace Exec, class MemorySpace>
Overlaps<MemorySpace> compute_cell_overlaps(Exec const& exec, CellData const& source,
                                            Published<CellData> source_copy, CellData const& target,
                                            Arena<MemorySpace>& scratch) {
  Overlaps<MemorySpace> overlaps;
  overlaps.dimension = source.cells.is_planar() ? 2 : 3;
  allocate_overlap_array(exec, overlaps.source_volumes, source.cells.count);
  allocate_overlap_array(exec, overlaps.source_centroids, source.cells.count);
  allocate_overlap_array(exec, overlaps.target_volumes, target.cells.count);
  allocate_overlap_array(exec, overlaps.covered_fractions, target.cells.count);
  overlaps.offsets = make_view<decltype(overlaps.offsets)>("geokos::Overlaps", target.cells.count + 1, exec);
  overlaps.impl_cell_nodes = list_cell_nodes<MemorySpace>(exec, source.cells);
  overlaps.impl_node_cells =
      transpose_rows("geokos::Overlaps", exec, overlaps.impl_cell_nodes, source.cells.node_count);

  Arena<MemorySpace> chunk_memory("geokos::compute_overlaps::chunks", Lifetime::one_call);
  OverlapChunker<Exec, MemorySpace> const chunker{
      exec,
      source_copy.copy,
      measure_cell_bodies(exec, source.cells, scratch, overlaps.source_volumes, overlaps.source_centroids),
      measure_cell_bodies(exec, target.cells, scratch, overlaps.target_volumes, {}),
      target.seeds.entries,
      scratch,
      chunk_memory,
      overlaps.offsets.data() + 1};
  bool const has_only_tetrahedra =
      source.cells.topology == TopologyKind::tetrahedra && target.cells.topology == TopologyKind::tetrahedra;
  std::vector<OverlapChunk> chunks;
  if (source.cells.count > 0)
    chunks = has_only_tetrahedra ? chunker.template run<true>() : chunker.template run<false>();

  Index const entry_count = convert_lengths_to_offsets("geokos::compute_overlaps::rows", exec,
                                                       overlaps.offsets.data(), target.cells.count);
  allocate_overlap_array(exec, overlaps.source_cells, entry_count);
  allocate_overlap_array(exec, overlaps.volumes, entry_count);
  allocate_overlap_array(exec, overlaps.centroid_offsets, entry_count);
  for (OverlapChunk const& chunk : chunks) copy_overlap_chunk(exec, chunk, overlaps);
  compute_covered_fractions(exec, target.cells, get_extent_about({}, source.box), overlaps);
  exec.fence("geokos::compute_overlaps");
  return overlaps;
}

}  // namespace geokos::impl
