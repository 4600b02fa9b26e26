#include <geokos/arrays/cell_measures.hpp>
#include <geokos/io/to_cell_mesh.hpp>
#include <geokos/precompiled.hpp>

#include "cell_geometry.hpp"

namespace geokos::cli {
namespace {

Dimension get_dimension(io::Mesh const& mesh) {
  return mesh.dimension() == 2 ? Dimension::two : Dimension::three;
}

double sum_magnitudes(std::vector<double> const& values) {
  long double sum = 0;
  for (double const value : values) sum += std::abs(value);
  return static_cast<double>(sum);
}

}  // namespace

std::vector<Vec3d> compute_cell_centroids(io::Mesh const& mesh) {
  Kokkos::DefaultExecutionSpace const exec;
  auto const nodes = io::to_view(exec, mesh.nodes, "nodes");
  Kokkos::View<double* [3], Kokkos::LayoutRight> const centroids("centroids", mesh.cells().size());
  if (mesh.has_polyhedra()) {
    cell_centroids(exec, nodes, io::to_polyhedra(exec, mesh), centroids);
  } else {
    cell_centroids(exec, nodes, io::to_connectivity(exec, mesh.cells(), mesh.nodes.size()),
                   get_dimension(mesh), centroids);
  }
  return io::to_vector(exec, centroids);
}

CellSummary summarize_cells(io::Mesh const& mesh) {
  Kokkos::DefaultExecutionSpace const exec;
  auto const nodes = io::to_view(exec, mesh.nodes, "nodes");
  Kokkos::View<double*> const measures("measures", mesh.cells().size());
  if (mesh.has_polyhedra()) {
    volumes(exec, nodes, io::to_polyhedra(exec, mesh), measures);
    auto const cell_volumes = io::to_vector(exec, measures);
    return {sum_magnitudes(cell_volumes),
            std::ranges::count_if(cell_volumes, [](double volume) { return volume <= 0; })};
  }
  CellSummary summary;
  auto const cells = io::to_connectivity(exec, mesh.cells(), mesh.nodes.size());
  volumes(exec, nodes, cells, get_dimension(mesh), measures);
  summary.volume = sum_magnitudes(io::to_vector(exec, measures));
  scaled_jacobians(exec, nodes, cells, get_dimension(mesh), measures);
  summary.min_scaled_jacobian = std::ranges::min(io::to_vector(exec, measures));
  Kokkos::View<int*> const is_inverted("is_inverted", mesh.cells().size());
  inverted_cells(exec, nodes, cells, get_dimension(mesh), is_inverted);
  summary.inverted_count = std::ranges::count(io::to_vector(exec, is_inverted), 1);
  return summary;
}

}  // namespace geokos::cli
