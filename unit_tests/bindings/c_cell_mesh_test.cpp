#include <cmath>
#include <numeric>

#include <geokos/math/norm.hpp>
#include <geokos/math/rotation.hpp>
#include <geokos/shapes/box.hpp>
#include <geokos/shapes/closest_on_tetrahedron.hpp>

#include "c_calls.hpp"
#include "support/cell_meshes.hpp"

namespace geokos::test {
namespace {

constexpr int point_count = 300;

/// Tetrahedra that fill the unit cube, and points of which some are outside it.
struct CellCase {
  VolumeMesh mesh = make_block_mesh(3, {CellKind::tetrahedron}, 0.1);
  std::vector<Vec3d> points;

  CellCase() {
    for (int i = 0; i < point_count; ++i)
      points.push_back(0.5 + 0.55 * Vec3d{std::sin(i), std::sin(2.3 * i), std::sin(3.7 * i)});
  }

  int find_cell(Vec3d p) const {
    for (int cell = 0; cell < mesh.cells.size(); ++cell) {
      auto const node = [&](int k) { return mesh.nodes[mesh.cells.indices[4 * cell + k]]; };
      if (is_in_tetrahedron(p, node(0), node(1), node(2), node(3))) return cell;
    }
    return -1;
  }

  template <class Exec>
  geokos_cell_mesh create(Exec const& exec, int base) const {
    auto indices = mesh.cells.indices;
    for (int& index : indices) index += base;
    geokos_cell_mesh handle{};
    EXPECT_TRUE(succeeds(geokos_cell_mesh_create(space_of<Exec>, std::ssize(mesh.nodes),
                                                 flatten(to_device(exec, mesh.nodes)), mesh.cells.size(), 4,
                                                 to_device(exec, indices).data(), base, nullptr, &handle)));
    return handle;
  }
};

}  // namespace

BACKEND_TEST(C, LocatesInterpolatesAndDeposits) {
  CellCase const test;
  auto const node_count = std::ssize(test.mesh.nodes);
  auto const points = to_device(exec, test.points), nodes = to_device(exec, test.mesh.nodes);
  auto const ones = to_device(exec, std::vector(point_count, 1.0));
  for (int const base : {0, 1}) {
    geokos_cell_mesh const mesh = test.create(exec, base);
    Array<Exec, int> const ids("ids", point_count);
    Array<Exec, Vec3d> const at("coordinates", point_count), positions("positions", point_count);
    Array<Exec, double> const charge("charge", node_count);
    Kokkos::fence();
    int64_t left_out = -1;
    ASSERT_TRUE(
        succeeds(geokos_locate(mesh, point_count, flatten(points), nullptr, ids.data(), flatten(at))));
    ASSERT_TRUE(succeeds(geokos_interpolate(mesh, point_count, ids.data(), flatten(at), 3, node_count,
                                            flatten(nodes), nullptr, flatten(positions))));
    ASSERT_TRUE(succeeds(geokos_deposit(mesh, point_count, ids.data(), flatten(at), 1, ones.data(), nullptr,
                                        node_count, charge.data(), &left_out)));
    ASSERT_TRUE(succeeds(geokos_cell_mesh_destroy(mesh)));

    auto const cells = to_host(exec, ids);
    auto const found = to_host(exec, positions);
    int outside = 0;
    for (int i = 0; i < point_count; ++i) {
      ASSERT_EQ(cells[i], test.find_cell(test.points[i]) + base);
      ASSERT_EQ(norm(found[i] - test.points[i]) < 1e-13, cells[i] >= base);
      outside += int{cells[i] < base};
    }
    auto const charges = to_host(exec, charge);
    EXPECT_TRUE(outside > 0 && outside < point_count);
    EXPECT_EQ(left_out, outside);
    EXPECT_NEAR(std::accumulate(charges.begin(), charges.end(), 0.0), point_count - outside, 1e-11);
  }
}

BACKEND_TEST(C, FindsTheBoundaryOfACellMesh) {
  CellCase const test;
  geokos_cell_mesh const mesh = test.create(exec, 1);
  Vec3d const center{0.51, 0.52, 0.53};
  auto const points = to_device(exec, test.points),
             starts = to_device(exec, std::vector(point_count, center));
  Array<Exec, int> const ids("ids", point_count), faces("faces", point_count);
  Array<Exec, Vec3d> const at("positions", point_count);
  Array<Exec, double> const distances("distances", point_count);
  Kokkos::fence();
  geokos_trace_ends const traced{flatten(at), nullptr, nullptr, faces.data(), nullptr};
  ASSERT_TRUE(succeeds(geokos_locate_nearest(mesh, point_count, flatten(points), nullptr, ids.data(),
                                             flatten(at), distances.data())));
  ASSERT_TRUE(succeeds(
      geokos_trace(mesh, point_count, flatten(starts), flatten(points), nullptr, ids.data(), &traced)));
  ASSERT_TRUE(succeeds(geokos_cell_mesh_destroy(mesh)));

  auto const host_distances = to_host(exec, distances);
  auto const cells = to_host(exec, ids), exits = to_host(exec, faces);
  auto const stops = to_host(exec, at);
  for (int i = 0; i < point_count; ++i) {
    Vec3d const p = test.points[i];
    ASSERT_NEAR(host_distances[i], norm(p - closest_point_in_box(p, Box<double>{{0, 0, 0}, {1, 1, 1}})),
                1e-13);
    if (int const cell = test.find_cell(p); cell >= 0) {
      ASSERT_EQ(cells[i], cell + 1);
      ASSERT_EQ(exits[i], 0);
    } else {
      ASSERT_TRUE(exits[i] >= 1 && exits[i] <= 4);
      ASSERT_NEAR(max_norm(stops[i] - 0.5), 0.5, 1e-13);
    }
  }
}

BACKEND_TEST(CErrors, OutOfMemoryInUpdateLeavesMeshUsable) {
  CellCase test;
  test.mesh = make_block_mesh(8, {CellKind::tetrahedron}, 0.1);
  geokos_cell_mesh const mesh = test.create(exec, 0);
  for (Vec3d& node : test.mesh.nodes) {  // A twist degrades the BVH, which forces a rebuild.
    node = 0.5 + rotate(node - 0.5, Vec3d::unit_z(), 3 * node.z);
  }
  int64_t allocated_bytes = 0;
  ASSERT_TRUE(succeeds(geokos_memory_report(space_of<Exec>, nullptr, &allocated_bytes, nullptr)));
  auto const nodes = to_device(exec, test.mesh.nodes), points = to_device(exec, test.points);
  auto const ids = to_device(exec, std::vector(point_count, 0));
  ASSERT_TRUE(succeeds(geokos_limit_memory(space_of<Exec>, allocated_bytes)));
  EXPECT_TRUE(has_status(GEOKOS_OUT_OF_MEMORY, "geokos::",
                         geokos_cell_mesh_update(mesh, nodes.extent_int(0), flatten(nodes), nullptr)));
  EXPECT_TRUE(succeeds(geokos_locate(mesh, point_count, flatten(points), nullptr, ids.data(), nullptr)));
  ASSERT_TRUE(succeeds(geokos_limit_memory(space_of<Exec>, INT64_MAX)));
  ASSERT_TRUE(succeeds(geokos_cell_mesh_destroy(mesh)));
  auto const cells = to_host(exec, ids);
  for (int i = 0; i < point_count; ++i) ASSERT_EQ(cells[i], test.find_cell(test.points[i]));
}

TEST(CErrors, CellMeshArguments) {
  CellCase const test;
  geokos_cell_mesh const mesh = test.create(Kokkos::DefaultHostExecutionSpace{}, 0);
  std::vector nodal(test.mesh.nodes.size(), 7.0);
  auto const deposit = [&](int cell, int components, int64_t node_count) {
    double const at[] = {0, 0, 0}, value = 1;
    return geokos_deposit(mesh, 1, &cell, at, components, &value, nullptr, node_count, nodal.data(), nullptr);
  };
  EXPECT_TRUE(has_status(GEOKOS_INDEX_OUT_OF_RANGE, "cell_ids",
                         deposit(test.mesh.cells.size(), 1, std::ssize(nodal))));
  EXPECT_TRUE(has_status(GEOKOS_WRONG_EXTENT, "components is 0", deposit(0, 0, std::ssize(nodal))));
  EXPECT_TRUE(has_status(GEOKOS_WRONG_EXTENT, "nodal", deposit(0, 1, 3)));
  EXPECT_EQ(nodal, std::vector(nodal.size(), 7.0));
  EXPECT_TRUE(has_status(GEOKOS_INVALID_HANDLE, "surface", geokos_surface_destroy({mesh.id})));
  EXPECT_TRUE(succeeds(geokos_cell_mesh_destroy(mesh)));
  EXPECT_TRUE(has_status(GEOKOS_FREED_HANDLE, "cell mesh", deposit(0, 1, std::ssize(nodal))));
}

}  // namespace geokos::test
