#pragma once

#include <algorithm>

#include <geokos/cells/transfer.hpp>

#include "support/library_meshes.hpp"

namespace geokos::test {

template <class Exec, class T = double>
using MeshOn = CellMesh<T, typename Exec::memory_space>;

struct LocateResult {
  std::vector<int> cells;
  std::vector<Vec3d> coordinates, positions;  ///< `positions` interpolates the node positions
};

template <class Exec>
LocateResult locate_points(Exec const& exec, MeshOn<Exec> const& mesh, std::vector<Vec3d> const& nodes,
                           std::vector<Vec3d> const& points, std::vector<int> const& hints = {}) {
  auto const cells = to_device(exec, hints.empty() ? std::vector<int>(points.size()) : hints);
  auto const coordinates = to_device(exec, points), positions = to_device(exec, points);
  locate(exec, mesh, to_device(exec, points), {.use_hints = !hints.empty()}, cells, coordinates);
  interpolate(exec, mesh, cells, coordinates, to_device(exec, nodes), positions);
  return {to_host(exec, cells), to_host(exec, coordinates), to_host(exec, positions)};
}

template <class Exec>
LocateResult locate_points(Exec const& exec, VolumeMesh const& mesh, std::vector<Vec3d> const& points) {
  return locate_points(exec, make_cell_mesh(exec, mesh), mesh.nodes, points);
}

/// Every point has a cell, and coordinates in it that map back to the point.
inline void expect_all_located(VolumeMesh const& mesh, std::vector<Vec3d> const& points,
                               LocateResult const& found) {
  for (std::size_t i = 0; i < points.size(); ++i) {
    ASSERT_GE(found.cells[i], 0) << testing::PrintToString(points[i]);
    auto const kind = static_cast<CellKind>(mesh.cells[found.cells[i]].size());
    ASSERT_GE(impl::find_nearest_face(kind, found.coordinates[i]).depth, -1e-15) << i;
    ASSERT_LE(max_norm(found.positions[i] - points[i]),
              2e-14 * std::max(max_norm(points[i]), max_norm(mesh.nodes.back())))
        << i;
  }
}

/// The lowest index of a tetrahedron that contains each point.
inline std::vector<int> locate_brute_force(VolumeMesh const& mesh, std::vector<Vec3d> const& points) {
  std::vector<int> cells(points.size(), -1);
  for (int cell = mesh.cells.size() - 1; cell >= 0; --cell) {
    auto const n = mesh.cells[cell];
    Vec3d const a = mesh.nodes[n[0]], b = mesh.nodes[n[1]], c = mesh.nodes[n[2]], d = mesh.nodes[n[3]];
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (impl::make_bounding_box(a, b, c, d).contains(points[i]) && is_in_tetrahedron(points[i], a, b, c, d))
        cells[i] = cell;
    }
  }
  return cells;
}

}  // namespace geokos::test
