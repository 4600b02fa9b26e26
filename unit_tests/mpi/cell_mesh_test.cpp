#include <geokos/mpi/interpolation_plan.hpp>
#include <geokos/precompiled.hpp>

#include "arrays.hpp"
#include "support/recorder.hpp"

namespace geokos::test {

using enum CellKind;

template <class Exec>
auto make_distributed_mesh(Exec const& exec, LocalPartition const& partition,
                           PeriodicBox const& periodic = {}) {
  return mpi::CellMesh(exec, MPI_COMM_WORLD, to_device(exec, partition.vertices, "nodes"),
                       make_mixed_connectivity(exec, partition.elements, partition.vertices.size()),
                       to_device(exec, partition.global_indices), periodic);
}

/// A field that no cell reproduces, so that a value identifies the cell that produced it.
std::vector<Vec3d> evaluate_field(std::vector<Vec3d> nodes) {
  for (Vec3d& p : nodes) p = {std::sin(9 * p.x + p.y), std::cos(7 * p.y - p.z), p.x + 2 * p.y};
  return nodes;
}

bool are_vectors_near(Vec3d a, Vec3d b) {
  return is_finite(b) ? norm(a - b) < 1e-11 : std::isnan(a.x) && std::isnan(a.y) && std::isnan(a.z);
}

/// Compares `locate` and both transfers, under every partitioning, with those on a `geokos::CellMesh` of the
/// whole mesh.
template <class Exec>
void expect_serial_cell_results(Exec const& exec, VolumeMesh const& mesh,
                                std::vector<Vec3d> const& all_points, PeriodicBox const& periodic = {}) {
  CellMesh const serial(exec, to_device(exec, mesh.nodes),
                        make_mixed_connectivity(exec, mesh.cells, mesh.nodes.size()), periodic);
  for (Partitioning const partitioning : all_partitionings) {
    SCOPED_TRACE("partitioning " + std::to_string(static_cast<int>(partitioning)));
    LocalPartition const partition = make_local_partition(mesh.nodes, mesh.cells, partitioning);
    auto const distributed = make_distributed_mesh(exec, partition, periodic);
    ASSERT_EQ(distributed.cell_count(), mesh.cells.size());
    ASSERT_EQ(distributed.is_planar(), serial.is_planar());

    auto const points = select_local_points(all_points, partitioning);
    auto const batch = to_device(exec, points);
    std::size_t const n = points.size();
    Array<Exec, std::int64_t> const ids("ids", n), serial_ids("serial_ids", n);
    Array<Exec, Vec3d> const reference_points("reference_points", n),
        serial_reference_points("serial_reference_points", n);
    Kokkos::fence();
    locate(exec, distributed, batch, ids, reference_points);
    locate(exec, serial, batch, serial_ids, serial_reference_points);
    mpi::InterpolationPlan const plan(exec, distributed, batch);
    auto const values = collect_output<Vec3d>(exec, n, [&](auto const& out) {
      interpolate(exec, plan, to_device(exec, evaluate_field(partition.vertices)), out);
    });
    auto const expected = collect_output<Vec3d>(exec, n, [&](auto const& out) {
      interpolate(exec, serial, serial_ids, serial_reference_points,
                  to_device(exec, evaluate_field(mesh.nodes)), out);
    });

    auto const cells = to_host(exec, ids), serial_cells = to_host(exec, serial_ids);
    auto const coordinates = to_host(exec, reference_points),
               serial_coordinates = to_host(exec, serial_reference_points);
    for (std::size_t i = 0; i < n; ++i) {
      ASSERT_EQ(cells[i], to_global_index(static_cast<int>(serial_cells[i])))
          << testing::PrintToString(points[i]);
      ASSERT_PRED2(are_vectors_near, coordinates[i], serial_coordinates[i]);
      ASSERT_PRED2(are_vectors_near, values[i], expected[i]);
    }
    ASSERT_EQ(std::count(cells.begin(), cells.end(), -1), static_cast<std::ptrdiff_t>(plan.outside_count()));

    auto const charges = to_device(exec, evaluate_field(points));
    auto const partial = collect_output<Vec3d>(exec, partition.vertices.size(),
                                               [&](auto const& out) { deposit(exec, plan, charges, out); });
    auto residual = collect_output<Vec3d>(exec, mesh.nodes.size(), [&](auto const& out) {
      deposit(exec, serial, serial_ids, serial_reference_points, charges, out);
    });
    for (std::size_t i = 0; i < partial.size(); ++i)
      residual[partition.global_vertex_indices[i]] -= partial[i];
    MPI_Allreduce(MPI_IN_PLACE, residual.data(), 3 * static_cast<int>(residual.size()), MPI_DOUBLE, MPI_SUM,
                  MPI_COMM_WORLD);
    for (Vec3d const error : residual) ASSERT_LT(norm(error), 1e-10);
  }
}

BACKEND_TEST(DistributedCells, NoPointIsLostOrFoundTwice) {
  Random random(77);
  for (VolumeMesh const& mesh :
       {make_block_mesh(6, {tetrahedron}, 0.2), make_block_mesh(4, {hexahedron}, 0),
        shuffle_cells(make_block_mesh(5, {hexahedron, pyramid, wedge}, 0.15, BoundaryJitter::all_axes),
                      random, 0.2)}) {
    auto points = list_feature_points(mesh);
    for (Vec3d const p : random.next_points(get_trial_count(2000), 0.6, Vec3d::filled(0.5)))
      points.push_back(p);
    points.push_back({0.5, NAN, 0.5});
    points.push_back({1e300, 0.5, 0.5});
    expect_serial_cell_results(exec, mesh, points);
  }
}

BACKEND_TEST(DistributedCells, PlanarPeriodicDistantAndEmpty) {
  Random random(78);
  VolumeMesh const square = make_planar_mesh(7, 0.2), cube = make_block_mesh(3, {tetrahedron}, 0.2);
  expect_serial_cell_results(exec, square, square.nodes);
  expect_serial_cell_results(exec, square, random.next_points(500, 2), {{0, 0, 0}, {1, 0, 0}});
  expect_serial_cell_results(exec, cube, random.next_points(500, 3), {{0, 0, 0}, {1, 1, 1}});
  VolumeMesh const distant = map_nodes(cube, [](Vec3d p) { return p * p * p * 1e-3 + Vec3d{100, -30, 7}; });
  expect_serial_cell_results(exec, distant, list_feature_points(distant));
  expect_serial_cell_results(exec, cube, {});
  expect_serial_cell_results(exec, VolumeMesh{}, cube.nodes);
}

BACKEND_TEST(DistributedCells, ARankWithNoCellsAcceptsPointsWithTwoColumns) {
  VolumeMesh const square = make_planar_mesh(1, 0);
  auto const distributed =
      make_distributed_mesh(exec, make_local_partition(square.nodes, square.cells, Partitioning::one_rank));
  Kokkos::View<float**, typename Exec::memory_space> const points("points", 1, 2);
  Kokkos::deep_copy(points, 0.5F);
  EXPECT_EQ(collect_output<std::int64_t>(exec, 1,
                                         [&](auto const& out) { locate(exec, distributed, points, out); })[0],
            to_global_index(0));
}

BACKEND_TEST(DistributedCells, PointsInsideOwnedCellsAreNotSent) {
  // In a round-robin partition, the bounds of each rank overlap the cells of the others.
  VolumeMesh const mesh = make_block_mesh(4, {tetrahedron}, 0);
  LocalPartition partition;
  partition.vertices = mesh.nodes;
  std::vector<Vec3d> centroids;
  for (int cell = get_world_rank(); cell < mesh.cells.size(); cell += get_world_size()) {
    auto const nodes = mesh.cells[cell];
    partition.elements.add({nodes[0], nodes[1], nodes[2], nodes[3]});
    partition.global_indices.push_back(to_global_index(cell));
    centroids.emplace_back();
    for (int const node : nodes) centroids.back() += mesh.nodes[node] / 4;
  }
  auto const distributed = make_distributed_mesh(exec, partition);
  auto const points = to_device(exec, centroids);
  auto const cell_ids = to_device(exec, std::vector<std::int64_t>(centroids.size()));
  std::size_t const build_bytes = distributed.bytes_sent();
  locate(exec, distributed, points, cell_ids);
  EXPECT_EQ(distributed.bytes_sent() - build_bytes, sizeof(int) * (get_world_size() - 1));
  EXPECT_EQ(to_host(exec, cell_ids), partition.global_indices);
  EXPECT_EQ(record_events(exec, [&] { locate(exec, distributed, points, cell_ids); }).allocated_bytes, 0);
}

BACKEND_TEST(DistributedCells, ConsecutiveIndicesAndARepeatedTransfer) {
  VolumeMesh const mesh = make_block_mesh(4, {hexahedron}, 0);
  LocalPartition partition = make_local_partition(mesh.nodes, mesh.cells, Partitioning::blocks);
  for (auto& index : partition.global_indices) index = (index - to_global_index(0)) / 3;
  auto const distributed = make_distributed_mesh(exec, partition);
  std::vector<Vec3d> centroids(64);
  for (int cell = 0; cell < 64; ++cell)
    centroids[cell] = (mesh.nodes[mesh.cells[cell][0]] + mesh.nodes[mesh.cells[cell][6]]) / 2;
  auto const points = to_device(exec, centroids);
  auto const cells =
      collect_output<int>(exec, 64, [&](auto const& out) { locate(exec, distributed, points, out); });
  for (int cell = 0; cell < 64; ++cell) ASSERT_EQ(cells[cell], cell);

  mpi::InterpolationPlan const plan(exec, distributed, points);
  auto const nodal = to_device(exec, partition.vertices), values = to_device(exec, std::vector<Vec3d>(64));
  interpolate(exec, plan, nodal, values);
  Recording const recording = record_events(exec, [&] { interpolate(exec, plan, nodal, values); });
  EXPECT_EQ(to_host(exec, values), centroids);
  EXPECT_EQ(recording.violations, "");
  EXPECT_EQ(recording.allocated_bytes, 0);
}

BACKEND_TEST(DistributedCells, AnErrorOnOneRankIsThrownOnAll) {
  bool const is_failing_rank = get_world_rank() == get_world_size() - 1;
  std::string const rank_prefix = "rank " + std::to_string(get_world_size() - 1) + ": ";
  VolumeMesh const mesh = make_block_mesh(4, {hexahedron}, 0);
  LocalPartition const valid = make_local_partition(mesh.nodes, mesh.cells, Partitioning::blocks);
  LocalPartition invalid = valid;
  if (is_failing_rank) {
    invalid.elements.add({0, 1, 2});
    invalid.global_indices.push_back(5);
  }
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "wrong number of vertices",
                         [&] { make_distributed_mesh(exec, invalid); }));

  auto const distributed = make_distributed_mesh(exec, valid);
  auto const points = to_device(exec, std::vector{Vec3d::filled(0.9)});
  auto const ids = to_device(exec, std::vector<std::int64_t>(is_failing_rank ? 2 : 1, 7));
  EXPECT_TRUE(fails_with(Errc::wrong_extent, rank_prefix + "cell_ids",
                         [&] { locate(exec, distributed, points, ids); }));
  EXPECT_EQ(to_host(exec, ids)[0], 7);
  EXPECT_TRUE(fails_with(Errc::too_large, "use 64-bit",
                         [&] { locate(exec, distributed, points, Array<Exec, int>("ids", 1)); }));

  mpi::InterpolationPlan const plan(exec, distributed, points);
  using Table = Kokkos::View<double**, Kokkos::LayoutRight, typename Exec::memory_space>;
  auto const transfer = [&](std::size_t nodes, int components) {
    return
        [=] { interpolate(exec, plan, Table("nodal", nodes, components), Table("values", 1, components)); };
  };
  EXPECT_TRUE(fails_with(Errc::wrong_extent, rank_prefix + "nodal",
                         transfer(valid.vertices.size() + is_failing_rank, 2)));
  if (get_world_size() == 1) return;
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "has 2 on another rank",
                         transfer(valid.vertices.size(), is_failing_rank ? 1 : 2)));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, rank_prefix + "the periodic box", [&] {
    make_distributed_mesh(exec, valid, {{}, Vec3d::filled(is_failing_rank ? 1 : 0)});
  }));
  VolumeMesh const stepped_mesh = map_nodes(
      make_planar_mesh(4, 0), [&](Vec3d p) { return Vec3d{p.x, p.y, is_failing_rank ? 1.0 : 0.0}; });
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "same z", [&] {
    make_distributed_mesh(exec,
                          make_local_partition(stepped_mesh.nodes, stepped_mesh.cells, Partitioning::blocks));
  }));
}

}  // namespace geokos::test
