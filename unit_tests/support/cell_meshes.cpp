#include <algorithm>
#include <array>

#include <geokos/shapes/cell_faces.hpp>

#include "cell_meshes.hpp"

namespace geokos::test {

void CsrArray::add(std::vector<int> const& element) {
  indices.insert(indices.end(), element.begin(), element.end());
  offsets.push_back(static_cast<int>(indices.size()));
}

VolumeMesh make_block_mesh(int n, std::vector<CellKind> const& kinds, double jitter,
                           BoundaryJitter boundary_jitter) {
  Random random(200);
  VolumeMesh mesh;
  int const side = n + 1;
  for (int i = 0; i < side * side * side; ++i) {
    Vec3d node = vec3_cast<double>(Vec3{i % side, i / side % side, i / side / side});
    for (int axis = 0; axis < 3; ++axis)
      node[axis] += boundary_jitter == BoundaryJitter::all_axes || (node[axis] > 0 && node[axis] < n)
                        ? jitter * random.next_real()
                        : 0;
    mesh.nodes.push_back(node / n);
  }
  for (int block = 0; block < n * n * n; ++block) {
    int const first = block % n + block / n % n * side + block / n / n * side * side,
              layer_stride = side * side;
    std::array const c{first,
                       first + 1,
                       first + side + 1,
                       first + side,
                       first + layer_stride,
                       first + layer_stride + 1,
                       first + layer_stride + side + 1,
                       first + layer_stride + side};
    auto const add = [&](std::vector<std::vector<int>> const& cells) {
      for (std::vector<int> cell : cells) {
        for (int& node : cell) node = node < 8 ? c[node] : static_cast<int>(mesh.nodes.size()) - 1;
        mesh.cells.add(cell);
      }
    };
    switch (kinds[static_cast<std::size_t>(block % (n * n)) % kinds.size()]) {
      case CellKind::hexahedron: add({{0, 1, 2, 3, 4, 5, 6, 7}}); break;
      case CellKind::wedge: add({{0, 1, 2, 4, 5, 6}, {0, 2, 3, 4, 6, 7}}); break;
      case CellKind::tetrahedron:
        add({{0, 1, 2, 6}, {0, 2, 3, 6}, {0, 3, 7, 6}, {0, 7, 4, 6}, {0, 4, 5, 6}, {0, 5, 1, 6}});
        break;
      case CellKind::pyramid:
        mesh.nodes.push_back((mesh.nodes[c[0]] + mesh.nodes[c[6]]) / 2);
        add({{0, 1, 2, 3, 8},
             {7, 6, 5, 4, 8},
             {4, 5, 1, 0, 8},
             {5, 6, 2, 1, 8},
             {6, 7, 3, 2, 8},
             {7, 4, 0, 3, 8}});
    }
  }
  return mesh;
}

VolumeMesh make_planar_mesh(int n, double jitter) {
  VolumeMesh mesh{make_block_mesh(n, {CellKind::hexahedron}, jitter).nodes, {}};
  int const side = n + 1;
  mesh.nodes.resize(static_cast<std::size_t>(side) * side);
  for (Vec3d& node : mesh.nodes) node.z = 7;
  for (int block = 0; block < n * n; ++block) {
    int const a = block % n + block / n * side, b = a + 1, c = b + side, d = a + side;
    if (block % 4 == 0) mesh.cells.add({a, b, c});
    mesh.cells.add(block % 4 == 0 ? std::vector{a, c, d} : std::vector{a, b, c, d});
  }
  return mesh;
}

VolumeMesh map_nodes(VolumeMesh mesh, std::function<Vec3d(Vec3d)> const& map) {
  for (Vec3d& node : mesh.nodes) node = map(node);
  return mesh;
}

VolumeMesh shuffle_cells(VolumeMesh const& mesh, Random& random, double removed_fraction) {
  std::vector<std::vector<int>> cells;
  for (int i = 0; i < mesh.cells.size(); ++i) {
    if (std::abs(random.next_real()) < removed_fraction) continue;
    std::vector<int> cell(mesh.cells[i].begin(), mesh.cells[i].end());
    if (random.next_int(0, 1) == 1) {
      std::swap(cell[0], cell[2]);
      if (cell.size() >= 6) std::swap(cell[cell.size() / 2], cell[cell.size() / 2 + 2]);
    }
    cells.push_back(cell);
    std::swap(cells.back(), cells[random.next_int(0, static_cast<int>(cells.size()) - 1)]);
  }
  VolumeMesh result{mesh.nodes, {}};
  for (auto const& cell : cells) result.cells.add(cell);
  return result;
}

std::vector<Vec3d> list_feature_points(VolumeMesh const& mesh) {
  std::vector<Vec3d> points;
  for (int cell = 0; cell < mesh.cells.size(); ++cell) {
    auto const kind = static_cast<CellKind>(mesh.cells[cell].size());
    for (int face = 0; face < face_count(kind); ++face) {
      auto const corners = face_nodes(kind, face);
      auto const get_corner = [&](int k) { return mesh.nodes[mesh.cells[cell][corners[k % 4]]]; };
      int const size = corners[2] == corners[3] ? 3 : 4;
      Vec3d sum{};
      for (int k = 0; k < size; ++k) {
        sum += get_corner(k);
        points.push_back((get_corner(k) + get_corner((k + 1) % size)) / 2);
      }
      points.push_back(sum / size);
    }
  }
  std::sort(points.begin(), points.end(), LexicographicLess{});
  points.erase(std::unique(points.begin(), points.end()), points.end());
  points.insert(points.begin(), mesh.nodes.begin(), mesh.nodes.end());
  return points;
}

}  // namespace geokos::test
