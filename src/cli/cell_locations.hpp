#pragma once

#include <geokos/cells/cell_mesh.hpp>
#include <geokos/io/field.hpp>
#include <geokos/io/mesh.hpp>

#include "commands.hpp"
#include "progress.hpp"

namespace geokos::cli {

/// Points that have been located in a mesh, on the default execution space.
class CellLocations {
 public:
  CellLocations(io::Mesh const& mesh, std::vector<Vec3d> const& points, Progress& progress);

  /// The index of each point's cell in `io::Mesh::cells()`, or -1.
  std::vector<int> get_cells() const;

  /// The components of a node field at each point, or NaN outside the mesh.
  std::vector<double> interpolate(io::MeshField const& node_field) const;

  double build_seconds = 0;
  double query_seconds = 0;

 private:
  CellMesh<double> mesh_;
  Kokkos::View<int*> cells_;
  Kokkos::View<double* [3], Kokkos::LayoutRight> coordinates_;
};

using ProbeFunction = std::function<io::Fields(io::Mesh const&, CellLocations const&)>;

/// Reads the mesh and the points, locates the points, and writes the fields that `evaluate` returns.
void run_probe(ProbeArguments const& arguments, ProbeFunction const& evaluate);

}  // namespace geokos::cli
