#include <iterator>
#include <tuple>
#include <utility>

#include <geokos/shapes/cell_faces.hpp>

#include "poly_mesh.hpp"

namespace geokos::io::impl::foam {
namespace {

void append_face(ElementList& faces, std::span<int const> nodes) {
  for (int const node : nodes) faces.nodes.push_back(node);
  faces.offsets.push_back(std::ssize(faces.nodes));
}

/// A face of a cell, without the repeated nodes of a collapsed edge.
struct HalfFace {
  std::array<int, 4> key{};  ///< the sorted nodes
  std::array<int, 4> nodes{-1, -1, -1, -1};
  int cell = 0;

  std::span<int const> get_nodes() const { return std::span(nodes).first(nodes[3] < 0 ? 3 : 4); }
};

/// Appends the faces of a cell, and orients them outward even if the cell is inverted.
void append_half_faces(Mesh const& mesh, int cell, std::vector<HalfFace>& half_faces) {
  auto const nodes = mesh.elements[3][cell];
  auto const kind = static_cast<CellKind>(nodes.size());
  auto const get_corner = [&](int k) { return mesh.nodes[nodes[k]] - mesh.nodes[nodes[0]]; };
  double volume = 0;
  for (int face = 0; face < face_count(kind); ++face) {
    auto const [a, b, c, d] = face_nodes(kind, face);
    volume += dot(get_corner(a) + get_corner(b) + get_corner(c) + get_corner(d),
                  cross(get_corner(c) - get_corner(a), get_corner(d) - get_corner(b)));
  }
  for (int face = 0; face < face_count(kind); ++face) {
    auto const corners = face_nodes(kind, face);
    HalfFace half_face{.cell = cell};
    int size = 0;
    for (int k = 0; k < 4; ++k) {
      int const index = volume < 0 ? 3 - k : k;
      if (nodes[corners[index]] != nodes[corners[(index + 1) % 4]])
        half_face.nodes[size++] = nodes[corners[index]];
    }
    half_face.key = half_face.nodes;
    std::ranges::sort(half_face.key);
    if (size >= 3) half_faces.push_back(half_face);
  }
}

Polyhedra match_faces(std::string const& name, Mesh const& mesh) {
  std::vector<HalfFace> half_faces;
  half_faces.reserve(mesh.elements[3].nodes.size());
  for (int cell = 0; cell < static_cast<int>(mesh.elements[3].size()); ++cell) {
    std::size_t const size = mesh.elements[3][cell].size();
    if (size < 4 || size == 7 || size > 8)
      geokos::impl::throw_error(Errc::invalid_argument, name, ": cell ", cell, " has ", size,
                                " nodes; expected 4, 5, 6 or 8");
    append_half_faces(mesh, cell, half_faces);
  }
  std::ranges::sort(half_faces, {}, [](HalfFace const& face) { return std::tie(face.key, face.cell); });
  Polyhedra polyhedra;
  for (std::size_t i = 0; i < half_faces.size(); ++i) {
    HalfFace const& face = half_faces[i];
    if (i == 0 || face.key != half_faces[i - 1].key) {
      append_face(polyhedra.faces, face.get_nodes());
      polyhedra.owner.push_back(face.cell);
      polyhedra.neighbor.push_back(-1);
    } else if (std::exchange(polyhedra.neighbor.back(), face.cell) >= 0) {
      geokos::impl::throw_error(Errc::non_manifold, name, ": cell ", face.cell,
                                " shares a face with two other cells");
    }
  }
  return polyhedra;
}

/// The nodes of a face, rotated to start at the lowest.
std::vector<int> make_oriented_key(std::span<int const> nodes) {
  std::vector<int> key(nodes.begin(), nodes.end());
  std::ranges::rotate(key, std::ranges::min_element(key));
  return key;
}

/// Appends the boundary faces: those of each group as a patch, and then the others.
void append_patches(Mesh const& mesh, Polyhedra const& source, PolyMesh& result) {
  std::multimap<std::vector<int>, int> unassigned;
  for (int face = 0; face < std::ssize(source.owner); ++face) {
    if (source.neighbor[face] < 0) unassigned.emplace(make_oriented_key(source.faces[face]), face);
  }
  auto const append_boundary_face = [&](std::span<int const> nodes, int face) {
    append_face(result.faces, nodes);
    result.owner.push_back(source.owner[face]);
    ++result.patches.back().count;
  };

  std::vector<bool> is_listed(mesh.elements[2].size());
  for (PhysicalGroup const& group : mesh.groups) {
    if (group.dimension != 2) continue;
    result.patches.push_back({group.name.empty() ? "patch" + std::to_string(group.tag) : group.name,
                              static_cast<int>(result.owner.size()), 0, group.attributes});
    for (int const element : group.elements) {
      if (is_listed[element]) continue;
      is_listed[element] = true;
      // The two sides of a baffle differ only in orientation. Cyclic patches depend on the first node.
      std::vector<int> nodes(mesh.elements[2][element].begin(), mesh.elements[2][element].end());
      auto found = unassigned.find(make_oriented_key(nodes));
      if (found == unassigned.end()) {
        std::reverse(nodes.begin() + 1, nodes.end());
        found = unassigned.find(make_oriented_key(nodes));
      }
      if (found == unassigned.end()) continue;
      append_boundary_face(nodes, found->second);
      unassigned.erase(found);
    }
  }
  if (!unassigned.empty()) result.patches.push_back({"defaultFaces", static_cast<int>(result.owner.size())});
  for (auto const& [nodes, face] : unassigned) append_boundary_face(nodes, face);
}

/// Appends the internal faces in upper-triangular order, each owned by its cell of lower index.
void append_internal_faces(Polyhedra const& source, PolyMesh& result) {
  std::vector<std::array<int, 3>> order;  // the owner, the neighbor and the source face
  order.reserve(source.owner.size());
  for (int face = 0; face < std::ssize(source.owner); ++face) {
    auto const [low, high] = std::minmax(source.owner[face], source.neighbor[face]);
    if (low >= 0) order.push_back({low, high, face});
  }
  std::ranges::sort(order);
  for (auto const [owner, neighbor, face] : order) {
    append_face(result.faces, source.faces[face]);
    if (owner != source.owner[face]) reverse_last_face(result.faces);
    result.owner.push_back(owner);
    result.neighbor.push_back(neighbor);
  }
}

/// OpenFOAM rejects points that no face uses.
void copy_used_points(Mesh const& mesh, PolyMesh& result) {
  std::vector<int> new_indices(mesh.nodes.size(), -1);
  for (int const node : result.faces.nodes) new_indices[node] = 0;
  for (MeshField const& field : mesh.node_fields)
    result.point_fields.push_back({field.name, field.component_count});
  for (std::size_t node = 0; node < mesh.nodes.size(); ++node) {
    if (new_indices[node] < 0) continue;
    new_indices[node] = static_cast<int>(result.points.size());
    result.points.push_back(mesh.nodes[node]);
    for (std::size_t i = 0; i < mesh.node_fields.size(); ++i) {
      auto const width = static_cast<std::size_t>(mesh.node_fields[i].component_count);
      std::copy_n(&mesh.node_fields[i].values[node * width], width,
                  std::back_inserter(result.point_fields[i].values));
    }
  }
  for (int& node : result.faces.nodes) node = new_indices[node];
}

void check_field_sizes(std::string const& name, std::vector<MeshField> const& fields, std::size_t count) {
  for (MeshField const& field : fields) {
    if (field.component_count < 1 || field.values.size() != count * field.component_count) {
      geokos::impl::throw_error(Errc::wrong_extent, name, ": field \"", field.name, "\" has ",
                                field.values.size(), " values; expected ", count, " tuples of ",
                                field.component_count);
    }
  }
}

}  // namespace

PolyMesh convert_to_poly_mesh(std::string const& name, Mesh const& mesh) {
  if (mesh.dimension() != 3)
    geokos::impl::throw_error(Errc::invalid_argument, name,
                              ": an OpenFOAM case needs volume cells, but the mesh has none");
  check_field_sizes(name, mesh.node_fields, mesh.nodes.size());
  check_field_sizes(name, mesh.cells().fields, mesh.cells().size());
  Polyhedra const matched = mesh.has_polyhedra() ? Polyhedra{} : match_faces(name, mesh);
  Polyhedra const& source = mesh.has_polyhedra() ? mesh.polyhedra : matched;

  PolyMesh result;
  result.cell_count = static_cast<int>(mesh.cells().size());
  append_internal_faces(source, result);
  append_patches(mesh, source, result);
  result.neighbor.resize(result.owner.size(), -1);
  copy_used_points(mesh, result);
  result.cell_fields = mesh.cells().fields;
  for (PhysicalGroup const& group : mesh.groups) {
    if (group.dimension == 3)
      result.zones.push_back(
          {group.name.empty() ? "zone" + std::to_string(group.tag) : group.name, group.elements});
  }
  return result;
}

}  // namespace geokos::io::impl::foam
