#pragma once

#include <geokos/cells/transfer.hpp>
#include <geokos/linalg/detail/matrix_arrays.hpp>

namespace geokos::impl {

template <CellIds Ids, PointArray Coordinates>
struct InterpolationRows {
  CellRecords cells;
  Ids cell_ids;
  TwoOrThreeColumns<Coordinates> coordinates;

  /// The nodes are ascending. The weights of a node that a collapsed cell repeats are summed.
  KOKKOS_INLINE_FUNCTION NodeWeights<double> operator()(Index i) const {
    auto const input = cells.get_weights(Location<double>{load_cell_id(cell_ids, i), coordinates(i)});
    NodeWeights<double> row;
    for (int last = -1;; last = row.nodes[row.count++]) {
      int next = INT32_MAX;
      for (int k = 0; k < input.count; ++k) next = input.nodes[k] > last ? min(next, input.nodes[k]) : next;
      if (next == INT32_MAX) return row;
      row.nodes[row.count] = next;
      for (int k = 0; k < input.count; ++k)
        row.weights[row.count] += input.nodes[k] == next ? input.weights[k] : 0;
    }
  }
};

template <class T, ExecutionSpace Exec, class Rows>
GEOKOS_LAUNCHER linalg::SparseMatrix<T, Exec> build_matrix_from_rows(Exec const& exec, Rows const& rows,
                                                                     int row_count, int column_count) {
  using Offset = typename MatrixArrays<T, Exec>::Offset;
  MatrixArrays<T, Exec> matrix(exec, row_count);
  auto const offsets = matrix.offsets;
  Index entry_count = 0;
  Kokkos::parallel_scan(
      "geokos::linalg::pattern", make_range(exec, row_count + 1),
      KOKKOS_LAMBDA(int i, Index& entry, bool is_final) {
        if (is_final) offsets(i) = static_cast<Offset>(entry);
        if (i < row_count) entry += rows(i).count;
      },
      entry_count);
  matrix.allocate_entries(exec, check_matrix_limit("entries", entry_count));
  auto const columns = matrix.columns;
  auto const values = matrix.values;
  Kokkos::parallel_for(
      "geokos::linalg::entries", make_range(exec, row_count), KOKKOS_LAMBDA(int i) {
        auto const row = rows(i);
        for (int k = 0; k < row.count; ++k) {
          columns(offsets(i) + k) = row.nodes[k];
          values(offsets(i) + k) = static_cast<T>(row.weights[k]);
        }
      });
  return matrix.make_matrix(exec, column_count);
}

}  // namespace geokos::impl
