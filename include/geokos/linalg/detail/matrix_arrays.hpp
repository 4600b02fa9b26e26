#pragma once

#include <geokos/core/detail/allocate.hpp>
#include <geokos/core/points.hpp>
#include <geokos/linalg/sparse_matrix.hpp>

namespace geokos::impl {

inline int check_matrix_limit(char const* item_name, Index count) {
  return check_limit("sparse matrix", item_name, count, INT32_MAX - 1);
}

/// The uninitialized arrays of a `SparseMatrix`, for kernels to fill.
template <class T, ExecutionSpace Exec>
struct MatrixArrays {
  using Matrix = linalg::SparseMatrix<T, Exec>;
  using Offset = typename Matrix::non_const_size_type;

  typename Matrix::row_map_type::non_const_type offsets;
  typename Matrix::index_type columns;
  typename Matrix::values_type values;

  MatrixArrays(Exec const& exec, int row_count)
      : offsets(make_view<decltype(offsets)>("geokos::linalg::offsets", row_count + 1, exec,
                                             Kokkos::WithoutInitializing)) {}

  void allocate_entries(Exec const& exec, int count) {
    columns =
        make_view<decltype(columns)>("geokos::linalg::columns", count, exec, Kokkos::WithoutInitializing);
    values = make_view<decltype(values)>("geokos::linalg::values", count, exec, Kokkos::WithoutInitializing);
  }

  Matrix make_matrix(Exec const& exec, int column_count) const {
    exec.fence("geokos::linalg::matrix");
    return Matrix("geokos::linalg::matrix", offsets.extent_int(0) - 1, column_count, values.extent(0), values,
                  offsets, columns);
  }
};

}  // namespace geokos::impl
