#include <numeric>

#include <geokos/linalg/interpolation_matrix.hpp>

#include "matrices.hpp"
#include "support/general_meshes.hpp"

namespace geokos::test {

template <class Exec>
struct LocatedPoints {
  CellMesh<double, typename Exec::memory_space> mesh;
  Array<Exec, int> cells;
  Array<Exec, Vec3d> coordinates;

  LocatedPoints(Exec const& exec, VolumeMesh const& input, std::vector<Vec3d> const& points)
      : mesh(exec, to_device(exec, input.nodes),
             make_mixed_connectivity(exec, input.cells, input.nodes.size())),
        cells("cells", points.size()),
        coordinates("coordinates", points.size()) {
    locate(exec, mesh, to_device(exec, points), cells, coordinates);
  }
};

BACKEND_TEST(InterpolationMatrix, ReproducesLinearFieldsAndConservesSums) {
  Random random(83);
  using enum CellKind;
  for (VolumeMesh const& mesh :
       {make_block_mesh(5, {tetrahedron}, 0.2), make_block_mesh(4, {hexahedron, pyramid, wedge}, 0.15),
        make_planar_mesh(6, 0.2),
        merge_polygons(make_planar_mesh(6, 0.2), group_planar_cells(make_planar_mesh(6, 0.2), 6))}) {
    auto const points = random.next_points(2000, 0.5, Vec3d::filled(0.5));
    LocatedPoints const located(exec, mesh, points);
    auto const matrix = linalg::interpolation_matrix(exec, located.mesh, located.cells, located.coordinates);
    for (auto const& [position, weight] : entries_to_host(exec, matrix)) ASSERT_GT(weight, -1e-14);

    Vec3d const slope{2, -3, located.mesh.is_planar() ? 0.0 : 5.0};
    std::vector<double> nodal, charges;
    for (Vec3d const node : mesh.nodes) nodal.push_back(1 + dot(slope, node));
    auto const values = multiply_vector(exec, "N", matrix, nodal);
    for (std::size_t i = 0; i < points.size(); ++i) {
      ASSERT_NEAR(values[i], 1 + dot(slope, points[i]), 1e-13);
      charges.push_back(random.next_real());
    }

    auto const nodal_sums = multiply_vector(exec, "T", matrix, charges);
    auto const deposited = collect_output<double>(exec, nodal.size(), [&](auto const& out) {
      deposit(exec, located.mesh, located.cells, located.coordinates, to_device(exec, charges), out);
    });
    EXPECT_NEAR(std::accumulate(nodal_sums.begin(), nodal_sums.end(), 0.0),
                std::accumulate(charges.begin(), charges.end(), 0.0), 1e-11);
    for (std::size_t i = 0; i < nodal_sums.size(); ++i) ASSERT_NEAR(nodal_sums[i], deposited[i], 1e-12);
  }
}

BACKEND_TEST(InterpolationMatrix, CollapsedCellsAndPointsOutside) {
  VolumeMesh wedge{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}}, {}};
  wedge.cells.add({3, 4, 5, 5, 0, 1, 2, 2});
  LocatedPoints const located(exec, wedge, {{2, 2, 2}, {0.25, 0.5, 0.5}});
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "1 of the 2 points have no cell", [&] {
    linalg::interpolation_matrix(exec, located.mesh, located.cells, located.coordinates);
  }));
  Entries const entries =
      entries_to_host(exec, linalg::interpolation_matrix(exec, located.mesh, located.cells,
                                                         located.coordinates, {.allow_outside = true}));
  ASSERT_EQ(entries.size(), 6U);
  for (int node = 0; node < 6; ++node)
    EXPECT_NEAR(entries.at({1, node}), node % 3 == 2 ? 0.25 : 0.125, 1e-14);

  auto const rejects = [&](Errc code, std::string const& substring, std::vector<int> const& cells) {
    return fails_with(code, substring, [&] {
      linalg::interpolation_matrix(exec, located.mesh, to_device(exec, cells), located.coordinates);
    });
  };
  EXPECT_TRUE(rejects(Errc::index_out_of_range, "entry 1", {0, 1}));
  EXPECT_TRUE(rejects(Errc::wrong_extent, "coordinates", {0}));
}

}  // namespace geokos::test
