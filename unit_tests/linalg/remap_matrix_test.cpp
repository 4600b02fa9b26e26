#include <geokos/clipping.hpp>
#include <geokos/linalg/remap_matrix.hpp>

#include "matrices.hpp"
#include "support/library_meshes.hpp"

namespace geokos::test {

BACKEND_TEST(RemapMatrix, MatchesRemapFieldAndItsTranspose) {
  Random random(21);
  VolumeMesh const source = make_block_mesh(3, {CellKind::tetrahedron}, 0.2);
  VolumeMesh const target =
      map_nodes(make_block_mesh(4, {CellKind::tetrahedron}, 0.2), [](Vec3d p) { return p + 0.3; });
  auto const overlaps = compute_overlaps(exec, make_cell_mesh(exec, source), make_cell_mesh(exec, target));
  std::vector<double> values(source.cells.size());
  for (double& value : values) value = random.next_real();
  for (Quantity const quantity : {Quantity::intensive, Quantity::extensive}) {
    for (PartialCells const partial : {PartialCells::conserve_integral, PartialCells::preserve_constants}) {
      auto const expected = collect_output<double>(exec, target.cells.size(), [&](auto const& output) {
        remap_field(exec, overlaps, to_device(exec, values), output,
                    {.quantity = quantity, .partial_cells = partial, .fill_value = 0});
      });
      auto const matrix = linalg::remap_matrix(exec, overlaps, {quantity, partial});
      auto const product = multiply_vector(exec, "N", matrix, values);
      for (std::size_t cell = 0; cell < expected.size(); ++cell)
        ASSERT_NEAR(product[cell], expected[cell], 1e-14);

      Entries transposed;
      for (auto const& [at, weight] : entries_to_host(exec, matrix))
        transposed[{at.second, at.first}] = weight;
      EXPECT_EQ(entries_to_host(exec, linalg::transposed_remap_matrix(exec, overlaps, {quantity, partial})),
                transposed);
    }
  }
}

}  // namespace geokos::test
