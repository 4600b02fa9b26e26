#pragma once

#include <geokos/math/accurate.hpp>
#include <geokos/math/detail/exact_sum.hpp>

namespace geokos::impl {

/// Whether the last row of an `ExactDeterminant` is a point (p, 1) or a direction (d, 0).
enum class LastRow { point, direction };

/// The determinant with a row (p, 1) for each point p, or (p, |p|^2, 1) if `RowCount` is `Dimension` + 2.
template <Real T, int Dimension, int RowCount>
class ExactDeterminant {
 public:
  /// The exact sign, or 0 if a coordinate is not finite.
  template <class Point>
  KOKKOS_INLINE_FUNCTION static int get_sign(Point const (&points)[RowCount],
                                             LastRow last_row = LastRow::point) {
    return evaluate(points, last_row, [](Sum const& sum) { return sum.get_sign(); });
  }

  /// The absolute value, to rounding, or 0 if a coordinate is not finite.
  KOKKOS_INLINE_FUNCTION static ScaledValue get_magnitude(Vec3<T> const (&points)[RowCount]) {
    return evaluate(points, LastRow::point, [](Sum const& sum) { return sum.get_magnitude(); });
  }

 private:
  using Sum = ExactSum<T, RowCount == Dimension + 2 ? RowCount : Dimension>;

  /// Returns `read(determinant)`.
  template <class Point, class Read>
  KOKKOS_FORCEINLINE_FUNCTION static std::invoke_result_t<Read, Sum const&> evaluate(
      Point const (&points)[RowCount], LastRow last_row, Read const& read) {
    int const point_rows = last_row == LastRow::direction ? RowCount - 1 : RowCount;
    ExactDeterminant determinant;
    determinant.point_rows_ = point_rows;
    ExponentRange range;
    for (int axis = 0; axis < Dimension; ++axis) {
      // A translation keeps the determinant and creates zeros, which prune the expansion. It must be exact.
      T origin = points[0][axis];
      for (int row = 0; row < RowCount; ++row) {
        if (!is_finite(points[row][axis])) return {};
        if (row < point_rows && two_sum(points[row][axis], -points[0][axis]).error != 0) origin = 0;
      }
      for (int row = 0; row < RowCount; ++row) {
        auto& entry = determinant.entries_[row][axis];
        entry = to_dyadic(points[row][axis] - (row < point_rows ? origin : 0));
        range.include(entry);
      }
    }
    Sum sum(range);
    determinant.template expand<0>(Dyadic<1>{}, (1U << RowCount) - 1, sum);
    return read(sum);
  }

  /// Laplace's expansion along `Column` over the rows in `row_mask`, times the `product` of earlier columns.
  template <int Column, class Product>
  KOKKOS_INLINE_FUNCTION void expand(Product const& product, unsigned row_mask, Sum& sum,
                                     bool odd = false) const {
    for (unsigned remaining = row_mask; remaining != 0; remaining &= remaining - 1, odd = !odd) {
      int const row = countr_zero_builtin(remaining);
      unsigned const minor_mask = row_mask & ~(1U << row);
      if constexpr (Column == Dimension) {
        for (auto const& entry : entries_[row]) {
          if (!entry.is_zero()) add(product * entry * entry, odd, sum);
        }
      } else if (auto const& entry = entries_[row][Column]; !entry.is_zero()) {
        if constexpr (Column == 0) {
          expand<1>(entry, minor_mask, sum, odd);
        } else if constexpr (Column == RowCount - 2) {
          if (countr_zero_builtin(minor_mask) < point_rows_) add(product * entry, odd, sum);
        } else {
          expand<Column + 1>(product * entry, minor_mask, sum, odd);
        }
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void add(typename Sum::Term term, bool negate, Sum& sum) {
    term.negative = term.negative != negate;
    sum.add(term);
  }

  Dyadic<limb_count<T>> entries_[RowCount][Dimension];
  int point_rows_;
};

}  // namespace geokos::impl
