#include "locate_results.hpp"
#include "support/recorder.hpp"

namespace geokos::test {
namespace {

using enum CellKind;

BACKEND_TEST(Update, CellMesh) {
  Random random(507);
  VolumeMesh const mesh = make_block_mesh(12, {tetrahedron}, 0.2);
  auto cell_mesh = make_cell_mesh(exec, mesh);
  EXPECT_LE(cell_mesh.bytes(), 24 * mesh.nodes.size() + (16 + 100) * std::size_t(mesh.cells.size()));
  auto const copy = cell_mesh;
  for (bool const is_large_motion : {false, true}) {
    VolumeMesh const moved = map_nodes(mesh, [&](Vec3d p) {
      return is_large_motion ? Vec3d{p.y + p.x, p.z - p.x, p.x} : 1.2 * p + 0.01 * std::sin(5 * p.x) + 100;
    });
    auto const nodes = to_device(exec, moved.nodes);
    Recording const recording = record_events(exec, [&] { cell_mesh.update(exec, nodes); });
    EXPECT_EQ(recording.violations, "");
    EXPECT_EQ(recording.allocated_bytes > 0, is_large_motion);
    std::vector<Vec3d> non_finite = moved.nodes;
    non_finite.back().x = INFINITY;
    EXPECT_TRUE(fails_with(Errc::non_finite_vertex, "vertex",
                           [&] { cell_mesh.update(exec, to_device(exec, non_finite)); }));
    auto const points = random.next_points(300, 1, moved.nodes[moved.nodes.size() / 2]);
    EXPECT_EQ(locate_points(exec, copy, moved.nodes, points).cells, locate_brute_force(moved, points));
  }
}

BACKEND_TEST(Update, SparseMeshFindsEveryNodeAndCentroid) {
  // Each is a thin band in its box, and has enough cells for an occupancy grid.
  for (VolumeMesh const& cube :
       {make_block_mesh(12, {CellKind::tetrahedron}, 0.2), make_planar_mesh(82, 0.2)}) {
    auto const bend = [&](double slope) {
      bool const is_planar = cube.nodes.front().z == cube.nodes.back().z;
      return map_nodes(cube, [=](Vec3d p) {
        return Vec3d{p.x + 1e6, slope * p.x + p.y / 16, is_planar ? 0 : p.x + p.z / 16};
      });
    };
    auto mesh = make_cell_mesh(exec, bend(1));
    for (double const slope : {1, -2}) {
      VolumeMesh const band = bend(slope);
      mesh.update(exec, to_device(exec, band.nodes));
      ASSERT_NE(mesh.impl_data().occupancy.bits, nullptr);
      std::vector<Vec3d> points = band.nodes;
      for (int cell = 0; cell < band.cells.size(); ++cell) {
        Vec3d& centroid = points.emplace_back();
        for (int const node : band.cells[cell]) centroid += band.nodes[node] / band.cells[cell].size();
      }
      auto const cells = collect_output<int>(exec, points.size(), [&](auto const& output) {
        locate(exec, mesh, to_device(exec, points), output);
      });
      EXPECT_EQ(std::ranges::count(cells, -1), 0);
    }
  }
}

}  // namespace
}  // namespace geokos::test
