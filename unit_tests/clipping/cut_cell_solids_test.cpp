#include <geokos/surface/mass_properties.hpp>

#include "cut_cell_checks.hpp"

namespace geokos::test {
namespace {

template <class Exec>
auto make_polyline_curve(Exec const& exec, std::vector<std::vector<Vec2<double>>> const& polylines) {
  std::vector<double> coordinates;
  std::vector<int> segments;
  for (auto const& polyline : polylines) {
    for (std::size_t i = 0; i < polyline.size(); ++i) {
      int const vertex = static_cast<int>(coordinates.size() / 2);
      if (i > 0) segments.insert(segments.end(), {vertex - 1, vertex});
      coordinates.insert(coordinates.end(), {polyline[i].x, polyline[i].y});
    }
  }
  auto const vertices = to_device(exec, coordinates);
  auto const indices = to_device(exec, segments);
  return Curve(exec, Array2d<Exec, double>(vertices.data(), coordinates.size() / 2, 2),
               Array2d<Exec, int>(indices.data(), segments.size() / 2, 2));
}

}  // namespace

BACKEND_TEST(CutCellSolids, PartsCountOnce) {
  struct Case {
    char const* name;
    Mesh mesh;
    double volume, area;
  };
  Mesh const cube = make_cube();
  Mesh const small_cube = transform_mesh(cube, 0.5);
  Mesh open_cube = cube;
  std::erase_if(open_cube.triangles, [&](Vec3<int> t) {
    return cube.vertices[t.x].z + cube.vertices[t.y].z + cube.vertices[t.z].z == 3;
  });
  Case const cases[] = {
      {"inside out", flip_mesh(cube), 8, 24},
      {"repeated", merge_meshes(cube, cube), 8, 24},
      {"double-sided", merge_meshes(cube, flip_mesh(cube)), 8, 24},
      {"buried part", merge_meshes(cube, small_cube), 8, 24},
      {"cavity", merge_meshes(cube, flip_mesh(small_cube)), 7, 30},
      {"touching", merge_meshes(cube, transform_mesh(cube, 0.25, {1.25, 0.1, 0})), 8.125, 25},
      {"overlapping", merge_meshes(cube, transform_mesh(cube, 0.5, {1, 1, 1})), 8.875, 28.5},
      {"coplanar overlap", merge_meshes(cube, transform_mesh(cube, 1, {0.5, 0, 0})), 10, 28},
      {"capped", open_cube, 8, 24},
      {"fin", merge_meshes(cube, {{{1, 0, 0}, {1.5, 0, 0}, {1, 0.5, 0}}, {{0, 1, 2}}}), 8, 24},
  };
  for (Case const& test_case : cases) {
    for (int const cell_count : {1, 7, 8}) {
      HostCutCells const result = cut_mesh(exec, test_case.mesh, make_cubic_grid(cell_count, 2));
      EXPECT_NEAR(result.compute_volume(), test_case.volume, 1e-13) << test_case.name;
      EXPECT_NEAR(result.compute_area(), test_case.area, 1e-12) << test_case.name;
    }
  }
}

BACKEND_TEST(CutCellSolids, OverlappingSpheresHaveTheVolumeOfTheirSolid) {
  Mesh const mesh = merge_meshes(make_sphere(6), transform_mesh(make_sphere(5), 0.7, {0.61, 0.52, -0.33}));
  double const expected = mass_properties(exec, make_surface(exec, mesh)).volume;
  EXPECT_NEAR(cut_mesh(exec, mesh, make_cubic_grid(23, 1.5)).compute_volume(), expected, 1e-13 * expected);
}

BACKEND_TEST(CutCellSolids, CracksAreBridged) {
  // Each face of the cube shrinks by 1% in its own plane, so the cracks chamfer the edges.
  Mesh mesh = unweld_mesh(make_cube());
  for (auto const [a, b, c] : mesh.triangles) {
    Vec3d const normal = unit_normal(mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]);
    for (int const vertex : {a, b, c}) mesh.vertices[vertex] = 0.99 * mesh.vertices[vertex] + 0.01 * normal;
  }
  double const volume = cut_mesh(exec, mesh, make_cubic_grid(30, 1.01)).compute_volume();
  EXPECT_NEAR(volume, 8, 4e-3);
  EXPECT_NEAR(volume, mass_properties(exec, make_surface(exec, mesh)).volume, 1e-12);
}

BACKEND_TEST(CutCellSolids, FoldedCracksLeaveNoStreaks) {
  Random random(76);
  Mesh mesh = unweld_mesh(make_sphere(6));
  for (Vec3d& vertex : mesh.vertices) vertex += 0.005 * random.next_vector();
  auto const surface = make_surface(exec, mesh);
  auto const fractions =
      to_host(exec, compute_cut_cells(exec, surface, make_cubic_grid(20, 1.1)).solid_fractions);
  auto const expected = cut_mesh(exec, make_sphere(6), make_cubic_grid(20, 1.1)).fractions;
  for (std::size_t i = 0; i < expected.size(); ++i) ASSERT_NEAR(fractions[i], expected[i], 0.1) << i;
}

BACKEND_TEST(CutCellSolids, FaceOnAGridPlaneBelongsToTheFluidCell) {
  HostCutCells const result = cut_mesh(exec, make_cube(), make_cubic_grid(4, 2));
  EXPECT_EQ(result.cells.size(), 24U);
  for (CutCell const& cell : result.cells) {
    EXPECT_EQ(cell.solid_fraction, 0);
    EXPECT_EQ(cell.boundary_area, 1);
    EXPECT_EQ(norm(cell.boundary_area_vector), 1);
    EXPECT_GT(dot(cell.boundary_area_vector, cell.boundary_centroid), 0);
  }
}

BACKEND_TEST(CutCellSolids, OpenSurfaceIsRejectedWithAnEdge) {
  Mesh const sheet{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0.5}}, {{0, 1, 2}}};
  Mesh holed = make_torus(12, 8);
  holed.triangles.erase(holed.triangles.begin() + 20, holed.triangles.begin() + 26);
  for (Mesh const& mesh : {sheet, holed})
    EXPECT_TRUE(fails_with(Errc::invalid_argument, "boundary edge from vertex",
                           [&] { cut_mesh(exec, mesh, make_cubic_grid(4, 2)); }));
}

BACKEND_TEST(CutCellSolids, CurveGivesAreasAndLengths) {
  RegularGrid<double> const grid{{-2, -2, 7}, {0.5, 0.4, 0}, {9, 11, 1}};
  // The square overlaps the clockwise triangle, and its open side is capped.
  auto const curve =
      make_polyline_curve(exec, {{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}, {{0, 0}, {0, 1.5}, {1.5, 0}, {0, 0}}});
  auto const cut = compute_cut_cells(exec, curve, grid, {.keep_polygons = true});
  HostCutCells const result = copy_and_check(exec, grid, cut);
  EXPECT_NEAR(result.compute_volume(), 4.25, 1e-14);
  EXPECT_NEAR(result.compute_area(), 8 + std::sqrt(2.0), 1e-14);

  auto const vertices = to_host(exec, cut.polygon_vertices);
  double enclosed_area = 0;
  for (CutPolygon const& segment : to_host(exec, cut.polygons.values)) {
    ASSERT_EQ(segment.vertex_count, 2);
    enclosed_area += cross(vertices[segment.first_vertex], vertices[segment.first_vertex + 1]).z / 2;
  }
  EXPECT_NEAR(enclosed_area, result.compute_volume(), 1e-14);
  for (CutCell const& cell : result.cells) EXPECT_EQ(cell.fluid_centroid.z, 0);

  auto const line = make_polyline_curve(exec, {{{0, 0}, {1, 0.5}}});
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "it ends at", [&] { compute_cut_cells(exec, line, grid); }));
}

}  // namespace geokos::test
