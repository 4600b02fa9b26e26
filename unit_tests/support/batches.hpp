#pragma once

#include <geokos/topology/mixed_connectivity.hpp>

#include "backends.hpp"
#include "cell_meshes.hpp"

namespace geokos::test {

/// Calls `write_output(output)` on a View of `count` elements, and copies it to the host.
template <class T, class Exec, class WriteOutput>
std::vector<T> collect_output(Exec const& exec, std::size_t count, WriteOutput const& write_output) {
  Array<Exec, T> const output("output", count);
  Kokkos::fence();
  write_output(output);
  return to_host(exec, output);
}

/// Copies CSR rows to the host.
template <class Exec, class Rows>
auto rows_to_host(Exec const& exec, Rows const& rows) {
  auto const offsets = to_host(exec, rows.offsets);
  auto const values = to_host(exec, rows.values);
  std::vector<std::remove_const_t<decltype(values)>> lists(rows.size());
  for (std::size_t i = 0; i < lists.size(); ++i)
    lists[i].assign(values.begin() + offsets[i], values.begin() + offsets[i + 1]);
  return lists;
}

template <class Exec>
auto make_mixed_connectivity(Exec const& exec, CsrArray const& elements, std::size_t vertex_count) {
  return MixedConnectivity(exec, to_device(exec, elements.offsets, "offsets"),
                           to_device(exec, elements.indices, "indices"), vertex_count);
}

/// A column-major table of 64-bit indices from `base`. All `elements` must have the same size.
template <class Exec>
auto make_connectivity_table(Exec const& /*exec*/, CsrArray const& elements, int base = 0) {
  Kokkos::View<std::int64_t**, Kokkos::LayoutLeft, typename Exec::memory_space> view("table", elements.size(),
                                                                                     elements.offsets[1]);
  auto const host = Kokkos::create_mirror_view(view);
  for (int i = 0; i < std::ssize(elements.indices); ++i)
    host(i / elements.offsets[1], i % elements.offsets[1]) = elements.indices[i] + base;
  Kokkos::deep_copy(view, host);
  return view;
}

}  // namespace geokos::test
