#pragma once

#include <geokos/clipping/detail/remap_kernels.hpp>
#include <geokos/linalg/detail/matrix_arrays.hpp>
#include <geokos/parallel/detail/transpose_rows.hpp>

namespace geokos::impl {

/// The cells that the rows of a remap matrix stand for.
enum class RemapRows { targets, sources };

template <class T, ExecutionSpace Exec, class Space>
GEOKOS_LAUNCHER linalg::SparseMatrix<T, Exec> build_remap_matrix(Exec const& exec,
                                                                 Overlaps<Space> const& overlaps,
                                                                 Quantity quantity,
                                                                 PartialCells partial_cells,
                                                                 RemapRows row_kind) {
  require_accessible<Exec, Overlaps<Space>>();
  bool const is_transposed = row_kind == RemapRows::sources;
  int const source_count = overlaps.source_volumes.extent_int(0);
  int const target_count = overlaps.target_volumes.extent_int(0);
  int const row_count = is_transposed ? source_count : target_count;
  MatrixArrays<T, Exec> matrix(exec, row_count);
  matrix.allocate_entries(exec, check_matrix_limit("entries", static_cast<Index>(overlaps.size())));
  Rows<int, Space> rows{overlaps.offsets, overlaps.source_cells};
  if (is_transposed) rows = transpose_rows("geokos::linalg::transpose", exec, rows, source_count);
  Kokkos::parallel_for(
      "geokos::linalg::pattern", make_range(exec, row_count + 1), KOKKOS_LAMBDA(int row) {
        matrix.offsets(row) =
            static_cast<typename MatrixArrays<T, Exec>::Offset>(row_count > 0 ? rows.offsets(row) : 0);
      });

  TargetScale const scale(overlaps, quantity, partial_cells);
  Kokkos::parallel_for(
      "geokos::linalg::entries", make_range(exec, target_count), KOKKOS_LAMBDA(int target) {
        Index const begin = overlaps.offsets(target);
        Index const end = overlaps.offsets(target + 1);
        double covered = 0;
        for (Index entry = begin; entry < end; ++entry) covered += overlaps.volumes(entry);
        for (Index entry = begin; entry < end; ++entry) {
          int const source = overlaps.source_cells(entry);
          double weight = end - begin == 1 ? 1 : overlaps.volumes(entry) / covered;
          if (quantity == Quantity::extensive) weight /= overlaps.source_volumes(source);
          Index index = entry;
          if (is_transposed) {
            index = rows.offsets(source);
            index +=
                count_less(&rows.values(index), static_cast<int>(rows.offsets(source + 1) - index), target);
          }
          matrix.columns(index) = is_transposed ? target : source;
          matrix.values(index) = static_cast<T>(scale(target, weight));
        }
      });
  return matrix.make_matrix(exec, is_transposed ? target_count : source_count);
}

}  // namespace geokos::impl
