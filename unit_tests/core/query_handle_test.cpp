#include <geokos/cloud/point_cloud.hpp>

#include "cells/locate_results.hpp"
#include "support/brute_force.hpp"
#include "support/memory_limit.hpp"

// A handle from `query()` is kept across updates.

namespace geokos::test {
namespace {

static_assert(std::is_trivially_copyable_v<SurfaceQuery<float>>);
static_assert(std::is_trivially_copyable_v<CellQuery<float>>);
static_assert(std::is_trivially_copyable_v<CloudQuery<float>>);

struct KeptSurfaceHandle {
  SurfaceQuery<double> query;

  KOKKOS_FUNCTION double operator()(Vec3d p) const { return query.signed_distance(p); }
};

struct KeptCellHandle {
  CellQuery<double> query;

  KOKKOS_FUNCTION int operator()(Vec3d p) const { return query.locate(p).cell; }
};

struct KeptTraceHandle {
  CellQuery<double> query;

  KOKKOS_FUNCTION int operator()(Vec3d p) const { return query.trace(p, p - Vec3d{0, 0, 9}).tag; }
};

struct KeptCloudHandle {
  CloudQuery<double> query;

  KOKKOS_FUNCTION int operator()(Vec3d p) const { return query.nearest(p).index; }
};

/// Expects the signed distances to `mesh`, translated by `offset`.
template <class Exec>
void expect_handle_distances(Exec const& exec, KeptSurfaceHandle const& handle, Mesh const& mesh,
                             Vec3d offset = {}) {
  Random random(710);
  auto const points = random.next_points(60, 1.5, mesh.vertices[0] + offset);
  auto const found = map_in_kernel<double>(exec, points, handle);
  for (std::size_t i = 0; i < points.size(); ++i) {
    Vec3d const p = points[i] - offset;
    int const sign = std::abs(sum_winding_number(mesh, p)) > 0.5 ? -1 : 1;
    ASSERT_EQ(found[i], sign * find_nearest_brute_force(mesh, p).distance);
  }
}

/// Raises the memory limit until `update` succeeds, and calls `check` after each failure. Returns their
/// number.
template <class Space, class Update, class Check>
int update_under_memory_limits(Update const& update, Check const& check) {
  for (int failure_count = 0;; ++failure_count) {
    try {
      ScopedMemoryLimit<Space> const limit(memory_report<Space>().total.bytes +
                                           4096 * std::size_t(failure_count));
      update();
      return failure_count;
    } catch (Error const& error) {
      if (error.code() != Errc::out_of_memory) throw;
    }
    check();
  }
}

BACKEND_TEST(QueryHandle, SurfaceRefitAndRebuild) {
  Random random(711);
  Mesh mesh = make_sphere(4);
  auto surface = make_surface(exec, mesh, {InsideRule::winding_number});
  Vec3d const offset{8, 0, 0};
  KeptSurfaceHandle const handle{surface.query()};
  KeptSurfaceHandle const moved{
      surface.transformed(RigidTransform<double>{Mat3d::identity(), offset}).query()};
  for (double const jitter : {0.0, 0.01}) {
    for (Vec3d& vertex : mesh.vertices) vertex = 2 * vertex + 30 + jitter * random.next_vector();
    surface.update(exec, to_device(exec, mesh.vertices));
    expect_handle_distances(exec, handle, mesh);
    expect_handle_distances(exec, moved, mesh, offset);
  }
}

BACKEND_TEST(QueryHandle, SurfaceAfterAFailedRebuild) {
  Random random(712);
  Mesh const closed = make_sphere(4);
  Mesh cracked = closed;
  for (Vec3d& vertex : cracked.vertices) vertex += 0.01 * random.next_vector();
  for (bool const is_closing : {false, true}) {
    Mesh const& before = is_closing ? cracked : closed;
    Mesh const& after = is_closing ? closed : cracked;
    auto surface = make_surface(exec, before, {InsideRule::winding_number});
    KeptSurfaceHandle const handle{surface.query()};
    auto const vertices = to_device(exec, after.vertices);
    int const failure_count = update_under_memory_limits<typename Exec::memory_space>(
        [&] { surface.update(exec, vertices); },
        [&] {
          EXPECT_EQ(surface.is_closed(), !is_closing);
          expect_handle_distances(exec, handle, before);
        });
    EXPECT_GT(failure_count, 1);
    EXPECT_EQ(surface.is_closed(), is_closing);
    expect_handle_distances(exec, handle, after);
  }
}

BACKEND_TEST(QueryHandle, CellMeshRefitAndRebuild) {
  Random random(713);
  VolumeMesh const mesh = make_block_mesh(8, {CellKind::tetrahedron}, 0.2);
  auto cell_mesh = make_cell_mesh(exec, mesh);
  KeptCellHandle const handle{cell_mesh.query()};
  for (bool const is_large_motion : {false, true}) {
    VolumeMesh const moved = map_nodes(
        mesh, [&](Vec3d p) { return is_large_motion ? Vec3d{p.y + p.x, p.z - p.x, p.x} : 1.2 * p + 100; });
    auto const nodes = to_device(exec, moved.nodes);
    auto const points = random.next_points(100, 0.7, moved.nodes[moved.nodes.size() / 2]);
    auto const expected = locate_brute_force(moved, points);
    auto const check = [&] { EXPECT_EQ(map_in_kernel<int>(exec, points, handle), expected); };
    int const failure_count = update_under_memory_limits<typename Exec::memory_space>(
        [&] { cell_mesh.update(exec, nodes); }, check);
    EXPECT_EQ(failure_count > 0, is_large_motion);
    check();
  }
}

BACKEND_TEST(QueryHandle, CellMeshTags) {
  VolumeMesh mesh{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {}};
  mesh.cells.add({0, 1, 2, 3});
  CsrArray faces;
  faces.add({0, 1, 2});
  auto cell_mesh = make_cell_mesh(exec, mesh);
  KeptTraceHandle const handle{cell_mesh.query()};
  cell_mesh.tag_boundary(exec, make_connectivity_table(exec, faces), to_device(exec, std::vector{7}));
  EXPECT_EQ(map_in_kernel<int>(exec, std::vector<Vec3d>{{0.2, 0.2, 0.2}}, handle)[0], 7);
}

BACKEND_TEST(QueryHandle, PointCloudRefitAndRebuild) {
  Random random(714);
  auto positions = random.next_points(2000, 1);
  PointCloud cloud(exec, to_device(exec, positions));
  KeptCloudHandle const handle{cloud.query()};
  for (bool const is_large_motion : {false, true}) {
    for (Vec3d& p : positions) p = (is_large_motion ? random.next_vector() : p) + 50;
    auto const points = random.next_points(100, 1, Vec3d::filled(50));
    std::vector<int> expected;
    for (Vec3d const& p : points) {
      auto const nearest =
          std::ranges::min_element(positions, {}, [&](Vec3d other) { return squared_norm(other - p); });
      expected.push_back(static_cast<int>(nearest - positions.begin()));
    }
    auto const moved = to_device(exec, positions);
    auto const check = [&] { EXPECT_EQ(map_in_kernel<int>(exec, points, handle), expected); };
    int const failure_count =
        update_under_memory_limits<typename Exec::memory_space>([&] { cloud.update(exec, moved); }, check);
    EXPECT_EQ(failure_count > 0, is_large_motion);
    check();
  }
}

BACKEND_TEST(QueryHandle, DefaultConstructedAndEmpty) {
  using Space = typename Exec::memory_space;
  std::vector<Vec3d> const points{{1, 2, 3}};
  auto const no_points = to_device(exec, std::vector<Vec3d>{});
  for (auto surface : {Surface<double, Space>{}, make_surface(exec, Mesh{})}) {
    KeptSurfaceHandle const handle{surface.query()};
    surface.update(exec, no_points);
    EXPECT_EQ(map_in_kernel<double>(exec, points, handle)[0], HUGE_VAL);
  }
  for (auto const& mesh : {CellMesh<double, Space>{}, make_cell_mesh(exec, VolumeMesh{})})
    EXPECT_EQ(map_in_kernel<int>(exec, points, KeptCellHandle{mesh.query()})[0], -1);
  for (auto const& cloud : {PointCloud<double, Space>{}, PointCloud<double, Space>(exec, no_points)})
    EXPECT_EQ(map_in_kernel<int>(exec, points, KeptCloudHandle{cloud.query()})[0], -1);
}

}  // namespace
}  // namespace geokos::test
