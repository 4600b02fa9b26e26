#include <geokos/geokos.hpp>
#include <geokos/io/to_view.hpp>

#include "surface_cases.hpp"

namespace geokos::perf {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Points = Kokkos::View<double* [3], Kokkos::LayoutRight, Exec::memory_space>;

enum class Checksum { none, mean_distance };

/// Times `function(surface, points, workspace, output)`.
template <class Value, Checksum Check = Checksum::none, class Function>
void add_surface_function(std::string const& name, Function const& function) {
  add_query_cases(name, [=](benchmark::State& state, Mesh const& mesh, std::vector<Vec3d> const& queries) {
    auto const surface = make_surface(mesh);
    Points const points = io::to_view(Exec{}, queries);
    Kokkos::View<Value*> const output("output", queries.size());
    Workspace<> workspace;
    time_with_warmup(state, [&] {
      function(surface, points, &workspace, output);
      Exec{}.fence();
    });
    if constexpr (Check == Checksum::mean_distance) {
      return impl::copy_to_host(Exec{}, output.data(), output.size());
    } else {
      return std::vector<double>{};
    }
  });
}

struct DistanceKernel {
  SurfaceQuery<double> query;
  Points points;
  Kokkos::View<double*> distances;

  KOKKOS_FUNCTION void operator()(int i) const { distances(i) = query.distance(load(points, i)); }
};

void time_surface_build(benchmark::State& state, Mesh const& mesh) {
  auto const vertices = io::to_view(Exec{}, mesh.vertices);
  auto const triangles = io::to_view(Exec{}, mesh.triangles);
  std::size_t bytes = 0;
  time_with_warmup(
      state, [&] { bytes = Surface(Exec{}, vertices, triangles, {InsideRule::winding_number}).bytes(); });
  state.counters["bytes_per_triangle"] =
      static_cast<double>(bytes) / static_cast<double>(mesh.triangles.size());
}

std::vector<double> time_float_distance(benchmark::State& state, Mesh const& mesh,
                                        std::vector<Vec3d> const& queries) {
  auto const round_to_float = [](std::vector<Vec3d> const& points) {
    std::vector<Vec3f> floats(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) floats[i] = vec3_cast<float>(points[i]);
    return io::to_view(Exec{}, floats);
  };
  Surface const surface(Exec{}, round_to_float(mesh.vertices), io::to_view(Exec{}, mesh.triangles));
  auto const points = round_to_float(queries);
  Kokkos::View<float*> const output("output", queries.size());
  Workspace<> workspace;
  time_with_warmup(state, [&] {
    distance(Exec{}, surface, points, {.workspace = &workspace}, output);
    Exec{}.fence();
  });
  return {};
}

void time_torus_field(benchmark::State& state, int side) {
  auto const surface = make_surface(*get_mesh("torus"));
  Vec3d const spacing = 2 * surface.bounds().extent() / side;
  RegularGrid<double> const grid{surface.bounds().center() - spacing * (side - 1) / 2, spacing,
                                 Vec3<int>::filled(side)};
  Kokkos::View<double***> const field("field", side, side, side);
  time_with_warmup(state, [&] {
    signed_distance(Exec{}, surface, grid, field);
    Exec{}.fence();
  });
}

void time_scaling(benchmark::State& state, Mesh const& mesh, std::size_t count) {
  auto const surface = make_surface(mesh);
  Points const points = io::to_view(Exec{}, make_queries(mesh, "near", count));
  Kokkos::View<double*> const output("output", count);
  Workspace<> workspace;
  time_with_warmup(state, [&] {
    signed_distance(Exec{}, surface, points, {.workspace = &workspace}, output);
    Exec{}.fence();
  });
}

bool const are_surfaces_registered = [] {
  add_build_cases("build/geokos", time_surface_build);
  add_surface_function<double, Checksum::mean_distance>(
      "distance/geokos",
      [](auto& s, auto& p, auto* w, auto& out) { distance(Exec{}, s, p, {.workspace = w}, out); });
  add_query_cases("distance/geokos_float", time_float_distance);
  add_surface_function<double, Checksum::mean_distance>(
      "distance/geokos_no_workspace",
      [](auto& s, auto& p, auto*, auto& out) { distance(Exec{}, s, p, out); });
  add_surface_function<double, Checksum::mean_distance>(
      "distance/geokos_own_kernel", [](auto& s, auto& p, auto*, auto& out) {
        Kokkos::parallel_for("user kernel", p.extent(0), DistanceKernel{s.query(), p, out});
      });
  add_surface_function<double, Checksum::mean_distance>(
      "signed_distance/geokos",
      [](auto& s, auto& p, auto* w, auto& out) { signed_distance(Exec{}, s, p, {.workspace = w}, out); });
  add_surface_function<SignedSurfacePoint<double>>(
      "signed_closest_point/geokos", [](auto& s, auto& p, auto* w, auto& out) {
        signed_closest_point(Exec{}, s, p, {.workspace = w}, out);
      });
  add_surface_function<bool>("contains/geokos", [](auto& s, auto& p, auto* w, auto& out) {
    contains(Exec{}, s, p, {.workspace = w}, out);
  });
  add_surface_function<double>("winding_number/geokos", [](auto& s, auto& p, auto* w, auto& out) {
    winding_number(Exec{}, s, p, {.workspace = w}, out);
  });
  for (int const side : {64, 160, 512}) {
    add_benchmark("signed_field/geokos/torus/" + std::to_string(side),
                  [=](benchmark::State& state) { time_torus_field(state, side); });
  }
  for (std::string const size : {"1e2", "1e3", "1e4", "1e5", "1e6", "1e7"}) {
    auto const get_torus = [=] { return get_mesh("torus_of_" + size); };
    add_benchmark("scaling/build/" + size,
                  [=](benchmark::State& state) { time_surface_build(state, *get_torus()); });
    add_benchmark("scaling/triangles/" + size,
                  [=](benchmark::State& state) { time_scaling(state, *get_torus(), 1000000); });
  }
  for (std::size_t count = 1; count <= 100000000; count *= 10) {
    add_benchmark("scaling/queries/" + std::to_string(count),
                  [=](benchmark::State& state) { time_scaling(state, *get_mesh("torus"), count); });
  }
  return true;
}();

}  // namespace
}  // namespace geokos::perf
