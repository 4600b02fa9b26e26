// Times a batch call from C++, C and Fortran alternately, on the same arrays, and reports the ratios of the
// minimum times.

#include <algorithm>
#include <ctime>
#include <map>
#include <stdexcept>

#include <geokos/cells/transfer.hpp>
#include <geokos/geokos.h>
#include <geokos/io/to_view.hpp>
#include <geokos/precompiled.hpp>
#include <geokos/surface/distance.hpp>

#include "arrays/block_mesh.hpp"
#include "support/harness.hpp"
#include "support/workloads.hpp"

extern "C" {
void fortran_signed_distance(geokos_surface, int, double const*, geokos_workspace, double*);
void fortran_closest_point(geokos_surface, int, double const*, geokos_workspace, double*);
void fortran_locate(geokos_cell_mesh, int, double const*, int*, double*);
void fortran_interpolate(geokos_cell_mesh, int, int const*, double const*, int, double const*, double*);
}

namespace geokos::perf {
namespace {

constexpr int space = impl::runs_on_host<Exec> ? GEOKOS_HOST : GEOKOS_DEVICE;

template <class Data>
using RowMajorView = Kokkos::View<Data, Kokkos::LayoutRight>;

void check_status(int status) {
  if (status != GEOKOS_SUCCESS) throw std::runtime_error(geokos_last_error());
}

template <class Data, class View>
RowMajorView<Data> copy_row_major(View const& view) {
  RowMajorView<Data> const rows("rows", view.extent(0));
  Kokkos::deep_copy(rows, view);
  return rows;
}

/// A copy of `indices` with 1 added to each.
template <class View>
View to_one_based(View const& indices) {
  auto one_based = impl::copy_to_host(Exec{}, indices.data(), indices.size());
  for (int& index : one_based) ++index;
  View const shifted("one_based", indices.extent(0));
  impl::copy_from_host(Exec{}, one_based, shifted.data());
  return shifted;
}

/// With one thread it is CPU time, which excludes the time of other processes.
double time_call(std::function<void()> const& call) {
  std::clock_t const start = std::clock();
  Kokkos::Timer const timer;
  call();
  double const wall = timer.seconds();
  return Exec{}.concurrency() == 1 ? static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC : wall;
}

/// Each call must fill `output` in the same way.
template <class Output, class Cpp, class C, class Fortran>
void compare_languages(benchmark::State& state, Output const& output, Cpp const& cpp, C const& c,
                       [[maybe_unused]] Fortran const& fortran) {
  std::map<std::string, std::function<void()>> calls{{"cpp",
                                                      [&] {
                                                        cpp();
                                                        Exec{}.fence();
                                                      }},
                                                     {"c", [&] { check_status(c()); }}};
#ifdef GEOKOS_WITH_FORTRAN
  calls.emplace("fortran", fortran);
#endif

  std::map<std::string, std::vector<double>> results;
  std::map<std::string, double> min_seconds;
  for (auto const& [language, call] : calls) {
    Kokkos::deep_copy(output, 0);
    call();
    results[language] = impl::copy_to_host(Exec{}, output.data(), output.size());
    min_seconds[language] = HUGE_VAL;
  }
  for (auto const& [language, result] : results)
    check_result(state, result == results["cpp"], "the results differ");

  report_median_time(state, [&] {
    for (auto const& [language, call] : calls) {
      min_seconds[language] = std::min(min_seconds[language], time_call(call));
    }
  });
  for (auto const& [language, seconds] : min_seconds) {
    if (language != "cpp") state.counters[language + "_ratio"] = seconds / min_seconds["cpp"];
  }
  state.counters["cpp_us"] = min_seconds["cpp"] * 1e6;
}

enum class SurfaceFunction { signed_distance, closest_point };
enum class CellFunction { locate, interpolate };

void time_surface_query(benchmark::State& state, int count, SurfaceFunction function) {
  Exec const exec;
  Mesh const& torus = *get_mesh("torus");
  auto const vertices = io::to_view(exec, torus.vertices),
             points = io::to_view(exec, make_queries(torus, "near", count));
  auto const triangles = io::to_view(exec, torus.triangles);
  Surface const surface(exec, vertices, triangles);
  Workspace<> workspace;
  geokos_surface handle{};
  geokos_options options{};
  check_status(geokos_surface_create(space, vertices.extent_int(0), vertices.data(), triangles.extent_int(0),
                                     to_one_based(triangles).data(), 1, nullptr, &handle));
  check_status(geokos_workspace_create(&options.workspace));

  if (function == SurfaceFunction::closest_point) {
    RowMajorView<double* [3]> const out("closest", count);
    geokos_closest const arrays{out.data(), nullptr, nullptr, nullptr, nullptr};
    compare_languages(
        state, out, [&] { closest_point(exec, surface, points, {.workspace = &workspace}, out); },
        [&] { return geokos_closest_point(handle, count, points.data(), &options, &arrays); },
        [&] { fortran_closest_point(handle, count, points.data(), options.workspace, out.data()); });
  } else {
    RowMajorView<double*> const out("distances", count);
    compare_languages(
        state, out, [&] { signed_distance(exec, surface, points, {.workspace = &workspace}, out); },
        [&] { return geokos_signed_distance(handle, count, points.data(), &options, out.data()); },
        [&] { fortran_signed_distance(handle, count, points.data(), options.workspace, out.data()); });
  }
  check_status(geokos_workspace_destroy(options.workspace));
  check_status(geokos_surface_destroy(handle));
}

void time_cell_query(benchmark::State& state, int count, CellFunction function) {
  Exec const exec;
  constexpr int side = 40;
  auto const nodes = copy_row_major<double* [3]>(make_block_nodes(side));
  auto const cells = copy_row_major<int* [4]>(make_block_elements<4>(side));
  std::vector<Vec3d> inside;
  for (int i = 0; i < 3 * count; i += 3)
    inside.push_back(1 + (side - 2) * Vec3d{draw_uniform(i), draw_uniform(i + 1), draw_uniform(i + 2)});
  auto const points = io::to_view(exec, inside);
  int const node_count = nodes.extent_int(0);
  CellMesh const mesh(exec, nodes, cells);
  geokos_cell_mesh handle{};
  check_status(geokos_cell_mesh_create(space, node_count, nodes.data(), cells.extent_int(0), 4,
                                       to_one_based(cells).data(), 1, nullptr, &handle));

  RowMajorView<int*> const ids("ids", count);
  RowMajorView<double* [3]> const coordinates("coordinates", count);
  locate(exec, mesh, points, ids, coordinates);
  auto const one_based = to_one_based(ids);
  if (function == CellFunction::interpolate) {
    auto const nodal = copy_row_major<double*>(Kokkos::subview(nodes, Kokkos::ALL, 0));
    RowMajorView<double*> const out("values", count);
    compare_languages(
        state, out, [&] { interpolate(exec, mesh, ids, coordinates, nodal, out); },
        [&] {
          return geokos_interpolate(handle, count, one_based.data(), coordinates.data(), 1, node_count,
                                    nodal.data(), nullptr, out.data());
        },
        [&] {
          fortran_interpolate(handle, count, one_based.data(), coordinates.data(), node_count, nodal.data(),
                              out.data());
        });
  } else {
    compare_languages(
        state, coordinates, [&] { locate(exec, mesh, points, ids, coordinates); },
        [&] {
          return geokos_locate(handle, count, points.data(), nullptr, one_based.data(), coordinates.data());
        },
        [&] { fortran_locate(handle, count, points.data(), one_based.data(), coordinates.data()); });
  }
  check_status(geokos_cell_mesh_destroy(handle));
}

bool const are_bindings_registered = [] {
  for (int const count : {10'000, impl::runs_on_host<Exec> ? 100'000 : 1'000'000}) {
    std::string const size = '/' + std::to_string(count);
    add_benchmark("binding/signed_distance" + size,
                  [=](auto& state) { time_surface_query(state, count, SurfaceFunction::signed_distance); });
    add_benchmark("binding/closest_point" + size,
                  [=](auto& state) { time_surface_query(state, count, SurfaceFunction::closest_point); });
    add_benchmark("binding/locate" + size,
                  [=](auto& state) { time_cell_query(state, count, CellFunction::locate); });
    add_benchmark("binding/interpolate" + size,
                  [=](auto& state) { time_cell_query(state, count, CellFunction::interpolate); });
  }
  return true;
}();

}  // namespace
}  // namespace geokos::perf
