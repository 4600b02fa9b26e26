#include <array>

#include <geokos/io/to_view.hpp>
#include <geokos/topology/check_surface.hpp>

#include "support/backends.hpp"
#include "support/meshes.hpp"

namespace geokos::test {

BACKEND_TEST(SurfaceChecks, ReportEachDefect) {
  auto const check_mesh = [&](Mesh const& mesh) {
    return check_surface(exec, io::to_view(exec, mesh.vertices), io::to_view(exec, mesh.triangles));
  };
  auto const clean = check_mesh(unweld_mesh(make_octahedron()));
  EXPECT_TRUE(clean.is_closed && clean.is_watertight() && clean.flipped_faces.empty() &&
              clean.repeated_faces.empty());
  EXPECT_EQ(clean.repeated_vertices, 18);

  Mesh mesh = merge_meshes(make_octahedron(), {{{5, 0, 0}, {6, 0, 0}, {8, 0, 0}}, {{0, 1, 2}}});
  std::swap(mesh.triangles[6].x, mesh.triangles[6].y);
  mesh.triangles.push_back({4, 2, 0});
  auto const report = check_mesh(mesh);
  using Edges = std::vector<std::array<int, 2>>;
  EXPECT_EQ(report.boundary_edges, (Edges{{6, 7}, {6, 8}, {7, 8}}));
  EXPECT_EQ(report.non_manifold_edges, (Edges{{0, 2}, {0, 4}, {2, 4}}));
  EXPECT_EQ(report.flipped_faces, std::vector{6});
  EXPECT_EQ(report.zero_area_faces, std::vector{8});
  EXPECT_EQ(report.repeated_faces, std::vector{9});
  EXPECT_EQ(report.components, 2);
  EXPECT_EQ(
      check_mesh(merge_meshes(make_octahedron(), transform_mesh(make_octahedron(), 1, {2, 0, 0}))).components,
      2)
      << "they touch at a vertex";
  EXPECT_TRUE(report.is_orientable && !report.is_closed && !check_mesh(make_moebius_strip()).is_orientable);
}

}  // namespace geokos::test
