#pragma once

#include <geokos/clipping/detail/boundary_triangles.hpp>
#include <geokos/clipping/detail/grid_planes.hpp>

// Lists a superset of the cells that a triangle intersects. The unit of work is a slab: one layer of cells
// across the axis on which the triangle spans the most. So a slab's cost is linear in the grid's resolution.
// No rounded product feeds a plain sum, so the result does not depend on a compiler's contractions.

namespace geokos::impl {

/// The cells that the bounding box of a triangle touches.
struct TriangleFootprint {
  CellInterval intervals[3];

  KOKKOS_INLINE_FUNCTION static TriangleFootprint find(GridPlanes const& grid,
                                                       BoundaryTriangle const& triangle) {
    Box<double> const box = make_bounding_box(triangle.corners[0], triangle.corners[1], triangle.corners[2]);
    TriangleFootprint footprint{};
    GEOKOS_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      footprint.intervals[axis] = grid.axes[axis].find_cells(box.low[axis], box.high[axis]);
      if (triangle.weight == 0 || footprint.intervals[axis].size() == 0) return {};
    }
    return footprint;
  }

  KOKKOS_FORCEINLINE_FUNCTION int get_slab_axis() const {
    int const axis = intervals[1].size() > intervals[0].size() ? 1 : 0;
    return intervals[2].size() > intervals[axis].size() ? 2 : axis;
  }

  /// Whether it is cheaper to clip the triangle by each cell than to rasterize it.
  KOKKOS_FORCEINLINE_FUNCTION bool is_small() const {
    return intervals[0].size() + intervals[1].size() + intervals[2].size() <= 5;
  }

  /// A small footprint is one slab.
  KOKKOS_FORCEINLINE_FUNCTION int get_slab_count() const {
    return is_small() ? min(intervals[0].size(), 1) : intervals[get_slab_axis()].size();
  }
};

class SlabRasterizer {
 public:
  KOKKOS_INLINE_FUNCTION SlabRasterizer(GridPlanes const& grid, BoundaryTriangle const& triangle,
                                        TriangleFootprint const& footprint)
      : grid_(grid),
        corners_(triangle.corners),
        footprint_(footprint),
        slab_axis_(footprint.get_slab_axis()) {}

  /// Calls `visit(cell)` for the cells of the triangle's slab number `slab`.
  template <class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_cell(int slab, Visit const& visit) const {
    if (!footprint_.is_small()) return rasterize_slab(slab, visit);
    auto const& [columns, rows, layers] = footprint_.intervals;
    for (int k = layers.begin; k < layers.end; ++k) {
      for (int j = rows.begin; j < rows.end; ++j) {
        for (int i = columns.begin; i < columns.end; ++i) visit(Vec3<int>{i, j, k});
      }
    }
  }

 private:
  /// It bounds the relative error of the few operations that give a coordinate.
  static constexpr double error_factor = 128 * roundoff<double>;

  template <class Visit>
  KOKKOS_INLINE_FUNCTION void rasterize_slab(int slab, Visit const& visit) const {
    Vec3<int> cell{};
    cell[slab_axis_] = footprint_.intervals[slab_axis_].begin + slab;
    int const next_axis = (slab_axis_ + 1) % 3;
    int const last_axis = (slab_axis_ + 2) % 3;

    // The triangle's plane gives the depth as a function of the other two coordinates.
    Vec3d const u = corners_[1] - corners_[0];
    Vec3d const v = corners_[2] - corners_[0];
    double const size = max(max_norm(u), max_norm(v));
    Vec3d const normal = cross_accurate(u * get_scale(size).factor, v * get_scale(size).factor);
    int const depth_axis = abs(normal[next_axis]) > abs(normal[last_axis]) ? next_axis : last_axis;
    int const strip_axis = next_axis + last_axis - depth_axis;
    Vec3d slopes = normal / -normal[depth_axis];
    double const origin = corners_[0][depth_axis];
    double const margin = error_factor * fma(size, max_norm(slopes), abs(origin));
    slopes[depth_axis] = 0;

    Box<double> const bounds = bound_slab(cell[slab_axis_]);
    CellInterval const strips = find_cells(strip_axis, bounds.low[strip_axis], bounds.high[strip_axis]);
    for (cell[strip_axis] = strips.begin; cell[strip_axis] < strips.end; ++cell[strip_axis]) {
      double const* const planes = grid_.axes[strip_axis].positions + cell[strip_axis];
      Vec3d low = bounds.low;
      Vec3d high = bounds.high;
      low[strip_axis] = max(low[strip_axis], planes[0]);
      high[strip_axis] = min(high[strip_axis], planes[1]);
      Vec3d const from = multiply_components(slopes, low - corners_[0]);
      Vec3d const to = multiply_components(slopes, high - corners_[0]);
      Vec3d const lowest = component_min(from, to);
      Vec3d const highest = component_max(from, to);
      // If a slope is not finite, `min` and `max` return their second argument.
      CellInterval const depths =
          find_cells(depth_axis, max(origin + (lowest.x + lowest.y + lowest.z - margin), low[depth_axis]),
                     min(origin + (highest.x + highest.y + highest.z + margin), high[depth_axis]));
      for (cell[depth_axis] = depths.begin; cell[depth_axis] < depths.end; ++cell[depth_axis]) visit(cell);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static Vec3d multiply_components(Vec3d a, Vec3d b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
  }

  KOKKOS_FORCEINLINE_FUNCTION CellInterval find_cells(int axis, double low, double high) const {
    CellInterval const cells = grid_.axes[axis].find_cells(low, high);
    return {max(cells.begin, footprint_.intervals[axis].begin),
            min(cells.end, footprint_.intervals[axis].end)};
  }

  /// A box that contains the part of the triangle in the layer `index`.
  KOKKOS_INLINE_FUNCTION Box<double> bound_slab(int index) const {
    double const low = grid_.axes[slab_axis_].positions[index];
    double const high = grid_.axes[slab_axis_].positions[index + 1];
    Box<double> bounds;
    Vec3d magnitude{};
    for (int k = 0; k < 3; ++k) {
      Vec3d const start = corners_[k];
      Vec3d const edge = corners_[k == 2 ? 0 : k + 1] - start;
      double const start_height = start[slab_axis_];
      double const end_height = corners_[k == 2 ? 0 : k + 1][slab_axis_];
      magnitude = component_max(magnitude, component_abs(start));
      if (low <= start_height && start_height <= high) bounds.include(start);
      for (double const plane : Kokkos::Array<double, 2>{low, high}) {
        if ((start_height < plane) != (end_height < plane))
          bounds.include(multiply_add((plane - start_height) / edge[slab_axis_], edge, start));
      }
    }
    return {bounds.low - error_factor * magnitude, bounds.high + error_factor * magnitude};
  }

  GridPlanes const& grid_;
  Kokkos::Array<Vec3d, 3> const& corners_;
  TriangleFootprint const& footprint_;
  int slab_axis_;
};

}  // namespace geokos::impl
