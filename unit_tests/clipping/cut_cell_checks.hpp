#pragma once

#include <algorithm>

#include <geokos/clipping.hpp>

#include "support/library_meshes.hpp"

namespace geokos::test {

/// A copy of `CutCells` on the host, with the grid that it belongs to.
struct HostCutCells {
  RegularGrid<double> grid;
  std::vector<double> fractions;
  std::vector<CutCell> cells;

  Vec3<int> get_counts() const {
    return {grid.counts.x - 1, grid.counts.y - 1, std::max(grid.counts.z - 1, 1)};
  }

  Box<double> get_box(Vec3<int> cell) const {
    Box<double> box{grid(cell.x, cell.y, cell.z), grid(cell.x + 1, cell.y + 1, cell.z + 1)};
    if (grid.counts.z == 1) box = {{box.low.x, box.low.y, -0.5}, {box.high.x, box.high.y, 0.5}};
    return box;
  }

  std::size_t get_offset(Vec3<int> cell) const {
    return (cell.z * get_counts().y + cell.y) * get_counts().x + cell.x;
  }

  CutCell const* find_cell(Vec3<int> cell) const {
    auto const found = std::ranges::lower_bound(cells, get_offset(cell), {},
                                                [&](CutCell const& c) { return get_offset(c.index); });
    return found != cells.end() && found->index == cell ? &*found : nullptr;
  }

  void for_each_cell(auto const& visit) const {
    for (int k = 0; k < get_counts().z; ++k) {
      for (int j = 0; j < get_counts().y; ++j) {
        for (int i = 0; i < get_counts().x; ++i) visit(Vec3<int>{i, j, k});
      }
    }
  }

  double compute_volume() const {
    long double volume = 0;
    for_each_cell([&](Vec3<int> cell) {
      Vec3d const extent = get_box(cell).extent();
      volume += fractions[get_offset(cell)] * extent.x * extent.y * extent.z;
    });
    return static_cast<double>(volume);
  }

  double compute_area() const {
    double area = 0;
    for (CutCell const& cell : cells) area += cell.boundary_area;
    return area;
  }
};

/// Checks the ranges of a cut cell, and that its faces agree with its neighbors bit for bit.
inline void check_cut_cell(HostCutCells const& result, CutCell const& cell) {
  Box<double> const box = result.get_box(cell.index);
  ASSERT_EQ(result.find_cell(cell.index), &cell);
  ASSERT_EQ(cell.solid_fraction, result.fractions[result.get_offset(cell.index)]);
  ASSERT_TRUE(cell.solid_fraction >= 0 && cell.solid_fraction <= 1);
  ASSERT_TRUE(box.contains(cell.solid_centroid) && box.contains(cell.fluid_centroid) &&
              box.contains(cell.boundary_centroid));
  for (int face = 0; face < 6; ++face) {
    ASSERT_TRUE(cell.apertures[face] >= 0 && cell.apertures[face] <= 1);
    ASSERT_TRUE(box.contains(cell.aperture_centroids[face]));
    Vec3<int> index = cell.index;
    index[face / 2] += face % 2 == 0 ? -1 : 1;
    if (index[face / 2] < 0 || index[face / 2] == result.get_counts()[face / 2]) continue;
    if (CutCell const* const neighbor = result.find_cell(index)) {
      ASSERT_EQ(cell.apertures[face], neighbor->apertures[face ^ 1]);
      ASSERT_EQ(cell.aperture_centroids[face], neighbor->aperture_centroids[face ^ 1]);
    } else {
      ASSERT_EQ(cell.apertures[face], 1 - result.fractions[result.get_offset(index)]);
    }
  }
}

/// Copies a result, and checks the invariants that hold for any input.
template <class Exec, class Result>
HostCutCells copy_and_check(Exec const& exec, RegularGrid<double> const& grid, Result const& cut) {
  HostCutCells const result{grid, to_host(exec, cut.solid_fractions), to_host(exec, cut.cells)};
  for (CutCell const& cell : result.cells) {
    check_cut_cell(result, cell);
    if (testing::Test::HasFailure()) return result;
  }
  int partial_count = 0;
  result.for_each_cell([&](Vec3<int> cell) {
    double const fraction = result.fractions[result.get_offset(cell)];
    partial_count += int{fraction != 0 && fraction != 1 && result.find_cell(cell) == nullptr};
  });
  EXPECT_EQ(partial_count, 0);
  return result;
}

template <class Exec>
HostCutCells cut_mesh(Exec const& exec, Mesh const& mesh, RegularGrid<double> const& grid) {
  return copy_and_check(exec, grid, compute_cut_cells(exec, make_surface(exec, mesh), grid));
}

/// The grid of `cell_count` cubed cells over [-half_width, half_width]^3.
inline RegularGrid<double> make_cubic_grid(int cell_count, double half_width) {
  return {Vec3d::filled(-half_width), Vec3d::filled(2 * half_width / cell_count),
          Vec3<int>::filled(cell_count + 1)};
}

inline Mesh make_box_mesh(Box<double> const& box) {
  Mesh mesh = make_cube();
  for (Vec3d& vertex : mesh.vertices) {
    for (int axis = 0; axis < 3; ++axis) vertex[axis] = (vertex[axis] < 0 ? box.low : box.high)[axis];
  }
  return mesh;
}

}  // namespace geokos::test
