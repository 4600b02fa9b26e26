#include <algorithm>
#include <array>
#include <map>

#include "trace_results.hpp"

namespace geokos::test {
namespace {

// The meshes below fill the unit cube, less an obstacle that spans [3/8, 5/8] on each axis.

constexpr int obstacle_block_count = 8;

/// Positive in the fluid.
double get_wall_clearance(Vec3d p) {
  return std::min(max_norm(p - 0.5) - 0.125, 0.5 - max_norm(p - 0.5));
}

/// Removes the obstacle's cells, and displaces the nodes that are on no wall by up to `jitter` block widths.
VolumeMesh carve_obstacle(VolumeMesh const& block, double jitter) {
  Random random(521);
  VolumeMesh mesh{block.nodes, {}};
  for (int cell = 0; cell < block.cells.size(); ++cell) {
    Vec3d sum{};
    for (int const node : block.cells[cell]) sum += block.nodes[node];
    if (max_norm(sum / double(block.cells[cell].size()) - 0.5) > 0.124)
      mesh.cells.add({block.cells[cell].begin(), block.cells[cell].end()});
  }
  for (Vec3d& node : mesh.nodes) {
    Vec3d const displaced = node + jitter / obstacle_block_count * random.next_vector();
    if (get_wall_clearance(node) > 0.1) node = displaced;
  }
  return mesh;
}

/// A Delaunay mesh of a lattice: each cube is split at random, and flat tetrahedra join mismatched diagonals.
/// Some more lie on the boundary.
VolumeMesh make_lattice_mesh() {
  Random random(522);
  VolumeMesh const cubes =
      carve_obstacle(make_block_mesh(obstacle_block_count, {CellKind::hexahedron}, 0), 0);
  VolumeMesh mesh{cubes.nodes, {}};
  std::map<std::array<int, 4>, std::vector<bool>> diagonals;
  for (int cube = 0; cube < cubes.cells.size(); ++cube) {
    // Bits 0, 1 and 2 of a corner are its offsets along x, y and z.
    auto const get_node = [&](int corner) { return cubes.cells[cube][corner ^ (corner >> 1 & 1)]; };
    int const first = random.next_int(0, 3);
    for (int const a : {1, 2, 4}) {
      for (int const b : {1, 2, 4}) {
        if (a != b)
          mesh.cells.add(
              {get_node(first), get_node(first ^ a), get_node(first ^ a ^ b), get_node(first ^ 7)});
      }
      for (int const corner : {first, first ^ 7}) {
        int const b = a == 1 ? 2 : 1;
        std::array face{get_node(corner), get_node(corner ^ b), get_node(corner ^ 7 ^ a),
                        get_node(corner ^ 7 ^ a ^ b)};
        std::ranges::sort(face);
        diagonals[face].push_back(get_node(corner) == face[0] || get_node(corner) == face[3]);
      }
    }
  }
  for (auto const& [face, sides] : diagonals) {
    if (sides.size() == 2 ? sides[0] != sides[1] : random.next_int(0, 1) == 1)
      mesh.cells.add({face.begin(), face.end()});
  }
  return mesh;
}

/// The layer at the lower wall, and one that touches the obstacle, have no thickness.
VolumeMesh make_collapsed_wedge_mesh() {
  return map_nodes(carve_obstacle(make_block_mesh(obstacle_block_count, {CellKind::wedge}, 0), 0),
                   [](Vec3d p) {
                     return Vec3d{p.x, p.y, p.z == 0.125 ? 0 : p.z == 0.75 ? 0.625 : p.z};
                   });
}

/// The first fraction at which a segment is outside the fluid by `margin`, or infinity. It intersects the
/// segment with the planes of the boundary, and tests each part between two intersections.
double cast_ray_on_boundary(Vec3d from, Vec3d to, double margin) {
  std::vector<double> fractions{0, 1};
  for (int axis = 0; axis < 3; ++axis) {
    for (double const plane : {-margin, 0.375 + margin, 0.625 - margin, 1 + margin}) {
      double const t = (plane - from[axis]) / (to[axis] - from[axis]);
      if (t > 0 && t < 1) fractions.push_back(t);
    }
  }
  std::ranges::sort(fractions);
  for (std::size_t i = 1; i < fractions.size(); ++i) {
    if (get_wall_clearance(from + (fractions[i - 1] + fractions[i]) / 2 * (to - from)) < -margin)
      return fractions[i - 1];
  }
  return INFINITY;
}

template <class T, class Exec>
auto make_polyhedral_cell_mesh(Exec const& exec, VolumeMesh const& mesh) {
  auto const nodes = to_device(exec, mesh.nodes);
  auto const faces = extract_faces(exec, nodes, make_mixed_connectivity(exec, mesh.cells, mesh.nodes.size()));
  return CellMesh<T, typename Exec::memory_space>(
      exec, nodes, Polyhedra(exec, faces.polygons, faces.owner, faces.neighbor, mesh.cells.size()));
}

template <class T, class Exec>
void check_obstacle_mesh(Exec const& exec, VolumeMesh const& cells, RigidTransform<double> const& pose,
                         bool is_polyhedral = false) {
  Random random(523);
  double const margin = 256 * impl::roundoff<T>;
  VolumeMesh const posed = map_nodes(cells, [&](Vec3d p) { return impl::widen(vec3_cast<T>(pose(p))); });
  auto const mesh =
      is_polyhedral ? make_polyhedral_cell_mesh<T>(exec, posed) : make_cell_mesh<T>(exec, posed);
  ReflectingParticles particles;
  while (std::ssize(particles.points) < get_trial_count(300)) {
    // Half of the particles move between nodes, so along edges and faces and through other nodes.
    bool const is_on_nodes = particles.points.size() % 2 == 0;
    auto const draw_point = [&] {
      return is_on_nodes ? cells.nodes[random.next_int(0, int(cells.nodes.size()) - 1)]
                         : 0.5 + 0.5 * random.next_vector();
    };
    Vec3d const from = draw_point();
    if (get_wall_clearance(from) < (pose.rotation.rows[0].x == 1 ? 0 : margin)) continue;
    particles.points.push_back(pose(from));
    particles.velocities.push_back(pose(draw_point()) - pose(from));
  }
  RigidTransform<double> const inverse_pose = inverse(pose);
  for (int step = 0; step < 6; ++step) {
    particles.advance(exec, mesh, [&](Vec3d from, Vec3d to, TraceEnd<T> const& end) {
      Vec3d const point = impl::widen(end.point);
      double const latest = cast_ray_on_boundary(inverse_pose(from), inverse_pose(to), margin);
      bool const is_on_segment = max_norm(point - (from + double(end.fraction) * (to - from))) < 4 * margin;
      Vec3d const beyond = point + 0.01 * impl::widen(end.normal);
      bool const is_stop_valid = !end.hit_boundary()
                                     ? point == to
                                     : get_wall_clearance(inverse_pose(point)) < 4 * margin &&
                                           get_wall_clearance(inverse_pose(beyond)) < 4 * margin;
      EXPECT_TRUE(end.fraction <= latest + margin && is_on_segment && is_stop_valid &&
                  dot(impl::widen(end.normal), to - from) > -margin)
          << testing::PrintToString(std::vector{from, to, point}) << " fraction " << end.fraction << " of "
          << latest;
    });
  }
}

BACKEND_TEST(ExactTrace, MatchesRaysOnTheBoundaryOfDegenerateMeshes) {
  int index = 0;
  for (VolumeMesh const& cells :
       {make_lattice_mesh(), make_collapsed_wedge_mesh(),
        carve_obstacle(make_block_mesh(obstacle_block_count, {CellKind::tetrahedron}, 0), 0.8),
        carve_obstacle(make_block_mesh(obstacle_block_count, {CellKind::pyramid}, 0), 0.6),
        carve_obstacle(make_block_mesh(obstacle_block_count, {CellKind::hexahedron}, 0), 0.8)}) {
    SCOPED_TRACE(index++);
    RigidTransform<double> const pose{rotation_matrix(Vec3d{1, 2, 3}, 0.7), {0.1, -0.3, 0.2}};
    check_obstacle_mesh<double>(exec, cells, {});
    check_obstacle_mesh<double>(exec, cells, pose);
    check_obstacle_mesh<float>(exec, cells, pose);
    if (cells.cells[0].size() > 4)
      check_obstacle_mesh<double>(exec, cells, index % 2 == 0 ? pose : RigidTransform<double>{}, true);
  }
}

BACKEND_TEST(ExactTrace, LosesNoParticleWhereCellsOverhangTheBoundary) {
  Random random(524);
  for (CellKind const kind : {CellKind::tetrahedron, CellKind::hexahedron}) {
    auto const mesh = make_cell_mesh(exec, make_block_mesh(5, {kind}, 0.6, BoundaryJitter::all_axes));
    ReflectingParticles particles{random.next_points(get_trial_count(200), 0.25, {0.5, 0.5, 0.5}),
                                  random.next_points(get_trial_count(200), 0.3)};
    for (int step = 0; step < 20; ++step) {
      particles.advance(exec, mesh, [](Vec3d, Vec3d, TraceEnd<double> const& end) {
        EXPECT_LT(max_norm(end.point - 0.5), 0.63);
      });
    }
  }
}

}  // namespace
}  // namespace geokos::test
