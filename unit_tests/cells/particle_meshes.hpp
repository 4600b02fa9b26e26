#pragma once

#include <algorithm>

#include <geokos/cells.hpp>
#include <geokos/topology.hpp>

#include "support/library_meshes.hpp"

namespace geokos::test {

/// The same cells as general polyhedra. They must not be inverted.
template <class Exec>
auto make_polyhedral_copy(Exec const& exec, VolumeMesh const& mesh) {
  auto const nodes = to_device(exec, mesh.nodes);
  auto const faces = extract_faces(exec, nodes, make_mixed_connectivity(exec, mesh.cells, mesh.nodes.size()));
  return CellMesh(exec, nodes,
                  Polyhedra(exec, faces.polygons, faces.owner, faces.neighbor, mesh.cells.size()));
}

/// Gives `tag` to the faces of `mesh` whose nodes all have that `coordinate` on `axis`.
template <class Exec, class Mesh>
void tag_faces_in_plane(Exec const& exec, Mesh& cell_mesh, VolumeMesh const& mesh, double coordinate, int tag,
                        int axis = 0) {
  auto const faces = extract_faces(exec, to_device(exec, mesh.nodes),
                                   make_mixed_connectivity(exec, mesh.cells, mesh.nodes.size()));
  auto const offsets = to_host(exec, faces.offsets);
  auto const nodes = to_host(exec, faces.nodes);
  CsrArray tagged;
  for (std::size_t f = 0; f < faces.size(); ++f) {
    std::vector<int> const face(nodes.begin() + offsets[f], nodes.begin() + offsets[f + 1]);
    if (std::ranges::all_of(face, [&](int node) { return mesh.nodes[node][axis] == coordinate; }))
      tagged.add(face);
  }
  cell_mesh.tag_boundary(exec, make_mixed_connectivity(exec, tagged, mesh.nodes.size()),
                         to_device(exec, std::vector<int>(tagged.size(), tag)));
}

/// Calls `visit(cell_mesh)` for a mesh of the unit cube, or square, of each topology. The faces at x = 0 have
/// the tag 1, and those at x = 1 the tag 2. Some cells are inverted, and some faces concave.
template <class Exec, class Visit>
void for_each_unit_mesh(Exec const& exec, Visit const& visit) {
  using enum CellKind;
  Random random(1502);
  auto const visit_tagged = [&](char const* name, VolumeMesh const& mesh, bool is_polyhedral = false) {
    SCOPED_TRACE(name);
    auto cell_mesh = is_polyhedral ? make_polyhedral_copy(exec, mesh) : make_cell_mesh(exec, mesh);
    tag_faces_in_plane(exec, cell_mesh, mesh, 0, 1);
    tag_faces_in_plane(exec, cell_mesh, mesh, 1, 2);
    visit(cell_mesh);
  };
  visit_tagged("tetrahedra", shuffle_cells(make_block_mesh(3, {tetrahedron}, 0.2), random, 0));
  visit_tagged("mixed", shuffle_cells(make_block_mesh(3, {hexahedron, wedge, pyramid}, 0.2), random, 0));
  visit_tagged("planar", shuffle_cells(make_planar_mesh(7, 0.24), random, 0));
  // The node in the middle of each side moves so far that a quadrilateral there is concave.
  VolumeMesh const concave = map_nodes(make_block_mesh(2, {hexahedron}, 0), [](Vec3d p) {
    return p.y == 0.5 && p.z == 0.5 ? Vec3d{p.x, 0.125, 0.125} : p;
  });
  visit_tagged("concave hexahedra", concave);
  visit_tagged("concave polyhedra", concave, true);
  visit_tagged("warped polyhedra", make_block_mesh(3, {hexahedron, wedge}, 0.2), true);
  VolumeMesh polygons{
      {{0, 0, 0}, {1, 0, 0}, {1, 0.2, 0}, {0.1, 0.2, 0}, {0.1, 0.7, 0}, {1, 0.7, 0}, {1, 1, 0}, {0, 1, 0}},
      {}};
  polygons.cells.add({0, 1, 2, 3, 4, 5, 6, 7});
  polygons.cells.add({2, 3, 4, 5});
  visit_tagged("concave polygons", polygons);
}

/// Two copies of a mesh of the unit cube, side by side along x, with a baffle between them.
inline VolumeMesh make_baffled_pair(VolumeMesh const& half) {
  VolumeMesh mesh = half;
  for (Vec3d const& node : half.nodes) mesh.nodes.push_back(node + Vec3d::unit_x());
  for (int cell = 0; cell < half.cells.size(); ++cell) {
    std::vector<int> nodes(half.cells[cell].begin(), half.cells[cell].end());
    for (int& node : nodes) node += static_cast<int>(half.nodes.size());
    mesh.cells.add(nodes);
  }
  return mesh;
}

}  // namespace geokos::test
