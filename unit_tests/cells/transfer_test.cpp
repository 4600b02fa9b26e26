#include <algorithm>

#include <geokos/cells/transfer.hpp>

#include "locate_results.hpp"

namespace geokos::test {
namespace {

using enum CellKind;

BACKEND_TEST(Transfer, DepositIsTheTransposeAndConserves) {
  Random random(506);
  VolumeMesh const mesh = make_block_mesh(4, {hexahedron, wedge, pyramid}, 0.2);
  auto const cell_mesh = make_cell_mesh(exec, mesh);
  auto const points = random.next_points(3000, 0.55, {0.5, 0.5, 0.5});
  LocateResult const found = locate_points(exec, cell_mesh, mesh.nodes, points);
  std::vector<double> charges(points.size());
  for (double& charge : charges) charge = 1 + random.next_real();
  auto const cells = to_device(exec, found.cells, "cells"),
             too_large_ids = to_device(exec, std::vector<int>(points.size(), 999));
  auto const coordinates = to_device(exec, found.coordinates);
  auto const nodal = to_device(exec, std::vector<double>(mesh.nodes.size(), 5));
  EXPECT_EQ(deposit(exec, cell_mesh, cells, coordinates, to_device(exec, charges), nodal),
            std::size_t(std::ranges::count(found.cells, -1)));
  EXPECT_TRUE(fails_with(Errc::index_out_of_range, "entry 0", [&] {
    deposit(exec, cell_mesh, too_large_ids, coordinates, to_device(exec, charges), nodal);
  }));
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "components",
                         [&] { interpolate(exec, cell_mesh, cells, coordinates, nodal, coordinates); }));

  auto const deposited = to_host(exec, nodal);
  double total = 0;
  Vec3d moment{};
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (found.cells[i] >= 0) {
      total += charges[i];
      moment += charges[i] * points[i];
    }
  }
  for (std::size_t i = 0; i < deposited.size(); ++i) {
    total -= deposited[i];
    moment -= deposited[i] * mesh.nodes[i];
  }
  EXPECT_LE(std::max(std::abs(total), max_norm(moment)), 1e-10);
}

BACKEND_TEST(Transfer, FloatDepositIsRoundedOnce) {
  constexpr int count = 1'000'000;
  VolumeMesh const mesh = make_block_mesh(1, {hexahedron}, 0);
  auto const cell_mesh = make_cell_mesh(exec, mesh);
  auto const cells = to_device(exec, std::vector<int>(count));
  auto const coordinates = to_device(exec, std::vector<Vec3d>(count, {0.25, 0, 0}));
  auto const values = to_device(exec, std::vector<float>(count, 0.1F));
  auto const nodal = to_device(exec, std::vector<float>(8, 5));
  Workspace<typename Exec::memory_space> workspace;
  deposit(exec, cell_mesh, cells, coordinates, values, {.workspace = &workspace}, nodal);
  std::vector<float> expected(8);
  expected[mesh.cells[0][0]] = static_cast<float>(0.75 * count * double{0.1F});
  expected[mesh.cells[0][1]] = static_cast<float>(0.25 * count * double{0.1F});
  EXPECT_EQ(to_host(exec, nodal), expected);
  EXPECT_GT(workspace.bytes(), 0U);
}

BACKEND_TEST(Transfer, AliasedArgumentsAreRejected) {
  VolumeMesh const mesh = make_block_mesh(1, {hexahedron}, 0);
  auto const cell_mesh = make_cell_mesh(exec, mesh);
  auto const cells = to_device(exec, std::vector<int>(8));
  std::vector<Vec3d> const reference_points(8, {0.25, 0.5, 0.75});
  auto const coordinates = to_device(exec, reference_points, "local");
  auto const field = to_device(exec, mesh.nodes, "field");
  EXPECT_TRUE(fails_with(Errc::invalid_argument, R"(values "field" aliases nodal "field")",
                         [&] { interpolate(exec, cell_mesh, cells, coordinates, field, field); }));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, R"(values "field" aliases nodal "field")",
                         [&] { deposit(exec, cell_mesh, cells, coordinates, field, field); }));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, R"(nodal "local" aliases coordinates "local")",
                         [&] { deposit(exec, cell_mesh, cells, coordinates, field, coordinates); }));
  EXPECT_EQ(to_host(exec, field), mesh.nodes);
  ASSERT_EQ(to_host(exec, coordinates), reference_points);
  interpolate(exec, cell_mesh, cells, coordinates, field, coordinates);
  EXPECT_EQ(to_host(exec, coordinates), reference_points);
}

TEST(Transfer, AliasTestMatchesBruteForce) {
  using Strided = Kokkos::View<double**, Kokkos::LayoutStride, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;
  Random random(508);
  std::vector<double> memory(200);
  auto const make_view = [&] {
    Kokkos::LayoutStride const layout(random.next_int(0, 12), random.next_int(1, 9), random.next_int(1, 2),
                                      40);
    return Strided(&memory[random.next_int(0, 30)], layout);
  };
  for (int trial = 0; trial < 2000; ++trial) {
    Strided const a = make_view();
    Strided const b = make_view();
    auto const in_place = trial % 2 == 0 ? impl::InPlace::allowed : impl::InPlace::rejected;
    bool expected = false;
    for (std::size_t i = 0; i < a.size(); ++i) {
      for (std::size_t j = 0; j < b.size(); ++j) {
        expected |= &a(i / a.extent(1), i % a.extent(1)) == &b(j / b.extent(1), j % b.extent(1)) &&
                    (in_place == impl::InPlace::rejected || i / a.extent(1) != j / b.extent(1));
      }
    }
    auto const check = [&] { impl::require_no_alias("a", a, "b", b, in_place); };
    ASSERT_EQ(bool(fails_with(Errc::invalid_argument, "a aliases b", check)), expected) << trial;
  }
}

// On a mesh of this size, a CPU prefetches by cell ID.
BACKEND_TEST(Transfer, OutOfRangeCellIdsInALargeMesh) {
  VolumeMesh const mesh = make_block_mesh(18, {tetrahedron}, 0.2);
  auto const cell_mesh = make_cell_mesh(exec, mesh);
  auto const points = Random(507).next_points(300, 0.5, {0.5, 0.5, 0.5});
  LocateResult found = locate_points(exec, cell_mesh, mesh.nodes, points);
  expect_all_located(mesh, points, found);
  std::vector<int> const expected_cells = found.cells,
                         out_of_range{-1, INT32_MIN, INT32_MAX, mesh.cells.size()};
  for (std::size_t i = 0; i < points.size(); i += 3) found.cells[i] = out_of_range[i % 4];
  auto const cells = to_device(exec, found.cells);
  auto const values = collect_output<Vec3d>(exec, points.size(), [&](auto const& out) {
    interpolate(exec, cell_mesh, cells, to_device(exec, found.coordinates), to_device(exec, mesh.nodes), out);
  });
  auto const ends = collect_output<TraceEnd<double>>(exec, points.size(), [&](auto const& out) {
    trace(exec, cell_mesh, to_device(exec, points), to_device(exec, points), cells, out);
  });
  for (std::size_t i = 0; i < points.size(); ++i) {
    EXPECT_TRUE(i % 3 == 0 ? std::isnan(values[i].x) : values[i] == found.positions[i]) << i;
    EXPECT_EQ(ends[i].cell, expected_cells[i]) << i;
  }
}

}  // namespace
}  // namespace geokos::test
