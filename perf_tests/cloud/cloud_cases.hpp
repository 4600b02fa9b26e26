#pragma once

#include <numbers>

#include <Kokkos_Core.hpp>

#include "cells/cell_workloads.hpp"
#include "support/harness.hpp"

// The clouds on which geokos and its peers are timed. A benchmark is named
// function/library/cloud/points/queries.

namespace geokos::perf {

struct CloudWorkload {
  std::vector<Vec3d> points, queries;

  /// The radius that contains `count` points of a uniform cloud, on average.
  double get_radius(double count) const {
    return std::cbrt(count / static_cast<double>(points.size()) * 0.75 / std::numbers::pi);
  }
};

/// "uniform" fills the unit cube. "clustered" is exponentially denser toward one corner, and "repeated" has
/// 1,000 distinct positions. "parked" is uniform, except for 1% of outliers at 1e30.
inline std::vector<Vec3d> make_cloud_points(std::string const& kind, std::size_t count, std::uint64_t first) {
  auto points = make_uniform_points(count, first);
  for (Vec3d& p : points) {
    if (kind == "clustered") p *= std::exp(-12 * draw_uniform(static_cast<std::uint64_t>(p.x * 1e15)));
    if (kind == "parked" && p.x < 0.01) p = Vec3d::filled(1e30);
    if (kind == "repeated") p = vec3_cast<double>(vec3_cast<int>(p * 10)) / 10;
  }
  return points;
}

enum class Clouds { all, uniform_only };

/// Adds `body(state, workload)` for each case in `clouds`.
template <class Body>
void add_cloud_cases(std::string const& prefix, Clouds clouds, Body const& body) {
  constexpr bool on_host = std::same_as<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>;
  std::size_t const large_count = on_host ? 1000000 : 10000000;
  struct Case {
    std::string kind;
    std::size_t points, queries;
  };
  for (Case const& test_case : std::vector<Case>{{"uniform", large_count, large_count},
                                                 {"uniform", large_count, large_count / 100},
                                                 {"uniform", large_count, 100},
                                                 {"uniform", 10000, 100},
                                                 {"clustered", large_count / 10, large_count / 10},
                                                 {"repeated", large_count / 10, large_count / 10},
                                                 {"parked", large_count / 10, large_count / 10}}) {
    if (clouds == Clouds::uniform_only && test_case.kind != "uniform") continue;
    add_benchmark(prefix + '/' + test_case.kind + '/' + std::to_string(test_case.points) + '/' +
                      std::to_string(test_case.queries),
                  [=](benchmark::State& state) {
                    body(state, CloudWorkload{make_cloud_points(test_case.kind, test_case.points,
                                                                std::uint64_t{1} << 41),
                                              make_cloud_points(test_case.kind, test_case.queries, 0)});
                  });
  }
}

}  // namespace geokos::perf
