#pragma once

#include <algorithm>
#include <array>

#include <geokos/clipping/cut_cell_results.hpp>
#include <geokos/parallel/detail/offsets.hpp>
#include <geokos/shapes/box.hpp>

// Every grid becomes three arrays of planes, which form the working grid. That has only the planes of the
// requested boxes, so one wide cell spans each gap between them. On the x axis, it starts with a ghost cell
// that holds the part of the surface in front of the grid.

namespace geokos::impl {

/// The cells of an axis from `begin` up to `end`.
struct CellInterval {
  int begin, end;

  KOKKOS_FORCEINLINE_FUNCTION int size() const { return max(end - begin, 0); }
};

struct AxisPlanes {
  double const* positions;
  int const* grid_indices;  ///< of each plane in the caller's grid
  int cell_count;
  double guess_origin, guess_density;  ///< they predict the index of a plane if the spacing is uniform

  /// The cells that touch [low, high].
  KOKKOS_FORCEINLINE_FUNCTION CellInterval find_cells(double low, double high) const {
    int const end = count_planes_below(high);
    return {max(count_planes_below(low) - 1, 0),
            end < cell_count && positions[end] == high ? end + 1 : min(end, cell_count)};
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int count_planes_below(double x) const {
    auto const guess = static_cast<int>(clamp((x - guess_origin) * guess_density, 0.0, cell_count - 1.0));
    if (positions[guess] < x && x <= positions[guess + 1]) return guess + 1;
    return count_less(positions, cell_count + 1, x);
  }
};

struct GridPlanes {
  AxisPlanes axes[3];
  bool is_planar;  ///< if so, there is one layer from z = 0 to 1

  /// The index of a row of cells along x.
  KOKKOS_FORCEINLINE_FUNCTION int get_row(Vec3<int> cell) const {
    return cell.z * axes[1].cell_count + cell.y;
  }

  KOKKOS_FORCEINLINE_FUNCTION Index get_key(int row, int column) const {
    return Index{row} * axes[0].cell_count + column;
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec3<int> get_cell(Index key) const {
    auto const row = static_cast<int>(key / axes[0].cell_count);
    return {static_cast<int>(key % axes[0].cell_count), row % axes[1].cell_count, row / axes[1].cell_count};
  }

  KOKKOS_FORCEINLINE_FUNCTION Box<double> get_box(Vec3<int> cell) const {
    return {{axes[0].positions[cell.x], axes[1].positions[cell.y], axes[2].positions[cell.z]},
            {axes[0].positions[cell.x + 1], axes[1].positions[cell.y + 1], axes[2].positions[cell.z + 1]}};
  }
};

using HostPlanes = std::array<std::vector<double>, 3>;

/// The planes of the first `dimension` axes of a grid. Throws unless they are finite and ascending.
template <ExecutionSpace Exec, Grid G, class MemorySpace>
GEOKOS_LAUNCHER HostPlanes copy_grid_planes(Exec const& exec, G const& grid, int dimension,
                                            Arena<MemorySpace>& scratch) {
  HostPlanes planes{{{}, {}, {0, 1}}};
  for (int axis = 0; axis < dimension; ++axis) {
    if (grid.extent(axis) >= 2) continue;
    throw_error(Errc::wrong_extent, "grid: extent ", axis, " is ", grid.extent(axis),
                "; expected at least 2 points");
  }
  if (grid.extent(2) < 1)
    throw_error(Errc::wrong_extent, "grid: extent 2 is ", grid.extent(2), "; expected 1");
  for (int axis = 0; axis < dimension; ++axis) {
    auto const scope = scratch.open_scope();
    auto const positions = scratch.template allocate_array<double>(exec, grid.extent(axis));
    Kokkos::parallel_for(
        "geokos::compute_cut_cells::planes", make_range(exec, grid.extent(axis)), KOKKOS_LAMBDA(int i) {
          positions(i) = widen(grid(axis == 0 ? i : 0, axis == 1 ? i : 0, axis == 2 ? i : 0)[axis]);
        });
    std::vector<double> const& values = planes[axis] = copy_to_host(exec, positions);
    for (std::size_t i = 1; i < values.size(); ++i) {
      if (values[i] > values[i - 1] && is_finite(values[i] - values[i - 1])) continue;
      throw_error(Errc::invalid_argument, "grid: the points ", i - 1, " and ", i, " of axis ", axis,
                  " are at ", values[i - 1], " and ", values[i],
                  "; expected finite, strictly ascending coordinates");
    }
  }
  return planes;
}

inline Vec3<int> count_cells(HostPlanes const& planes) {
  auto const count = [&](int axis) { return static_cast<int>(planes[axis].size()) - 1; };
  return {count(0), count(1), count(2)};
}

inline void validate_boxes(std::vector<CellRange> const& boxes, Vec3<int> cell_counts) {
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    auto const [begin, end] = boxes[i];
    for (int axis = 0; axis < 3; ++axis) {
      if (0 <= begin[axis] && begin[axis] < end[axis] && end[axis] <= cell_counts[axis]) continue;
      throw_error(Errc::index_out_of_range, "boxes[", i, "] is [", begin[axis], ", ", end[axis], ") on axis ",
                  axis, "; expected 0 <= begin < end <= ", cell_counts[axis]);
    }
  }
}

/// The working grid on the host.
class WorkingGrid {
 public:
  /// There is at least one box. The surface has no point below `lowest_x`.
  WorkingGrid(HostPlanes const& planes, std::vector<CellRange> const& boxes, double lowest_x) {
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<bool> is_used(planes[axis].size());
      for (CellRange const& box : boxes)
        std::fill(is_used.begin() + box.begin[axis], is_used.begin() + box.end[axis] + 1, true);
      for (int i = 0; i < std::ssize(is_used); ++i) {
        if (!is_used[i]) continue;
        positions_[axis].push_back(planes[axis][i]);
        grid_indices_[axis].push_back(i);
      }
    }
    std::vector<double>& x = positions_[0];
    double const lowest = min(lowest_x, x[0]);
    x.insert(x.begin(), lowest - (abs(lowest) + (x[1] - x[0])));
    grid_indices_[0].insert(grid_indices_[0].begin(), -1);
    Vec3<int> const counts = count_cells(positions_);
    check_limit("compute_cut_cells", "rows of cells along x", Index{counts.y} * counts.z, INT32_MAX);
  }

  /// The working index of the first cell of one of the boxes.
  Vec3<int> find_begin(CellRange const& box) const {
    auto const find = [&](int axis) {
      return static_cast<int>(std::ranges::lower_bound(grid_indices_[axis], box.begin[axis]) -
                              grid_indices_[axis].begin());
    };
    return {find(0), find(1), find(2)};
  }

  template <ExecutionSpace Exec, class MemorySpace>
  GridPlanes copy_to_device(Exec const& exec, bool is_planar, Arena<MemorySpace>& scratch) const {
    GridPlanes planes{{}, is_planar};
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<double> const& positions = positions_[axis];
      int const cell_count = count_cells(positions_)[axis];
      int const first = axis == 0 ? 1 : 0;
      double const spacing = (positions.back() - positions[first]) / (cell_count - first);
      planes.axes[axis] = {copy_to_arena(exec, positions, scratch).data(),
                           copy_to_arena(exec, grid_indices_[axis], scratch).data(), cell_count,
                           positions[first] - first * spacing, 1 / spacing};
    }
    return planes;
  }

 private:
  HostPlanes positions_;
  std::array<std::vector<int>, 3> grid_indices_;
};

}  // namespace geokos::impl
