#pragma once

#include <geokos/bvh/detail/csr_output.hpp>
#include <geokos/clipping/detail/candidate_search.hpp>

// Lists and clips the candidates of a run of target cells at a time, in the target's spatial order.

namespace geokos::impl {

/// An entry of `Overlaps`, before the rows are put in the order of the target's indices.
struct OverlapEntry {
  Vec3d centroid_offset;
  double volume;
  int source_cell;  ///< -1 if the pair does not overlap
  int target_cell;
};

/// The entries of consecutive rows of the spatial order.
struct OverlapChunk {
  ArrayView<OverlapEntry> entries;
  ArrayView<int> ranks;  ///< the index of each entry in its row
};

/// The target cells of a chunk, and the offsets of their candidates.
struct ChunkRows {
  SeedCellTable::Entry const* order;
  Index const* offsets;
  int count;
};

template <bool OnlyTetrahedra>
struct ClipCandidates {
  MeasuredCells source;
  MeasuredCells target;
  ArrayView<int> source_cells;
  ArrayView<int> target_cells;
  ArrayView<OverlapEntry> entries;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(OneLane, Index pair) const {
    int const source_cell = source_cells(pair);
    int const target_cell = target_cells(pair);
    OverlapEntry entry{{}, 0, -1, target_cell};
    CellBody const& body = source.bodies[source_cell];
    if (target.bodies[target_cell].shape == CellShape::flat) {
      entry.source_cell = source_cell;
      entry.centroid_offset =
          target.records.get_centroid(target_cell) - source.get_anchor(source_cell) - body.centroid;
    } else if (body.shape != CellShape::flat) {
      auto const [volume, moment] = integrate(source_cell, target_cell);
      if (volume != 0) entry = {moment * (1 / volume) - body.centroid, volume, source_cell, target_cell};
    }
    entries(pair) = entry;
  }

  KOKKOS_FORCEINLINE_FUNCTION VolumeMoments<double> integrate(int source_cell, int target_cell) const {
    if constexpr (OnlyTetrahedra) {
      return integrate_intersection(
          TetrahedronTopology(source.records).get_shape<CellKind::tetrahedron>(source_cell),
          TetrahedronTopology(target.records).get_shape<CellKind::tetrahedron>(target_cell));
    } else {
      return source.records.is_planar()
                 ? CellIntersection<2>::integrate(source, source_cell, target, target_cell)
                 : CellIntersection<3>::integrate(source, source_cell, target, target_cell);
    }
  }
};

template <ExecutionSpace Exec, class MemorySpace>
struct OverlapChunker {
  Exec const& exec;
  CellData const* source_copy;  ///< in `MemorySpace`
  MeasuredCells source;
  MeasuredCells target;
  SeedCellTable::Entry const* target_order;
  Arena<MemorySpace>& scratch;
  Arena<MemorySpace>& chunk_memory;
  Index* row_lengths;  ///< the output for each target cell

  template <bool OnlyTetrahedra>
  std::vector<OverlapChunk> run() const {
    Index const max_pair_count = TuningFor<Exec>::get_pair_chunk_size(exec.concurrency());
    std::vector<OverlapChunk> chunks;
    auto row_count = static_cast<int>(max_pair_count / 32);
    for (int first = 0; first < target.records.count;) {
      auto const scope = scratch.open_scope();
      row_count = min(row_count, target.records.count - first);
      CandidateQuery<OnlyTetrahedra> const query{source_copy, target, target_order + first};
      auto const search = [&](Index* offsets, int* values) {
        Batch{"geokos::compute_overlaps::search", exec, ArrayOrder<int>{row_count}, query}.run(
            CsrOutput<int>{offsets, values});
      };
      Index* const offsets = scratch.template allocate_array<Index>(exec, row_count + 1).data();
      auto const count_pairs = [&] {
        search(offsets, nullptr);
        return convert_lengths_to_offsets("geokos::compute_overlaps::offsets", exec, offsets, row_count);
      };
      // The candidates of a cell depend on its packet, so a smaller chunk is counted again.
      Index pair_count = count_pairs();
      while (pair_count > max_pair_count && row_count > 1) {
        row_count /= 2;
        pair_count = count_pairs();
      }

      if (pair_count > 0) {
        ClipCandidates<OnlyTetrahedra> kernel{source, target, {}, {}, {}};
        std::tie(kernel.source_cells, kernel.target_cells, kernel.entries) =
            scratch.template allocate_arrays<int, int, OverlapEntry>(exec, pair_count, pair_count,
                                                                     pair_count);
        search(offsets, kernel.source_cells.data());
        sort_rows(exec, row_count, offsets, kernel.source_cells.data(), pair_count);
        ChunkRows const rows{query.target_order, offsets, row_count};
        list_target_cells(rows, kernel.target_cells);
        launch_packets<Registers::many, OneLane>("geokos::compute_overlaps::clip", exec, pair_count, kernel);
        chunks.push_back(compact(rows, kernel.entries));
      }
      first += row_count;
      if (pair_count < max_pair_count / 2)
        row_count = static_cast<int>(min<Index>(2 * row_count, max_pair_count));
    }
    return chunks;
  }

  GEOKOS_LAUNCHER void list_target_cells(ChunkRows rows, ArrayView<int> target_cells) const {
    Kokkos::parallel_for(
        "geokos::compute_overlaps::targets", make_range(exec, rows.count), KOKKOS_LAMBDA(int row) {
          for (Index pair = rows.offsets[row]; pair < rows.offsets[row + 1]; ++pair)
            target_cells(pair) = rows.order[row].cell;
        });
  }

  /// Copies the pairs that overlap, and sets the lengths of their rows.
  GEOKOS_LAUNCHER OverlapChunk compact(ChunkRows rows, ArrayView<OverlapEntry> pairs) const {
    int const pair_count = pairs.extent_int(0);
    auto const positions = scratch.template allocate_array<int>(exec, pair_count + 1);
    int entry_count = 0;
    Kokkos::parallel_scan(
        "geokos::compute_overlaps::count", make_range(exec, pair_count + 1),
        KOKKOS_LAMBDA(int pair, int& position, bool is_final) {
          if (is_final) positions(pair) = position;
          position += int{pair < pair_count && pairs(pair).source_cell >= 0};
        },
        entry_count);
    OverlapChunk chunk;
    std::tie(chunk.entries, chunk.ranks) =
        chunk_memory.template allocate_arrays<OverlapEntry, int>(exec, entry_count, entry_count);
    Kokkos::parallel_for(
        "geokos::compute_overlaps::compact", make_range(exec, pair_count), KOKKOS_LAMBDA(int pair) {
          if (positions(pair + 1) > positions(pair)) chunk.entries(positions(pair)) = pairs(pair);
        });
    Index* const lengths = row_lengths;
    Kokkos::parallel_for(
        "geokos::compute_overlaps::rank", make_range(exec, rows.count), KOKKOS_LAMBDA(int row) {
          int const begin = positions(rows.offsets[row]);
          int const length = positions(rows.offsets[row + 1]) - begin;
          lengths[rows.order[row].cell] = length;
          for (int rank = 0; rank < length; ++rank) chunk.ranks(begin + rank) = rank;
        });
    return chunk;
  }
};

}  // namespace geokos::impl
