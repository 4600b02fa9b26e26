#pragma once

#include <numeric>

#include <geokos/io/to_view.hpp>
#include <geokos/surface/surface.hpp>

#include "support/harness.hpp"
#include "support/workloads.hpp"

// The cases on which geokos and its peers are timed. A benchmark is named
// function/library/mesh/queries/count.

namespace geokos::perf {

inline Surface<double> make_surface(Mesh const& mesh, InsideRule rule = InsideRule::solid) {
  Kokkos::DefaultExecutionSpace const exec;
  return {exec, io::to_view(exec, mesh.vertices), io::to_view(exec, mesh.triangles), {rule}};
}

struct SurfaceCase {
  std::string mesh, kind;
  std::size_t count;
};

inline std::vector<SurfaceCase> list_surface_cases() {
  constexpr bool on_host = std::same_as<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>;
  std::size_t const large_count = on_host ? 262144 : 4096000, medium_count = on_host ? 32768 : 262144;
  std::vector<SurfaceCase> cases;
  for (char const* mesh : {"fandisk", "stanford-bunny", "torus"}) {
    for (char const* kind : {"near", "box", "grid", "ordered"}) cases.push_back({mesh, kind, large_count});
  }
  for (char const* mesh : {"small_torus", "ground", "distant", "soup"}) {
    for (char const* kind : {"near", "box"}) cases.push_back({mesh, kind, medium_count});
  }
  for (char const* kind : {"near", "box"}) cases.push_back({"slivers", kind, on_host ? 2048 : medium_count});
  for (char const* kind : {"afar", "centre", "on", "clustered"})
    cases.push_back({"small_torus", kind, medium_count});
  for (std::size_t const count : {1, 100, 10000}) cases.push_back({"small_torus", "near", count});
  return cases;
}

/// Adds `body(state, mesh, points)` for each case. If it returns distances, their mean is checked.
template <class Body>
void add_query_cases(std::string const& prefix, Body const& body) {
  for (SurfaceCase const& test_case : list_surface_cases()) {
    add_benchmark(
        prefix + '/' + test_case.mesh + '/' + test_case.kind + '/' + std::to_string(test_case.count),
        [=](benchmark::State& state) {
          Mesh const* const mesh = get_mesh(test_case.mesh);
          if (mesh == nullptr) return state.SkipWithError("the mesh is not in GEOKOS_MESH_DIR");
          std::vector<double> const distances =
              body(state, *mesh, make_queries(*mesh, test_case.kind, test_case.count));
          auto const expected = find_checksum(test_case.mesh, test_case.kind, test_case.count);
          if (distances.empty() || !expected) return;
          double const sum = std::accumulate(distances.begin(), distances.end(), 0.0,
                                             [](double s, double d) { return s + std::abs(d); });
          check_result(state, std::abs(sum / static_cast<double>(test_case.count) / *expected - 1) < 2e-11,
                       "the mean distance is wrong");
        });
  }
}

/// Adds `body(state, mesh)` for each mesh.
template <class Body>
void add_build_cases(std::string const& prefix, Body const& body) {
  for (std::string const name :
       {"fandisk", "stanford-bunny", "torus", "small_torus", "slivers", "ground", "soup"}) {
    add_benchmark(std::string(prefix).append("/").append(name), [=](benchmark::State& state) {
      Mesh const* const mesh = get_mesh(name);
      if (mesh == nullptr) return state.SkipWithError("the mesh is not in GEOKOS_MESH_DIR");
      body(state, *mesh);
    });
  }
}

}  // namespace geokos::perf
