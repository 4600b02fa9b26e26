#include <map>
#include <numbers>

#include <geokos/surface/boundary_surface.hpp>

#include "trace_results.hpp"

namespace geokos::test {
namespace {

/// Gives coincident nodes one index.
VolumeMesh merge_coincident_nodes(VolumeMesh const& mesh) {
  VolumeMesh merged{{}, mesh.cells};
  std::map<Vec3d, int, LexicographicLess> indices;
  for (int& node : merged.cells.indices) {
    auto const [entry, is_new] = indices.emplace(mesh.nodes[node], static_cast<int>(merged.nodes.size()));
    if (is_new) merged.nodes.push_back(mesh.nodes[node]);
    node = entry->second;
  }
  return merged;
}

/// The unit cube or square as 2 blocks per axis. Block i is a copy of `patterns[i % 3]`.
VolumeMesh make_non_conforming_mesh(std::vector<VolumeMesh> const& patterns, int dimension = 3) {
  VolumeMesh mesh;
  for (int block = 0; block < 1 << dimension; ++block) {
    Vec3d const corner = vec3_cast<double>(Vec3{block & 1, block >> 1 & 1, block >> 2});
    mesh = append_mesh(mesh, map_nodes(patterns[block % 3], [&](Vec3d p) { return (p + corner) / 2; }));
  }
  return merge_coincident_nodes(mesh);
}

std::vector<VolumeMesh> make_non_conforming_meshes() {
  auto const hexahedra = [](int n) { return make_block_mesh(n, {CellKind::hexahedron}, 0); };
  auto const tetrahedra = [](int n) { return make_block_mesh(n, {CellKind::tetrahedron}, 0); };
  return {
      make_non_conforming_mesh({hexahedra(1), hexahedra(2), hexahedra(4)}),
      make_non_conforming_mesh({tetrahedra(2), tetrahedra(1), tetrahedra(2)}),
      make_non_conforming_mesh({hexahedra(2), tetrahedra(2), hexahedra(2)}),
      make_non_conforming_mesh({make_planar_mesh(1, 0), make_planar_mesh(2, 0), make_planar_mesh(4, 0)}, 2)};
}

/// Checks that particles stop exactly at the sides of the unit cube, after a rotation about z by `angle`.
template <class T, class Exec>
void check_cube_walls(Exec const& exec, VolumeMesh const& cells, double angle) {
  Random random(530);
  Mat3<double> const rotation = rotation_matrix(Vec3d{0, 0, 1}, angle);
  auto const mesh = make_cell_mesh<T>(
      exec, map_nodes(cells, [&](Vec3d p) { return impl::widen(vec3_cast<T>(rotation * p)); }));
  auto const draw_lattice_point = [&] {
    return rotation *
           vec3_cast<double>(Vec3{random.next_int(-2, 2), random.next_int(-2, 2), random.next_int(-2, 2)}) /
           8;
  };
  // Every second particle moves between points of a lattice, so along the interfaces and through their edges.
  ReflectingParticles particles;
  for (int i = 0; i < get_trial_count(200); ++i) {
    particles.points.push_back(rotation * (0.5 + 0.2 * random.next_vector()));
    particles.velocities.push_back(i % 2 == 0 ? rotation * Vec3d::filled(0.5) + draw_lattice_point() -
                                                    particles.points[i]
                                              : 0.6 * random.next_vector());
  }
  double const margin = 1024 * impl::roundoff<T>;
  auto const get_clearance = [&](Vec3d p) {
    Vec3d const offset = transpose(rotation) * p - 0.5;
    return 0.5 - max_norm(Vec3d{offset.x, offset.y, mesh.is_planar() ? 0 : offset.z});
  };
  for (int step = 0; step < 8; ++step) {
    particles.advance(exec, mesh, [&](Vec3d from, Vec3d to, TraceEnd<T> const& end) {
      Vec3d const point = impl::widen(end.point);
      bool const is_on_segment = max_norm(point - (from + double(end.fraction) * (to - from))) < margin;
      bool const is_stop_valid =
          end.hit_boundary()
              ? get_clearance(to) < margin && get_clearance(point + 0.01 * impl::widen(end.normal)) < -0.009
              : end.fraction == 1 && get_clearance(to) > -margin;
      EXPECT_TRUE(is_on_segment && is_stop_valid)
          << testing::PrintToString(std::vector{from, to, point}) << " fraction " << end.fraction;
    });
    for (std::size_t i = 0; i < particles.points.size(); i += 2)
      particles.velocities[i] = draw_lattice_point();
  }
}

BACKEND_TEST(HangingNodes, ATracePassesThem) {
  int index = 0;
  for (VolumeMesh const& cells : make_non_conforming_meshes()) {
    SCOPED_TRACE(index++);
    check_cube_walls<double>(exec, cells, 0);
    check_cube_walls<double>(exec, cells, 0.4);
    check_cube_walls<float>(exec, cells, 0.4);
  }
}

BACKEND_TEST(HangingNodes, ATracePassesWarpedInterfaces) {
  Random random(531);
  std::vector<VolumeMesh> const meshes = make_non_conforming_meshes();
  // The map is trilinear, so hanging nodes stay on their coarse faces. Triangles leave a gap to a
  // quadrilateral.
  auto const warp = [](Vec3d p) { return p + 0.3 * Vec3d{p.y * p.z, p.z * p.x, p.x * p.y}; };
  for (VolumeMesh const& cells : {meshes[0], meshes[2]}) {
    auto const mesh = make_cell_mesh(exec, map_nodes(cells, warp));
    std::vector<Vec3d> points(get_trial_count(300), warp({0.3, 0.4, 0.35}));
    std::vector<int> hints;
    for (int step = 0; step < 4; ++step) {
      std::vector<Vec3d> targets = random.next_points(int(points.size()), 0.3, {0.5, 0.5, 0.5});
      for (Vec3d& p : targets) p = warp({p.x, step % 2 == 0 ? p.y : 0.5 + p.y / 100, p.z});
      auto const ends = trace_segments(exec, mesh, points, targets, hints);
      hints.resize(points.size());
      for (std::size_t i = 0; i < points.size(); ++i) {
        ASSERT_FALSE(ends[i].hit_boundary());
        ASSERT_EQ(ends[i].point, targets[i]);
        hints[i] = ends[i].cell;
      }
      points = targets;
    }
  }
}

template <class Exec>
auto make_boundary_surface(Exec const& exec, VolumeMesh const& mesh) {
  auto const nodes = to_device(exec, mesh.nodes);
  return boundary_surface(
      exec, nodes, extract_faces(exec, nodes, make_mixed_connectivity(exec, mesh.cells, mesh.nodes.size())));
}

BACKEND_TEST(HangingNodes, TheyAreNoBoundaryUnlessTheNodesAreSeparate) {
  VolumeMesh const cube = make_block_mesh(1, {CellKind::hexahedron}, 0);
  auto const shift = [](Vec3d p) { return p + Vec3d{1, 0, 0}; };
  // Each quadrilateral of the boundary gives 4 triangles.
  struct Case {
    VolumeMesh part;
    int triangles_per_side;
  };
  for (Case const& fine : {Case{make_block_mesh(2, {CellKind::hexahedron}, 0), 16},
                           Case{make_block_mesh(1, {CellKind::tetrahedron}, 0), 2}}) {
    VolumeMesh const baffle = append_mesh(cube, map_nodes(fine.part, shift));
    for (bool const is_merged : {false, true}) {
      VolumeMesh const cells = is_merged ? merge_coincident_nodes(baffle) : baffle;
      EXPECT_EQ(make_boundary_surface(exec, cells).triangle_count(),
                (is_merged ? 5 : 6) * (4 + fine.triangles_per_side));
      for (auto const& end :
           trace_segments(exec, make_cell_mesh(exec, cells), {{0.5, 0.3, 0.4}, {1.5, 0.3, 0.4}},
                          {{1.5, 0.3, 0.4}, {0.5, 0.3, 0.4}}))
        EXPECT_EQ(end.fraction, is_merged ? 1 : 0.5);
    }
  }
}

/// An annular sector of `angle` about z, with the tag 1 on its side at angle 0 and the tag 2 on the other.
template <class T, class Exec>
auto make_sector_mesh(Exec const& exec, VolumeMesh const& block, double angle) {
  auto mesh =
      make_cell_mesh<T>(exec, map_nodes(block, [&](Vec3d p) {
                          return impl::widen(vec3_cast<T>(Vec3d{(1 + 3 * p.x) * std::cos(angle * p.y),
                                                                (1 + 3 * p.x) * std::sin(angle * p.y), p.z}));
                        }));
  CsrArray faces;
  std::vector<int> tags;
  for (int cell = 0; cell < block.cells.size(); ++cell) {
    for (int const side : {0, 1}) {
      std::vector<int> face;
      for (int const node : block.cells[cell]) {
        if (block.nodes[node].y == side) face.push_back(node);
      }
      if (face.size() < (mesh.is_planar() ? 2 : 3)) continue;
      faces.add(face);
      tags.push_back(1 + side);
    }
  }
  mesh.tag_boundary(exec, make_mixed_connectivity(exec, faces, block.nodes.size()), to_device(exec, tags));
  return mesh;
}

template <class T, class Exec>
void check_rotational_pair(Exec const& exec, VolumeMesh const& block) {
  Random random(532);
  constexpr double angle = std::numbers::pi / 18;
  auto mesh = make_sector_mesh<T>(exec, block, angle);
  mesh.add_periodic_pair(exec, 1, 2, {rotation_matrix(Vec3d{0, 0, 1}, angle), {}});
  std::vector<Vec3d> const starts = random.next_points(get_trial_count(200), 0.125, {2.5, 0.1875, 0.5});
  std::vector<Vec3d> targets = random.next_points(get_trial_count(200), 1, {2.5, 0, 0.5});
  targets[0] = {2.5, 0, 0.5};
  auto const ends = trace_segments(exec, mesh, starts, targets);
  double const tolerance = 256 * impl::roundoff<T>;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    double const z = mesh.is_planar() ? targets[i].z : std::clamp(targets[i].z, 0.0, 1.0);
    double const fraction = z == targets[i].z ? 1 : (z - starts[i].z) / (targets[i].z - starts[i].z);
    Vec3d const unwrapped = starts[i] + fraction * (targets[i] - starts[i]);
    Mat3<double> const rotation =
        rotation_matrix(Vec3d{0, 0, 1}, -angle * std::floor(std::atan2(unwrapped.y, unwrapped.x) / angle));
    ASSERT_EQ(ends[i].hit_boundary(), fraction < 1) << i;
    ASSERT_NEAR(ends[i].fraction, fraction, tolerance) << i;
    ASSERT_LE(max_norm(impl::widen(ends[i].point) - rotation * unwrapped), tolerance) << i;
    ASSERT_LE(max_norm(impl::widen(ends[i].transform(vec3_cast<T>(unwrapped))) - rotation * unwrapped),
              tolerance)
        << i;
  }
}

BACKEND_TEST(PeriodicPair, RotatesATrace) {
  // The jitter makes the faces of the two patches differ.
  for (VolumeMesh const& block :
       {make_block_mesh(3, {CellKind::hexahedron}, 0), make_block_mesh(3, {CellKind::tetrahedron}, 0.2),
        make_planar_mesh(3, 0.2)}) {
    check_rotational_pair<double>(exec, block);
    check_rotational_pair<float>(exec, block);
  }
}

BACKEND_TEST(PeriodicPair, TranslatesATraceAndKeepsTheSideOfABaffle) {
  // Two parallel channels along (0.5, 1, 0). Each end of a channel is one face.
  VolumeMesh const cube = make_block_mesh(1, {CellKind::hexahedron}, 0);
  VolumeMesh const cells =
      map_nodes(append_mesh(cube, map_nodes(cube, [](Vec3d p) { return p + Vec3d{1, 0, 0}; })),
                [](Vec3d p) { return p + Vec3d{p.y / 2, 0, 0}; });
  auto mesh = make_cell_mesh(exec, cells);
  CsrArray const faces{{0, 4, 8, 12, 16}, {0, 1, 5, 4, 8, 9, 13, 12, 2, 3, 7, 6, 10, 11, 15, 14}};
  mesh.tag_boundary(exec, make_mixed_connectivity(exec, faces, cells.nodes.size()),
                    to_device(exec, std::vector{3, 3, 4, 4}));
  mesh.add_periodic_pair(exec, 3, 4, {.translation = {0.5, 1, 0}});
  mesh.update(exec, to_device(exec, cells.nodes));
  Vec3d const on_baffle{1.25, 0.5, 0.5};
  auto const ends = trace_segments(exec, mesh, {on_baffle, on_baffle},
                                   {on_baffle + Vec3d{1.5, 3, 0}, on_baffle - Vec3d{1, 2, 0}}, {0, 1});
  for (int i = 0; i < 2; ++i) {
    EXPECT_FALSE(ends[i].hit_boundary());
    EXPECT_EQ(ends[i].cell, i);
    EXPECT_EQ(ends[i].point, on_baffle);
  }
  EXPECT_EQ(ends[0].transform.translation, (Vec3d{-1.5, -3, 0}));
}

BACKEND_TEST(PeriodicPair, InvalidInput) {
  auto mesh = make_sector_mesh<double>(exec, make_block_mesh(3, {CellKind::hexahedron}, 0), 0.5);
  RigidTransform<double> const rotation{rotation_matrix(Vec3d{0, 0, 1}, 0.5), {}};
  auto const is_rejected = [&](char const* message, int first_tag, int second_tag,
                               RigidTransform<double> const& transform) {
    return fails_with(Errc::invalid_argument, message,
                      [&] { mesh.add_periodic_pair(exec, first_tag, second_tag, transform); });
  };
  EXPECT_TRUE(is_rejected("two different tags", 1, 1, rotation));
  EXPECT_TRUE(is_rejected("no boundary face has the tag 7", 1, 7, rotation));
  EXPECT_TRUE(is_rejected("not rigid", 1, 2, {rotation.rotation * 2.0, {}}));
  EXPECT_TRUE(is_rejected("no counterpart", 2, 1, rotation));
  mesh.add_periodic_pair(exec, 1, 2, rotation);
  mesh.add_periodic_pair(exec, 2, 1, inverse(rotation));
  EXPECT_TRUE(is_rejected("already a periodic pair", 0, 2, rotation));
}

}  // namespace
}  // namespace geokos::test
