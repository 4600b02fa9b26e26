#pragma once

#include <cstdint>
#include <numeric>

#include <geokos/core/points.hpp>

// Detects arguments that share memory. The test is exact, so interleaved subviews of one array are accepted.

namespace geokos::impl {

/// The memory of one column of an array, in bytes. Element i starts at `address + i * stride`.
struct StridedColumn {
  Index address;
  Index stride;
  Index count;
  Index element_size;

  Index get_end() const { return address + (count - 1) * stride + element_size; }
};

/// Calls `visit(column)` for each non-empty column. An array that is not made of Views has none.
template <class Array, class Visit>
void for_each_column(Array const& array, Visit const& visit) {
  if constexpr (is_components<Array>) {
    for (auto const* const component : {&array.x, &array.y, &array.z}) for_each_column(*component, visit);
  } else if constexpr (Kokkos::is_view_v<Array>) {
    if (array.size() == 0) return;
    constexpr auto size = static_cast<Index>(sizeof(typename Array::value_type));
    auto const address = static_cast<Index>(reinterpret_cast<std::uintptr_t>(array.data()));
    auto const stride = static_cast<Index>(array.stride(0)) * size;
    StridedColumn column{address, max(stride, size), stride == 0 ? 1 : Index(array.extent(0)), size};
    if constexpr (Array::rank() == 1) {
      visit(column);
    } else {
      for (std::size_t k = 0; k < array.extent(1); ++k) {
        visit(column);
        column.address += static_cast<Index>(array.stride(1)) * size;
      }
    }
  }
}

/// Whether row i of an output may share memory with row i of an input, which a kernel reads first.
enum class InPlace { rejected, allowed };

inline bool do_columns_overlap(StridedColumn const& a, StridedColumn const& b, InPlace in_place) {
  // The offsets between the two columns repeat after `period` elements of `a`.
  Index const period = b.stride / std::gcd(a.stride, b.stride);
  auto const first = max<Index>((b.address - a.address) / a.stride, 0);
  for (Index i = first; i < min(a.count, first + 2 * period + 2); ++i) {
    Index const begin = a.address + i * a.stride - b.address;
    Index const end = begin + a.element_size;
    for (auto j = max<Index>(begin / b.stride, 0); j < b.count && j * b.stride < end; ++j) {
      if (begin < j * b.stride + b.element_size && (i != j || in_place == InPlace::rejected)) return true;
    }
  }
  return false;
}

/// Throws `Errc::invalid_argument` if `output` shares memory with `other`.
template <class Output, class Other>
void require_no_alias(char const* output_role, Output const& output, char const* other_role,
                      Other const& other, InPlace in_place = InPlace::rejected) {
  Index other_begin = INT64_MAX;
  Index other_end = INT64_MIN;
  for_each_column(other, [&](StridedColumn const& column) {
    other_begin = min(other_begin, column.address);
    other_end = max(other_end, column.get_end());
  });
  for_each_column(output, [&](StridedColumn const& written) {
    if (written.address >= other_end || written.get_end() <= other_begin) return;
    for_each_column(other, [&](StridedColumn const& column) {
      if (!do_columns_overlap(written, column, in_place)) return;
      throw_error(Errc::invalid_argument, format_label(output_role, output.label()), " aliases ",
                  format_label(other_role, other.label()), "; expected arrays that share no memory");
    });
  });
}

}  // namespace geokos::impl
