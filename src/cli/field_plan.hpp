#pragma once

#include <optional>

#include <geokos/core/grid.hpp>
#include <geokos/shapes/box.hpp>

#include "commands.hpp"

namespace geokos::cli {

struct SlicePlane {
  int axis;
  double position;
};

/// Returns the plane of `--slice`, if any, and rejects an output that is not a format of a grid or a slice.
std::optional<SlicePlane> check_field_options(FieldOptions const& options);

/// `box`, padded on each side by a tenth of its longest edge.
Box<double> pad_box(Box<double> const& box);

/// Rejects a grid of `size` to the power of `dimensions` items that exceeds physical memory.
void check_grid_memory(int size, int dimensions, double item_bytes, char const* items);

/// The grid or slice that the options specify, and its output.
class FieldPlan {
 public:
  /// Rejects inconsistent options, and a field of which one layer exceeds physical memory.
  explicit FieldPlan(FieldOptions options);

  /// The grid over `pad_box(box)`. Rejects one that exceeds physical memory.
  RegularGrid<double> make_grid(Box<double> const& box) const;

  /// The same for a planar mesh. Without a slice, the grid has one layer.
  RegularGrid<double> make_planar_grid(Box<double> const& box) const;

  /// Writes `values` to the output file, or to standard output if there is none.
  void write(RegularGrid<double> const& grid, std::string const& name, std::span<double const> values) const;

 private:
  void check_memory(int dimensions) const;
  RegularGrid<double> make_padded_grid(Box<double> const& box) const;

  FieldOptions options_;
  std::optional<SlicePlane> slice_;
};

}  // namespace geokos::cli
