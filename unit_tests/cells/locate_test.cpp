#include <algorithm>

#include <geokos/cells/locate.hpp>

#include "locate_results.hpp"
#include "support/random.hpp"

namespace geokos::test {
namespace {

using enum CellKind;

BACKEND_TEST(Locate, TetrahedraMatchBruteForce) {
  Random random(500);
  VolumeMesh const jittered = make_block_mesh(5, {tetrahedron}, 0.2, BoundaryJitter::all_axes),
                   regular = make_block_mesh(4, {tetrahedron}, 0);
  auto const shear = [](Vec3d p) { return Vec3d{p.x, p.y, 1e-9 * p.z + 0.7 * p.x + 0.3 * p.y}; };
  for (VolumeMesh const& mesh :
       {regular, jittered, shuffle_cells(jittered, random, 0.3), map_nodes(jittered, shear),
        map_nodes(jittered, [](Vec3d p) { return p + 1e9; }),
        map_nodes(regular, [](Vec3d p) { return p * 1e-200; }),
        map_nodes(jittered, [](Vec3d p) { return p * 1e200; })}) {
    std::vector<Vec3d> points = list_feature_points(mesh);
    for (int i = 0; i < 1000; ++i) {
      auto const draw_node = [&] { return mesh.nodes[random.next_int(0, int(mesh.nodes.size()) - 1)]; };
      Vec3d const a = draw_node();
      points.push_back(a + 0.6 * random.next_real() * (draw_node() - a) +
                       0.1 * random.next_real() * (draw_node() - a));
    }
    std::vector<int> hints(points.size());
    for (int& hint : hints) hint = random.next_int(-9, mesh.cells.size() + 9);
    auto const cell_mesh = make_cell_mesh(exec, mesh);
    auto const expected = locate_brute_force(mesh, points);
    LocateResult const found = locate_points(exec, cell_mesh, mesh.nodes, points);
    ASSERT_EQ(found.cells, expected);
    ASSERT_EQ(locate_points(exec, cell_mesh, mesh.nodes, points, hints).cells, expected);
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (expected[i] < 0) {
        ASSERT_TRUE(std::isnan(found.coordinates[i].x) && std::isnan(found.positions[i].x));
      } else {
        ASSERT_LE(max_norm(found.positions[i] - points[i]), 2e-14 * max_norm(mesh.nodes.back())) << i;
      }
    }
  }
}

BACKEND_TEST(Locate, EveryPointIsLocated) {
  Random random(501);
  int const count = get_trial_count(4000), side = count > 1000000 ? 24 : 6;
  auto const grade_layers = [](Vec3d p) { return Vec3d{p.x, p.y, std::expm1(12 * p.z) / std::expm1(12.0)}; };
  for (auto const& kinds : std::vector<std::vector<CellKind>>{
           {tetrahedron}, {hexahedron}, {pyramid}, {wedge}, {hexahedron, wedge, pyramid}}) {
    VolumeMesh const block = make_block_mesh(side, kinds, 0.15);
    for (VolumeMesh const& mesh : {block, shuffle_cells(block, random, 0),
                                   map_nodes(make_block_mesh(side, kinds, 0.01), grade_layers)}) {
      std::vector<Vec3d> points = list_feature_points(mesh);
      for (Vec3d const p : random.next_points(count, 0.5, {0.5, 0.5, 0.5}))
        points.push_back(points.size() % 2 == 0 ? p : grade_layers(p));
      LocateResult const found = locate_points(exec, mesh, points);
      expect_all_located(mesh, points, found);

      // A node belongs to the incident cell with the lowest index.
      std::vector<int> lowest_cells(mesh.nodes.size());
      for (int cell = mesh.cells.size() - 1; cell >= 0; --cell) {
        for (int const node : mesh.cells[cell]) lowest_cells[node] = cell;
      }
      ASSERT_TRUE(std::equal(lowest_cells.begin(), lowest_cells.end(), found.cells.begin()));
    }
  }
}

BACKEND_TEST(Locate, WarpedFacesAreBilinear) {
  Random random(502);
  VolumeMesh const mesh =
      shuffle_cells(make_block_mesh(4, {hexahedron}, 0.25, BoundaryJitter::all_axes), random, 0.3);
  std::vector<Vec3d> inside, outside;
  std::vector<int> cells;
  for (int cell = 0; cell < mesh.cells.size(); ++cell) {
    Hexahedron<double> shape{};
    for (int k = 0; k < 8; ++k) shape.nodes[k] = mesh.nodes[mesh.cells[cell][k]];
    for (int face = 0; face < 6; ++face) {
      Vec3d reference_point = 0.5 + 0.4 * random.next_vector();
      for (double const depth : {1e-9, -1e-9}) {
        reference_point[face / 2] = face % 2 == 0 ? depth : 1 - depth;
        (depth > 0 ? inside : outside).push_back(point_at(shape, reference_point));
      }
      cells.push_back(cell);
    }
  }
  EXPECT_EQ(locate_points(exec, mesh, inside).cells, cells);
  auto const outside_cells = locate_points(exec, mesh, outside).cells;
  for (std::size_t i = 0; i < cells.size(); ++i) ASSERT_NE(outside_cells[i], cells[i]);
}

BACKEND_TEST(Locate, EdgeCases) {
  VolumeMesh pair{{{0, 0, 0.1}, {1, 0, 0.8}, {0, 1, 0.9}, {0, 0, 2}, {0, 0, -1}}, {}};
  std::vector<int> first{0, 1, 2, 3}, second{0, 1, 2, 4};
  do {
    pair.cells = {};
    pair.cells.add(first);
    pair.cells.add(second);
    ASSERT_EQ(locate_points(exec, pair, {{0.1, 0.2, 0.33}}).cells[0], 1);
  } while (std::next_permutation(first.begin(), first.end()) &&
           std::next_permutation(second.begin(), second.end()));

  VolumeMesh cube = make_block_mesh(1, {hexahedron}, 0);
  cube.nodes.back() = {1.5, 1.5, 1.5};
  auto const move_far = [](Vec3d p) { return 1e6 + p / 1024; };
  LocateResult const found = locate_points(exec, map_nodes(cube, move_far),
                                           {move_far(Vec3d::filled(0.125)), {NAN, 0, 0}, {INFINITY, 0, 0}});
  EXPECT_EQ(found.cells, (std::vector{0, -1, -1}));
  EXPECT_LE(max_norm(found.coordinates[0] - 0.12404563508499579), 1e-15);

  EXPECT_EQ(locate_points(exec, VolumeMesh{}, {{0, 0, 0}}).cells[0], -1);
  EXPECT_EQ(locate_points(exec, MeshOn<Exec>{}, {}, {{0, 0, 0}}).cells[0], -1);
}

BACKEND_TEST(Locate, PlanarMeshes) {
  Random random(503);
  VolumeMesh const mesh = make_planar_mesh(9, 0.2);
  std::vector<Vec3d> points = mesh.nodes;
  for (int cell = 0; cell < mesh.cells.size(); ++cell)
    points.push_back((mesh.nodes[mesh.cells[cell][0]] + mesh.nodes[mesh.cells[cell][1]]) / 2);
  for (Vec3d const p : random.next_points(2000, 0.6, {0.5, 0.5, 0})) points.push_back(p);
  LocateResult const found = locate_points(exec, mesh, points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    int expected = -1;
    for (int cell = mesh.cells.size() - 1; cell >= 0; --cell) {
      auto const n = mesh.cells[cell];
      bool is_inside = true;
      for (std::size_t k = 0; k < n.size(); ++k) {
        auto const project = [](Vec3d p) { return Vec2<double>{p.x, p.y}; };
        is_inside &= orient2d(project(mesh.nodes[n[k]]), project(mesh.nodes[n[(k + 1) % n.size()]]),
                              project(points[i])) >= 0;
      }
      if (is_inside) expected = cell;
    }
    ASSERT_EQ(found.cells[i], expected) << i;
    if (expected < 0) continue;
    ASSERT_EQ(found.coordinates[i].z, 0);
    ASSERT_LE(max_norm(found.positions[i] - Vec3d{points[i].x, points[i].y, mesh.nodes[0].z}), 1e-14);
  }

  // Arrays of two columns, in float.
  using Pairs = Kokkos::View<float* [2], Kokkos::LayoutRight, typename Exec::memory_space>;
  auto const corners = to_device(exec, std::vector<float>{0, 0, 2, 0, 2, 1, 0, 1}),
             point = to_device(exec, std::vector<float>{0.5, 0.5});
  CellMesh const square(exec, Pairs(corners.data(), 4),
                        make_connectivity_table(exec, {{0, 4}, {0, 1, 2, 3}}));
  auto const coordinates = collect_output<float>(exec, 2, [&](auto const& out) {
    locate(exec, square, Pairs(point.data(), 1), Array<Exec, std::int64_t>("cells", 1), Pairs(out.data(), 1));
  });
  EXPECT_EQ(coordinates, (std::vector<float>{0.25, 0.5}));
}

BACKEND_TEST(Locate, NearestCellIsMarked) {
  Random random(504);
  for (CellKind const kind : {tetrahedron, hexahedron}) {
    VolumeMesh const mesh = make_block_mesh(4, {kind}, 0.2);
    auto const cell_mesh = make_cell_mesh(exec, mesh);
    auto const points = random.next_points(1000, 0.8, {0.5, 0.5, 0.5});
    auto const cells = to_device(exec, std::vector<int>(points.size()));
    auto const coordinates = to_device(exec, points);
    auto const distances = collect_output<double>(exec, points.size(), [&](auto const& out) {
      locate_nearest(exec, cell_mesh, to_device(exec, points), 0.25, cells, coordinates, out);
    });
    auto const closest_points = collect_output<Vec3d>(exec, points.size(), [&](auto const& out) {
      interpolate(exec, cell_mesh, cells, coordinates, to_device(exec, mesh.nodes), out);
    });
    for (std::size_t i = 0; i < points.size(); ++i) {
      Vec3d const closest = closest_point_in_box(points[i], {{0, 0, 0}, {1, 1, 1}});
      double const distance = norm(points[i] - closest);
      if (distance > 0.25) {
        ASSERT_TRUE(std::isinf(distances[i]) && std::isnan(closest_points[i].x));
      } else {
        ASSERT_EQ(distances[i] == 0, distance == 0);
        ASSERT_NEAR(distances[i], distance, 1e-15);
        ASSERT_LE(max_norm(closest_points[i] - closest), 1e-14);
      }
    }
  }
}

BACKEND_TEST(Locate, PeriodicAndInKernel) {
  Random random(505);
  VolumeMesh const mesh = make_block_mesh(4, {hexahedron, wedge}, 0.2);
  auto const periodic = make_cell_mesh(exec, mesh, {.low = {0, 0, 0}, .high = {1, 1, 0}});
  auto const points = random.next_points(2000, 3.0);
  std::vector<Vec3d> wrapped = points;
  for (Vec3d& p : wrapped) p = {p.x - std::floor(p.x), p.y - std::floor(p.y), p.z};
  auto const query = periodic.query();
  EXPECT_EQ(map_in_kernel<int>(
                exec, points, KOKKOS_LAMBDA(Vec3d p) { return query.locate(p, 7).cell; }),
            locate_points(exec, mesh, wrapped).cells);
}

BACKEND_TEST(Locate, CoincidentNodesGetTheLowestCell) {
  Random random(506);
  for (CellKind const kind : {tetrahedron, hexahedron, wedge}) {
    // The second layer has no thickness.
    auto const collapse = [](Vec3d p) { return Vec3d{p.x, p.y, p.z == 0.5 ? 0.25 : p.z}; };
    VolumeMesh const mesh = map_nodes(shuffle_cells(make_block_mesh(4, {kind}, 0), random, 0), collapse);
    auto const cells = locate_points(exec, mesh, mesh.nodes).cells;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      int expected = 0;
      while (std::ranges::none_of(mesh.cells[expected],
                                  [&](int node) { return mesh.nodes[node] == mesh.nodes[i]; }))
        ++expected;
      ASSERT_EQ(cells[i], expected) << i;
    }
  }
}

BACKEND_TEST(Locate, ThinSlantedLayers) {
  // A stack of thin tetrahedra in a triangular prism.
  Random random(508);
  VolumeMesh layers;
  for (int i = 0; i < 3000; ++i) {
    layers.nodes.push_back({double(i % 3 == 1), double(i % 3 == 2), 1e-5 * i});
    if (i >= 3) layers.cells.add({i - 3, i - 2, i - 1, i});
  }
  auto const rotate = [](Vec3d p) { return Vec3d{p.x + p.y + p.z, p.y - p.x + p.z, p.z - 2 * p.y}; };
  VolumeMesh const mesh = map_nodes(layers, rotate);
  auto cell_mesh = make_cell_mesh(exec, layers);
  EXPECT_EQ(cell_mesh.impl_data().obbs, nullptr);
  cell_mesh.update(exec, to_device(exec, mesh.nodes));
  EXPECT_NE(cell_mesh.impl_data().obbs, nullptr);
  EXPECT_NE(cell_mesh.impl_data().seeds.frame.rotation, nullptr);
  std::vector<Vec3d> points = random.next_points(300, 0.5, {0.4, 0.4, 0.4});
  for (Vec3d& p : points) p = rotate({p.x, p.y, 0.04 * p.z});
  for (int i = 0; i < 2998; i += 31)
    points.insert(points.end(), {mesh.nodes[i], (mesh.nodes[i] + mesh.nodes[i + 1] + mesh.nodes[i + 2]) / 3});
  EXPECT_EQ(locate_points(exec, cell_mesh, mesh.nodes, points).cells, locate_brute_force(mesh, points));
}

BACKEND_TEST(Locate, VoxelOrderIsReported) {
  for (VolumeMesh mesh : {make_block_mesh(3, {hexahedron}, 0.1), make_planar_mesh(3, 0.1)}) {
    for (int cell = 1; cell < mesh.cells.size(); ++cell) {
      if (cell == 3) make_cell_mesh(exec, mesh);  // A few tangled cells are valid.
      for (int k = mesh.cells.offsets[cell] + 3; k < mesh.cells.offsets[cell + 1]; k += 4)
        std::swap(mesh.cells.indices[k - 1], mesh.cells.indices[k]);
    }
    EXPECT_TRUE(
        fails_with(Errc::invalid_argument, "swap nodes 2 and 3", [&] { make_cell_mesh(exec, mesh); }));
  }
}

BACKEND_TEST(Locate, MisfitPeriodicBoxIsReported) {
  VolumeMesh const cube = make_block_mesh(4, {hexahedron}, 0);
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "inside the periodic box",
                         [&] { make_cell_mesh(exec, cube, {{0.5, 0, 0}, {1.5, 0, 0}}); }));
  // Ghost layers on both sides are valid, and so is a mesh that fills part of the box.
  make_cell_mesh(exec, cube, {{0.25, 0, 0}, {0.75, 0, 0}});
  make_cell_mesh(exec, make_block_mesh(2, {tetrahedron}, 0.2), {{0, 0, 0}, {1.01, 1.01, 1.01}});
  VolumeMesh wrapped = cube;
  for (int& node : wrapped.cells.indices) node -= node % 5 == 4 ? 4 : 0;
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "cell 3 has nodes from both sides",
                         [&] { make_cell_mesh(exec, wrapped, {{0, 0, 0}, {1, 0, 0}}); }));
}

BACKEND_TEST(Locate, InvalidInputIsReported) {
  VolumeMesh const valid = make_block_mesh(2, {tetrahedron}, 0);
  auto const rejects = [&](Errc code, char const* substring, VolumeMesh const& mesh) {
    return fails_with(code, substring, [&] { make_cell_mesh(exec, mesh); });
  };
  VolumeMesh invalid = valid;
  invalid.nodes[5].y = NAN;
  EXPECT_TRUE(rejects(Errc::non_finite_vertex, "vertex 5", invalid));
  invalid = valid;
  invalid.cells.add({0, 1, 2});
  EXPECT_TRUE(rejects(Errc::wrong_extent, "element 48", invalid));
  invalid = valid;
  invalid.cells.add({valid.cells[0].begin(), valid.cells[0].end()});
  EXPECT_TRUE(rejects(Errc::non_manifold, "cell 0", invalid));
  EXPECT_TRUE(rejects(Errc::invalid_argument, "flat",
                      {{{0, 0, 0}, {1, 0, 0.1}, {1, 1, 0.3}, {0, 1, 0.2}}, {{0, 4}, {0, 1, 2, 3}}}));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "axis 1",
                         [&] { make_cell_mesh(exec, valid, {{0, 1, 0}, {1, 0, 1}}); }));
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "cell_ids", [&] {
    locate_points(exec, make_cell_mesh(exec, valid), valid.nodes, valid.nodes, {1});
  }));
}

}  // namespace
}  // namespace geokos::test
