#include "solid_parts.hpp"
#include "support/brute_force.hpp"

namespace geokos::test {
namespace {

Mesh make_unit_box(Vec3d low = {}, std::array<int, 6> const& divisions = {1, 1, 1, 1, 1, 1}) {
  return make_divided_box(low, low + 1, divisions);
}

Mesh make_nested_box(double half_width) {
  return transform_mesh(make_cube(), half_width);
}

/// Expects the signed distance at `point` from every query, for the mesh and for its inside-out copy.
template <class Exec>
void expect_solid(Exec const& exec, Mesh const& mesh, Vec3d point, double distance, double volume) {
  for (Mesh const& variant : {mesh, flip_mesh(mesh)}) {
    EXPECT_NEAR(run_all_queries_at(exec, variant, point).signed_value, distance, 1e-14)
        << testing::PrintToString(point);
    EXPECT_NEAR(measure_solid(exec, variant).mass.volume, volume, 1e-12);
  }
}

}  // namespace

BACKEND_TEST(Solid, OneClosedShell) {
  expect_solid(exec, make_unit_box(), {0.5, 0.5, 0.25}, -0.25, 1);
  EXPECT_EQ(measure_solid(exec, Mesh{}).mass.volume, 0);
}

BACKEND_TEST(Solid, TouchingCubesWithTJunctions) {
  Mesh const pair =
      merge_meshes(make_unit_box({}, {1, 2, 1, 1, 2, 1}), make_unit_box({1, 0, 0}, {1, 1, 3, 1, 1, 2}));
  expect_solid(exec, pair, {1.5, 0.5, 0.5}, -0.5, 2);
  expect_solid(exec, pair, {1, 0.5, 0.5}, -0.5, 2);
  Mesh const block = merge_meshes(pair, transform_mesh(pair, 1, {0, 1, 0}));
  expect_solid(exec, block, {0.5, 0.5, 0.5}, -0.5, 4);
  expect_solid(exec, block, {1, 1, 0.5}, -0.5, 4);
}

BACKEND_TEST(Solid, FlippedPatchJoinedByTJunctions) {
  Mesh const mesh =
      merge_meshes(make_unit_box({}, {0, 1, 1, 1, 1, 1}), flip_mesh(make_unit_box({}, {2, 0, 0, 0, 0, 0})));
  expect_solid(exec, mesh, {0.25, 0.5, 0.5}, -0.25, 1);
}

BACKEND_TEST(Solid, PartsThatAreInsideOut) {
  expect_solid(exec, merge_meshes(make_unit_box(), flip_mesh(make_unit_box({0.5, 0.5, 0.5}))),
               {0.75, 0.75, 0.75}, -std::sqrt(2.0) / 4, 1.875);
  expect_solid(exec, merge_meshes(make_unit_box(), flip_mesh(make_unit_box({2, 0, 0}))), {2.5, 0.5, 0.5},
               -0.5, 2);
  expect_solid(exec, merge_meshes(make_unit_box(), flip_mesh(make_unit_box({1, 0, 0}))), {1, 0.5, 0.5}, -0.5,
               2);
}

BACKEND_TEST(Solid, CavitiesAndBuriedParts) {
  expect_solid(exec, merge_meshes(make_nested_box(1), make_nested_box(0.5)), {}, -1, 8);
  Mesh const hollow = merge_meshes(make_nested_box(1), flip_mesh(make_nested_box(0.5)));
  expect_solid(exec, hollow, {}, 0.5, 7);
  expect_solid(exec, merge_meshes(hollow, make_nested_box(0.25)), {}, -0.25, 7.125);
  Mesh const second_cavity = flip_mesh(make_divided_box({0, 0, 0}, {0.75, 0.75, 0.75}));
  expect_solid(exec, merge_meshes(hollow, second_cavity), {0.25, 0.25, 0.25}, std::sqrt(2.0) / 4,
               7 - 0.421875 + 0.125);
  EXPECT_GT(run_all_queries_at(exec, merge_meshes(hollow, second_cavity), {0.25, 0.25, 0}).signed_value, 0.2);
}

BACKEND_TEST(Solid, SingleInnerWalls) {
  Mesh layers;
  for (int i = 0; i < 4; ++i) {
    Mesh const layer = make_divided_box({0, 0, i / 4.0}, {1, 1, (i + 1) / 4.0}, {1, 1, 1, 1, int{i == 0}, 1});
    layers = merge_meshes(layers, i == 2 ? flip_mesh(layer) : layer);
  }
  expect_solid(exec, layers, {0.5, 0.5, 0.9}, -0.1, 1);
  expect_solid(exec, layers, {0.5, 0.5, 0.5}, -0.5, 1);
  expect_solid(exec, layers, {0.5, 0.5, 1.05}, 0.05, 1);
}

BACKEND_TEST(Solid, DoubleSidedAndRepeatedFaces) {
  Random random(1);
  for (Mesh const& copy : {flip_mesh(make_unit_box()), make_unit_box()}) {
    Mesh const mesh = merge_meshes(make_unit_box(), copy);
    expect_solid(exec, mesh, {0.5, 0.5, 0.5}, -0.5, 1);
    expect_solid(exec, shuffle_triangles(mesh, random), {0.5, 0.5, 1.5}, 0.5, 1);
  }
}

BACKEND_TEST(Solid, OneSidedFragmentDoesNotThrow) {
  Mesh const mesh = merge_meshes(make_unit_box(), transform_mesh(make_moebius_strip(), 0.01, {2, 0, 0}));
  EXPECT_EQ(run_all_queries_at(exec, mesh, {0.5, 0.5, 0.5}).signed_value, -0.5);
  EXPECT_EQ(run_all_queries_at(exec, mesh, {0.5, 0.5, 1.5}).signed_value, 0.5);
}

BACKEND_TEST(Solid, SheetsAreMeasuredOutsideAndBuriedInside) {
  Mesh const sheet = make_divided_box({0.25, 0.25, 0}, {3, 0.75, 0.5}, {0, 0, 0, 0, 0, 1});
  expect_solid(exec, merge_meshes(make_unit_box(), sheet), {0.5, 0.5, 0.5}, -0.5, 1);
  expect_solid(exec, merge_meshes(make_unit_box(), sheet), {2, 0.5, 0.25}, 0.25, 1);
  expect_solid(exec, merge_meshes(make_unit_box(), sheet), {2, 0.5, 0.5}, 0, 1);
}

BACKEND_TEST(Solid, SymmetryCutsDecideTheSignAndNotTheDistance) {
  Mesh octant = make_sphere(4);
  std::erase_if(octant.triangles, [&](Vec3<int> t) {
    Vec3d const sum = octant.vertices[t.x] + octant.vertices[t.y] + octant.vertices[t.z];
    return sum.x < 0 || sum.y < 0 || sum.z < 0;
  });
  std::vector<Mesh> cuts{octant};
  for (Vec3d const mirror : {Vec3d{-1, 1, 1}, Vec3d{1, 1, -1}, Vec3d{1, -1, 1}})
    cuts.push_back(
        merge_meshes(cuts.back(), flip_mesh(map_vertices(cuts.back(), [&](Vec3d p) { return p * mirror; }))));
  Mesh const& whole = cuts.back();
  double const volume = measure_solid(exec, whole).mass.volume;
  for (int i = 0; i < 3; ++i) {
    for (Vec3d const p : {Vec3d{0, 0.1, 0.1}, Vec3d{0.2, 0, 0}, Vec3d{2, 2, 2}})
      expect_solid(exec, cuts[i], p, run_all_queries_at(exec, whole, p).signed_value, volume / (8 >> i));
    EXPECT_GT(run_all_queries_at(exec, cuts[i], {0.1, -0.01, 0.1}).signed_value, 0.5);
  }
}

BACKEND_TEST(Solid, ExtrusionsWithoutCaps) {
  Mesh const profile = make_divided_box({0, 0, 0}, {1, 1, 0.1}, {1, 1, 1, 1, 0, 0});
  expect_solid(exec, profile, {0.5, 0.5, 0.05}, -0.5, 0.1);
  Mesh const hole = flip_mesh(make_divided_box({0.25, 0.25, 0}, {0.75, 0.75, 0.1}, {1, 1, 1, 1, 0, 0}));
  expect_solid(exec, merge_meshes(profile, hole), {0.5, 0.5, 0.05}, 0.25, 0.075);
  Random random(2);
  auto const rotation = draw_rotation(random);
  Mesh const rotated = map_vertices(profile, [&](Vec3d p) { return rotation * p; });
  expect_solid(exec, rotated, rotation * Vec3d{0.5, 0.5, 0.1}, -0.5, 0.1);
  expect_solid(exec, rotated, rotation * Vec3d{0.5, 0.5, 0.1 + 1e-9}, 0.5, 0.1);
}

BACKEND_TEST(Solid, OtherHolesAndCracksFollowTheWindingNumber) {
  Random random(3);
  Mesh cracked = unweld_mesh(make_sphere(6));
  for (Vec3d& vertex : cracked.vertices) vertex += 0.005 * random.next_vector();
  Mesh pierced = make_torus(30, 14);
  std::erase_if(pierced.triangles,
                [&](Vec3<int> t) { return norm(pierced.vertices[t.x] - Vec3d{1, 0, 0.3}) < 0.4; });
  for (Mesh const& mesh : {cracked, pierced}) {
    auto const points = sample_near_surface(mesh, random, 400, 0.1);
    expect_brute_force(run_all_queries(exec, mesh, points), mesh, points, mesh);
  }
  EXPECT_NEAR(measure_solid(exec, cracked).mass.volume, measure_solid(exec, make_sphere(6)).mass.volume,
              0.01);
  EXPECT_TRUE(std::isnan(measure_solid(exec, pierced).mass.volume));
}

BACKEND_TEST(Solid, OpenPatchesKeepTheirRelativeOrientation) {
  // The gaps separate the inner side of the torus, which is concave, from its outer side.
  Random random(5);
  Mesh mesh = make_torus(30, 24);
  std::erase_if(mesh.triangles, [&](Vec3<int> t) {
    Vec3d const p = mesh.vertices[t.x];
    return std::abs(std::hypot(p.x, p.y) - 1 - 0.1 * p.x) < 0.05 || std::abs(p.y + p.z) < 0.1;
  });
  auto const points = sample_near_surface(mesh, random, 400, 0.1);
  expect_brute_force(run_all_queries(exec, mesh, points), mesh, points, mesh);
}

BACKEND_TEST(Solid, ClosestPointNamesTheInputTriangle) {
  Random random(4);
  Mesh const mesh =
      merge_meshes(make_sphere(3), flip_mesh(transform_mesh(make_cylinder(7), 0.7, {0.6, 0.1, 0.2})));
  auto const points = random.next_points(300, 1.2);
  auto const results = run_all_queries(exec, mesh, points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    Vec3d interpolated{};
    for (int k = 0; k < 3; ++k)
      interpolated += results[i].barycentric[k] * mesh.vertices[mesh.triangles[results[i].triangle][k]];
    ASSERT_LT(norm(interpolated - results[i].point), 1e-13);
    ASSERT_LT(norm(results[i].point + results[i].signed_value * results[i].normal - points[i]), 1e-13);
  }
}

BACKEND_TEST(Solid, MassPropertiesOfOverlappingParts) {
  auto const mass =
      measure_solid(exec, merge_meshes(make_unit_box({4, 0, 0}), make_unit_box({4.5, 0, 0}))).mass;
  EXPECT_NEAR(mass.volume, 1.5, 1e-14);
  EXPECT_LT(norm(mass.center - Vec3d{4.75, 0.5, 0.5}), 1e-14);
  EXPECT_NEAR(mass.inertia(0, 0), 1.5 * 2 / 12, 1e-14);
  EXPECT_NEAR(mass.inertia(1, 1), 1.5 * 3.25 / 12, 1e-14);
  auto const unsigned_surface = make_surface(exec, make_cube(), {InsideRule::none});
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "InsideRule::solid",
                         [&] { mass_properties(exec, unsigned_surface); }));
}

BACKEND_TEST(Solid, UpdateResolvesNewOverlaps) {
  auto const make_pair = [](double offset) {
    return merge_meshes(make_unit_box(), make_unit_box({offset, 0, 0}));
  };
  auto surface = make_surface(exec, make_pair(2));
  for (double const offset : {0.5, 1.0, 3.0}) {
    surface.update(exec, to_device(exec, make_pair(offset).vertices));
    EXPECT_NEAR(mass_properties(exec, surface).volume, 1 + std::min(offset, 1.0), 1e-14);
  }
}

BACKEND_TEST(Solid, ExtremeRangeIsRefused) {
  Mesh const stray{{{1e200, 0, 0}, {0, 1e200, 0}, {0, 0, 1e200}}, {{0, 1, 2}}};
  EXPECT_TRUE(fails_with(Errc::too_large, "range of the coordinates is 1e200",
                         [&] { make_surface(exec, merge_meshes(make_unit_box(), stray)); }));
}

}  // namespace geokos::test
