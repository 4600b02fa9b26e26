#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <tuple>

#include <geokos/shapes/cell_faces.hpp>

#include "general_meshes.hpp"

namespace geokos::test {
namespace {

/// Pairs the faces that cells list, and drops those that one cell lists twice.
class FaceListBuilder {
 public:
  void add_face(int cell, std::vector<int> const& nodes) {
    auto const [entry, is_new] = faces_.try_emplace({nodes.begin(), nodes.end()}, Face{nodes, cell, -1});
    if (!is_new) entry->second.neighbor = cell;
  }

  FaceListMesh build_mesh(std::vector<Vec3d> const& nodes) const {
    FaceListMesh mesh{nodes, {}, {}, {}};
    for (auto const& [key, face] : faces_) {
      if (face.owner == face.neighbor) continue;
      mesh.faces.add(face.nodes);
      mesh.owner.push_back(face.owner);
      mesh.neighbor.push_back(face.neighbor);
      mesh.cell_count = std::max({mesh.cell_count, face.owner + 1, face.neighbor + 1});
    }
    return mesh;
  }

 private:
  struct Face {
    std::vector<int> nodes;
    int owner;
    int neighbor;
  };

  std::map<std::set<int>, Face> faces_;
};

}  // namespace

FaceListMesh merge_solids(VolumeMesh const& mesh, std::vector<int> const& groups) {
  FaceListBuilder builder;
  for (int cell = 0; cell < mesh.cells.size(); ++cell) {
    auto const kind = static_cast<CellKind>(mesh.cells[cell].size());
    for (int face = 0; face < face_count(kind); ++face) {
      auto const corners = face_nodes(kind, face);
      std::vector<int> nodes(corners[2] == corners[3] ? 3 : 4);
      for (std::size_t k = 0; k < nodes.size(); ++k) nodes[k] = mesh.cells[cell][corners[k]];
      builder.add_face(groups[cell], nodes);
    }
  }
  return builder.build_mesh(mesh.nodes);
}

std::vector<int> group_planar_cells(VolumeMesh const& mesh, int n) {
  constexpr std::string_view pattern[] = {"ABACC.", "ABACDD", "AAAC.."};
  std::map<std::tuple<int, int, int>, int> indices;
  std::vector<int> groups(mesh.cells.size());
  for (int cell = 0; cell < mesh.cells.size(); ++cell) {
    int const column = mesh.cells[cell][0] % (n + 1);
    int const row = mesh.cells[cell][0] / (n + 1);
    char const label = pattern[row % 3][column % 6];
    std::tuple const key{column / 6, row / 3, label == '.' ? ~cell : int{label}};
    groups[cell] = indices.try_emplace(key, static_cast<int>(indices.size())).first->second;
  }
  return groups;
}

VolumeMesh merge_polygons(VolumeMesh const& mesh, std::vector<int> const& groups) {
  std::vector<std::set<std::pair<int, int>>> outlines(std::ranges::max(groups) + 1);
  for (int cell = 0; cell < mesh.cells.size(); ++cell) {
    auto const nodes = mesh.cells[cell];
    for (std::size_t k = 0; k < nodes.size(); ++k) {
      int const next = nodes[(k + 1) % nodes.size()];
      if (outlines[groups[cell]].erase({next, nodes[k]}) == 0)
        outlines[groups[cell]].insert({nodes[k], next});
    }
  }
  VolumeMesh result{mesh.nodes, {}};
  for (auto const& outline : outlines) {
    std::vector<int> polygon{outline.begin()->first};
    while (polygon.size() < outline.size())
      polygon.push_back(outline.lower_bound({polygon.back(), 0})->second);
    result.cells.add(polygon);
  }
  return result;
}

FaceListMesh extrude_polygons(VolumeMesh const& mesh, int layer_count) {
  int const stride = static_cast<int>(mesh.nodes.size());
  std::vector<Vec3d> nodes;
  nodes.reserve(mesh.nodes.size() * (layer_count + 1));
  for (int layer = 0; layer <= layer_count; ++layer) {
    for (Vec3d const p : mesh.nodes) nodes.push_back({p.x, p.y, double(layer) / layer_count});
  }
  FaceListBuilder builder;
  for (int cell = 0; cell < layer_count * mesh.cells.size(); ++cell) {
    auto const polygon = mesh.cells[cell % mesh.cells.size()];
    std::vector<int> face(polygon.begin(), polygon.end());
    for (int& node : face) node += cell / mesh.cells.size() * stride;
    builder.add_face(cell, {face.rbegin(), face.rend()});
    for (std::size_t k = 0; k < face.size(); ++k) {
      int const next = face[(k + 1) % face.size()];
      builder.add_face(cell, {face[k], next, next + stride, face[k] + stride});
    }
    for (int& node : face) node += stride;
    builder.add_face(cell, face);
  }
  return builder.build_mesh(nodes);
}

}  // namespace geokos::test
