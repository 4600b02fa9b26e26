// Each marked line must fail to compile with the message about inaccessible memory. Each has a distinct View
// type, so that each gives its own error.

#include <geokos/core/production.hpp>
#include <geokos/geokos.hpp>

template <class Data, class Layout = Kokkos::LayoutRight>
using OnHost = Kokkos::View<Data, Layout, Kokkos::HostSpace>;

void misuse(Kokkos::Cuda const& exec, geokos::Surface<double> const& wall,
            geokos::CellMesh<double> const& mesh) {
  Kokkos::View<double* [3]> const points;
  Kokkos::View<double*> const numbers;
  Kokkos::View<int*> const ids;
  geokos::Surface<double, Kokkos::HostSpace> const on_host;

  geokos::Surface(exec, points, OnHost<int* [3]>{});                        // rejected
  geokos::distance(exec, wall, OnHost<float* [3]>{}, numbers);              // rejected
  geokos::distance(exec, wall, points, OnHost<double*>{});                  // rejected
  geokos::distance(exec, on_host, points, numbers);                         // rejected
  geokos::locate(exec, mesh, points, OnHost<int*>{});                       // rejected
  geokos::interpolate(exec, mesh, ids, points, OnHost<float*>{}, numbers);  // rejected
  geokos::volumes(exec, points, OnHost<int* [4]>{}, numbers);               // rejected
  geokos::require_reachable(exec, wall, OnHost<char*>{});                   // rejected
}
