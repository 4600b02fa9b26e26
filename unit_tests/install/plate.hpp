#pragma once

#include <cstdio>

#include <geokos/io/to_view.hpp>

/// Runs `check(exec, vertices, triangles)` on a right triangle with sides of 4, and returns the exit status.
template <class Check>
int check_on_plate(Check const& check) try {
  Kokkos::ScopeGuard const kokkos;
  Kokkos::DefaultExecutionSpace const exec;
  auto const vertices =
      geokos::io::to_view(exec, std::vector<geokos::Vec3d>{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}});
  auto const triangles = geokos::io::to_view(exec, std::vector<geokos::Vec3<int>>{{0, 1, 2}});
  return check(exec, vertices, triangles) ? 0 : 1;
} catch (std::exception const& error) {
  std::puts(error.what());
  return 1;
}
