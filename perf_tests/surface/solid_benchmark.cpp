#include <geokos/geokos.hpp>

#include "surface_cases.hpp"

// The cost of the inside rules. "exchanger" is a file in GEOKOS_MESH_DIR.

namespace geokos::perf {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;

void time_solid_build(benchmark::State& state, Mesh const& mesh, InsideRule rule) {
  auto const vertices = io::to_view(Exec{}, mesh.vertices);
  auto const triangles = io::to_view(Exec{}, mesh.triangles);
  time_with_warmup(state,
                   [&] { benchmark::DoNotOptimize(Surface(Exec{}, vertices, triangles, {rule}).bytes()); });
}

void time_near_queries(benchmark::State& state, Mesh const& mesh, std::size_t count, bool is_signed) {
  auto const surface = make_surface(mesh);
  auto const points = io::to_view(Exec{}, make_queries(mesh, "near", count));
  Kokkos::View<double*> const output("output", count);
  Workspace<> workspace;
  time_with_warmup(state, [&] {
    if (is_signed) {
      signed_distance(Exec{}, surface, points, {.workspace = &workspace}, output);
    } else {
      distance(Exec{}, surface, points, {.workspace = &workspace}, output);
    }
    Exec{}.fence();
  });
}

void add_mesh(std::string const& name, std::size_t query_count) {
  auto const add = [&](std::string const& prefix, auto const& time, auto... arguments) {
    add_benchmark(prefix + name, [=](benchmark::State& state) {
      Mesh const* const mesh = get_mesh(name);
      if (mesh == nullptr) return state.SkipWithError("the mesh is not in GEOKOS_MESH_DIR");
      time(state, *mesh, arguments...);
    });
  };
  add("rule/build/solid/", &time_solid_build, InsideRule::solid);
  add("rule/build/winding_number/", &time_solid_build, InsideRule::winding_number);
  add("rule/build/none/", &time_solid_build, InsideRule::none);
  add("rule/near/unsigned/", &time_near_queries, query_count, false);
  add("rule/near/signed/", &time_near_queries, query_count, true);
}

bool const are_solids_registered = [] {
  for (char const* name : {"fandisk", "torus", "stanford-bunny", "soup", "exchanger", "assembly_of_1e6"})
    add_mesh(name, std::same_as<Exec, Kokkos::DefaultHostExecutionSpace> ? 262144 : 4096000);
  for (std::string const kind : {"random_soup", "cracked_terrain", "half_missing"}) {
    for (char const* size : {"_of_12000", "_of_120000"}) add_mesh(kind + size, 4096);
  }
  return true;
}();

}  // namespace
}  // namespace geokos::perf
