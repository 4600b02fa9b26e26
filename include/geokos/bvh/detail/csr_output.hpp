#pragma once

#include <geokos/bvh/detail/batch.hpp>
#include <geokos/core/rows.hpp>
#include <geokos/parallel/detail/offsets.hpp>
#include <geokos/parallel/detail/sort_rows.hpp>

namespace geokos::impl {

/// Fills the rows of a CSR array. With null `values`, it only sets `offsets[i + 1]` to the length of row i.
template <class Value>
struct CsrOutput {
  /// The threads of a GPU write far apart and pay for each store, so they buffer indices.
  static constexpr int width = std::same_as<Value, int> ? Tuning::csr_store_width : 1;

  struct alignas(width * alignof(Value)) Group {
    Value values[width];
  };

  struct Cursor {
    Index end;
    int row;
    int buffered_count;
    Group buffer;  ///< the latest values, the newest last
  };

  Index* offsets;
  Value* values;

  KOKKOS_FORCEINLINE_FUNCTION Cursor open(int row) const {
    return {values != nullptr ? offsets[row] : 0, row, 0, {}};
  }

  template <ResultConvertibleTo<Value> Result>
  KOKKOS_FORCEINLINE_FUNCTION void add(Cursor& cursor, Result const& result) const {
    ++cursor.end;
    if (values == nullptr) return;
    for (int k = 1; k < width; ++k) cursor.buffer.values[k - 1] = cursor.buffer.values[k];
    cursor.buffer.values[width - 1] = convert_result(As<Value>{}, result);
    cursor.buffered_count = width == 1 ? 1 : cursor.buffered_count + 1;  // A constant lets `flush` fold.
    if ((cursor.end & (width - 1)) == 0) flush(cursor);
  }

  KOKKOS_FORCEINLINE_FUNCTION void close(Cursor cursor) const {
    if (values == nullptr) offsets[cursor.row + 1] = cursor.end;
    flush(cursor);
  }

  KOKKOS_FORCEINLINE_FUNCTION void flush(Cursor& cursor) const {
    if (cursor.buffered_count == width) {
      *reinterpret_cast<Group*>(values + cursor.end - width) = cursor.buffer;
    } else {
      for (int back = 1; back < width; ++back) {
        if (back <= cursor.buffered_count) values[cursor.end - back] = cursor.buffer.values[width - back];
      }
    }
    cursor.buffered_count = 0;
  }
};

/// Runs a batch twice: to count the results, which fences, and to store them in rows of exactly that size.
template <class Value, class MemorySpace, class AnyBatch>
Rows<Value, MemorySpace> collect_rows(AnyBatch const& batch) {
  auto const row_count = static_cast<int>(batch.order.size());
  Rows<Value, MemorySpace> rows;
  rows.offsets = make_view<decltype(rows.offsets)>("geokos::Rows::offsets", row_count + 1, batch.exec,
                                                   Kokkos::WithoutInitializing);
  Index* const offsets = rows.offsets.data();
  batch.run(CsrOutput<Value>{offsets, nullptr});
  Index const total = convert_lengths_to_offsets("geokos::Rows::offsets", batch.exec, offsets, row_count);
  rows.values = make_view<decltype(rows.values)>("geokos::Rows::values", total, batch.exec,
                                                 Kokkos::WithoutInitializing);
  if (total > 0) batch.run(CsrOutput<Value>{offsets, rows.values.data()});
  return rows;
}

/// Rows of indices in ascending order, so that they do not depend on the topology of a BVH.
template <class MemorySpace, class AnyBatch>
Rows<int, MemorySpace> collect_sorted_rows(AnyBatch const& batch) {
  auto rows = collect_rows<int, MemorySpace>(batch);
  sort_rows(batch.exec, static_cast<int>(rows.size()), rows.offsets.data(), rows.values.data(),
            static_cast<Index>(rows.values.size()));
  return rows;
}

}  // namespace geokos::impl
