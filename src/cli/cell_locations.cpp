#include <geokos/cells/transfer.hpp>
#include <geokos/io/to_cell_mesh.hpp>
#include <geokos/precompiled.hpp>

#include "cell_locations.hpp"
#include "input.hpp"
#include "output.hpp"

namespace geokos::cli {

CellLocations::CellLocations(io::Mesh const& mesh, std::vector<Vec3d> const& points, Progress& progress)
    : cells_("cells", points.size()), coordinates_("coordinates", points.size()) {
  progress.show("building");
  Kokkos::DefaultExecutionSpace const exec;
  Kokkos::Timer timer;
  mesh_ = io::to_cell_mesh(exec, mesh);
  build_seconds = timer.seconds();

  auto const queries = io::to_view(exec, points, "points");
  timer.reset();
  progress.run_in_chunks("locating", points.size(), 1, [&](std::size_t begin, std::size_t end) {
    std::pair const range(begin, end);
    locate(exec, mesh_, Kokkos::subview(queries, range, Kokkos::ALL), Kokkos::subview(cells_, range),
           Kokkos::subview(coordinates_, range, Kokkos::ALL));
    exec.fence();
  });
  query_seconds = timer.seconds();
}

std::vector<int> CellLocations::get_cells() const {
  return io::to_vector(Kokkos::DefaultExecutionSpace(), cells_);
}

std::vector<double> CellLocations::interpolate(io::MeshField const& node_field) const {
  using Table = Kokkos::View<double**, Kokkos::LayoutRight>;
  Kokkos::DefaultExecutionSpace const exec;
  auto const width = static_cast<std::size_t>(node_field.component_count);
  auto const nodal = io::to_view(exec, node_field.values, "nodal");
  Kokkos::View<double*> const values("values", cells_.size() * width);
  geokos::interpolate(exec, mesh_, cells_, coordinates_, Table(nodal.data(), node_field.size(), width),
                      Table(values.data(), cells_.size(), width));
  return io::to_vector(exec, values);
}

void run_probe(ProbeArguments const& arguments, ProbeFunction const& evaluate) {
  check_point_output(arguments.output);
  check_inputs(arguments.output, {arguments.mesh.path, arguments.points});

  Progress progress;
  progress.show("reading");
  io::Mesh const mesh = read_mesh(arguments.mesh);
  require_cells(arguments.mesh, mesh);
  auto const points = read_query_points(arguments.points, arguments.columns, mesh.dimension());
  CellLocations const locations(mesh, points, progress);
  io::Fields const results = evaluate(mesh, locations);

  arguments.output.empty() ? progress.finish() : progress.show("writing");
  write_at_points(arguments.output, points, results);
  progress.finish();
  if (arguments.timing) print_timing(locations.build_seconds, locations.query_seconds);
}

}  // namespace geokos::cli
