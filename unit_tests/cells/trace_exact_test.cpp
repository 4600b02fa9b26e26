#include <numbers>

#include "trace_results.hpp"

namespace geokos::test {
namespace {

/// Traces one segment in `mesh` and a separate tetrahedron, which contains the points near (3, 0, 0).
template <class Exec>
TraceEnd<double> trace_toward_separate_cell(Exec const& exec, VolumeMesh const& mesh, Vec3d from, Vec3d to) {
  VolumeMesh const separate =
      make_volume_mesh({{2, -9, -9}, {2, 9, -9}, {2, 0, 9}, {9, 0, 0}}, {{0, 1, 2, 3}});
  return trace_segments(exec, make_cell_mesh(exec, append_mesh(mesh, separate)), {from}, {to})[0];
}

BACKEND_TEST(ExactTrace, FindsTheWallBehindAFlatOrConcaveCell) {
  for (double const e : {-1e-16, 0.0, 1e-16, -1e-300, -0.01}) {
    VolumeMesh const octahedron =
        make_volume_mesh({{0, -1, -1}, {e, 1, -1}, {0, 1, 1}, {e, -1, 1}, {-1, 0, 0}, {1, 0, 0}},
                         {{0, 1, 2, 4}, {0, 2, 3, 4}, {0, 1, 2, 3}, {0, 1, 3, 5}, {1, 2, 3, 5}});
    double const tolerance = 1e-14 + std::abs(e);
    auto const straight = trace_toward_separate_cell(exec, octahedron, {-0.25, 0.25, 0.5}, {3, 0.25, 0.5});
    EXPECT_TRUE(straight.hit_boundary());
    EXPECT_LE(max_norm(straight.point - Vec3d{0.5, 0.25, 0.5}), tolerance);
    auto const diagonal = trace_toward_separate_cell(exec, octahedron, {-0.25, -0.5, -0.5}, {3, 0, 0});
    EXPECT_TRUE(diagonal.hit_boundary());
    EXPECT_NEAR(diagonal.fraction, 3.0 / 11, tolerance);
    EXPECT_LE(max_norm(diagonal.point - Vec3d{7, -4, -4} / 11), 4 * tolerance);
  }
  VolumeMesh const pyramid =
      make_volume_mesh({{-1, 0, 0}, {1, -1, 0}, {-0.2, 0, 0}, {1, 1, 0}, {-0.5, 0, 1}}, {{0, 1, 2, 3, 4}});
  auto const end = trace_toward_separate_cell(exec, pyramid, {0, 0.3, 0.1}, {3, 0.3, 0.1});
  EXPECT_TRUE(end.hit_boundary());
  EXPECT_LE(max_norm(end.point - Vec3d{0.13, 0.3, 0.1}), 1e-14);
}

/// Two copies of a mesh of the unit cube, with a baffle between them at x = `offset` + 1.
VolumeMesh make_baffle_mesh(VolumeMesh const& cube, double offset) {
  return append_mesh(map_nodes(cube, [&](Vec3d p) { return p + Vec3d{offset, 0, 0}; }),
                     map_nodes(cube, [&](Vec3d p) { return p + Vec3d{offset + 1, 0, 0}; }));
}

BACKEND_TEST(ExactTrace, AnEndOnABaffleKeepsItsSide) {
  auto const mesh = make_cell_mesh(exec, make_baffle_mesh(make_block_mesh(1, {CellKind::hexahedron}, 0), 0));
  for (Vec3d const on_baffle : {Vec3d{1, 0.5, 0.5}, Vec3d{1, 0, 0.25}, Vec3d{1, 1, 1}}) {
    auto const first = trace_segments(exec, mesh, {{1.5, 0.5, 0.5}}, {on_baffle})[0];
    EXPECT_EQ(first.cell, 1);
    EXPECT_FALSE(first.hit_boundary());
    auto const next = trace_segments(exec, mesh, std::vector(3, first.point),
                                     {{0.5, 0.5, 0.5}, {1, 0.75, 0}, on_baffle}, {1, 1, 1});
    EXPECT_EQ(next[0].fraction, 0);
    EXPECT_EQ(next[0].normal, (Vec3d{-1, 0, 0}));
    for (int i = 0; i < 3; ++i) {
      EXPECT_EQ(next[i].cell, 1);
      EXPECT_EQ(next[i].hit_boundary(), i == 0);
    }
  }
}

BACKEND_TEST(ExactTrace, FloatParticlesDoNotCrossABaffle) {
  Random random(520);
  VolumeMesh const hexahedra = make_block_mesh(3, {CellKind::hexahedron}, 0);
  // The layers at the baffle have no thickness, or that of two floats.
  auto const compress = [](Vec3d p) { return Vec3d{p.x < 0.5 ? 0 : p.x < 0.9 ? 1 - 0x1p-16 : 1, p.y, p.z}; };
  auto const warp = [](Vec3d p) { return p + Vec3d{0.3 * std::sin(5 * p.y) * std::cos(4 * p.z), 0, 0}; };
  for (VolumeMesh const& cells :
       {make_baffle_mesh(hexahedra, 100), make_baffle_mesh(map_nodes(hexahedra, compress), 100),
        map_nodes(make_baffle_mesh(hexahedra, 100), warp),
        make_baffle_mesh(make_block_mesh(3, {CellKind::tetrahedron}, 0.2), 100),
        make_baffle_mesh(make_planar_mesh(3, 0.2), 100)}) {
    auto const mesh = make_cell_mesh<float>(
        exec, map_nodes(cells, [](Vec3d p) { return impl::widen(vec3_cast<float>(p)); }));
    int const count = get_trial_count(200);
    ReflectingParticles particles{random.next_points(count, 0.125, {101.5, 0.5, 0.5}),
                                  random.next_points(count, 0.5)};
    // Many of these steps end exactly on the baffle.
    for (int i = 0; i < count / 2; ++i) {
      particles.points[i].x = 101.5;
      particles.velocities[i].x = -0.25;
    }
    for (int step = 0; step < 20; ++step) {
      particles.advance(exec, mesh, [&](Vec3d, Vec3d, TraceEnd<float> const& end) {
        EXPECT_GE(end.cell, cells.cells.size() / 2);
      });
    }
  }
}

BACKEND_TEST(ExactTrace, WrapsAtARoundedPeriod) {
  constexpr double period = 2 * std::numbers::pi;
  for (double const length : {6.283185, 6.28319}) {
    VolumeMesh const row = map_nodes(make_block_mesh(3, {CellKind::hexahedron}, 0),
                                     [&](Vec3d p) { return p * Vec3d{length, 1, 1}; });
    auto const mesh = make_cell_mesh(exec, row, {.low = {0, 0, 0}, .high = {period, 0, 0}});
    auto const ends = trace_segments(exec, mesh, {{6, 0.5, 0.5}, {0.5, 0.5, 0.5}, {6, 0.5, 0.5}},
                                     {{7, 0.5, 0.5}, {-1, 0.5, 0.5}, {6.2831852, 0.6, 0.5}});
    for (auto const& end : ends) EXPECT_TRUE(end.found() && !end.hit_boundary());
    EXPECT_NEAR(ends[0].point.x, 7 - period, 1e-14);
    EXPECT_EQ(ends[0].transform.translation, (Vec3d{-period, 0, 0}));
    EXPECT_NEAR(ends[1].point.x, period - 1, 1e-14);
    EXPECT_NEAR(std::remainder(ends[2].point.x, period), 0, 1e-6);
    EXPECT_NEAR(ends[2].point.y, 0.6, 1e-14);
  }
}

BACKEND_TEST(ExactTrace, AParticleSlidesAlongARoundedWall) {
  Random random(525);
  Mat3<double> const rotation = rotation_matrix(Vec3d{1, 2, 3}, 0.7);
  VolumeMesh const cells =
      map_nodes(make_block_mesh(8, {CellKind::tetrahedron}, 0), [&](Vec3d p) { return rotation * p; });
  auto const mesh = make_cell_mesh(exec, cells);
  ReflectingParticles particles;
  for (int i = 0; i < get_trial_count(200); ++i) {
    particles.points.push_back(cells.nodes[9 * random.next_int(3, 5) + random.next_int(3, 5)]);
    particles.velocities.push_back(rotation * Vec3d{random.next_real(), random.next_real(), 0} / 32);
  }
  double mean_fraction = 0;
  for (int step = 0; step < 8; ++step) {
    particles.advance(exec, mesh, [&](Vec3d, Vec3d, TraceEnd<double> const& end) {
      mean_fraction += end.fraction / double(8 * particles.points.size());
    });
  }
  EXPECT_GT(mean_fraction, 0.8);
}

BACKEND_TEST(ExactTrace, ATangentSegmentStopsAtThePointOfTangency) {
  for (int const side : {1, 3}) {
    auto const mesh =
        make_cell_mesh(exec, map_nodes(make_block_mesh(side, {CellKind::hexahedron}, 0),
                                       [](Vec3d p) { return Vec3d{p.x, p.y, p.x * p.y + p.z}; }));
    // The floor is z = xy. A tangent is below it for a `slope` of 1, and above it for -1.
    struct Tangent {
      double slope;
      double fraction;  ///< at the point of tangency
    };
    for (Tangent const tangent : {Tangent{1, 0}, Tangent{-1, 0}, Tangent{-1, 0.5}, Tangent{-1, 1}}) {
      std::vector<Vec3d> starts;
      std::vector<Vec3d> targets;
      for (int i = 1; i < 500; ++i) {
        double const x = i / 1000.0;
        Vec3d const step = tangent.slope > 0 ? Vec3d{0.5, 0.5, x} : Vec3d{x / 2, -x / 2, 0};
        starts.push_back(Vec3d{x, x, x * x} - tangent.fraction * step);
        targets.push_back(starts.back() + step);
      }
      auto const ends = trace_segments(exec, mesh, starts, targets);
      int error_count = 0;
      for (std::size_t i = 0; i < ends.size(); ++i) {
        double const error = std::abs(ends[i].fraction - tangent.fraction) * norm(targets[i] - starts[i]);
        bool const is_valid = ends[i].hit_boundary() ? error < 1e-6 : ends[i].found() && tangent.slope < 0;
        error_count += int{!is_valid};
      }
      EXPECT_EQ(error_count, 0) << "side " << side << ", slope " << tangent.slope << ", fraction "
                                << tangent.fraction;
    }
  }
}

BACKEND_TEST(ExactTrace, LeavesAndReentersAConcavePolygon) {
  // A comb with three teeth. A square fills the first gap, and the second is outside the mesh.
  VolumeMesh const comb = make_volume_mesh({{0, 0, 0},
                                            {5, 0, 0},
                                            {5, 2, 0},
                                            {4, 2, 0},
                                            {4, 1, 0},
                                            {3, 1, 0},
                                            {3, 2, 0},
                                            {2, 2, 0},
                                            {2, 1, 0},
                                            {1, 1, 0},
                                            {1, 2, 0},
                                            {0, 2, 0}},
                                           {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, {9, 8, 7, 10}});
  struct Case {
    Vec3d from;
    Vec3d to;
    double end_x;
    int end_cell;
  };
  auto const mesh = make_cell_mesh(exec, comb);
  for (Case const& segment :
       {Case{{0.5, 1.5, 0}, {4.5, 1.5, 0}, 3, 0}, Case{{2.5, 1.5, 0}, {1.5, 1.5, 0}, 1.5, 1},
        Case{{4.5, 1.5, 0}, {0.5, 1.5, 0}, 4, 0}, Case{{3, 1.5, 0}, {0.5, 1.5, 0}, 0.5, 0},
        Case{{3, 1.5, 0}, {4.5, 1.5, 0}, 3, 0}, Case{{3.5, 1, 0}, {5, 1, 0}, 5, 0},
        Case{{0, 2, 0}, {3, 2, 0}, 3, 0}, Case{{0, 0, 0}, {2.5, 2.5, 0}, 2, -1}}) {
    auto const end = trace_segments(exec, mesh, {segment.from}, {segment.to}, {0})[0];
    EXPECT_NEAR(end.point.x, segment.end_x, 1e-14);
    EXPECT_EQ(end.hit_boundary(), segment.end_x != segment.to.x);
    EXPECT_TRUE(segment.end_cell < 0 || end.cell == segment.end_cell);
  }
}

}  // namespace
}  // namespace geokos::test
