#pragma once

#include <geokos/core/spaces.hpp>

namespace geokos {

/// A list for each query, in CSR form: row i is `values(offsets(i))` up to `values(offsets(i + 1))`.
template <class Value, class MemorySpace>
struct Rows {
  Kokkos::View<std::int64_t*, MemorySpace> offsets;
  Kokkos::View<Value*, MemorySpace> values;

  /// The number of rows.
  KOKKOS_INLINE_FUNCTION std::size_t size() const {
    return offsets.extent(0) > 0 ? offsets.extent(0) - 1 : 0;
  }
};

}  // namespace geokos
