#include <numeric>

#include <geokos/shapes/cell.hpp>

#include "../reserve.hpp"
#include "../text_reader.hpp"
#include "poly_mesh.hpp"

namespace geokos::io::impl::foam {
namespace {

/// The nodes of a face, counterclockwise as seen from outside a cell. A triangle's last node is repeated.
using FaceNodes = std::array<int, 4>;

bool is_triangle(FaceNodes const& face) {
  return face[2] == face[3];
}

/// Finds the edge (a, b) of `face` that is also one of `base`. Returns the index of a in each, or -1 twice.
template <int BaseSize, int FaceSize>
std::pair<int, int> find_shared_edge(int const* base, FaceNodes const& face) {
  for (int corner = 0; corner < FaceSize; ++corner) {
    for (int k = 0; k < BaseSize; ++k) {
      if (face[corner] == base[k] && face[(corner + 1) % FaceSize] == base[(k + 1) % BaseSize])
        return {k, corner};
    }
  }
  return {-1, -1};
}

/// Orders the nodes of a cell from its faces, whose sizes are those of `Kind`. Returns false if they are not
/// connected as in `Kind`: a base, a side on each of its edges, and either an apex or a top face.
template <CellKind Kind>
bool append_standard_cell(std::span<FaceNodes const> faces, ElementList& cells) {
  constexpr int node_count = static_cast<int>(Kind);
  constexpr int base_size = Kind == CellKind::tetrahedron || Kind == CellKind::wedge ? 3 : 4;
  constexpr int side_size = node_count == 2 * base_size ? 4 : 3;
  FaceNodes const& base = *std::ranges::find(faces, base_size == 3, is_triangle);
  std::array<int, std::size_t{2} * base_size> nodes{};
  for (int k = 0; k < base_size; ++k) nodes[k] = base[(base_size - k) % base_size];

  int* const top = nodes.data() + base_size;
  std::array<int, base_size> top_from_previous_side{};
  FaceNodes const* top_face = nullptr;
  int side_mask = 0;
  for (FaceNodes const& face : faces) {
    if (&face == &base) continue;
    auto const [k, corner] = find_shared_edge<base_size, side_size>(nodes.data(), face);
    if (k < 0 || is_triangle(face) != (side_size == 3)) {
      top_face = &face;
      continue;
    }
    side_mask |= 1 << k;
    top[k] = face[(corner + side_size - 1) % side_size];
    top_from_previous_side[(k + 1) % base_size] = face[(corner + 2) % side_size];
  }
  bool is_valid = side_mask + 1 == 1 << base_size;
  for (int k = 0; k < base_size; ++k) is_valid = is_valid && top[k] == top_from_previous_side[k];
  if (side_size == 4) {
    if (top_face == nullptr) return false;
    auto const first = std::find(top, top + base_size, (*top_face)[0]) - top;
    for (int k = 0; k < base_size; ++k) is_valid = is_valid && (*top_face)[k] == top[(first + k) % base_size];
  }
  cells.nodes.insert(cells.nodes.end(), nodes.begin(), nodes.begin() + node_count);
  cells.offsets.push_back(std::ssize(cells.nodes));
  return is_valid;
}

bool append_any_standard_cell(std::span<FaceNodes const> faces, ElementList& cells) {
  auto const triangle_count = std::ranges::count_if(faces, is_triangle);
  auto const has_faces = [&](std::size_t count, int triangles) {
    return faces.size() == count && triangle_count == triangles;
  };
  if (has_faces(6, 0)) return append_standard_cell<CellKind::hexahedron>(faces, cells);
  if (has_faces(5, 2)) return append_standard_cell<CellKind::wedge>(faces, cells);
  if (has_faces(5, 4)) return append_standard_cell<CellKind::pyramid>(faces, cells);
  return has_faces(4, 4) && append_standard_cell<CellKind::tetrahedron>(faces, cells);
}

inline FaceNodes get_face(ElementList const& faces, int face, bool is_reversed) {
  auto const nodes = faces[face];
  int const last = nodes.back();
  return is_reversed ? FaceNodes{nodes[0], last, nodes[nodes.size() - 2], nodes[1]}
                     : FaceNodes{nodes[0], nodes[1], nodes[2], last};
}

/// Whether two boundary faces have the same nodes. Standard cells would be connected through such a baffle.
bool has_baffles(PolyMesh const& mesh) {
  std::vector<FaceNodes> keys;
  keys.reserve(mesh.faces.size() - mesh.count_internal_faces());
  for (int face = mesh.count_internal_faces(); face < std::ssize(mesh.owner); ++face) {
    FaceNodes key = get_face(mesh.faces, face, false);
    if (is_triangle(key)) key[3] = -1;
    std::ranges::sort(key);
    keys.push_back(key);
  }
  std::ranges::sort(keys);
  return std::ranges::adjacent_find(keys) != keys.end();
}

/// For a mesh whose faces are all triangles. The first face of a cell is its base, and each other one must
/// join a different edge of the base to the same apex. That needs one pass, and no list of the faces of each
/// cell.
std::optional<ElementList> find_tetrahedra(PolyMesh const& mesh) {
  constexpr int has_base = 8;
  constexpr int is_complete = has_base + 7;
  auto const cell_count = static_cast<std::size_t>(mesh.cell_count);
  ElementList cells;
  reserve_more(cells.nodes, 4 * cell_count);
  cells.nodes.resize(4 * cell_count);
  std::vector<std::uint8_t> face_masks(cell_count);
  auto const add_face = [&](std::size_t cell, FaceNodes const& face) {
    int* const nodes = &cells.nodes[4 * cell];
    std::uint8_t& mask = face_masks[cell];
    if (mask == 0) {
      std::ranges::copy(std::array{face[0], face[2], face[1]}, nodes);
      mask = has_base;
      return true;
    }
    auto const [k, corner] = find_shared_edge<3, 3>(nodes, face);
    if (k < 0 || (mask >> k & 1) != 0) return false;
    int const apex = face[(corner + 2) % 3];
    if (mask != has_base && nodes[3] != apex) return false;
    nodes[3] = apex;
    mask |= 1 << k;
    return true;
  };
  for (std::size_t face = 0; face < mesh.owner.size(); ++face) {
    int const* const n = &mesh.faces.nodes[3 * face];
    if (!add_face(mesh.owner[face], {n[0], n[1], n[2]})) return std::nullopt;
    if (mesh.neighbor[face] >= 0 && !add_face(mesh.neighbor[face], {n[0], n[2], n[1]})) return std::nullopt;
  }
  if (std::ranges::count(face_masks, is_complete) != mesh.cell_count || has_baffles(mesh))
    return std::nullopt;
  reserve_more(cells.offsets, cell_count);
  for (std::size_t cell = 1; cell <= cell_count; ++cell)
    cells.offsets.push_back(static_cast<std::int64_t>(4 * cell));
  return cells;
}

/// The cells as node lists, or nothing if that would lose a cell's shape or a baffle.
std::optional<ElementList> find_standard_cells(PolyMesh const& mesh) {
  if (mesh.faces.nodes.size() == 3 * mesh.faces.size()) return find_tetrahedra(mesh);
  auto const cell_count = static_cast<std::size_t>(mesh.cell_count);
  // The faces of each cell. A neighbor has the complement of the face index.
  std::vector<std::array<int, 6>> cell_faces;
  reserve_more(cell_faces, cell_count);
  cell_faces.resize(cell_count);
  std::vector<short> counts(cell_count);
  for (int face = 0; face < std::ssize(mesh.owner); ++face) {
    int const owner = mesh.owner[face];
    int const neighbor = mesh.neighbor[face];
    if (mesh.faces[face].size() > 4 || counts[owner] == 6) return std::nullopt;
    cell_faces[owner][counts[owner]++] = face;
    if (neighbor < 0) continue;
    if (counts[neighbor] == 6) return std::nullopt;
    cell_faces[neighbor][counts[neighbor]++] = ~face;
  }
  if (has_baffles(mesh)) return std::nullopt;
  ElementList cells;
  reserve_more(cells.offsets, cell_count);
  reserve_more(cells.nodes, 8 * cell_count);
  for (std::size_t cell = 0; cell < cell_count; ++cell) {
    std::array<FaceNodes, 6> faces;
    for (int k = 0; k < counts[cell]; ++k) {
      int const face = cell_faces[cell][k];
      faces[k] = get_face(mesh.faces, face < 0 ? ~face : face, face < 0);
    }
    if (!append_any_standard_cell(std::span(faces).first(counts[cell]), cells)) return std::nullopt;
  }
  return cells;
}

void check_face_counts(std::string const& name, PolyMesh const& mesh) {
  std::vector<int> counts(mesh.cell_count);
  for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
    ++counts[mesh.owner[face]];
    if (mesh.neighbor[face] >= 0) ++counts[mesh.neighbor[face]];
  }
  for (std::size_t cell = 0; cell < counts.size(); ++cell) {
    if (counts[cell] < 2)
      throw_invalid(name, "cell ", cell, " has ", counts[cell], " faces, so it is not closed");
  }
}

void add_patches(PolyMesh const& poly_mesh, Mesh& mesh) {
  for (Patch const& patch : poly_mesh.patches) {
    PhysicalGroup group{2, static_cast<int>(mesh.groups.size()) + 1, patch.name,
                        std::vector<int>(patch.count)};
    group.attributes = patch.entries;
    std::iota(group.elements.begin(), group.elements.end(), static_cast<int>(mesh.elements[2].size()));
    for (int i = 0; i < patch.count; ++i)
      mesh.elements[2].append(poly_mesh.faces[patch.start + i], group.tag);
    mesh.groups.push_back(std::move(group));
  }
}

/// The faces of two cyclic patches correspond in order.
void add_periodic_links(std::string const& name, std::vector<Patch> const& patches, Mesh& mesh) {
  for (auto patch = patches.begin(); patch != patches.end(); ++patch) {
    if (patch->get_entry("type") != "cyclic") continue;
    auto const other =
        std::ranges::find(patches.begin(), patch, patch->get_entry("neighbourPatch"), &Patch::name);
    if (other == patch) continue;
    if (other->count != patch->count) {
      throw_invalid(name, "the cyclic patches ", quote_text(other->name), " and ", quote_text(patch->name),
                    " have ", other->count, " and ", patch->count, " faces");
    }
    PeriodicLink link{2};
    link.faces.reserve(patch->count);
    for (int i = 0; i < patch->count; ++i)
      link.faces.push_back({patch->start - patches[0].start + i, other->start - patches[0].start + i});
    mesh.periodic_links.push_back(std::move(link));
  }
}

void add_zones(std::vector<CellZone> zones, Mesh& mesh) {
  int tag = 0;
  for (CellZone& zone : zones) {
    ++tag;
    if (!std::ranges::is_sorted(zone.cells)) std::ranges::sort(zone.cells);
    zone.cells.erase(std::unique(zone.cells.begin(), zone.cells.end()), zone.cells.end());
    for (int const cell : zone.cells) {
      if (mesh.elements[3].tags[cell] == 0) mesh.elements[3].tags[cell] = tag;
    }
    mesh.groups.push_back({3, tag, std::move(zone.name), std::move(zone.cells)});
  }
}

}  // namespace

Mesh convert_to_mesh(std::string const& name, PolyMesh poly_mesh) {
  Mesh mesh;
  add_patches(poly_mesh, mesh);
  add_periodic_links(name, poly_mesh.patches, mesh);
  ElementList& cells = mesh.elements[3];
  if (auto standard_cells = find_standard_cells(poly_mesh)) {
    cells = *std::move(standard_cells);
  } else {
    check_face_counts(name, poly_mesh);
    cells.offsets.resize(static_cast<std::size_t>(poly_mesh.cell_count) + 1);
    mesh.polyhedra = {std::move(poly_mesh.faces), std::move(poly_mesh.owner), std::move(poly_mesh.neighbor)};
  }
  cells.tags.resize(cells.size());
  add_zones(std::move(poly_mesh.zones), mesh);
  cells.fields = std::move(poly_mesh.cell_fields);
  mesh.node_fields = std::move(poly_mesh.point_fields);
  mesh.nodes = std::move(poly_mesh.points);
  return mesh;
}

}  // namespace geokos::io::impl::foam
