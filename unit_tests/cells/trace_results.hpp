#pragma once

#include <geokos/cells/locate.hpp>

#include "support/library_meshes.hpp"

namespace geokos::test {

/// With no `hints`, each start is located.
template <class Exec, class T, class Space>
std::vector<TraceEnd<T>> trace_segments(Exec const& exec, CellMesh<T, Space> const& mesh,
                                        std::vector<Vec3d> const& starts, std::vector<Vec3d> const& ends,
                                        std::vector<int> const& hints = {}) {
  return collect_output<TraceEnd<T>>(exec, starts.size(), [&](auto const& out) {
    trace(exec, mesh, to_device(exec, starts), to_device(exec, ends),
          to_device(exec, hints.empty() ? std::vector<int>(starts.size(), -1) : hints), out);
  });
}

/// Particles that move by `velocities` in each step, and reflect at the boundary.
struct ReflectingParticles {
  std::vector<Vec3d> points;
  std::vector<Vec3d> velocities;
  std::vector<int> cells{};

  /// Takes one step, and calls `check(from, to, end)` for each particle.
  template <class Exec, class T, class Space, class Check>
  void advance(Exec const& exec, CellMesh<T, Space> const& mesh, Check const& check) {
    std::vector<Vec3d> targets(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      points[i] = impl::widen(vec3_cast<T>(points[i]));
      targets[i] = impl::widen(vec3_cast<T>(points[i] + velocities[i]));
    }
    auto const ends = trace_segments(exec, mesh, points, targets, cells);
    cells.resize(points.size());
    for (std::size_t i = 0; i < points.size() && !testing::Test::HasFailure(); ++i) {
      ASSERT_TRUE(ends[i].found()) << testing::PrintToString(std::vector{points[i], targets[i]});
      check(points[i], targets[i], ends[i]);
      Vec3d const normal = impl::widen(ends[i].normal);
      points[i] = impl::widen(ends[i].point);
      cells[i] = ends[i].cell;
      velocities[i] = impl::widen(ends[i].transform.rotation * vec3_cast<T>(velocities[i]));
      velocities[i] -= 2 * dot(velocities[i], normal) * normal;
    }
  }
};

inline VolumeMesh make_volume_mesh(std::vector<Vec3d> nodes, std::vector<std::vector<int>> const& cells) {
  VolumeMesh mesh{std::move(nodes), {}};
  for (auto const& cell : cells) mesh.cells.add(cell);
  return mesh;
}

/// Appends the cells of `part`, with nodes of their own.
inline VolumeMesh append_mesh(VolumeMesh mesh, VolumeMesh const& part) {
  for (int cell = 0; cell < part.cells.size(); ++cell) {
    std::vector<int> nodes(part.cells[cell].begin(), part.cells[cell].end());
    for (int& node : nodes) node += static_cast<int>(mesh.nodes.size());
    mesh.cells.add(nodes);
  }
  mesh.nodes.insert(mesh.nodes.end(), part.nodes.begin(), part.nodes.end());
  return mesh;
}

}  // namespace geokos::test
