#pragma once

#include <map>

#include <KokkosSparse_spmv.hpp>

#include "support/batches.hpp"

namespace geokos::test {

using Entries = std::map<std::pair<int, int>, double>;

/// Expects ascending column indices in each row.
template <class Exec, class Matrix>
Entries entries_to_host(Exec const& exec, Matrix const& matrix) {
  auto const starts = to_host(exec, matrix.graph.row_map);
  auto const columns = to_host(exec, matrix.graph.entries);
  auto const values = to_host(exec, matrix.values);
  EXPECT_EQ(static_cast<std::size_t>(starts.back()), values.size());
  Entries entries;
  for (int row = 0; row < matrix.numRows(); ++row) {
    for (auto k = starts[row]; k < starts[row + 1]; ++k) {
      EXPECT_TRUE(k == starts[row] || columns[k - 1] < columns[k]);
      entries[{row, columns[k]}] = values[k];
    }
  }
  return entries;
}

/// The matrix, or with "T" its transpose, times x.
template <class Exec, class Matrix>
std::vector<double> multiply_vector(Exec const& exec, char const* mode, Matrix const& matrix,
                                    std::vector<double> const& x) {
  return collect_output<double>(
      exec, mode[0] == 'T' ? matrix.numCols() : matrix.numRows(),
      [&](auto const& y) { KokkosSparse::spmv(exec, mode, 1.0, matrix, to_device(exec, x), 0.0, y); });
}

}  // namespace geokos::test
