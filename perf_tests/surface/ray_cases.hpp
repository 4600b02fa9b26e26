#pragma once

#include <cmath>

#include <Kokkos_Core.hpp>

#include <geokos/shapes/box.hpp>

#include "support/harness.hpp"
#include "support/workloads.hpp"

// The rays on which geokos and its peers are timed. A benchmark is named function/library/mesh/rays/count.

namespace geokos::perf {

struct RayWorkload {
  std::vector<Vec3d> origins, directions;
};

/// "camera" is a square image, row by row. "random" goes from twice the mesh's box to points of that box.
inline RayWorkload make_rays(Mesh const& mesh, std::string const& kind, std::size_t count) {
  Box<double> box;
  for (Vec3d const p : mesh.vertices) box.include(p);
  auto const side = static_cast<std::size_t>(std::sqrt(count));
  auto const draw_centered = [](std::size_t i) {
    return Vec3d{draw_uniform(i), draw_uniform(i + 1), draw_uniform(i + 2)} - 0.5;
  };
  RayWorkload workload;
  for (std::size_t i = 0; i < count; ++i) {
    Vec3d const pixel =
        (vec3_cast<double>(Vec3<std::size_t>{i % side, i / side, 0}) + 0.5) / static_cast<double>(side) - 0.5;
    Vec3d const from = kind == "camera" ? Vec3d{0.3, 0.5, 2} : 2 * draw_centered(6 * i);
    Vec3d const to = kind == "camera" ? Vec3d{pixel.x, pixel.y, 0} : draw_centered(6 * i + 3);
    workload.origins.push_back(box.center() + from * box.extent());
    workload.directions.push_back((to - from) * box.extent());
  }
  return workload;
}

/// Adds `body(state, mesh, rays)` for each case.
template <class Body>
void add_ray_cases(std::string const& prefix, Body const& body) {
  constexpr bool on_host = std::same_as<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>;
  std::size_t const large_count = on_host ? 262144 : 4194304;
  std::pair<std::string, std::size_t> const cases[] = {
      {"fandisk", large_count},     {"stanford-bunny", large_count}, {"torus", large_count},
      {"ground", large_count / 16}, {"soup", large_count / 16},      {"slivers", large_count / 256},
      {"small_torus", 100}};
  for (auto const& test_case : cases) {
    for (std::string const kind : {"camera", "random"}) {
      std::string name = prefix;
      for (std::string const& part : {test_case.first, kind, std::to_string(test_case.second)})
        name.append(1, '/').append(part);
      add_benchmark(name, [=](benchmark::State& state) {
        Mesh const* const mesh = get_mesh(test_case.first);
        if (mesh == nullptr) return state.SkipWithError("the mesh is not in GEOKOS_MESH_DIR");
        body(state, *mesh, make_rays(*mesh, kind, test_case.second));
      });
    }
  }
}

}  // namespace geokos::perf
