#pragma once

#include "partition.hpp"
#include "support/batches.hpp"

namespace geokos::test {

/// Elements that all have `corners` corners. There may be none.
template <class Exec>
auto make_row_table(Exec const& exec, CsrArray const& elements, int corners) {
  Kokkos::View<int**, Kokkos::LayoutRight, typename Exec::memory_space> view("rows", elements.size(),
                                                                             corners);
  Kokkos::fence();
  impl::copy_from_host(exec, elements.indices, view.data());
  return view;
}

}  // namespace geokos::test
