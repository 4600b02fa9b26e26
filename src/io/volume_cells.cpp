#include <numeric>
#include <tuple>

#include <geokos/core/error.hpp>
#include <geokos/shapes/cell_faces.hpp>

#include "volume_cells.hpp"

namespace geokos::io::impl {
namespace {

std::span<int> get_mutable_nodes(ElementList& list, std::size_t element) {
  return {list.nodes.data() + list.offsets[element], list.nodes.data() + list.offsets[element + 1]};
}

void clear_elements(ElementList& list) {
  list.offsets.resize(1);
  list.nodes.clear();
  list.tags.clear();
}

/// Appends the outward faces of a tetrahedron, a pyramid, a wedge or a hexahedron.
void append_cell_faces(std::span<int const> nodes, ElementList& faces) {
  auto const kind = static_cast<CellKind>(nodes.size());
  for (int face = 0; face < face_count(kind); ++face) {
    auto const corners = face_nodes(kind, face);
    std::array const indices{nodes[corners[0]], nodes[corners[1]], nodes[corners[2]], nodes[corners[3]]};
    faces.append(std::span(indices).first(corners[2] == corners[3] ? 3 : 4));
  }
}

/// The sign of the volume that consistently oriented `faces` enclose, each as a fan about its mean node.
int compute_volume_sign(ElementList const& faces, std::vector<Vec3d> const& positions) {
  Vec3d const origin = positions[faces.nodes[0]];
  double volume = 0;
  for (std::size_t face = 0; face < faces.size(); ++face) {
    Vec3d sum{};
    Vec3d normal{};
    Vec3d previous = positions[faces[face].back()] - origin;
    for (int const node : faces[face]) {
      Vec3d const current = positions[node] - origin;
      sum += current;
      normal += cross(previous, current);
      previous = current;
    }
    volume += dot(sum, normal) / static_cast<double>(faces[face].size());
  }
  return volume > 0 ? 1 : volume < 0 ? -1 : 0;
}

/// Orients the faces of one polyhedron outward.
class FaceOrienter {
 public:
  void orient(ElementList& faces, std::vector<Vec3d> const& positions) {
    collect_edges(faces);
    flips_.assign(faces.size(), unvisited);
    for (std::size_t face = 0; face < faces.size(); ++face) {
      if (flips_[face] == unvisited) propagate_from(faces, static_cast<int>(face));
    }
    for (std::size_t face = 0; face < faces.size(); ++face) {
      if (flips_[face] == 1) std::ranges::reverse(get_mutable_nodes(faces, face));
    }
    if (compute_volume_sign(faces, positions) >= 0) return;
    for (std::size_t face = 0; face < faces.size(); ++face)
      std::ranges::reverse(get_mutable_nodes(faces, face));
  }

 private:
  static constexpr int unvisited = -1;

  struct Edge {
    std::pair<int, int> sorted_nodes;
    int face;
    bool is_ascending;
  };

  void collect_edges(ElementList const& faces) {
    edges_.clear();
    for (std::size_t face = 0; face < faces.size(); ++face) {
      int previous = faces[face].back();
      for (int const node : faces[face]) {
        edges_.push_back({std::minmax(previous, node), static_cast<int>(face), previous < node});
        previous = node;
      }
    }
    std::ranges::sort(edges_, {}, &Edge::sorted_nodes);
  }

  /// Two consistent faces traverse their shared edge in opposite directions.
  void propagate_from(ElementList const& faces, int first_face) {
    flips_[first_face] = 0;
    stack_.assign(1, first_face);
    while (!stack_.empty()) {
      int const face = stack_.back();
      stack_.pop_back();
      int previous = faces[face].back();
      for (int const node : faces[face]) {
        std::pair<int, int> const key = std::minmax(previous, node);
        auto const matches = std::ranges::equal_range(edges_, key, {}, &Edge::sorted_nodes);
        for (Edge const& edge : matches) {
          if (matches.size() != 2 || flips_[edge.face] != unvisited) continue;
          flips_[edge.face] = flips_[face] ^ (edge.is_ascending == (previous < node) ? 1 : 0);
          stack_.push_back(edge.face);
        }
        previous = node;
      }
    }
  }

  std::vector<Edge> edges_;
  std::vector<int> flips_;
  std::vector<int> stack_;
};

/// Returns the outward faces of all cells. The tag of a face is its cell.
ElementList collect_half_faces(std::string const& file_name, Mesh const& mesh) {
  ElementList half_faces;
  ElementList cell_faces;
  FaceOrienter orienter;
  std::size_t next_face = 0;
  for (int cell = 0; cell < static_cast<int>(mesh.elements[3].size()); ++cell) {
    clear_elements(cell_faces);
    if (auto const nodes = mesh.elements[3][cell]; !nodes.empty()) {
      append_cell_faces(nodes, cell_faces);
    } else {
      for (; next_face < mesh.polyhedra.owner.size() && mesh.polyhedra.owner[next_face] == cell; ++next_face)
        cell_faces.append(mesh.polyhedra.faces[next_face]);
      if (cell_faces.size() == 0)
        geokos::impl::throw_error(Errc::file_format, file_name, ": the polyhedron ", cell, " has no faces");
      orienter.orient(cell_faces, mesh.nodes);
    }
    for (std::size_t face = 0; face < cell_faces.size(); ++face) half_faces.append(cell_faces[face], cell);
  }
  return half_faces;
}

constexpr int duplicate_face = -2;

/// Returns for each half face the cell of the later one with the same nodes, or -1, or `duplicate_face` if it
/// is that later one.
std::vector<int> match_half_faces(std::string const& file_name, ElementList half_faces) {
  std::vector<std::pair<int, std::size_t>> order(half_faces.size());
  for (std::size_t face = 0; face < half_faces.size(); ++face) {
    std::ranges::sort(get_mutable_nodes(half_faces, face));
    order[face] = {half_faces[face][0], face};
  }
  std::ranges::stable_sort(order, [&](auto const& a, auto const& b) {
    if (a.first != b.first) return a.first < b.first;
    return std::ranges::lexicographical_compare(half_faces[a.second], half_faces[b.second]);
  });
  std::vector<int> neighbors(half_faces.size(), -1);
  for (std::size_t i = 1; i < order.size(); ++i) {
    std::size_t const first = order[i - 1].second;
    std::size_t const second = order[i].second;
    if (!std::ranges::equal(half_faces[first], half_faces[second])) continue;
    if (neighbors[first] == duplicate_face || half_faces.tags[first] == half_faces.tags[second]) {
      geokos::impl::throw_error(Errc::file_format, file_name, ": a face of cell ", half_faces.tags[second],
                                " is repeated in that cell, or is shared by more than two cells");
    }
    neighbors[first] = half_faces.tags[second];
    neighbors[second] = duplicate_face;
  }
  return neighbors;
}

}  // namespace

void orient_wedges(Mesh& mesh) {
  ElementList& cells = mesh.elements[3];
  constexpr std::int64_t wedge_size = 6;
  auto const is_wedge = [](std::int64_t begin, std::int64_t end) { return end - begin == wedge_size; };
  if (std::ranges::adjacent_find(cells.offsets, is_wedge) == cells.offsets.end()) return;
  std::int64_t wedge_sum = 0;
  std::int64_t other_sum = 0;
  ElementList faces;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    if (cells[cell].empty()) continue;
    clear_elements(faces);
    append_cell_faces(cells[cell], faces);
    (cells[cell].size() == wedge_size ? wedge_sum : other_sum) += compute_volume_sign(faces, mesh.nodes);
  }
  if (other_sum < 0 ? wedge_sum <= 0 : wedge_sum >= 0) return;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    auto const nodes = get_mutable_nodes(cells, cell);
    if (nodes.size() != wedge_size) continue;
    std::swap(nodes[1], nodes[2]);
    std::swap(nodes[4], nodes[5]);
  }
}

void connect_polyhedra(std::string const& file_name, Mesh& mesh) {
  ElementList& cells = mesh.elements[3];
  if (std::ranges::adjacent_find(cells.offsets) == cells.offsets.end()) return;
  ElementList const half_faces = collect_half_faces(file_name, mesh);
  mesh.polyhedra = {};
  cells.nodes = {};
  std::ranges::fill(cells.offsets, 0);
  auto const neighbors = match_half_faces(file_name, half_faces);
  for (std::size_t face = 0; face < half_faces.size(); ++face) {
    if (neighbors[face] == duplicate_face) continue;
    mesh.polyhedra.faces.append(half_faces[face]);
    mesh.polyhedra.owner.push_back(half_faces.tags[face]);
    mesh.polyhedra.neighbor.push_back(neighbors[face]);
  }
}

}  // namespace geokos::io::impl
