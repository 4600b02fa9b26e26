#pragma once

#include <geokos/clipping/cut_cell_results.hpp>
#include <geokos/io/field.hpp>

namespace geokos::cli {

/// The bytes for each cell of the result of `expand_cut_cells`.
inline constexpr double expanded_cell_bytes = sizeof(CutCell);

/// Returns the members of `CutCell` other than the fraction as fields on all cells of `grid`. An uncut cell
/// has the tag -1, and its centroids are centers.
io::Fields expand_cut_cells(RegularGrid<double> const& grid, std::span<double const> fractions,
                            std::vector<CutCell> const& cut_cells);

}  // namespace geokos::cli
