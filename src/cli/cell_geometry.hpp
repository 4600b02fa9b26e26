#pragma once

#include <geokos/io/mesh.hpp>

// Measures of a volume mesh or a planar mesh, computed on the default execution space.

namespace geokos::cli {

std::vector<Vec3d> compute_cell_centroids(io::Mesh const& mesh);

struct CellSummary {
  double volume = 0;  ///< the sum of the absolute volumes
  std::ptrdiff_t inverted_count = 0;
  double min_scaled_jacobian = impl::not_a_number<double>;  ///< NaN for polyhedra
};

/// A polyhedron counts as inverted if its volume is not positive.
CellSummary summarize_cells(io::Mesh const& mesh);

}  // namespace geokos::cli
