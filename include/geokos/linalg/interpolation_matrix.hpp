#pragma once

#include <geokos/linalg/detail/interpolation_rows.hpp>

namespace geokos::linalg {

/// The optional arguments of `interpolation_matrix`.
struct InterpolationOptions {
  /// Whether a point with no cell gets an empty row, and so the value zero, in place of an error.
  bool allow_outside = false;
};

/// The matrix that maps a nodal field to the points that `locate` found: a row for each point, and a column
/// for each node. With `spmv`, mode "N" is `interpolate` and "T" is `deposit`. It fences `exec`.
template <ExecutionSpace Exec, class T, class Space, CellIds Ids, PointArray Coordinates>
SparseMatrix<T, Exec> interpolation_matrix(Exec const& exec, CellMesh<T, Space> const& mesh,
                                           Ids const& cell_ids, Coordinates const& coordinates,
                                           InterpolationOptions options = {}) {
  impl::require_accessible<Exec, CellMesh<T, Space>, Ids, Coordinates>();
  int const rows = impl::check_matrix_limit("rows", static_cast<impl::Index>(cell_ids.extent(0)));
  impl::require_points("coordinates", mesh, coordinates, rows);
  if (std::size_t const outside = impl::count_outside(exec, cell_ids, mesh.cell_count());
      outside > 0 && !options.allow_outside) {
    impl::throw_error(
        Errc::invalid_argument, impl::format_label("cell_ids", cell_ids.label()), ": ", outside, " of the ",
        rows,
        " points have no cell; use locate_nearest, or pass {.allow_outside = true} to give them empty rows");
  }
  return impl::build_matrix_from_rows<T>(
      exec, impl::InterpolationRows<Ids, Coordinates>{mesh.impl_data().cells, cell_ids, {coordinates}}, rows,
      mesh.node_count());
}

}  // namespace geokos::linalg
