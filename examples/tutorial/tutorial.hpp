#pragma once

// Shared by all chapters: Kokkos initialization, and comparison with an exact solution.

#include <cmath>
#include <cstdio>
#include <stdexcept>

#include <geokos/geokos.hpp>
#include <geokos/io.hpp>

using Exec = Kokkos::DefaultExecutionSpace;
using Points = Kokkos::View<double* [3]>;
using Values = Kokkos::View<double*>;
using geokos::Vec3d;

inline void require(bool condition, char const* description) {
  if (!condition) throw std::logic_error(std::string("it is not so that ") + description);
}

/// Requires that `values(i)` is `exact(points(i))` for every point, to rounding.
template <class Exact>
void require_values(Exec const& exec, Points const& points, Values const& values, Exact const& exact) {
  auto const positions = geokos::io::to_vector(exec, points);
  auto const actual = geokos::io::to_vector(exec, values);
  for (std::size_t i = 0; i < positions.size(); ++i)
    require(std::abs(actual[i] - exact(positions[i])) < 1e-12, "each value is the exact one");
}

inline int run_chapter(int argc, char** argv, void (*chapter)(Exec const&)) try {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  chapter(Exec{});
  return 0;
} catch (std::exception const& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
