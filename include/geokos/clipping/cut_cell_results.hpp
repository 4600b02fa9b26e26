#pragma once

#include <vector>

#include <geokos/clipping/detail/reused_memory.hpp>
#include <geokos/core/grid.hpp>
#include <geokos/core/rows.hpp>

namespace geokos {

/// The cells from `begin` up to, but excluding, `end`.
struct CellRange {
  Vec3<int> begin, end;
};

/// The part of a grid that the boxes of one AMR level cover. The boxes may overlap.
template <Grid G>
struct AmrLevel {
  G grid;
  std::vector<CellRange> boxes;
};

template <Grid G>
AmrLevel(G, std::vector<CellRange>) -> AmrLevel<G>;

/// A cell that contains a part of a solid's boundary. Face 2 axis is its low face on an axis, and face 2 axis
/// + 1 its high one. The centroid of something empty is the center of its face or cell.
struct CutCell {
  Vec3<int> index;
  int tag;  ///< the one with the largest area in the cell; -1 for a cap
  double solid_fraction;
  Vec3d solid_centroid, fluid_centroid;
  double apertures[6];  ///< the fraction of each face that is outside the solid
  Vec3d aperture_centroids[6];
  double boundary_area;
  Vec3d boundary_area_vector;  ///< out of the solid
  Vec3d boundary_centroid;
};

/// A convex part of the boundary in one cell, counterclockwise as seen from the fluid. In 2-D, it is a
/// segment with the solid on its left.
struct CutPolygon {
  std::int64_t first_vertex;  ///< in `CutCellList::polygon_vertices`
  int vertex_count;
  int triangle;   ///< the input triangle or segment that contains it; -1 for a cap
  double weight;  ///< its factor in an integral: 1, unless it shares its area with coincident faces
};

/// The sparse part of the result. A kernel can capture it.
template <class MemorySpace>
struct CutCellList {
  Kokkos::View<CutCell*, MemorySpace> cells;  ///< sorted by k, then j, then i
  Rows<CutPolygon, MemorySpace> polygons;     ///< of each of `cells`, with `CutCellOptions::keep_polygons`
  Kokkos::View<Vec3d*, MemorySpace> polygon_vertices;

  /// The index of cell (i, j, k) in `cells`, or -1 if it is not cut. It is a binary search.
  KOKKOS_INLINE_FUNCTION int find_cell(int i, int j, int k) const {
    int begin = 0;
    for (int end = cells.extent_int(0); begin < end;) {
      int const middle = begin + (end - begin) / 2;
      Vec3<int> const index = cells(middle).index;
      int const order = index.z != k ? index.z - k : index.y != j ? index.y - j : index.x - i;
      if (order == 0) return middle;
      if (order < 0) {
        begin = middle + 1;
      } else {
        end = middle;
      }
    }
    return -1;
  }
};

template <class MemorySpace>
using SolidFractions = Kokkos::View<double***, Kokkos::LayoutLeft, MemorySpace>;

namespace impl {

/// What a result keeps, so that the next call allocates nothing.
template <class MemorySpace>
struct CutCellMemory {
  ReusedArray<CutCell, MemorySpace> cells;
  ReusedArray<Index, MemorySpace> polygon_offsets;
  ReusedArray<CutPolygon, MemorySpace> polygons;
  ReusedArray<Vec3d, MemorySpace> polygon_vertices;
  Capacity slabs, pairs, sort_scratch, candidates;
};

}  // namespace impl

/// The result for a grid. A kernel can capture it.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
struct CutCells : CutCellList<MemorySpace> {
  SolidFractions<MemorySpace> solid_fractions;   ///< of every cell
  impl::CutCellMemory<MemorySpace> impl_memory;  ///< not part of the public interface
};

/// The result for an `AmrLevel`. The list has each cut cell of the boxes once, with its index in the grid.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
struct AmrCutCells : CutCellList<MemorySpace> {
  std::vector<SolidFractions<MemorySpace>> solid_fractions;  ///< of each box, indexed from its `begin`
  impl::CutCellMemory<MemorySpace> impl_memory;              ///< not part of the public interface
};

}  // namespace geokos
