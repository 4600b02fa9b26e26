#include <numeric>

#include <geokos/geokos.hpp>
#include <geokos/io/to_view.hpp>

#include "cells/cell_workloads.hpp"
#include "support/harness.hpp"

// A remap benchmark is named function/source cells/target cells/n, from n^3 blocks to (1.15 n)^3.

namespace geokos::perf {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;

struct IntersectPairs {
  Kokkos::View<Vec3d*> corners;

  KOKKOS_FUNCTION void operator()(int pair, double& sum) const {
    auto const get = [&](int k) {
      return Tetrahedron<double>{{corners(k), corners(k + 1), corners(k + 2), corners(k + 3)}};
    };
    auto const [volume, centroid] = intersect_tetrahedra(get(8 * pair), get(8 * pair + 4));
    sum += is_finite(centroid) ? volume : 0;
  }
};

void time_tetrahedron_pairs(benchmark::State& state) {
  constexpr std::size_t pair_count = 1000000;
  IntersectPairs const kernel{Kokkos::View<Vec3d*>("corners", 8 * pair_count)};
  impl::copy_from_host(Exec{}, make_uniform_points(8 * pair_count), kernel.corners.data());
  double sum = 0;
  time_with_warmup(state, [&] { Kokkos::parallel_reduce("intersect", pair_count, kernel, sum); });
  check_result(state, std::abs(sum / pair_count / 0.000690994565234 - 1) < 1e-11, "the checksum differs");
}

/// `kind` is "tets", "hexes", whose faces are warped, or "grid".
CellMesh<double> build_cube_mesh(std::string const& kind, int n, std::uint64_t first_draw) {
  if (kind == "grid")
    return impl::build_grid_mesh<Exec::memory_space>(
        Exec{}, RegularGrid<double>{{}, Vec3d::filled(1.0 / n), Vec3<int>::filled(n + 1)});
  CellWorkload const mesh = make_cell_workload("cube", n, kind == "tets" ? 4 : 8, first_draw);
  auto const indices = io::to_view(Exec{}, mesh.cells);
  return {Exec{}, io::to_view(Exec{}, mesh.nodes),
          Kokkos::View<int**, Kokkos::LayoutRight>(indices.data(), indices.size() / mesh.size, mesh.size)};
}

/// `order` is 0 to time `compute_overlaps`.
void time_remap(benchmark::State& state, std::string const& source_kind, std::string const& target_kind,
                int n, int order) {
  auto const source = build_cube_mesh(source_kind, n, std::uint64_t{1} << 40);
  auto const target = build_cube_mesh(target_kind, n * 23 / 20, std::uint64_t{1} << 42);
  Workspace<> workspace;
  Overlaps<> overlaps = compute_overlaps(Exec{}, source, target, {&workspace});
  Kokkos::View<double*> const values("values", target.cell_count());
  auto const remap = [&] {
    remap_field(Exec{}, overlaps, overlaps.source_volumes, values,
                {.order = std::max(order, 1), .workspace = &workspace});
    Exec{}.fence();
  };
  remap();
  report_median_time(state, [&] {
    if (order > 0) return remap();
    overlaps = {};
    overlaps = compute_overlaps(Exec{}, source, target, {&workspace});
  });
  state.counters["overlaps"] = static_cast<double>(overlaps.size());
  if (order == 1)
    state.counters["megabytes"] = 1e-6 * (12.0 * static_cast<double>(overlaps.size()) +
                                          24.0 * target.cell_count() + 8.0 * source.cell_count());

  auto const integrate = [](auto const& field, auto const& volumes) {
    auto const weights = io::to_vector(Exec{}, volumes);
    return std::inner_product(weights.begin(), weights.end(), io::to_vector(Exec{}, field).begin(), 0.0L);
  };
  long double const ratio = integrate(values, overlaps.target_volumes) /
                            integrate(overlaps.source_volumes, overlaps.source_volumes);
  check_result(state, std::abs(ratio - 1) < 1e-13L, "the integral is not conserved");
}

bool const are_remaps_registered = [] {
  add_benchmark("intersect_tetrahedra/1000000", time_tetrahedron_pairs);
  auto const add = [](std::string const& function, std::string const& source, std::string const& target,
                      int n, int order) {
    add_benchmark(function + '/' + source + '/' + target + '/' + std::to_string(n),
                  [=](benchmark::State& state) { time_remap(state, source, target, n, order); });
  };
  int const large = impl::runs_on_host<Exec> ? 50 : 100;
  for (int const n : {2, 20, large}) {
    add("compute_overlaps", "tets", "tets", n, 0);
    add("remap_first_order", "tets", "tets", n, 1);
    add("remap_second_order", "tets", "tets", n, 2);
  }
  for (auto const& [source, target] : {std::pair{"tets", "grid"},
                                       {"grid", "grid"},
                                       {"hexes", "grid"},
                                       {"hexes", "tets"},
                                       {"hexes", "hexes"}})
    add("compute_overlaps", source, target, large * 2 / 5, 0);
  return true;
}();

}  // namespace
}  // namespace geokos::perf
