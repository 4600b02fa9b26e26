#include <algorithm>
#include <array>
#include <numbers>

#include <geokos/math/norm.hpp>

#include "support/query_results.hpp"

// Small inputs of the kinds that have broken other libraries.

namespace geokos::test {

using std::numbers::sqrt2;
using std::numbers::sqrt3;

/// Calls `check` on the result at `p` for many permutations of the triangles and their corners, in both
/// orientations.
template <class Exec, class Check>
void check_permutations(Exec const& exec, Mesh const& mesh, Vec3d p, Check const& check,
                        InsideRule rule = InsideRule::solid) {
  Random random(1);
  for (int order = 0; order < 24; ++order) {
    Mesh const permuted = shuffle_triangles(mesh, random);
    check(run_all_queries_at(exec, order % 2 == 0 ? permuted : flip_mesh(permuted), p, rule));
  }
}

Mesh make_triangle(Vec3d a, Vec3d b, Vec3d c) {
  return {{a, b, c}, {{0, 1, 2}}};
}

BACKEND_TEST(EdgeCase, CollapsedTriangle) {
  check_permutations(exec, make_triangle({0, 0, 0}, {0, 0, 0}, {2, 0, 0}), {1, 1, 0},
                     [](QueryResult const& result) {
                       EXPECT_EQ(result.point, (Vec3d{1, 0, 0}));
                       EXPECT_EQ(result.signed_value, 1);
                     });
}

BACKEND_TEST(EdgeCase, FlatTriangle) {
  check_permutations(exec, make_triangle({0, 0, 0}, {4, 0, 0}, {1, 0, 0}), {3, 1, 0},
                     [](QueryResult const& result) { EXPECT_EQ(result.signed_value, 1); });
}

BACKEND_TEST(EdgeCase, TriangleThatIsAPoint) {
  Mesh const point_triangle = make_triangle({1, 2, 3}, {1, 2, 3}, {1, 2, 3});
  EXPECT_EQ(run_all_queries_at(exec, point_triangle, {1, 5, 7}).signed_value, 5);
  EXPECT_TRUE(run_all_queries_at(exec, point_triangle, {1, 2, 3}).contained);
}

BACKEND_TEST(EdgeCase, SignAtASharpEdge) {
  Mesh const wedge{{{0, 0, 0}, {0, 0, 2}, {80, 10, 1}, {8, -1, 1}},
                   {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
  check_permutations(exec, wedge, {-3, -4, 1}, [](QueryResult const& result) {
    EXPECT_EQ(result.signed_value, 5);
    EXPECT_LT(norm(result.normal - Vec3d{-0.6, -0.8, 0}), 1e-15);
  });
}

BACKEND_TEST(EdgeCase, RayThroughAVertex) {
  check_permutations(exec, make_octahedron(), {0, 0, 0}, [](QueryResult const& result) {
    EXPECT_DOUBLE_EQ(result.signed_value, -1 / sqrt3);
    EXPECT_EQ(std::abs(result.winding), 1);
    EXPECT_EQ(result.triangle, 0);
  });
  check_permutations(exec, make_octahedron(), {-2, 0, 1},
                     [](QueryResult const& result) { EXPECT_DOUBLE_EQ(result.signed_value, sqrt2); });
}

BACKEND_TEST(EdgeCase, PointOnTheSurface) {
  check_permutations(exec, make_octahedron(), {0.5, 0.25, 0.25}, [](QueryResult const& result) {
    EXPECT_EQ(result.signed_value, 0);
    EXPECT_FALSE(std::signbit(result.signed_value));
    EXPECT_TRUE(result.contained);
    EXPECT_LT(norm(result.normal - Vec3d::filled(1 / sqrt3)), 1e-15);
  });
}

BACKEND_TEST(EdgeCase, Hole) {
  for (int face = 0; face < 8; ++face) {
    Mesh open = make_octahedron();
    open.triangles.erase(open.triangles.begin() + face);
    check_permutations(
        exec, open, {0, 0, 0},
        [](QueryResult const& result) {
          EXPECT_NEAR(std::abs(result.winding), 7.0 / 8, 1e-15);
          EXPECT_DOUBLE_EQ(result.signed_value, -1 / sqrt3);
        },
        InsideRule::winding_number);
  }
}

BACKEND_TEST(EdgeCase, TinyPart) {
  constexpr double s = 0x1p-20;
  check_permutations(
      exec, transform_mesh(make_octahedron(), s), s * Vec3d{1.0 / 8, 1.0 / 16, 1.0 / 32},
      [](QueryResult const& result) { EXPECT_DOUBLE_EQ(result.signed_value, -25.0 / 32 * s / sqrt3); });
}

BACKEND_TEST(EdgeCase, FloatInsideADoubleQuery) {
  auto const make_wall = [](double x) { return make_triangle({x, -1, -1}, {x, 2, -1}, {x, -1, 2}); };
  QueryResult const result =
      run_all_queries_at(exec, merge_meshes(make_wall(1 + 0x1p-30), make_wall(-1)), {0, 0, 0});
  EXPECT_EQ(result.triangle, 1);
  EXPECT_EQ(result.distance, 1);
}

BACKEND_TEST(EdgeCase, RepeatedTriangles) {
  Mesh mesh = make_triangle({1, 0, 0}, {1, 2, 0}, {1, 0, 2});
  mesh.triangles.resize(20000, {0, 1, 2});
  QueryResult const result = run_all_queries_at(exec, mesh, {-1e6, 0.5, 0.5}, InsideRule::winding_number);
  EXPECT_EQ(result.triangle, 0);
  EXPECT_EQ(result.signed_value, 1e6 + 1);
}

BACKEND_TEST(EdgeCase, DeepBvh) {
  // The coordinates halve on each axis in turn, so that every bit of the Hilbert codes adds a BVH level.
  Mesh mesh;
  for (int i = 0; i < 300; ++i) {
    Vec3d corner{};
    corner[i % 3] = std::ldexp(1, -i / 3);
    mesh = merge_meshes(mesh, make_triangle(corner, corner, corner));
  }
  QueryResult const result = run_all_queries_at(exec, mesh, {0, 0, 0});
  EXPECT_EQ(result.triangle, 297);
  EXPECT_EQ(result.distance, 0x1p-99);
}

BACKEND_TEST(EdgeCase, EmptyInput) {
  QueryResult const result = run_all_queries_at(exec, Mesh{}, {1, 2, 3});
  EXPECT_FALSE(result.found());
  EXPECT_EQ(result.signed_value, HUGE_VAL);
  EXPECT_EQ(result.winding, 0);
  EXPECT_TRUE(run_all_queries(exec, make_octahedron(), {}).empty());
}

}  // namespace geokos::test
