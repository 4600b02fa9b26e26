#include <algorithm>

#include "particle_meshes.hpp"

namespace geokos::test {
namespace {

template <class T>
struct HostParticles {
  std::vector<Vec3<T>> positions;
  std::vector<Vec3<T>> velocities;
  std::vector<int> cells{};
  std::vector<ParticleState> states{};
  std::vector<Vec3<T>> coordinates{};
};

template <class Exec, class T, class Space>
HostParticles<T> advance_on_device(Exec const& exec, CellMesh<T, Space> const& mesh, HostParticles<T> start,
                                   double time_step, int step_count = 1,
                                   BoundaryActions<Space> const& actions = {}) {
  start.cells.resize(start.positions.size(), -1);
  start.states.resize(start.positions.size());
  auto const positions = to_device(exec, start.positions);
  auto const velocities = to_device(exec, start.velocities, "velocities");
  auto const cells = to_device(exec, start.cells);
  auto const states = to_device(exec, start.states);
  auto const coordinates = to_device(exec, start.positions);
  for (int step = 0; step < step_count; ++step)
    advance_particles(exec, mesh, time_step, actions, positions, velocities, cells, states, coordinates);
  return {to_host(exec, positions), to_host(exec, velocities), to_host(exec, cells), to_host(exec, states),
          to_host(exec, coordinates)};
}

HostParticles<double> make_cube_particles(int count, double max_speed) {
  Random random(1503);
  auto positions = random.next_points(count, 0.5, Vec3d::filled(0.5));
  return {std::move(positions), random.next_points(count, max_speed)};
}

/// The coordinate after reflections between 0 and 1, from that of the free flight.
double fold_coordinate(double x) {
  return std::abs(x - 2 * std::round(x / 2));
}

BACKEND_TEST(AdvanceParticles, ReflectionsMatchTheUnfoldedFlight) {
  HostParticles<double> start = make_cube_particles(200, 10);
  // These hit edges and corners of the cube, slide along its sides, and bounce 1,000 times.
  for (Vec3d const velocity : {Vec3d{3, 3, 3}, Vec3d{-3, 3, 0}, Vec3d{0, 0, 0}, Vec3d{1000, 0, 0}}) {
    for (Vec3d const position : {Vec3d{0.25, 0.25, 0.25}, Vec3d{0.75, 0, 0}}) {
      start.positions.push_back(position);
      start.velocities.push_back(velocity);
    }
  }
  for_each_unit_mesh(exec, [&](auto const& mesh) {
    for (double const time_step : {1.0, -1.0}) {
      auto const end = advance_on_device(exec, mesh, start, time_step);
      for (std::size_t i = 0; i < start.positions.size(); ++i) {
        Vec3d position = start.positions[i] + time_step * start.velocities[i];
        Vec3d velocity = start.velocities[i];
        int bounce_count = 0;
        for (int axis = 0; axis < (mesh.is_planar() ? 2 : 3); ++axis) {
          int const crossing_count = std::abs(static_cast<int>(std::floor(position[axis])));
          bounce_count += crossing_count;
          if (crossing_count % 2 == 1) velocity[axis] = -velocity[axis];
          position[axis] = fold_coordinate(position[axis]);
        }
        ASSERT_EQ(end.states[i].status, ParticleStatus::moving) << i;
        ASSERT_LT(max_norm(end.positions[i] - position), 1e-9) << i;
        if (i >= 200) continue;
        ASSERT_LT(max_norm(end.velocities[i] - velocity), 1e-12) << i;
        ASSERT_EQ(end.states[i].bounce_count, bounce_count) << i;
      }
    }
  });
}

BACKEND_TEST(AdvanceParticles, TagsSelectTheAction) {
  HostParticles<double> const start = make_cube_particles(300, 1);
  BoundaryActions const actions(
      exec, {{2, BoundaryAction::remove}, {7, BoundaryAction::stick}, {1, BoundaryAction::stick}});
  for_each_unit_mesh(exec, [&](auto const& mesh) {
    auto const end = advance_on_device(exec, mesh, start, 0.5, 4, actions);
    for (std::size_t i = 0; i < start.positions.size(); ++i) {
      Vec3d const velocity = start.velocities[i];
      double const impact_time = ((velocity.x > 0 ? 1 : 0) - start.positions[i].x) / velocity.x;
      Vec3d const unfolded = start.positions[i] + std::min(impact_time, 2.0) * velocity;
      ASSERT_NEAR(end.positions[i].x, unfolded.x, 1e-12) << i;
      ASSERT_NEAR(end.positions[i].y, fold_coordinate(unfolded.y), 1e-12) << i;
      ASSERT_NEAR(end.velocities[i].x, velocity.x, 1e-12) << i;
      auto const status = impact_time > 2  ? ParticleStatus::moving
                          : velocity.x > 0 ? ParticleStatus::removed
                                           : ParticleStatus::stuck;
      ASSERT_EQ(end.states[i].status, status) << i;
      ASSERT_EQ(end.cells[i] < 0, status == ParticleStatus::removed) << i;
      ASSERT_EQ(is_finite(end.coordinates[i]), status != ParticleStatus::removed) << i;
      ASSERT_TRUE(impact_time > 2 || end.states[i].tag == (velocity.x > 0 ? 2 : 1)) << i;
    }
  });
}

// The walls are slanted, so rounding puts these flights on either side of them.
template <class T, class Exec>
void expect_sliding_particles_advance(Exec const& exec, CellKind kind) {
  Mat3d const rotation = rotation_matrix(Vec3d{1, 2, 3}, 0.7);
  VolumeMesh const mesh = map_nodes(make_block_mesh(2, {kind}, 0), [&](Vec3d p) { return rotation * p; });
  auto const cell_mesh = make_cell_mesh<T>(exec, mesh);
  BoundaryActions const stick(exec, {}, BoundaryAction::stick);
  HostParticles<T> start;
  Random random(1504);
  for (int i = 0; i < 100; ++i) {
    Vec3d const center{0.25, 0.5, 0.5};
    Vec3d const target{0.25, i % 2 == 0 ? 0 : 0.5 + 0.4 * random.next_real(), 0};
    start.positions.push_back(vec3_cast<T>(rotation * center));
    start.velocities.push_back(vec3_cast<T>(rotation * (target - center)));
  }
  start = advance_on_device(exec, cell_mesh, start, 2, 1, stick);
  start.states.clear();
  std::ranges::fill(start.velocities, vec3_cast<T>(rotation * Vec3d::unit_x()));
  auto const end = advance_on_device(exec, cell_mesh, start, 0.01, 50);
  for (std::size_t i = 0; i < start.positions.size(); ++i) {
    ASSERT_EQ(end.states[i].status, ParticleStatus::moving) << i;
    ASSERT_LT(end.states[i].bounce_count, 10) << i;
    ASSERT_LT(max_norm(end.positions[i] - start.positions[i] - start.velocities[i] / 2),
              1000 * impl::roundoff<T>)
        << i;
  }
}

BACKEND_TEST(AdvanceParticles, SlidesAlongWallsAndEdges) {
  for (CellKind const kind : {CellKind::tetrahedron, CellKind::hexahedron}) {
    expect_sliding_particles_advance<double>(exec, kind);
    expect_sliding_particles_advance<float>(exec, kind);
  }
}

// The floor is z = xy, which curves upward along the diagonal, where exact bounces would be 10^-6 long.
BACKEND_TEST(AdvanceParticles, SlidesAlongACurvedFace) {
  VolumeMesh const mesh = map_nodes(make_block_mesh(1, {CellKind::hexahedron}, 0),
                                    [](Vec3d p) { return Vec3d{p.x, p.y, 2 * p.z + p.x * p.y}; });
  auto const end =
      advance_on_device(exec, make_cell_mesh(exec, mesh), {{{0.25, 0.25, 0.0625}}, {{1, 1, 0.500001}}}, 0.5);
  Vec3d const p = end.positions[0];
  auto const get_arc_length = [](double x) {
    return (x * std::sqrt(2 + 4 * x * x) + std::asinh(std::sqrt(2.0) * x)) / 2;
  };
  EXPECT_EQ(end.states[0].status, ParticleStatus::moving);
  EXPECT_LT(end.states[0].bounce_count, 1000);
  EXPECT_NEAR(p.z, p.x * p.y, 1e-5);
  EXPECT_NEAR(get_arc_length(p.x) - get_arc_length(0.25), 0.75, 1e-3);
  EXPECT_NEAR(norm(end.velocities[0]), norm(Vec3d{1, 1, 0.500001}), 1e-12);
}

BACKEND_TEST(AdvanceParticles, FloatParticlesStayOnTheirSideOfABaffle) {
  VolumeMesh const mesh = map_nodes(make_baffled_pair(make_block_mesh(1, {CellKind::hexahedron}, 0)),
                                    [](Vec3d p) { return p + Vec3d{999, 0, 0}; });
  HostParticles<double> const wide = make_cube_particles(2000, 1);
  HostParticles<float> start;
  for (std::size_t i = 0; i < wide.positions.size(); ++i) {
    start.positions.push_back(vec3_cast<float>(wide.positions[i] * 0.9 + Vec3d{1000.05, 0, 0}));
    start.velocities.push_back(vec3_cast<float>(wide.velocities[i]));
  }
  auto const end = advance_on_device(exec, make_cell_mesh<float>(exec, mesh), start, 0.37, 50);
  EXPECT_EQ(std::ranges::count(end.cells, 1), 2000);
  for (std::size_t i = 0; i < start.positions.size(); ++i)
    ASSERT_EQ(component_abs(end.velocities[i]), component_abs(start.velocities[i])) << i;
}

BACKEND_TEST(AdvanceParticles, WrapsInAPeriodicBox) {
  auto const mesh =
      make_cell_mesh(exec, make_block_mesh(3, {CellKind::tetrahedron}, 0.2), {.low = {}, .high = {1, 0, 0}});
  HostParticles<double> const start = make_cube_particles(100, 5);
  auto const end = advance_on_device(exec, mesh, start, 1);
  for (std::size_t i = 0; i < start.positions.size(); ++i) {
    Vec3d const p = start.positions[i] + start.velocities[i];
    Vec3d const expected{p.x - std::floor(p.x), fold_coordinate(p.y), fold_coordinate(p.z)};
    ASSERT_LT(max_norm(end.positions[i] - expected), 1e-12) << i;
  }
}

// With the pair, the unit cube is a quarter of a box that extends from -1 to 1 in x and y.
BACKEND_TEST(AdvanceParticles, RotatesVelocitiesAtAPeriodicPair) {
  VolumeMesh const mesh = make_block_mesh(3, {CellKind::hexahedron, CellKind::wedge}, 0.2);
  auto cell_mesh = make_cell_mesh(exec, mesh);
  tag_faces_in_plane(exec, cell_mesh, mesh, 0, 1, 0);
  tag_faces_in_plane(exec, cell_mesh, mesh, 0, 2, 1);
  Mat3d const quarter_turn = Mat3d::from_rows({0, 1, 0}, {-1, 0, 0}, {0, 0, 1});
  cell_mesh.add_periodic_pair(exec, 1, 2, {quarter_turn, {}});
  HostParticles<double> const start = make_cube_particles(200, 5);
  auto const end = advance_on_device(exec, cell_mesh, start, 0.5, 2);
  for (std::size_t i = 0; i < start.positions.size(); ++i) {
    Vec3d position = start.positions[i] + start.velocities[i];
    Vec3d velocity = start.velocities[i];
    for (int axis = 0; axis < 3; ++axis) {
      double const low = axis < 2 ? -1 : 0;
      double const fraction = (position[axis] - low) / (1 - low);
      if (static_cast<int>(std::floor(fraction)) % 2 != 0) velocity[axis] = -velocity[axis];
      position[axis] = low + (1 - low) * fold_coordinate(fraction);
    }
    while (position.x < 0 || position.y < 0) {
      position = quarter_turn * position;
      velocity = quarter_turn * velocity;
    }
    ASSERT_LT(max_norm(end.positions[i] - position), 1e-11) << i;
    ASSERT_LT(max_norm(end.velocities[i] - velocity), 1e-11) << i;
  }
}

BACKEND_TEST(AdvanceParticles, ReportsInvalidInput) {
  auto const mesh = make_cell_mesh(exec, make_planar_mesh(1, 0));
  Vec3d const inside{0.5, 0.01, 0.02};
  HostParticles<double> const start{{{2, 0, 0}, inside}, {{1, 0, 0}, {NAN, 0, 0}}};
  auto const end = advance_on_device(exec, mesh, start, 1);
  for (int i = 0; i < 2; ++i) {
    EXPECT_EQ(end.states[i].status, ParticleStatus::outside);
    EXPECT_EQ(end.cells[i], -1);
    EXPECT_EQ(end.positions[i], start.positions[i]);
  }
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "time_step is inf",
                         [&] { advance_on_device(exec, mesh, start, HUGE_VAL); }));
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "velocities",
                         [&] { advance_on_device(exec, mesh, {{inside}, {}}, 1); }));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "tag 3 has two actions", [&] {
    return BoundaryActions(exec, {{3, BoundaryAction::stick}, {3, BoundaryAction::remove}});
  }));
}

TEST(AdvanceParticles, ReportsTheBounceLimit) {
  Kokkos::DefaultHostExecutionSpace const exec;
  VolumeMesh mesh{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {}};
  mesh.cells.add({0, 1, 2});
  auto const end = advance_on_device(exec, make_cell_mesh(exec, mesh), {{{0.1, 0.2, 0}}, {{1e7, 3e6, 0}}}, 1);
  EXPECT_EQ(end.states[0].status, ParticleStatus::bounce_limit);
  EXPECT_EQ(end.states[0].bounce_count, max_bounce_count);
  EXPECT_EQ(end.cells[0], 0);
  EXPECT_NEAR(norm(end.velocities[0]), std::hypot(1e7, 3e6), 1e-2);
}

/// The result of one step, and the fraction of it that was spent in cell 0.
struct StepWithVisits {
  ParticleStep<double> step;
  double fraction_in_first_cell;
};

struct AdvanceWithVisits {
  CellQuery<double> query;

  KOKKOS_FUNCTION StepWithVisits operator()(Vec3d velocity) const {
    double sum = 0;
    auto const step = advance_particle(
        query, Vec3d{0.25, 0.25, 0.25}, velocity, -1, 2,
        [](int tag) { return tag == 1 ? BoundaryAction::stick : BoundaryAction::reflect; },
        [&](int cell, double enter, double leave) { sum += cell == 0 ? leave - enter : 0; });
    return {step, sum};
  }
};

BACKEND_TEST(AdvanceParticles, InAKernelWithVisits) {
  VolumeMesh const mesh = make_block_mesh(2, {CellKind::hexahedron}, 0);
  auto cell_mesh = make_cell_mesh(exec, mesh);
  tag_faces_in_plane(exec, cell_mesh, mesh, 0, 1);
  auto const [step, fraction] = map_in_kernel<StepWithVisits>(exec, std::vector{Vec3d::unit_x()},
                                                              AdvanceWithVisits{cell_mesh.query()})[0];
  EXPECT_EQ(step.status, ParticleStatus::stuck);
  EXPECT_EQ(step.cell, 0);
  EXPECT_EQ(step.bounce_count, 1);
  EXPECT_NEAR(step.fraction, 1.75 / 2, 1e-14);
  EXPECT_NEAR(fraction, 0.75 / 2, 1e-14);
}

}  // namespace
}  // namespace geokos::test
