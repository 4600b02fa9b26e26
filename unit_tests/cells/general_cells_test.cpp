#include <numeric>

#include "locate_results.hpp"
#include "support/random.hpp"

namespace geokos::test {
namespace {

using enum CellKind;

/// The lowest group with a convex counterclockwise polygon that contains each point, or -1.
std::vector<int> find_planar_groups(VolumeMesh const& mesh, std::vector<int> const& groups,
                                    std::vector<Vec3d> const& points) {
  std::vector<int> lowest(points.size(), -1);
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (int cell = 0; cell < mesh.cells.size(); ++cell) {
      auto const n = mesh.cells[cell];
      bool is_inside = true;
      for (std::size_t k = 0; k < n.size() && is_inside; ++k) {
        is_inside = orient2d(drop_axis(mesh.nodes[n[k]], 2), drop_axis(mesh.nodes[n[(k + 1) % n.size()]], 2),
                             drop_axis(points[i], 2)) >= 0;
      }
      if (is_inside && (lowest[i] < 0 || groups[cell] < lowest[i])) lowest[i] = groups[cell];
    }
  }
  return lowest;
}

/// The nodes, the midpoints of the edges, and random points in and around the unit square, at height `z`.
std::vector<Vec3d> list_planar_points(VolumeMesh const& mesh, Random& random, double z) {
  std::vector<Vec3d> points = random.next_points(1000, 0.6, {0.5, 0.5, 0});
  for (int cell = 0; cell < mesh.cells.size(); ++cell) {
    auto const n = mesh.cells[cell];
    for (std::size_t k = 0; k < n.size(); ++k)
      points.insert(points.end(),
                    {mesh.nodes[n[k]], (mesh.nodes[n[k]] + mesh.nodes[n[(k + 1) % n.size()]]) / 2});
  }
  for (Vec3d& p : points) p.z = z;
  return points;
}

/// Locates the points with and without hints, and checks that their weights are a convex combination of
/// nodes that gives the point. Returns the cells.
template <class Exec>
std::vector<int> locate_and_check_weights(Exec const& exec, MeshOn<Exec> const& mesh,
                                          std::vector<Vec3d> const& nodes, std::vector<Vec3d> const& points,
                                          double tolerance = 1e-14) {
  std::vector<int> hints(points.size());
  for (std::size_t i = 0; i < hints.size(); ++i) hints[i] = static_cast<int>(i * 7 % mesh.cell_count());
  LocateResult const found = locate_points(exec, mesh, nodes, points);
  EXPECT_EQ(locate_points(exec, mesh, nodes, points, hints).cells, found.cells);
  auto const query = mesh.query();
  auto const stencils = map_in_kernel<NodeWeights<double>>(
      exec, points, KOKKOS_LAMBDA(Vec3d p) { return query.weights(query.locate(p)); });
  double max_error = 0;
  double min_weight = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    EXPECT_EQ(stencils[i].count > 0, found.cells[i] >= 0);
    if (found.cells[i] < 0) continue;
    EXPECT_TRUE(is_finite(found.positions[i]));
    max_error = std::max(max_error, max_norm(found.positions[i] - points[i]));
    for (int k = 0; k < stencils[i].count; ++k) min_weight = std::min(min_weight, stencils[i].weights[k]);
  }
  EXPECT_LE(max_error, tolerance);
  EXPECT_GE(min_weight, -1e-6);
  return found.cells;
}

BACKEND_TEST(Polygons, MatchTheirConvexParts) {
  Random random(520);
  for (double const jitter : {0.0, 0.2}) {
    VolumeMesh const parts = make_planar_mesh(12, jitter);
    auto const groups = group_planar_cells(parts, 12);
    auto const points = list_planar_points(parts, random, 7);
    auto const expected = find_planar_groups(parts, groups, points);
    for (double const scale : {1.0, -1.0, 0x1p-600, 0x1p600}) {
      auto const transform = [&](Vec3d p) { return Vec3d{p.x * scale, p.y * std::abs(scale), 0}; };
      VolumeMesh const mesh = map_nodes(merge_polygons(parts, groups), transform);
      EXPECT_EQ(locate_and_check_weights(exec, make_cell_mesh(exec, mesh), mesh.nodes,
                                         map_nodes({points, {}}, transform).nodes, 1e-14 * std::abs(scale)),
                expected);
    }
  }
}

BACKEND_TEST(Polygons, ConcaveAndDegenerateQuadrilaterals) {
  Random random(521);
  VolumeMesh const parts{{{0, 0, 0}, {4, 0, 0}, {1, 1, 0}, {0, 4, 0}, {4, 4, 0}},
                         {{0, 3, 6, 9, 12}, {0, 1, 2, 0, 2, 3, 1, 4, 2, 2, 4, 3}}};
  std::vector<Vec3d> points = list_planar_points(parts, random, 0);
  for (int i = 0; i < 1000; ++i) points[i] = 4 * points[i];
  points.insert(points.end(), {{1.2, 1.2, 0}, {2, 0.9, 0}});
  auto const expected = find_planar_groups(parts, {0, 0, 1, 1}, points);
  ASSERT_EQ(expected.back(), 1);
  std::vector<int> concave{0, 1, 2, 3};
  for (int rotation = 0; rotation < 4; ++rotation) {
    std::ranges::rotate(concave, concave.begin() + 1);
    VolumeMesh mesh{parts.nodes, {}};
    mesh.cells.add(concave);
    mesh.cells.add({1, 4, 3, 2});
    EXPECT_EQ(locate_and_check_weights(exec, make_cell_mesh(exec, mesh), mesh.nodes, points), expected);
  }

  // A flat triangle, a flat pentagon, and a quadrilateral with a repeated node.
  VolumeMesh const degenerate{
      {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, 2, 0}, {0, 1, 0}, {0, 0.5, 0}, {0, 0.25, 0}},
      {{0, 3, 8, 12}, {0, 1, 2, 0, 3, 4, 5, 6, 0, 2, 3, 3}}};
  EXPECT_EQ(locate_and_check_weights(exec, make_cell_mesh(exec, degenerate), degenerate.nodes,
                                     {{0.5, 0, 0}, {0, 1.5, 0}, {1e-9, 2 - 1e-8, 0}, {0, 2, 0}, {3, 0, 0}}),
            (std::vector{0, 1, 2, 1, -1}));
}

BACKEND_TEST(Polygons, DimensionIgnoresRoundingAndUnusedNodes) {
  VolumeMesh mesh{{{0, 0, 0}, {1, 0, 1e-17}, {1, 1, 0}, {0, 1, 0}, {5, 5, 1e30}}, {{0, 4}, {0, 1, 2, 3}}};
  auto inferred = make_cell_mesh(exec, mesh);
  EXPECT_TRUE(inferred.is_planar());
  EXPECT_EQ(inferred.bounds().high, (Vec3d{1, 1, 0}));
  inferred.update(exec, to_device(exec, mesh.nodes));
  EXPECT_EQ(inferred.bounds().high, (Vec3d{1, 1, 0}));
  EXPECT_EQ(locate_points(exec, inferred, mesh.nodes, {{0.7, 0.2, 0}}).cells[0], 0);

  auto const build = [&](Dimension dimension) {
    return MeshOn<Exec>(exec, to_device(exec, mesh.nodes), make_mixed_connectivity(exec, mesh.cells, 5),
                        dimension);
  };
  EXPECT_FALSE(build(Dimension::three).is_planar());
  mesh.nodes[2].z = 1;
  EXPECT_FALSE(build(Dimension::automatic).is_planar());
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "same z",
                         [&] { inferred.update(exec, to_device(exec, mesh.nodes)); }));
  auto terrain = build(Dimension::two);
  terrain.update(exec, to_device(exec, mesh.nodes));
  EXPECT_EQ(locate_points(exec, terrain, mesh.nodes, {{0.25, 0.5, 9}}).coordinates[0], (Vec3d{0.25, 0.5, 0}));
}

BACKEND_TEST(PolyhedralMesh, MatchesItsTetrahedra) {
  Random random(522);
  for (double const jitter : {0.0, 0.15}) {
    // Runs of tetrahedra make concave cells, some of several parts. The lowest part has the lowest group.
    VolumeMesh const parts = make_block_mesh(4, {tetrahedron}, jitter, BoundaryJitter::all_axes);
    std::vector<int> groups(parts.cells.size());
    for (std::size_t i = 1; i < groups.size(); ++i)
      groups[i] = groups[i - 1] + int{random.next_int(0, 9) == 0};
    std::vector<Vec3d> points = list_feature_points(parts);
    for (Vec3d const p : random.next_points(2000, 0.6, {0.5, 0.5, 0.5})) points.push_back(p);
    std::vector<int> expected = locate_brute_force(parts, points);
    for (int& cell : expected) cell = cell < 0 ? -1 : groups[cell];
    for (double const scale : {1.0, -1.0, 0x1p-600, 0x1p600}) {
      auto const transform = [&](Vec3d p) { return p * scale; };
      FaceListMesh const mesh = merge_solids(map_nodes(parts, transform), groups);
      EXPECT_EQ(locate_and_check_weights(exec, make_cell_mesh(exec, mesh), mesh.nodes,
                                         map_nodes({points, {}}, transform).nodes, 1e-14 * std::abs(scale)),
                expected);
    }
  }
}

BACKEND_TEST(PolyhedralMesh, ConcaveFacesAreExact) {
  Random random(523);
  for (double const jitter : {0.0, 0.2}) {
    VolumeMesh const parts = make_planar_mesh(6, jitter);
    auto const groups = group_planar_cells(parts, 6);
    VolumeMesh const polygons = merge_polygons(parts, groups);
    FaceListMesh const mesh = extrude_polygons(polygons, 2);
    auto const cell_mesh = make_cell_mesh(exec, mesh);
    for (double const z : {0.0, 0.3, 0.5, 1.0}) {
      auto const points = list_planar_points(parts, random, z);
      std::vector<int> expected = find_planar_groups(parts, groups, points);
      for (int& cell : expected) cell += cell >= 0 && z > 0.5 ? polygons.cells.size() : 0;
      EXPECT_EQ(locate_and_check_weights(exec, cell_mesh, mesh.nodes, points), expected) << z;
    }
  }
}

BACKEND_TEST(PolyhedralMesh, WarpedFacesAreWatertightAfterUpdates) {
  Random random(524);
  VolumeMesh const parts = make_planar_mesh(6, 0.2);
  FaceListMesh mesh = extrude_polygons(merge_polygons(parts, group_planar_cells(parts, 6)), 4);
  auto updated = make_cell_mesh(exec, mesh);
  for (Vec3d& node : mesh.nodes) {
    for (int axis = 0; axis < 3; ++axis)
      node[axis] += node[axis] > 0 && node[axis] < 1 ? (axis == 2 ? 0.03 : 0.01) * random.next_real() : 0;
  }
  updated.update(exec, to_device(exec, mesh.nodes));
  std::vector<Vec3d> points = random.next_points(3000, 0.5, {0.5, 0.5, 0.5});
  for (int face = 0; face < mesh.faces.size(); ++face) {
    for (int const node : mesh.faces[face])
      points.push_back((mesh.nodes[node] + mesh.nodes[mesh.faces[face][0]]) / 2);
  }
  auto const cells = locate_and_check_weights(exec, updated, mesh.nodes, points);
  EXPECT_EQ(std::ranges::count(cells, -1), 0);
  EXPECT_EQ(cells, locate_points(exec, make_cell_mesh(exec, mesh), mesh.nodes, points).cells);
}

BACKEND_TEST(PolyhedralMesh, FieldsAreContinuousAndDepositsConserveMoments) {
  Random random(525);
  VolumeMesh const parts = make_block_mesh(4, {hexahedron}, 0.1);
  std::vector<int> groups(parts.cells.size());
  for (int i = 0; i < parts.cells.size(); ++i) groups[i] = i / 2;
  FaceListMesh const mesh = merge_solids(parts, groups);
  auto const cell_mesh = make_cell_mesh(exec, mesh);

  // Random nodal values change by little along a line that crosses several faces.
  std::vector<Vec3d> points(20000);
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i] = Vec3d{0.9, 0.8, 0.95} * (double(i) / 20000) + 0.01;
  LocateResult const found = locate_points(exec, cell_mesh, random.next_points(125, 1.0), points);
  for (std::size_t i = 1; i < points.size(); ++i)
    ASSERT_LE(max_norm(found.positions[i] - found.positions[i - 1]), 0.01);

  auto const sums = collect_output<Vec3d>(exec, mesh.nodes.size(), [&](auto const& out) {
    deposit(exec, cell_mesh, to_device(exec, found.cells), to_device(exec, found.coordinates),
            to_device(exec, std::vector(points.size(), Vec3d{1, 1, 1})), out);
  });
  Vec3d moment{};
  for (std::size_t node = 0; node < sums.size(); ++node) moment += sums[node] * mesh.nodes[node];
  EXPECT_LE(max_norm(moment - std::accumulate(points.begin(), points.end(), Vec3d{})), 1e-8);
}

BACKEND_TEST(PolyhedralMesh, NearestPointsAreOnTheBoundary) {
  Random random(526);
  VolumeMesh const parts = make_planar_mesh(6, 0.2);
  VolumeMesh const polygons = merge_polygons(parts, group_planar_cells(parts, 6));
  auto const points = random.next_points(500, 0.8, {0.5, 0.5, 0.5});
  for (auto const& mesh :
       {make_cell_mesh(exec, extrude_polygons(polygons, 2)), make_cell_mesh(exec, polygons)}) {
    auto const distances = collect_output<double>(exec, points.size(), [&](auto const& out) {
      locate_nearest(exec, mesh, to_device(exec, points), 9, to_device(exec, std::vector<int>(points.size())),
                     to_device(exec, points), out);
    });
    for (std::size_t i = 0; i < points.size(); ++i) {
      Vec3d const p{points[i].x, points[i].y, mesh.is_planar() ? 0 : points[i].z};
      ASSERT_NEAR(distances[i], norm(p - closest_point_in_box(p, {{0, 0, 0}, {1, 1, 1}})), 1e-15);
    }
  }
}

BACKEND_TEST(PolyhedralMesh, TracesEndInTheLocatedCellOrOnTheBoundary) {
  Random random(528);
  VolumeMesh const parts = make_planar_mesh(6, 0.2);
  VolumeMesh const polygons = merge_polygons(parts, group_planar_cells(parts, 6));
  FaceListMesh warped = extrude_polygons(polygons, 4);
  for (Vec3d& node : warped.nodes) node.z += node.z > 0 && node.z < 1 ? 0.03 * random.next_real() : 0;
  auto const starts = random.next_points(2000, 0.5, {0.5, 0.5, 0.5});
  auto const ends = random.next_points(2000, 0.7, {0.5, 0.5, 0.5});
  for (auto const& mesh : {make_cell_mesh(exec, warped), make_cell_mesh(exec, polygons)}) {
    auto const cells =
        locate_points(exec, mesh, mesh.is_planar() ? polygons.nodes : warped.nodes, ends).cells;
    auto const traced = collect_output<TraceEnd<double>>(exec, ends.size(), [&](auto const& out) {
      trace(exec, mesh, to_device(exec, starts), to_device(exec, ends), to_device(exec, cells), out);
    });
    for (std::size_t i = 0; i < ends.size(); ++i) {
      ASSERT_TRUE(traced[i].found());
      ASSERT_EQ(traced[i].hit_boundary(), cells[i] < 0) << i;
      if (cells[i] >= 0) {
        ASSERT_EQ(traced[i].cell, cells[i]) << i;
      } else {
        ASSERT_NEAR(dot(traced[i].point - 0.5, traced[i].normal), 0.5, 1e-12) << i;
      }
    }
  }
}

BACKEND_TEST(PolyhedralMesh, BaffleSidesShareTrianglesAndHaveTheirOwnTags) {
  // Two hexahedra whose common face is a symmetric saddle, listed once for each.
  VolumeMesh parts = make_block_mesh(2, {hexahedron}, 0);
  for (int const node : {1, 13}) parts.nodes[node].x += 0.125;
  parts.cells.offsets.resize(3);
  FaceListMesh mesh = merge_solids(parts, {0, 1});
  auto const shared = static_cast<int>(std::ranges::find(mesh.neighbor, 1) - mesh.neighbor.begin());
  CsrArray sides;
  sides.add({mesh.faces[shared].begin(), mesh.faces[shared].end()});
  sides.add({mesh.faces[shared].rbegin(), mesh.faces[shared].rend()});
  mesh.faces.add({sides[1].begin(), sides[1].end()});
  mesh.owner.push_back(1);
  mesh.neighbor[shared] = -1;
  auto cell_mesh = make_cell_mesh(exec, mesh);
  auto const cells = locate_and_check_weights(exec, cell_mesh, mesh.nodes,
                                              Random(527).next_points(1000, 0.1, {0.55, 0.25, 0.25}));
  EXPECT_EQ(std::ranges::count(cells, -1), 0);

  cell_mesh.tag_boundary(exec, make_mixed_connectivity(exec, sides, mesh.nodes.size()),
                         to_device(exec, std::vector{4, 9}));
  impl::CellRecords const records = cell_mesh.impl_data().cells;
  auto const sum_tags = KOKKOS_LAMBDA(int cell) {
    int sum = 0;
    for (int face = 0; face < 6; ++face)
      sum += impl::CellRecords::encode_tag(records.get_neighbor(cell, face));
    return sum;
  };
  EXPECT_EQ(map_in_kernel<int>(exec, std::vector{0, 1}, sum_tags), (std::vector{4, 9}));
}

BACKEND_TEST(PolyhedralMesh, OpenCellsAreRejected) {
  FaceListMesh const valid = merge_solids(make_block_mesh(2, {hexahedron}, 0), {0, 0, 0, 0, 1, 1, 1, 1});
  FaceListMesh mesh = valid;
  std::swap(mesh.faces.indices[0], mesh.faces.indices[2]);
  EXPECT_TRUE(
      fails_with(Errc::invalid_argument, "cell 0 is not closed", [&] { make_cell_mesh(exec, mesh); }));
  mesh = valid;
  ++mesh.cell_count;
  EXPECT_TRUE(
      fails_with(Errc::invalid_argument, "cell 2 is not closed", [&] { make_cell_mesh(exec, mesh); }));
  EXPECT_EQ(locate_points(exec, make_cell_mesh(exec, FaceListMesh{}), {}, {{0, 0, 0}}).cells[0], -1);
}

}  // namespace
}  // namespace geokos::test
