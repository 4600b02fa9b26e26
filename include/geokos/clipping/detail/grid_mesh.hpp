#pragma once

#include <geokos/cells/cell_mesh.hpp>
#include <geokos/clipping/detail/grid_planes.hpp>

namespace geokos::impl {

/// The cells between the points of a grid, with x varying fastest. A grid with one point along z is planar.
template <class MemorySpace, ExecutionSpace Exec, Grid G>
GEOKOS_LAUNCHER CellMesh<double, MemorySpace> build_grid_mesh(Exec const& exec, G const& grid) {
  if constexpr (requires { typename G::memory_space; }) require_accessible<Exec, G>();
  bool const is_planar = grid.extent(2) == 1;
  auto scratch = make_scratch_arena<Exec>();
  Vec3<int> const counts = count_cells(copy_grid_planes(exec, grid, is_planar ? 2 : 3, scratch));
  Index const layer_size = check_limit("compute_overlaps", "cells in a layer of the grid",
                                       Index{counts.x} * counts.y, NodeRef::max_items);
  int const cell_count =
      check_limit("compute_overlaps", "grid cells", layer_size * counts.z, NodeRef::max_items);
  Vec3<int> const sides{grid.extent(0), grid.extent(1), grid.extent(2)};
  int const node_count = sides.x * sides.y * sides.z;
  int const corner_count = is_planar ? 4 : 8;
  Kokkos::View<double* [3], Kokkos::LayoutRight, MemorySpace> const nodes(
      scratch.template allocate_array<double>(exec, Index{3} * node_count).data(), node_count);
  Kokkos::View<int**, Kokkos::LayoutRight, MemorySpace> const cells(
      scratch.template allocate_array<int>(exec, Index{corner_count} * cell_count).data(), cell_count,
      corner_count);
  Kokkos::parallel_for(
      "geokos::compute_overlaps::grid", make_range(exec, node_count), KOKKOS_LAMBDA(int node) {
        Vec3<int> const at{node % sides.x, node / sides.x % sides.y, node / sides.x / sides.y};
        store(nodes, node, widen(grid(at.x, at.y, at.z)));
        if (at.x >= counts.x || at.y >= counts.y || at.z >= counts.z) return;
        for (int k = 0; k < corner_count; ++k)
          cells(at.x + counts.x * (at.y + counts.y * at.z), k) =
              node + (k ^ k >> 1) % 2 + sides.x * (k / 2 % 2 + sides.y * (k / 4));
      });
  return CellMesh<double, MemorySpace>(exec, nodes, cells, is_planar ? Dimension::two : Dimension::three);
}

}  // namespace geokos::impl
