#include <algorithm>
#include <numbers>

#include <geokos/arrays.hpp>
#include <geokos/topology.hpp>

#include "support/batches.hpp"

namespace geokos::test {
namespace {

VolumeMesh make_separate_polygons(std::vector<std::vector<Vec3d>> const& polygons) {
  VolumeMesh mesh;
  for (auto const& polygon : polygons) {
    std::vector<int> cell(polygon.size());
    for (std::size_t k = 0; k < cell.size(); ++k) cell[k] = static_cast<int>(mesh.nodes.size() + k);
    mesh.nodes.insert(mesh.nodes.end(), polygon.begin(), polygon.end());
    mesh.cells.add(cell);
  }
  return mesh;
}

BACKEND_TEST(PlanarCells, MeasuresOfKnownPolygons) {
  VolumeMesh mesh = make_separate_polygons({
      {{0, 0, 0}, {4, 0, 0}, {1, 1, 1e-17}, {0, 1, 0}},
      {{0, 0, 0}, {2, 0, 0}, {1, std::numbers::sqrt3, 0}},
      {{0, 0, 0}, {0, 3, 0}, {3, 0, 0}},                                   // clockwise
      {{0, 0, 0}, {3, 0, 0}, {1, 1, 0}, {0, 3, 0}},                        // concave
      {{0, 0, 0}, {4, 0, 0}, {4, 1, 0}, {1, 1, 0}, {1, 4, 0}, {0, 4, 0}},  // without its centroid
      {{0, 0, 0}, {1, 0, 0}, {0, NAN, 0}},
  });
  mesh.nodes.push_back({0, 0, 5});  // unused
  auto const nodes = to_device(exec, mesh.nodes);
  auto const cells = make_mixed_connectivity(exec, mesh.cells, mesh.nodes.size());
  auto const cell_areas =
      collect_output<double>(exec, 6, [&](auto const& out) { volumes(exec, nodes, cells, out); });
  auto const centroids =
      collect_output<Vec3d>(exec, 6, [&](auto const& out) { cell_centroids(exec, nodes, cells, out); });
  auto const jacobians =
      collect_output<double>(exec, 6, [&](auto const& out) { scaled_jacobians(exec, nodes, cells, out); });
  auto const ratios =
      collect_output<double>(exec, 6, [&](auto const& out) { aspect_ratios(exec, nodes, cells, out); });
  std::vector<double> const expected_areas{2.5, std::numbers::sqrt3, -4.5, 3, 7};
  std::vector<Vec3d> const expected_centroids{{1.4, 0.4, 0},
                                              {1, std::numbers::inv_sqrt3, 0},
                                              {1, 1, 0},
                                              {5.0 / 6, 5.0 / 6, 0},
                                              {19.0 / 14, 19.0 / 14, 0}};
  std::vector<double> const expected_jacobians{1 / std::sqrt(10.0), 1, -1, -0.6, -1};
  std::vector<double> const expected_ratios{4, 1, std::numbers::sqrt2, 3 / std::sqrt(5.0), 4};
  for (std::size_t i = 0; i < 5; ++i) {
    EXPECT_NEAR(cell_areas[i], expected_areas[i], 1e-14) << i;
    EXPECT_LT(max_norm(centroids[i] - expected_centroids[i]), 1e-14) << i;
    EXPECT_NEAR(jacobians[i], expected_jacobians[i], 1e-14) << i;
    EXPECT_NEAR(ratios[i], expected_ratios[i], 1e-14) << i;
  }
  for (double const value : {cell_areas[5], centroids[5].x, jacobians[5], ratios[5]})
    EXPECT_TRUE(std::isnan(value));
  EXPECT_EQ(collect_output<int>(exec, 6, [&](auto const& out) { inverted_cells(exec, nodes, cells, out); }),
            (std::vector{0, 0, 1, 1, 0, 1}));
}

BACKEND_TEST(PlanarCells, DimensionSelectsTheCellType) {
  auto const get_volume = [&](double z, Dimension dimension) {
    VolumeMesh const mesh = make_separate_polygons({{{0, 0, 0}, {4, 0, 0}, {1, 1, 0}, {0, 1, z}}});
    auto const cells = make_mixed_connectivity(exec, mesh.cells, 4);
    return collect_output<double>(exec, 1, [&](auto const& out) {
      volumes(exec, to_device(exec, mesh.nodes), cells, dimension, out);
    })[0];
  };
  EXPECT_EQ(get_volume(0, Dimension::automatic), 2.5);
  EXPECT_EQ(get_volume(0, Dimension::three), 0);
  EXPECT_DOUBLE_EQ(get_volume(3, Dimension::automatic), 2);
  EXPECT_DOUBLE_EQ(get_volume(3e-12, Dimension::automatic), 2e-12);
  EXPECT_EQ(get_volume(3, Dimension::two), 2.5);
}

BACKEND_TEST(PlanarCells, EdgesOfQuadrilaterals) {
  VolumeMesh mesh{make_planar_mesh(9, 0).nodes, {}};
  for (int i = 0; i < 81; ++i) {
    int const first = i % 9 + i / 9 * 10;
    mesh.cells.add({first, first + 1, first + 11, first + 10});
  }
  auto const extract_edges = [&] {
    return extract_faces(exec, to_device(exec, mesh.nodes), make_mixed_connectivity(exec, mesh.cells, 100));
  };
  auto const faces = extract_edges();
  EXPECT_EQ(faces.size(), 180U);
  EXPECT_EQ(std::ranges::count(to_host(exec, faces.neighbor), -1), 36);
  mesh.cells.add({0, 0, 1, 1, 99});  // Its repeated nodes give no edges.
  EXPECT_EQ(extract_edges().size(), 182U);
  mesh.cells.add({1, 0, 98});
  EXPECT_TRUE(fails_with(Errc::non_manifold, "cell 0 ", extract_edges));
}

// The divergence theorem gives each cell's area from its edges. The jitter makes some cells concave.
BACKEND_TEST(PlanarCells, EdgesCloseEachCell) {
  VolumeMesh const mesh = make_planar_mesh(12, 0.45);
  auto const cell_count = static_cast<std::size_t>(mesh.cells.size());
  std::vector<double> coordinates(2 * mesh.nodes.size());
  for (std::size_t i = 0; i < coordinates.size(); ++i) coordinates[i] = mesh.nodes[i / 2][int(i % 2)];
  auto const storage = to_device(exec, coordinates);
  Array2d<Exec, double> const nodes(storage.data(), mesh.nodes.size(), 2);
  auto const cells = make_mixed_connectivity(exec, mesh.cells, mesh.nodes.size());
  auto const faces = extract_faces(exec, nodes, cells);
  auto const owner = to_host(exec, faces.owner);
  auto const neighbor = to_host(exec, faces.neighbor);
  auto residuals =
      collect_output<double>(exec, cell_count, [&](auto const& out) { volumes(exec, nodes, cells, out); });
  auto const vectors = collect_output<Vec3d>(
      exec, faces.size(), [&](auto const& out) { area_vectors(exec, nodes, faces.polygons, out); });
  auto const unit_normals = collect_output<Vec3d>(exec, faces.size(), [&](auto const& out) {
    normals(exec, nodes, faces.polygons, Dimension::two, out);
  });
  auto const lengths = collect_output<double>(
      exec, faces.size(), [&](auto const& out) { areas(exec, nodes, faces.polygons, out); });
  Array2d<Exec, double> const midpoint_view("midpoints", faces.size(), 2);
  face_centroids(exec, nodes, faces.polygons, midpoint_view);
  auto const midpoints = to_host(exec, midpoint_view);
  for (std::size_t f = 0; f < faces.size(); ++f) {
    ASSERT_LT(max_norm(lengths[f] * unit_normals[f] - vectors[f]), 1e-16);
    double const flux = dot(vectors[f], Vec3d{midpoints[2 * f], midpoints[2 * f + 1], 0}) / 2;
    residuals[owner[f]] -= flux;
    if (neighbor[f] >= 0) residuals[neighbor[f]] += flux;
  }
  for (double const residual : residuals) ASSERT_NEAR(residual, 0, 1e-15);
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "a face of a planar mesh has 2",
                         [&] { areas(exec, nodes, cells, Dimension::two, storage); }));
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "extent 1 is 2",
                         [&] { volumes(exec, nodes, cells, Dimension::three, storage); }));
}

}  // namespace
}  // namespace geokos::test
