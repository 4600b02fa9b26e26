#pragma once

#include <geokos/core/detail/reduce.hpp>
#include <geokos/core/points.hpp>

namespace geokos::impl {

/// Copies one entry of a View to the host, for an error message.
template <ExecutionSpace Exec, class View>
auto read_entry(Exec const& exec, View const& view, auto... indices) {
  typename View::non_const_value_type value{};
  Kokkos::deep_copy(exec, value, Kokkos::subview(view, indices...));
  exec.fence("geokos::read_entry");
  return +value;
}

/// Throws for the first entry of a rank-2 View that is outside [begin, end). `item_name` is what it indexes.
template <ExecutionSpace Exec, class View>
GEOKOS_LAUNCHER void require_in_range(Exec const& exec, char const* role, View const& indices, Index begin,
                                      Index end, char const* item_name) {
  require_accessible<Exec, View>();
  auto const width = static_cast<int>(indices.extent(1));
  auto const invalid = find_first(
      "geokos::validate_indices", exec, static_cast<Index>(indices.extent(0)),
      KOKKOS_LAMBDA(Index i, Index & first) {
        for (int k = 0; k < width; ++k) {
          auto const index = static_cast<Index>(indices(i, k));
          if (index < begin || index >= end) first = min(first, i * width + k);
        }
      });
  if (!invalid) return;
  Index const row = *invalid / width, column = *invalid % width, base = max<Index>(begin, 0);
  throw_error(Errc::index_out_of_range, format_label(role, indices.label()), ": entry (", row, ", ", column,
              ") is ", read_entry(exec, indices, row, column), ", but there are ", end - base, ' ', item_name,
              ", indexed from ", base, begin < 0 ? ", and only -1 marks an unused entry" : "");
}

/// Validates a CSR connectivity. In the result, bit k is set if an element has k corners; bit 63, for more
/// too.
template <ExecutionSpace Exec, class Offsets, class Indices>
GEOKOS_LAUNCHER std::uint64_t validate_csr(Exec const& exec, Offsets const& offsets, Indices const& indices,
                                           Index base, Index vertex_count) {
  require_accessible<Exec, Offsets, Indices>();
  auto const count = static_cast<Index>(offsets.extent(0)) - 1,
             length = static_cast<Index>(indices.extent(0));
  if (count < 0 && length == 0) return 0;
  if (count <= 0 && length != 0)
    throw_error(Errc::wrong_extent, format_label("offsets", offsets.label()), ": extent 0 is ", count + 1,
                ", but must be the element count plus 1");
  Index invalid_offset = no_index, invalid_index = no_index;
  std::uint64_t sizes = 0;
  Kokkos::parallel_reduce(
      "geokos::validate_csr", make_range(exec, count),
      KOKKOS_LAMBDA(Index e, Index & first_offset, Index & first_index, std::uint64_t& size_mask) {
        auto const origin = static_cast<Index>(offsets(0));
        Index const begin = static_cast<Index>(offsets(e)) - origin;
        Index const end = static_cast<Index>(offsets(e + 1)) - origin;
        if (origin != 0 && origin != base) {
          first_offset = 0;
        } else if (begin < 0 || end < begin || end > length || (e + 1 == count && end != length)) {
          first_offset = min(first_offset, e + 1);
        } else {
          size_mask |= std::uint64_t{1} << min<Index>(end - begin, 63);
          for (Index i = begin; i < end; ++i) {
            auto const vertex = static_cast<Index>(indices(i));
            if (vertex < base || vertex >= base + vertex_count) first_index = min(first_index, i);
          }
        }
      },
      Kokkos::Min<Index>(invalid_offset), Kokkos::Min<Index>(invalid_index),
      Kokkos::BOr<std::uint64_t>(sizes));
  if (invalid_offset != no_index) {
    throw_error(Errc::index_out_of_range, format_label("offsets", offsets.label()), ": entry ",
                invalid_offset, " is ", read_entry(exec, offsets, invalid_offset),
                "; expected non-decreasing values from 0 to indices.extent(0) = ", length,
                base == 0 ? "" : ", or those plus 1");
  }
  if (invalid_index != no_index) {
    throw_error(Errc::index_out_of_range, format_label("connectivity", indices.label()), ": entry ",
                invalid_index, " is ", read_entry(exec, indices, invalid_index), ", but there are ",
                vertex_count, " vertices, indexed from ", base);
  }
  return sizes;
}

}  // namespace geokos::impl
