#include <cmath>

#include <geokos/core/detail/foreign.hpp>
#include <geokos/math/norm.hpp>

#include "c_calls.hpp"
#include "support/brute_force.hpp"

namespace geokos::test {
namespace {

constexpr int query_count = 700;

struct SurfaceCase {
  Mesh mesh = make_torus(14, 9);
  std::vector<Vec3d> points;

  SurfaceCase() {
    Random random(3);
    points = sample_near_surface(mesh, random, query_count, 0.3);
  }

  double signed_distance(Vec3d p) const {
    return find_nearest_brute_force(mesh, p).distance * (sum_winding_number(mesh, p) > 0.5 ? -1 : 1);
  }
};

}  // namespace

BACKEND_TEST(C, ScalarQueriesMatchBruteForce) {
  SurfaceCase const test;
  CSurface const surface(exec, test.mesh);
  auto const points = to_device(exec, test.points);
  Array<Exec, double> const out("out", 4 * query_count);
  Array<Exec, bool> const inside("inside", query_count);
  Kokkos::fence();
  geokos_options const band = make_options(0.05);
  ASSERT_TRUE(succeeds(geokos_distance(surface, query_count, flatten(points), nullptr, out.data())));
  ASSERT_TRUE(succeeds(
      geokos_signed_distance(surface, query_count, flatten(points), nullptr, out.data() + query_count)));
  ASSERT_TRUE(succeeds(
      geokos_signed_distance(surface, query_count, flatten(points), &band, out.data() + 2 * query_count)));
  ASSERT_TRUE(succeeds(
      geokos_winding_number(surface, query_count, flatten(points), nullptr, out.data() + 3 * query_count)));
  ASSERT_TRUE(succeeds(geokos_contains(surface, query_count, flatten(points), nullptr, inside.data())));

  auto const found = to_host(exec, out);
  auto const is_inside = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, inside);
  for (int i = 0; i < query_count; ++i) {
    double const expected = test.signed_distance(test.points[i]);
    ASSERT_EQ(found[i], std::abs(expected));
    ASSERT_EQ(found[query_count + i], expected);
    ASSERT_EQ(found[2 * query_count + i], std::clamp(expected, -0.05, 0.05));
    ASSERT_EQ(found[3 * query_count + i], expected < 0 ? 1 : 0);
    ASSERT_EQ(is_inside(i), expected < 0);
  }
}

BACKEND_TEST(C, ClosestPointsUseTheIndexBase) {
  SurfaceCase const test;
  auto const points = to_device(exec, test.points);
  for (int const base : {0, 1}) {
    CSurface const surface(exec, test.mesh, base);
    Array<Exec, Vec3d> const at("positions", query_count), weights("weights", query_count),
        normals("normals", query_count);
    Array<Exec, double> const distances("distances", query_count);
    Array<Exec, int> const triangles("triangles", query_count), features("features", query_count),
        near("near", query_count);
    Kokkos::fence();
    geokos_closest const all{flatten(at), distances.data(), triangles.data(), flatten(weights),
                             features.data()};
    geokos_closest const one{nullptr, nullptr, near.data(), nullptr, nullptr};
    geokos_options const band = make_options(0.05);
    ASSERT_TRUE(succeeds(
        geokos_signed_closest_point(surface, query_count, flatten(points), nullptr, &all, flatten(normals))));
    ASSERT_TRUE(succeeds(geokos_closest_point(surface, query_count, flatten(points), &band, &one)));

    auto const q = to_host(exec, at), w = to_host(exec, weights), n = to_host(exec, normals);
    auto const d = to_host(exec, distances);
    auto const t = to_host(exec, triangles), f = to_host(exec, features), in_band = to_host(exec, near);
    auto const& v = test.mesh.vertices;
    for (int i = 0; i < query_count; ++i) {
      auto const nearest = find_nearest_brute_force(test.mesh, test.points[i]);
      auto const corners = test.mesh.triangles[nearest.triangle];
      ASSERT_EQ(t[i], nearest.triangle + base);
      ASSERT_EQ(in_band[i], nearest.distance > 0.05 ? base - 1 : t[i]);
      ASSERT_EQ(d[i], test.signed_distance(test.points[i]));
      ASSERT_LT(norm(w[i].x * v[corners.x] + w[i].y * v[corners.y] + w[i].z * v[corners.z] - q[i]), 1e-13);
      ASSERT_LT(norm(q[i] + d[i] * n[i] - test.points[i]), 1e-13);
      ASSERT_EQ(f[i], (w[i].x > 0) + 2 * (w[i].y > 0) + 4 * (w[i].z > 0));
    }
  }
}

BACKEND_TEST(C, GridVariesFastestInX) {
  SurfaceCase const test;
  CSurface const surface(exec, test.mesh);
  double const origin[] = {-1.5, -1, -0.375}, spacing[] = {0.5, 0.625, 0.25};
  int const counts[] = {7, 5, 3};
  auto const out = to_device(exec, std::vector(105, 0.0));
  ASSERT_TRUE(
      succeeds(geokos_signed_distance_on_grid(surface, origin, spacing, counts, nullptr, out.data())));
  auto const field = to_host(exec, out);
  for (int i = 0; i < 105; ++i) {
    Vec3d const steps = vec3_cast<double>(Vec3{i % 7, i / 7 % 5, i / 35});
    ASSERT_EQ(field[i], test.signed_distance(Vec3d{-1.5, -1, -0.375} + steps * Vec3d{0.5, 0.625, 0.25}));
  }
}

BACKEND_TEST(C, DescribesASurface) {
  geokos_surface_info info{};
  ASSERT_TRUE(succeeds(
      geokos_surface_describe(CSurface(exec, transform_mesh(make_octahedron(), 2, {1, 2, 3})), &info)));
  EXPECT_EQ((Vec3d{info.low[0], info.low[1], info.low[2]}), (Vec3d{-1, 0, 1}));
  EXPECT_EQ((Vec3d{info.high[0], info.high[1], info.high[2]}), (Vec3d{3, 4, 5}));
  EXPECT_EQ(info.triangle_count, 8);
  EXPECT_TRUE(info.is_closed && info.is_orientable && info.bytes > 0);
}

BACKEND_TEST(C, SelectsTheInsideRule) {
  // The point is between the cube [-4, 4]^3 and the cube [-1, 1]^3 that is buried in it.
  Mesh const mesh = merge_meshes(transform_mesh(make_cube(), 4), make_cube());
  auto const points = to_device(exec, std::vector<Vec3d>{{2, 0.25, 0.5}});
  auto const out = to_device(exec, std::vector{0.0});
  auto const compute_signed_distance = [&](CSurface const& surface) {
    EXPECT_TRUE(succeeds(geokos_signed_distance(surface, 1, flatten(points), nullptr, out.data())));
    return to_host(exec, out)[0];
  };
  EXPECT_EQ(compute_signed_distance(CSurface(exec, mesh)), -2);
  EXPECT_EQ(compute_signed_distance(CSurface(exec, mesh, 0, GEOKOS_INSIDE_SOLID)), -2);
  EXPECT_EQ(compute_signed_distance(CSurface(exec, mesh, 0, GEOKOS_INSIDE_WINDING_NUMBER)), -1);
  EXPECT_EQ(compute_signed_distance(CSurface(exec, mesh, 1, GEOKOS_INSIDE_SIDE)), 1);

  CSurface const surface(exec, mesh, 0, GEOKOS_INSIDE_NONE);
  EXPECT_TRUE(has_status(GEOKOS_INVALID_ARGUMENT, "InsideRule::none",
                         geokos_signed_distance(surface, 1, flatten(points), nullptr, out.data())));
  Kokkos::deep_copy(out, 0);
  ASSERT_TRUE(succeeds(geokos_distance(surface, 1, flatten(points), nullptr, out.data())));
  EXPECT_EQ(to_host(exec, out)[0], 1);
  geokos_surface_info info{};
  ASSERT_TRUE(succeeds(geokos_surface_describe(surface, &info)));
  EXPECT_EQ(info.triangle_count, 24);
  EXPECT_FALSE(info.is_closed || info.is_orientable);
}

BACKEND_TEST(C, EmptyArraysMayBeNull) {
  geokos_surface none{};
  ASSERT_TRUE(succeeds(geokos_surface_create(space_of<Exec>, 0, nullptr, 0, nullptr, 0, nullptr, &none)));
  EXPECT_TRUE(succeeds(geokos_signed_distance(none, 0, nullptr, nullptr, nullptr)));
  EXPECT_TRUE(succeeds(geokos_surface_destroy(none)));
}

#ifdef GEOKOS_GPU
/// The points are copied late in the stream, and the results are read in it, with no fence in between.
TEST(C, PreservesStreamOrder) {
  using Exec = Kokkos::DefaultExecutionSpace;
  SurfaceCase const test;
  CSurface const surface(Exec{}, test.mesh);
  auto const points = to_device(Exec{}, test.points);
  Array<Exec, char> const delay_buffer("delay_buffer", 1 << 30);
  for (int round = 0; round < 3; ++round) {
    GEOKOS_GPU(Stream_t) stream = nullptr;
    ASSERT_EQ(GEOKOS_GPU(StreamCreateWithFlags)(&stream, GEOKOS_GPU(StreamNonBlocking)), GEOKOS_GPU(Success));
    {
      Exec const exec(stream);
      Array<Exec, Vec3d> const late("late", query_count);
      Array<Exec, double> const out("out", query_count);
      Kokkos::fence();
      for (char fill = 1; fill < 50; ++fill) Kokkos::deep_copy(exec, delay_buffer, fill);
      Kokkos::deep_copy(exec, late, points);
      geokos_options const options = make_options(0, stream);
      ASSERT_TRUE(
          succeeds(geokos_signed_distance(surface, query_count, flatten(late), &options, out.data())));
      auto const found = to_host(exec, out);
      for (int i = 0; i < query_count; ++i) ASSERT_EQ(found[i], test.signed_distance(test.points[i]));
    }
    ASSERT_EQ(GEOKOS_GPU(StreamDestroy)(stream), GEOKOS_GPU(Success));
  }
}
#endif

}  // namespace geokos::test
