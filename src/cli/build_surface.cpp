#include <geokos/io/to_view.hpp>
#include <geokos/precompiled.hpp>
#include <geokos/surface/boundary_surface.hpp>

#include "../io/triangulate.hpp"
#include "distance_field.hpp"

namespace geokos::cli {
namespace {

io::TriangleMesh triangulate_boundary(io::Mesh const& mesh) {
  io::impl::Triangulator triangulator;
  for (std::size_t face = 0; face < mesh.polyhedra.faces.size(); ++face) {
    if (mesh.polyhedra.neighbor[face] < 0) triangulator.add(mesh.polyhedra.faces[face]);
  }
  return std::move(triangulator).finish(mesh.nodes);
}

}  // namespace

BuiltSurface build_surface(io::TriangleMesh const& surface, SurfaceOptions const& options) {
  Kokkos::DefaultExecutionSpace const exec;
  auto const vertices = io::to_view(exec, surface.vertices, "vertices");
  auto const triangles = io::to_view(exec, surface.triangles, "triangles");
  Kokkos::Timer const timer;
  return {Surface(exec, vertices, triangles, options), timer.seconds()};
}

BuiltSurface build_surface(Input const& input, SurfaceOptions const& options) {
  if (auto const* const surface = std::get_if<io::TriangleMesh>(&input))
    return build_surface(*surface, options);
  auto const& mesh = std::get<io::Mesh>(input);
  if (mesh.dimension() == 2) return build_surface(io::triangulate(mesh), options);
  if (mesh.has_polyhedra()) return build_surface(triangulate_boundary(mesh), options);
  Kokkos::DefaultExecutionSpace const exec;
  auto const nodes = io::to_view(exec, mesh.nodes, "nodes");
  auto const cells = io::to_connectivity(exec, mesh.cells(), mesh.nodes.size());
  Kokkos::Timer const timer;
  return {boundary_surface(exec, nodes, extract_faces(exec, nodes, cells, Dimension::three), options),
          timer.seconds()};
}

std::vector<int> list_face_neighbors(io::Mesh const& mesh) {
  if (mesh.has_polyhedra()) return mesh.polyhedra.neighbor;
  Kokkos::DefaultExecutionSpace const exec;
  auto const nodes = io::to_view(exec, mesh.nodes, "nodes");
  auto const cells = io::to_connectivity(exec, mesh.cells(), mesh.nodes.size());
  return io::to_vector(exec, extract_faces(exec, nodes, cells, Dimension::three).neighbor);
}

}  // namespace geokos::cli
