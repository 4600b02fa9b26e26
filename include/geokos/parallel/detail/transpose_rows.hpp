#pragma once

#include <geokos/core/detail/allocate.hpp>
#include <geokos/core/detail/arena.hpp>
#include <geokos/core/rows.hpp>
#include <geokos/parallel/detail/offsets.hpp>
#include <geokos/parallel/detail/sort_rows.hpp>

namespace geokos::impl {

/// For each column, the ascending indices of the rows that list it. A row lists a column at most once, and
/// may have negative values, which are skipped. It fences `exec`.
template <ExecutionSpace Exec, class MemorySpace>
GEOKOS_LAUNCHER Rows<int, MemorySpace> transpose_rows(char const* label, Exec const& exec,
                                                      Rows<int, MemorySpace> const& rows, int column_count) {
  Rows<int, MemorySpace> columns;
  columns.offsets = make_view<decltype(columns.offsets)>(label, column_count + 1, exec);
  Kokkos::parallel_for(
      label, make_range(exec, static_cast<Index>(rows.values.size())), KOKKOS_LAMBDA(Index i) {
        if (rows.values(i) >= 0) Kokkos::atomic_inc(&columns.offsets(rows.values(i) + 1));
      });
  Index const total = convert_lengths_to_offsets(label, exec, columns.offsets.data(), column_count);
  columns.values = make_view<decltype(columns.values)>(label, total, exec, Kokkos::WithoutInitializing);
  auto const lengths = make_view<Kokkos::View<int*, MemorySpace>>(label, column_count, exec);
  Kokkos::parallel_for(
      label, make_range(exec, static_cast<int>(rows.size())), KOKKOS_LAMBDA(int row) {
        for (Index i = rows.offsets(row); i < rows.offsets(row + 1); ++i) {
          int const column = rows.values(i);
          if (column >= 0)
            columns.values(columns.offsets(column) + Kokkos::atomic_fetch_add(&lengths(column), 1)) = row;
        }
      });
  sort_rows(exec, column_count, columns.offsets.data(), columns.values.data(), total);
  exec.fence(label);
  return columns;
}

}  // namespace geokos::impl
