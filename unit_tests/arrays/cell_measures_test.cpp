#include <algorithm>
#include <numeric>

#include <geokos/geokos.hpp>

#include "support/batches.hpp"
#include "support/random.hpp"

namespace geokos::test {

using enum CellKind;

double sum_values(std::vector<double> const& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

BACKEND_TEST(CellMesh, FacesCloseEachCellAndVolumesSum) {
  for (auto const& kinds :
       std::vector<std::vector<CellKind>>{{tetrahedron}, {hexahedron}, {wedge, pyramid, hexahedron}}) {
    VolumeMesh const mesh = make_block_mesh(5, kinds, 0.2, BoundaryJitter::all_axes);
    auto const count = static_cast<std::size_t>(mesh.cells.size());
    auto const nodes = to_device(exec, mesh.nodes);
    auto const cells = make_mixed_connectivity(exec, mesh.cells, mesh.nodes.size());
    auto const faces = extract_faces(exec, nodes, cells);
    auto const owner = to_host(exec, faces.owner), neighbor = to_host(exec, faces.neighbor);
    auto const cell_volumes =
        collect_output<double>(exec, count, [&](auto const& out) { volumes(exec, nodes, cells, out); });
    auto const centroids =
        collect_output<Vec3d>(exec, count, [&](auto const& out) { cell_centroids(exec, nodes, cells, out); });
    auto const vectors = collect_output<Vec3d>(
        exec, faces.size(), [&](auto const& out) { area_vectors(exec, nodes, faces.polygons, out); });

    std::vector<Vec3d> area_sums(count);
    CsrArray boundary;
    auto const offsets = to_host(exec, faces.offsets);
    auto const corners = to_host(exec, faces.nodes);
    for (std::size_t f = 0; f < faces.size(); ++f) {
      area_sums[owner[f]] += vectors[f];
      if (neighbor[f] < 0) {
        boundary.add({corners.begin() + offsets[f], corners.begin() + offsets[f + 1]});
        continue;
      }
      area_sums[neighbor[f]] -= vectors[f];
      ASSERT_GT(neighbor[f], owner[f]);
      ASSERT_GT(dot(vectors[f], centroids[neighbor[f]] - centroids[owner[f]]), 0);
    }
    EXPECT_TRUE(std::is_sorted(owner.begin(), owner.end()));
    for (Vec3d const& sum : area_sums) ASSERT_LT(norm(sum), 1e-16);
    // Euler's formula for a sphere shows that the boundary has no inner face.
    auto const boundary_faces = make_mixed_connectivity(exec, boundary, mesh.nodes.size());
    EXPECT_EQ(6 * 5 * 5 + 2 - std::ssize(boundary.indices) / 2 + boundary.size(), 2);
    EXPECT_NEAR(enclosed_volume(exec, nodes, boundary_faces), sum_values(cell_volumes), 1e-14);

    Polyhedra const polyhedra(exec, faces.polygons, faces.owner, faces.neighbor, count);
    auto const polyhedron_volumes =
        collect_output<double>(exec, count, [&](auto const& out) { volumes(exec, nodes, polyhedra, out); });
    auto const polyhedron_centroids = collect_output<Vec3d>(
        exec, count, [&](auto const& out) { cell_centroids(exec, nodes, polyhedra, out); });
    for (std::size_t i = 0; i < count; ++i) {
      ASSERT_NEAR(polyhedron_volumes[i], cell_volumes[i], 1e-17);
      // A fan and a bilinear patch enclose the same volume, but not quite the same points.
      ASSERT_LT(norm(polyhedron_centroids[i] - centroids[i]), kinds[0] == tetrahedron ? 1e-15 : 2e-3);
    }
  }
}

BACKEND_TEST(CellMesh, OneBasedTablesOfEachKind) {
  for (CellKind const kind : std::vector{tetrahedron, pyramid, wedge, hexahedron}) {
    VolumeMesh const mesh = make_block_mesh(4, {kind}, 0.2);
    auto const count = static_cast<std::size_t>(mesh.cells.size());
    auto const nodes = to_device(exec, mesh.nodes);
    Connectivity const cells(exec, make_connectivity_table(exec, mesh.cells, 1), mesh.nodes.size(),
                             IndexBase::one);
    auto const cell_volumes =
        collect_output<double>(exec, count, [&](auto const& out) { volumes(exec, nodes, cells, out); });
    auto const centroids =
        collect_output<Vec3d>(exec, count, [&](auto const& out) { cell_centroids(exec, nodes, cells, out); });
    EXPECT_NEAR(sum_values(cell_volumes), 1, 1e-14);
    EXPECT_LT(
        norm(std::inner_product(cell_volumes.begin(), cell_volumes.end(), centroids.begin(), Vec3d{}) - 0.5),
        1e-14);
  }
}

BACKEND_TEST(CellMesh, WallDistanceInThreeCalls) {
  Random random(220);
  VolumeMesh const mesh = make_block_mesh(4, {wedge, hexahedron, pyramid}, 0.2);
  auto const nodes = to_device(exec, mesh.nodes);
  auto const points = random.next_points(200, 0.5, Vec3d::filled(0.5));

  auto const faces = extract_faces(exec, nodes, make_mixed_connectivity(exec, mesh.cells, mesh.nodes.size()));
  auto const wall = boundary_surface(exec, nodes, faces);
  auto const found = collect_output<double>(
      exec, points.size(), [&](auto const& out) { distance(exec, wall, to_device(exec, points), out); });

  EXPECT_TRUE(wall.is_closed());
  for (std::size_t i = 0; i < points.size(); ++i)
    ASSERT_NEAR(found[i], 0.5 - max_norm(points[i] - 0.5), 1e-15);
}

BACKEND_TEST(CellMesh, CollapsedCellsAndInvalidInput) {
  auto const nodes = to_device(exec, std::vector<Vec3d>(9));
  auto const extract_from = [&](std::vector<std::vector<int>> const& cells) {
    CsrArray rows;
    for (auto const& cell : cells) rows.add(cell);
    return extract_faces(exec, nodes, make_mixed_connectivity(exec, rows, 9));
  };
  // A wedge that is written as a hexahedron shares a triangle with a tetrahedron.
  auto const faces = extract_from({{0, 1, 2, 2, 3, 4, 5, 5}, {3, 4, 5, 6}});
  EXPECT_EQ(to_host(exec, faces.neighbor), (std::vector{-1, 1, -1, -1, -1, -1, -1, -1}));
  EXPECT_EQ(faces.nodes.size(), 3U * 4 + 5 * 3);
  EXPECT_EQ(extract_from({}).size(), 0U);
  EXPECT_TRUE(fails_with(Errc::non_manifold, "cell 1 ",
                         [&] { extract_from({{5, 6, 7, 8}, {0, 1, 2, 3}, {0, 2, 1, 4}, {1, 2, 0, 5}}); }));
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "a cell has 4, 5, 6 or 8",
                         [&] { extract_from({{0, 1, 2, 3, 4, 5, 6}}); }));
  EXPECT_TRUE(fails_with(Errc::index_out_of_range, "entry 5 is not one of the 1 cells", [&] {
    Polyhedra(exec, faces.polygons, faces.owner, Array<Exec, int>("none", 0), 1);
  }));
}

BACKEND_TEST(CellMesh, Quality) {
  double const h = std::sqrt(0.75);
  std::vector<std::vector<Vec3d>> const shapes{
      {{1, 1, 1}, {1, -1, -1}, {-1, -1, 1}, {-1, 1, -1}},
      {{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, 1}},
      {{0, 0, 0}, {1, 0, 0}, {0.5, h, 0}, {0, 0, 1}, {1, 0, 1}, {0.5, h, 1}},
      {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {3, 0, 4}, {4, 0, 4}, {4, 1, 4}, {3, 1, 4}},  // sheared
      {{0, 0, 0},
       {1, 0, 0},
       {1, 1, 0},
       {0, 1, 0},
       {0, 0, 1},
       {1, 0, 1},
       {0.25, 0.25, 1},
       {0, 1, 1}},  // non-convex
      {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 1, 0}},
      {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, NAN}}};
  VolumeMesh mesh;
  for (auto const& shape : shapes) {
    std::vector<int> cell(shape.size());
    std::iota(cell.begin(), cell.end(), static_cast<int>(mesh.nodes.size()));
    mesh.cells.add(cell);
    for (Vec3d const& node : shape) mesh.nodes.push_back(node * 0x1p-600);
  }
  auto const nodes = to_device(exec, mesh.nodes);
  auto const cells = make_mixed_connectivity(exec, mesh.cells, mesh.nodes.size());
  auto const jacobians =
      collect_output<double>(exec, 7, [&](auto const& out) { scaled_jacobians(exec, nodes, cells, out); });
  auto const ratios =
      collect_output<double>(exec, 7, [&](auto const& out) { aspect_ratios(exec, nodes, cells, out); });
  for (int i = 0; i < 4; ++i) {
    EXPECT_NEAR(jacobians[i], i < 3 ? 1 : 0.8, 1e-15);
    EXPECT_NEAR(ratios[i], i < 3 ? 1 : 5, 1e-15);
  }
  EXPECT_TRUE(jacobians[4] < 0 && std::abs(jacobians[5]) < 1e-15 && ratios[5] == HUGE_VAL &&
              std::isnan(jacobians[6]) && std::isnan(ratios[6]));
  EXPECT_EQ(collect_output<int>(exec, 7, [&](auto const& out) { inverted_cells(exec, nodes, cells, out); }),
            (std::vector{0, 0, 0, 0, 1, 1, 1}));
}

}  // namespace geokos::test
