#include <geokos/arrays/point_summaries.hpp>
#include <geokos/arrays/surface_integrals.hpp>
#include <geokos/io/to_view.hpp>
#include <geokos/precompiled.hpp>
#include <geokos/surface/mass_properties.hpp>
#include <geokos/topology/check_surface.hpp>

#include "cell_geometry.hpp"
#include "distance_field.hpp"
#include "printer.hpp"

namespace geokos::cli {
namespace {

void describe_surface(io::TriangleMesh surface, Progress& progress, Printer& print) {
  Kokkos::DefaultExecutionSpace const exec;
  auto const vertices = io::to_view(exec, surface.vertices, "vertices");
  auto const report = check_surface(exec, vertices, io::to_view(exec, surface.triangles, "triangles"));

  auto const solid = mass_properties(exec, build_surface(surface).surface);
  for (int const face : report.flipped_faces) std::swap(surface.triangles[face].y, surface.triangles[face].z);
  auto const triangles = io::to_view(exec, surface.triangles, "triangles");
  bool const faces_inward = report.is_closed && enclosed_volume(exec, vertices, triangles) < 0;

  progress.finish();
  print("vertices", surface.vertices.size());
  print("triangles", surface.triangles.size());
  print("bounds", bounding_box(exec, vertices));
  print("area", total_area(exec, vertices, triangles));
  print("volume", solid.volume);
  print("center_of_mass", solid.center);
  print("inertia", solid.inertia);
  print("components", report.components);
  print("closed", report.is_closed);
  print("watertight", report.is_watertight());
  print("faces_inward", faces_inward);
  print("orientable", report.is_orientable);
  print("boundary_edges", report.boundary_edges.size());
  print("non_manifold_edges", report.non_manifold_edges.size());
  print("flipped_faces", report.flipped_faces.size());
  print("repeated_faces", report.repeated_faces.size());
  print("zero_area_faces", report.zero_area_faces.size());
  print("repeated_vertices", report.repeated_vertices);
}

void print_quality(CellSummary const& summary, Printer& print) {
  print("inverted_cells", summary.inverted_count);
  print("min_scaled_jacobian", summary.min_scaled_jacobian);
}

void describe_volume_mesh(io::Mesh const& mesh, Progress& progress, Printer& print) {
  Kokkos::DefaultExecutionSpace const exec;
  CellSummary const summary = summarize_cells(mesh);
  std::vector<int> const neighbors = list_face_neighbors(mesh);
  std::array<std::size_t, 9> count_by_size{};
  for (std::size_t cell = 0; cell < mesh.cells().size(); ++cell) ++count_by_size[mesh.cells()[cell].size()];

  progress.finish();
  print("nodes", mesh.nodes.size());
  print("cells", mesh.cells().size());
  print("tetrahedra", count_by_size[4]);
  print("pyramids", count_by_size[5]);
  print("wedges", count_by_size[6]);
  print("hexahedra", count_by_size[8]);
  print("polyhedra", count_by_size[0]);
  print("faces", neighbors.size());
  print("boundary_faces", std::ranges::count(neighbors, -1));
  print("bounds", bounding_box(exec, io::to_view(exec, mesh.nodes, "nodes")));
  print("volume", summary.volume);
  print_quality(summary, print);
}

void describe_planar_mesh(io::Mesh const& mesh, Progress& progress, Printer& print) {
  CellSummary const summary = summarize_cells(mesh);
  describe_surface(io::triangulate(mesh), progress, print);
  print("cells", mesh.cells().size());
  print_quality(summary, print);
}

}  // namespace

void InfoCommand::operator()() const {
  Progress progress;
  progress.show("reading");
  Input const input = read_mesh(mesh);
  auto const& source = std::get<io::Mesh>(input);
  progress.show("measuring");
  Printer print(as_json);
  if (source.dimension() == 3) {
    describe_volume_mesh(source, progress, print);
  } else if (is_planar(mesh, input)) {
    describe_planar_mesh(source, progress, print);
  } else {
    describe_surface(io::triangulate(source), progress, print);
  }
  print("groups", source.groups);
  if (!is_surface_format(mesh.path)) {
    print("node_fields", source.node_fields);
    print("cell_fields", source.cells().fields);
  }
  print.finish();
}

}  // namespace geokos::cli
