#include <cmath>
#include <numbers>

#include <geokos/mpi/surface_queries.hpp>
#include <geokos/precompiled.hpp>

#include "harness.hpp"
#include "support/workloads.hpp"

// The torus is cut into equal sectors. A rank has the points in its sector ("local"), or a round-robin subset
// ("dealt"). "open" is the torus without the faces above z = 0.3.

namespace geokos::perf {
namespace {

constexpr std::size_t query_count = on_host ? 262144 : 4096000;

enum class Shape { closed, open };

struct Sector {
  Kokkos::View<Vec3d*> vertices;
  Kokkos::View<int* [3], Kokkos::LayoutRight> triangles;
  Kokkos::View<int*> global_indices;
};

Sector make_sector(Mesh const& mesh, RankGroup const& group, Shape shape) {
  std::vector<Vec3d> vertices;
  std::vector<int> local_indices(mesh.vertices.size(), -1), corners, global_indices;
  int const triangles_per_rank = static_cast<int>(mesh.triangles.size()) / group.size;
  for (int i = triangles_per_rank * group.rank; i < triangles_per_rank * (group.rank + 1); ++i) {
    if (shape == Shape::open && mesh.vertices[mesh.triangles[i].x].z > 0.3) continue;
    global_indices.push_back(i);
    for (int k = 0; k < 3; ++k) {
      int& local_index = local_indices[mesh.triangles[i][k]];
      if (local_index < 0) {
        local_index = static_cast<int>(vertices.size());
        vertices.push_back(mesh.vertices[mesh.triangles[i][k]]);
      }
      corners.push_back(local_index);
    }
  }
  Sector sector{to_device(vertices), decltype(Sector::triangles)("triangles", global_indices.size()),
                to_device(global_indices)};
  impl::copy_from_host(Exec{}, corners, sector.triangles.data());
  return sector;
}

std::vector<Vec3d> select_local_points(std::vector<Vec3d> const& points, RankGroup const& group,
                                       PointDistribution distribution) {
  std::vector<Vec3d> local_data;
  for (int i = 0; i < std::ssize(points); ++i) {
    double const revolutions = std::atan2(-points[i].y, -points[i].x) / (2 * std::numbers::pi) + 0.5;
    if ((distribution == PointDistribution::local ? static_cast<int>(revolutions * group.size) : i) %
            group.size ==
        group.rank)
      local_data.push_back(points[i]);
  }
  return local_data;
}

void time_signed_distance(benchmark::State& state, RankGroup const& group, Shape shape,
                          std::string const& kind, PointDistribution distribution) {
  Exec const exec;
  Mesh const& mesh = *get_mesh("torus");
  Sector const local_data = make_sector(mesh, group, shape);
  auto const points =
      to_device(select_local_points(make_queries(mesh, kind, query_count), group, distribution));
  Kokkos::View<double*> const distances("distances", points.size());
  if (group.is_serial) {
    Surface const surface(exec, local_data.vertices, local_data.triangles, {InsideRule::winding_number});
    Workspace workspace;
    group.report_median_time(
        state, [&] { signed_distance(exec, surface, points, {.workspace = &workspace}, distances); });
  } else {
    mpi::Surface const surface(exec, group.communicator, local_data.vertices, local_data.triangles,
                               local_data.global_indices);
    auto const query = [&] { signed_distance(exec, surface, points, distances); };
    group.report_build_bytes(state, surface);
    group.report_query_bytes(state, surface, double(query_count), query);
    group.report_median_time(state, query);
  }
  double sum = 0;
  for (double const distance : impl::copy_to_host(exec, distances.data(), distances.size()))
    sum += std::abs(distance);
  double const mean = group.reduce_sum(sum) / double(query_count);
  if (auto const expected = find_checksum("torus", kind, query_count); expected && shape == Shape::closed)
    check_result(state, std::abs(mean / *expected - 1) < 2e-11, "the mean distance is wrong");
}

void time_build(benchmark::State& state, RankGroup const& group) {
  Sector const local_data = make_sector(*get_mesh("torus"), group, Shape::closed);
  group.report_median_time(state, [&] {
    if (group.is_serial) {
      Surface const surface(Exec{}, local_data.vertices, local_data.triangles, {InsideRule::winding_number});
    } else {
      mpi::Surface const surface(Exec{}, group.communicator, local_data.vertices, local_data.triangles,
                                 local_data.global_indices);
    }
  });
}

}  // namespace

void add_surface_benchmarks() {
  add_for_rank_groups("build/torus", time_build);
  for (std::string const name : {"torus/near/local", "torus/near/dealt", "torus/box/local", "torus/box/dealt",
                                 "open/near/local", "open/box/local"}) {
    auto const contains_word = [&](char const* word) { return name.find(word) != std::string::npos; };
    add_for_rank_groups(
        "signed_distance/" + name,
        [shape = contains_word("open") ? Shape::open : Shape::closed,
         kind = contains_word("near") ? "near" : "box",
         distribution = contains_word("local") ? PointDistribution::local : PointDistribution::round_robin](
            auto& state, RankGroup const& group) {
          time_signed_distance(state, group, shape, kind, distribution);
        });
  }
}

}  // namespace geokos::perf
