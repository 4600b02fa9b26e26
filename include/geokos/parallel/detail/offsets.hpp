#pragma once

#include <geokos/core/spaces.hpp>

// The offsets of rows in CSR form, and the search of sorted arrays inside a kernel.

namespace geokos::impl {

/// `offsets[row + 1]` holds the length of each row. Replaces the lengths by the offsets, fences `exec`, and
/// returns the total.
template <ExecutionSpace Exec>
GEOKOS_LAUNCHER Index convert_lengths_to_offsets(char const* label, Exec const& exec, Index* offsets,
                                                 Index row_count) {
  Index total = 0;
  Kokkos::parallel_scan(
      label, make_range(exec, row_count + 1),
      KOKKOS_LAMBDA(Index i, Index & sum, bool is_final) {
        sum += i == 0 ? 0 : offsets[i];
        if (is_final) offsets[i] = sum;
      },
      total);
  return total;
}

/// The number of elements of the ascending `values` that are less than `value`.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION int count_less(T const* values, int count, T value) {
  int first = 0;
  for (; count > 1; count -= count / 2) first += values[first + count / 2 - 1] < value ? count / 2 : 0;
  return first + int{count == 1 && values[first] < value};
}

/// The row that contains the element `index`.
KOKKOS_FORCEINLINE_FUNCTION int find_row(Index const* offsets, int row_count, Index index) {
  return count_less(offsets + 1, row_count, index + 1);
}

}  // namespace geokos::impl
