#pragma once

#include <geokos/linalg/detail/remap_rows.hpp>

namespace geokos::linalg {

/// The optional arguments of `remap_matrix`, with the meaning that they have for `remap_field`.
struct RemapMatrixOptions {
  Quantity quantity = Quantity::intensive;
  PartialCells partial_cells = PartialCells::conserve_integral;
};

/// The first-order `remap_field` as a matrix: a row for each target cell, and a column for each source cell.
/// An uncovered cell has an empty row. It fences `exec`.
template <class T = double, ExecutionSpace Exec, class Space>
SparseMatrix<T, Exec> remap_matrix(Exec const& exec, Overlaps<Space> const& overlaps,
                                   RemapMatrixOptions options = {}) {
  return impl::build_remap_matrix<T>(exec, overlaps, options.quantity, options.partial_cells,
                                     impl::RemapRows::targets);
}

/// Its transpose, which `spmv` applies faster than it does mode "T".
template <class T = double, ExecutionSpace Exec, class Space>
SparseMatrix<T, Exec> transposed_remap_matrix(Exec const& exec, Overlaps<Space> const& overlaps,
                                              RemapMatrixOptions options = {}) {
  return impl::build_remap_matrix<T>(exec, overlaps, options.quantity, options.partial_cells,
                                     impl::RemapRows::sources);
}

}  // namespace geokos::linalg
