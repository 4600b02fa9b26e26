#include <geokos/surface.hpp>

#include "support/brute_force.hpp"
#include "support/library_meshes.hpp"
#include "support/query_results.hpp"

namespace geokos::test {
namespace {

template <class Exec>
std::vector<QueryResult> run_side_queries(Exec const& exec, Mesh const& mesh,
                                          std::vector<Vec3d> const& points, double max_distance = HUGE_VAL) {
  return run_all_queries(exec, mesh, points, max_distance, InsideRule::side);
}

/// The face z = 1 of a cube, whose normal is +z.
Mesh make_square_sheet(int n) {
  Mesh sheet = make_cube(n);
  std::erase_if(sheet.triangles, [&](Vec3<int> corners) {
    return sheet.vertices[corners.x].z + sheet.vertices[corners.y].z + sheet.vertices[corners.z].z != 3;
  });
  return sheet;
}

BACKEND_TEST(SideRule, FlatSheetSplitsSpaceAtItsPlane) {
  Random random(700);
  std::vector<Vec3d> points = make_lattice(2);
  for (Vec3d const p : random.next_points(200, 2))
    points.push_back({p.x, p.y, 1 + 0x1p-51 * std::round(p.z)});
  Mesh repaired = make_square_sheet(4);
  std::swap(repaired.triangles[7].x, repaired.triangles[7].y);
  for (Mesh const& sheet : {make_square_sheet(1), repaired}) {
    for (double const max_distance : {HUGE_VAL, 0.3}) {
      auto const results = run_side_queries(exec, sheet, points, max_distance);
      for (std::size_t i = 0; i < points.size(); ++i) {
        Vec3d const p = points[i];
        double const distance = find_nearest_brute_force(sheet, p).distance;
        ASSERT_EQ(results[i].signed_value, (p.z < 1 ? -1 : 1) * std::min(distance, max_distance))
            << testing::PrintToString(p);
        ASSERT_EQ(results[i].found(), distance <= max_distance);
      }
    }
  }
  EXPECT_EQ(run_side_queries(exec, flip_mesh(repaired), {{0.5, 1, 1}})[0].normal, (Vec3d{0, 0, -1}));
}

BACKEND_TEST(SideRule, ClosedSurfaceMatchesExactContainment) {
  Random random(701);
  Mesh const spike{{{0, 0, 0}, {0, 0, 0.2}, {8, 0.1, 0.1}, {0.8, -0.1, 0.1}},
                   {{0, 1, 2}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}}};
  Mesh const outward_spike = sum_winding_number(spike, {2.2, 0, 0.1}) > 0 ? spike : flip_mesh(spike);
  for (Mesh const& mesh :
       {outward_spike, transform_mesh(outward_spike, 1, {1e7, -3e7, 0.3}), unweld_mesh(make_torus(7, 5))}) {
    for (double const spread : {1e-6, 0.05, 2.0}) {
      auto points = sample_near_surface(mesh, random, 60, spread);
      for (Vec3d const& vertex : mesh.vertices) points.push_back(vertex + spread * random.next_vector());
      auto const outward = run_side_queries(exec, mesh, points);
      auto const inward = run_side_queries(exec, flip_mesh(mesh), points);
      for (std::size_t i = 0; i < points.size(); ++i) {
        int const expected = classify_point_exactly(mesh, points[i]);
        ASSERT_EQ(outward[i].sign, expected) << testing::PrintToString(points[i]);
        ASSERT_EQ(inward[i].sign, -expected) << testing::PrintToString(points[i]);
      }
    }
  }
}

BACKEND_TEST(SideRule, SharpFoldWithATJunction) {
  // Two sheets meet at 11 degrees along the z axis. The lower one has a vertex in the middle of the fold.
  Mesh const fold{{{0, 0, -1}, {0, 0, 1}, {0, 0, 0}, {10, 1, 0}, {10, -1, 0}},
                  {{0, 1, 3}, {1, 2, 4}, {2, 0, 4}}};
  Random random(702);
  std::vector<Vec3d> points = random.next_points(200, 0.5);
  auto const results = run_side_queries(exec, fold, points);
  for (std::size_t i = 0; i < points.size(); ++i)
    ASSERT_EQ(results[i].sign, 10 * std::abs(points[i].y) < points[i].x ? -1 : 1)
        << testing::PrintToString(points[i]);
}

BACKEND_TEST(SideRule, EmptySurfaceAndNonFinitePoint) {
  EXPECT_EQ(run_side_queries(exec, Mesh{}, {{1, 2, 3}})[0].signed_value, HUGE_VAL);
  QueryResult const result = run_side_queries(exec, make_octahedron(), {{NAN, 0, 0}})[0];
  EXPECT_TRUE(std::isnan(result.signed_value));
  EXPECT_FALSE(result.contained);
  EXPECT_EQ(result.sign, 0);
}

BACKEND_TEST(SideRule, BuildsNoCapsAndKeepsTheWindingNumber) {
  Mesh const sheet = make_square_sheet(8);
  EXPECT_LT(make_surface(exec, sheet, {InsideRule::side}).bytes(),
            make_surface(exec, sheet, {InsideRule::winding_number}).bytes());
  EXPECT_NEAR(run_side_queries(exec, sheet, {{0, 0, 0}})[0].winding, 1.0 / 6, 1e-14);
}

BACKEND_TEST(NoInsideRule, OnlyUnsignedQueriesWork) {
  Random random(703);
  Mesh mesh = unweld_mesh(make_moebius_strip());
  auto surface = make_surface(exec, mesh, {InsideRule::none});
  for (Vec3d& vertex : mesh.vertices) vertex += 0.01 * random.next_vector();
  surface.update(exec, to_device(exec, mesh.vertices));
  EXPECT_EQ(surface.inside_rule(), InsideRule::none);

  auto const points = random.next_points(100, 2);
  auto const batch = to_device(exec, points);
  Array<Exec, double> const out("out", points.size());
  distance(exec, surface, batch, out);
  auto const distances = to_host(exec, out);
  for (std::size_t i = 0; i < points.size(); ++i)
    ASSERT_EQ(distances[i], find_nearest_brute_force(mesh, points[i]).distance);
  auto const is_rejected = [](auto const& action) {
    return fails_with(Errc::invalid_argument, "InsideRule::none", action);
  };
  EXPECT_TRUE(is_rejected([&] { signed_distance(exec, surface, batch, out); }));
  EXPECT_TRUE(is_rejected([&] { winding_number(exec, surface, batch, out); }));
  EXPECT_TRUE(is_rejected([&] { surface.is_closed(); }));
}

}  // namespace
}  // namespace geokos::test
