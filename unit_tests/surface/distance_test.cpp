#include <algorithm>

#include <geokos/math/norm.hpp>

#include "support/brute_force.hpp"
#include "support/query_results.hpp"

namespace geokos::test {

/// Points on the surface, near it, and in the surrounding box.
std::vector<Vec3d> make_query_points(Mesh const& mesh, Random& random, double size, Vec3d center = {}) {
  auto points = random.next_points(120, 2 * size, center);
  for (double const spread : {0.0, 1e-14, 1e-7, 1e-2}) {
    auto const near_points = sample_near_surface(mesh, random, 50, spread * size);
    points.insert(points.end(), near_points.begin(), near_points.end());
  }
  return points;
}

BACKEND_TEST(Distance, MatchesBruteForce) {
  Random random(2);
  for (Mesh const& mesh : {make_octahedron(), make_cube(6), make_torus(48, 20),
                           make_triangle_soup(random, 700, 0.1), make_triangle_soup(random, 40, 2)}) {
    expect_brute_force(exec, mesh, make_query_points(mesh, random, 1));
  }
}

BACKEND_TEST(Distance, EveryBvhSize) {
  Random random(3);
  for (int count = 1; count < 40; ++count)
    expect_brute_force(exec, make_triangle_soup(random, count, 0.3), random.next_points(count + 50, 2));
}

BACKEND_TEST(Distance, NeedlesAndCollapsedTriangles) {
  Random random(4);
  Mesh mesh = make_triangle_soup(random, 600, 0.4);
  for (auto const [a, b, c] : mesh.triangles) {
    double const thickness = a % 4 == 0 ? 0 : std::ldexp(1, -random.next_int(5, 60));
    mesh.vertices[c] = mesh.vertices[a] +
                       random.next_int(0, 4) / 4.0 * (mesh.vertices[b] - mesh.vertices[a]) +
                       thickness * random.next_vector();
  }
  auto const points = make_query_points(mesh, random, 1);
  auto const results = run_all_queries(exec, mesh, points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    auto const nearest = find_nearest_brute_force(mesh, points[i]);
    ASSERT_EQ(results[i].distance, nearest.distance);
    ASSERT_EQ(results[i].triangle, nearest.triangle);
  }
}

BACKEND_TEST(Distance, FarFromTheOrigin) {
  Random random(5);
  Vec3d const center{3e6, -1e8, 7e7};
  Mesh const mesh = transform_mesh(make_torus(32, 16), 1, center);
  expect_brute_force(exec, mesh, make_query_points(mesh, random, 1, center));
}

BACKEND_TEST(Distance, TinyPartOnAHugePlane) {
  Random random(6);
  Vec3d const center{3e4, 1e5, 2};
  Mesh const part = transform_mesh(make_torus(40, 16), 1, center);
  Mesh const ground{{{-1e6, -1e6, 0}, {1e6, -1e6, 0}, {1e6, 1e6, 0}, {-1e6, 1e6, 0}}, {{0, 1, 2}, {0, 2, 3}}};
  expect_brute_force(exec, merge_meshes(ground, part), make_query_points(part, random, 1, center));
}

BACKEND_TEST(Distance, DistantQueries) {
  Random random(7);
  std::vector<Vec3d> points;
  for (int exponent = 0; exponent < 400; exponent += exponent < 64 ? 1 : 40) {
    points.push_back(random.next_vector() * std::ldexp(1, exponent));
    points.push_back({0.25, 0.125, -std::ldexp(1, exponent)});
  }
  expect_brute_force(exec, make_torus(24, 12), points);
  expect_brute_force(exec, remove_triangles(make_cube(5), random, 20), points);
  EXPECT_DOUBLE_EQ(run_all_queries_at(exec, make_cube(), {3e300, 0, -4e300}).signed_value, 5e300);
}

BACKEND_TEST(Distance, CenterOfASphere) {
  Random random(8);
  expect_brute_force(exec, make_sphere(12), random.next_points(70, 1e-9));
}

BACKEND_TEST(Distance, ClusteredAndRepeatedQueries) {
  Random random(9);
  auto points = random.next_points(200, 1e-9, {1, 0.3, 0.1});
  points.insert(points.end(), 100, Vec3d{0.5, 0.5, 0.5});
  points.push_back({1e5, 0, 0});
  expect_brute_force(exec, make_torus(24, 12), points);
}

BACKEND_TEST(Distance, ScalesExactlyByPowersOfTwo) {
  Random random(10);
  Mesh const mesh = remove_triangles(make_torus(16, 8), random, 9);
  auto const points = make_query_points(mesh, random, 1);
  auto const unscaled = run_all_queries(exec, mesh, points);
  for (double const scale : {0x1p-700, 0x1p-30, 0x1p700}) {
    auto const scaled =
        run_all_queries(exec, transform_mesh(mesh, scale), transform_mesh({points, {}}, scale).vertices);
    for (std::size_t i = 0; i < points.size(); ++i) {
      ASSERT_EQ(scaled[i].signed_value, unscaled[i].signed_value * scale);
      ASSERT_EQ(scaled[i].point, unscaled[i].point * scale);
      ASSERT_EQ(scaled[i].triangle, unscaled[i].triangle);
    }
  }
}

BACKEND_TEST(Distance, NarrowBand) {
  Random random(11);
  Mesh const mesh = remove_triangles(make_torus(32, 16), random, 10);
  auto const points = make_query_points(mesh, random, 0.7);
  auto const full = run_all_queries(exec, mesh, points);
  double const bands[] = {1e-9, 0.05, full[0].distance};
  for (double const band : bands) {
    auto const banded = run_all_queries(exec, mesh, points, band);
    for (std::size_t i = 0; i < points.size(); ++i) {
      ASSERT_EQ(banded[i].signed_value, std::clamp(full[i].signed_value, -band, band));
      ASSERT_EQ(banded[i].triangle, full[i].distance <= band ? full[i].triangle : -1);
    }
  }
}

BACKEND_TEST(Distance, NonFiniteQueriesDoNotAffectOthers) {
  Random random(12);
  Mesh const mesh = remove_triangles(make_torus(16, 8), random, 3);
  auto points = random.next_points(200, 1.5);
  auto const finite_results = run_all_queries(exec, mesh, points);
  for (std::size_t i = 0; i < points.size(); i += 3)
    points[i][random.next_int(0, 2)] = i % 2 == 0 ? NAN : -HUGE_VAL;
  auto const results = run_all_queries(exec, mesh, points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (i % 3 != 0) {
      EXPECT_EQ(results[i].signed_value, finite_results[i].signed_value);
    } else {
      EXPECT_TRUE(std::isnan(results[i].signed_value) && std::isnan(results[i].winding) &&
                  !results[i].found() && !results[i].contained);
    }
  }
  EXPECT_FALSE(run_all_queries(exec, mesh, std::vector(100, Vec3d::filled(NAN)))[99].found());
}

BACKEND_TEST(Distance, BarycentricsFollowTheCallersCorners) {
  Random random(13);
  Mesh mesh = make_torus(16, 8);
  std::swap(mesh.triangles[7].x, mesh.triangles[7].y);
  for (QueryResult const& result :
       run_all_queries(exec, mesh, sample_near_surface(mesh, random, 2000, 0.05))) {
    Vec3d reconstructed{};
    for (int k = 0; k < 3; ++k) {
      reconstructed += result.barycentric[k] * mesh.vertices[mesh.triangles[result.triangle][k]];
      ASSERT_EQ(result.barycentric[k] > 0, (static_cast<int>(result.feature) >> k & 1) != 0);
    }
    ASSERT_LT(norm(reconstructed - result.point), 1e-14);
  }
}

// Each backend, compiler and set of flags that runs this test must compute the same digest.
BACKEND_TEST(Distance, SameBitsEverywhere) {
  Random random(14);
  Mesh const mesh = merge_meshes(make_sphere(9), make_triangle_soup(random, 300, 0.2));
  std::uint64_t digest = 0;
  for (QueryResult const& result : run_winding_queries(exec, mesh, make_query_points(mesh, random, 1))) {
    for (double const x : {result.signed_value, result.point.x, result.point.y, result.point.z,
                           result.barycentric[1], 1.0 * result.triangle}) {
      digest = Random(digest ^ impl::bit_cast<std::uint64_t>(x)).next_bits();
    }
  }
  EXPECT_EQ(digest, 9878320889131031916U);
}

}  // namespace geokos::test
