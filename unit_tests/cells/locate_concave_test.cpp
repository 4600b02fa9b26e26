#include "locate_results.hpp"

namespace geokos::test {
namespace {

/// The base of the cells below is a quadrilateral with a reflex corner at (`reflex`, `reflex`) if that is
/// below 0.5. Cell 0 has that base, and cell 1 is the wedge or tetrahedron over the rest of the unit
/// triangle.
VolumeMesh make_reflex_corner_mesh(CellKind kind, double reflex) {
  VolumeMesh mesh{{{0, 0, 0}, {1, 0, 0}, {reflex, reflex, 0}, {0, 1, 0}}, {}};
  if (kind == CellKind::pyramid) {
    mesh.nodes.push_back({0, 0, 1});
    mesh.cells.add({0, 1, 2, 3, 4});
    mesh.cells.add({1, 3, 2, 4});
  } else {
    for (int k = 0; k < 4; ++k) mesh.nodes.push_back(mesh.nodes[k] + Vec3d::unit_z());
    mesh.cells.add({0, 1, 2, 3, 4, 5, 6, 7});
    mesh.cells.add({1, 3, 2, 5, 7, 6});
  }
  return mesh;
}

BACKEND_TEST(LocateConcave, APointInAFoldGetsTheNeighbor) {
  Random random(530);
  for (CellKind const kind : {CellKind::hexahedron, CellKind::pyramid}) {
    VolumeMesh const mesh = make_reflex_corner_mesh(kind, 0.125);
    std::vector<Vec3d> points;
    std::vector<int> expected;
    for (Vec3d const p : random.next_points(500, 0.2, {0.25, 0.25, 0.5})) {
      double const scale = kind == CellKind::pyramid ? 1 - p.z : 1;
      points.push_back({p.x * scale, p.y * scale, p.z});
      expected.push_back(int{p.x + 7 * p.y > 1 && 7 * p.x + p.y > 1});
    }
    auto updated = make_cell_mesh(exec, make_reflex_corner_mesh(kind, 0.75));
    updated.update(exec, to_device(exec, mesh.nodes));
    for (auto const& cell_mesh : {make_cell_mesh(exec, mesh), updated}) {
      LocateResult const found =
          locate_points(exec, cell_mesh, mesh.nodes, points, std::vector<int>(points.size(), 0));
      EXPECT_EQ(found.cells, expected);
      expect_all_located(mesh, points, found);
    }
  }
}

BACKEND_TEST(LocateConcave, TangledCellsMatchTheWindingNumberOfTheirFaces) {
  Random random(531);
  for (CellKind const kind : {CellKind::hexahedron, CellKind::wedge, CellKind::pyramid}) {
    int mismatch_count = 0;
    for (int trial = 0; trial < 40; ++trial) {
      VolumeMesh const block = make_block_mesh(1, {kind}, 0);
      VolumeMesh mesh{block.nodes, {}};
      mesh.cells.add({block.cells[0].begin(), block.cells[0].end()});
      mesh.nodes[mesh.cells[0][trial % 4]] += 1.2 * random.next_vector();
      impl::AnyCell cell{kind, {}};
      for (int k = 0; k < cell.size(); ++k) cell.nodes[k] = mesh.nodes[mesh.cells[0][k]];
      // The images of reference points cover the cell and its folds.
      std::vector<Vec3d> points = random.next_points(200, 0.499, {0.5, 0.5, 0.5});
      for (Vec3d& p : points) {
        p.y *= kind == CellKind::wedge ? 1 - p.x : 1;
        p = cell.nodes[0] + cell.get_map()(p);
      }
      auto const found = locate_points(exec, mesh, points).cells;
      for (std::size_t i = 0; i < points.size(); ++i)
        mismatch_count += int{(found[i] == 0) != impl::is_in_cell(points[i], cell)};
    }
    EXPECT_EQ(mismatch_count, 0) << "node count " << static_cast<int>(kind);
  }
}

}  // namespace
}  // namespace geokos::test
