#include <numeric>

#include <geokos/mpi/interpolation_plan.hpp>
#include <geokos/precompiled.hpp>

#include "arrays/block_mesh.hpp"
#include "harness.hpp"
#include "support/workloads.hpp"

// 96^3 blocks of six tetrahedra are cut into slabs along z. A rank has the points in its slab ("local"), or a
// round-robin subset ("dealt").

namespace geokos::perf {
namespace {

constexpr int blocks = 96;
constexpr std::size_t point_count = on_host ? 1048576 : 4096000;

struct Slab {
  Kokkos::View<Vec3d*> nodes, points;
  Kokkos::View<int* [4]> cells;
  Kokkos::View<int*> global_indices;
};

Slab make_slab(RankGroup const& group, PointDistribution distribution) {
  int const layers = blocks / group.size, first_layer = layers * group.rank,
            layer_nodes = (blocks + 1) * (blocks + 1);
  auto const all_nodes = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, make_block_nodes(blocks));
  std::vector<Vec3d> nodes, points;
  for (int i = first_layer * layer_nodes; i < (first_layer + layers + 1) * layer_nodes; ++i)
    nodes.push_back(load(all_nodes, i));
  std::vector<int> global_indices(std::size_t{6} * blocks * blocks * layers);
  std::iota(global_indices.begin(), global_indices.end(),
            static_cast<int>(global_indices.size()) * group.rank);
  for (std::size_t i = 0; i < point_count; ++i) {
    Vec3d const p =
        Vec3d{draw_uniform(3 * i), draw_uniform(3 * i + 1), draw_uniform(3 * i + 2)} * (blocks - 0.5) + 0.25;
    if ((distribution == PointDistribution::local ? static_cast<int>(p.z) / layers
                                                  : static_cast<int>(i) % group.size) == group.rank)
      points.push_back(p);
  }
  return {to_device(nodes), to_device(points), make_block_elements<4>(blocks, global_indices.size()),
          to_device(global_indices)};
}

enum class Phase { locate, interpolate };

/// After either phase, the interpolated positions must equal the points.
void time_cells(benchmark::State& state, RankGroup const& group, PointDistribution distribution,
                Phase phase) {
  bool const only_transfer = phase == Phase::interpolate;
  Exec const exec;
  Slab const local_data = make_slab(group, distribution);
  Kokkos::View<int*> const cells("cells", local_data.points.size());
  Kokkos::View<Vec3d*> const coordinates("coordinates", cells.size()), positions("positions", cells.size());
  auto const time_phase = [&](auto const& locate_points, auto const& transfer) {
    locate_points();
    transfer();
    if (only_transfer) {
      group.report_median_time(state, transfer);
    } else {
      group.report_median_time(state, locate_points);
    }
  };
  if (group.is_serial) {
    CellMesh const mesh(exec, local_data.nodes, local_data.cells);
    time_phase([&] { locate(exec, mesh, local_data.points, cells, coordinates); },
               [&] { interpolate(exec, mesh, cells, coordinates, local_data.nodes, positions); });
  } else {
    mpi::CellMesh const mesh(exec, group.communicator, local_data.nodes, local_data.cells,
                             local_data.global_indices);
    auto const locate_points = [&] { locate(exec, mesh, local_data.points, cells, coordinates); };
    group.report_build_bytes(state, mesh);
    if (!only_transfer) group.report_query_bytes(state, mesh, point_count, locate_points);
    mpi::InterpolationPlan const plan(exec, mesh, local_data.points);
    auto const transfer = [&] { interpolate(exec, plan, local_data.nodes, positions); };
    if (only_transfer) group.report_query_bytes(state, mesh, point_count, transfer);
    state.counters["plan_B/point"] = group.reduce_max(double(plan.bytes())) * group.size / point_count;
    time_phase(locate_points, transfer);
  }
  auto const found = impl::copy_to_host(exec, positions.data(), positions.size());
  auto const points = impl::copy_to_host(exec, local_data.points.data(), local_data.points.size());
  check_result(state,
               std::equal(found.begin(), found.end(), points.begin(),
                          [](Vec3d a, Vec3d b) { return norm(a - b) < 1e-11; }),
               "an interpolated position differs from its point");
}

}  // namespace

void add_locate_benchmarks() {
  for (Phase const phase : {Phase::locate, Phase::interpolate}) {
    for (auto const distribution : {PointDistribution::local, PointDistribution::round_robin}) {
      add_for_rank_groups(
          std::string(phase == Phase::interpolate ? "interpolate" : "locate") +
              (distribution == PointDistribution::local ? "/tets/local" : "/tets/dealt"),
          [=](auto& state, RankGroup const& group) { time_cells(state, group, distribution, phase); });
    }
  }
}

}  // namespace geokos::perf
