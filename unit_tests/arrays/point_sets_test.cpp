#include <algorithm>

#include <geokos/arrays/point_sets.hpp>
#include <geokos/arrays/point_summaries.hpp>

#include "support/batches.hpp"
#include "support/precisions.hpp"
#include "support/recorder.hpp"
#include "support/view_layouts.hpp"

namespace geokos::test {

template <class T, class Exec>
void check_point_functions(Exec const& exec) {
  Random random(210);
  std::vector<Vec3<T>> first(77), second(77);
  for (std::size_t i = 0; i < first.size(); ++i) {
    first[i] = random.next_vector<T>();
    second[i] = random.next_vector<T>();
  }
  first[5].y = impl::infinity<T>;
  auto const a = to_device(exec, first), b = to_device(exec, second);
  Vec3<T> const p{1, 2, 3}, q{-2, 1, 0.5}, r{0, 4, -1};

  // Each element is the primitive's result, and the one that is not finite is NaN.
  auto const check = [&](auto const& batch_function, auto const& primitive) {
    using Result = decltype(primitive(p, p));
    auto const results = collect_output<Result>(exec, first.size(), batch_function);
    for (std::size_t i = 0; i < first.size(); ++i) {
      Vec3<T> const error = Vec3<T>{} + results[i] - primitive(first[i], second[i]);
      ASSERT_TRUE(i == 5 ? std::isnan(error.x) && std::isnan(error.z) : norm(error) <= 64 * impl::roundoff<T>)
          << i;
    }
  };
#define GEOKOS_CHECK_FUNCTION(call, expected) \
  check([&](auto const& out) { call; },       \
        [&]([[maybe_unused]] Vec3<T> u, [[maybe_unused]] Vec3<T> v) { return expected; })
  GEOKOS_CHECK_FUNCTION(norms(exec, a, out), norm(u));
  GEOKOS_CHECK_FUNCTION(normalize(exec, a, out), normalized(u));
  GEOKOS_CHECK_FUNCTION(dot_products(exec, a, b, out), dot(u, v));
  GEOKOS_CHECK_FUNCTION(cross_products(exec, p, a, out), cross(p, u));
  GEOKOS_CHECK_FUNCTION(distances(exec, a, b, out), norm(u - v));
  GEOKOS_CHECK_FUNCTION(distances_to_line(exec, a, p, b, out), distance_to_line(u, p, v));
  GEOKOS_CHECK_FUNCTION(distances_to_line(exec, a, p, q, out), distance_to_line(u, p, q));
  GEOKOS_CHECK_FUNCTION(distances_to_plane(exec, a, p, q, r, out), distance_to_plane(u, p, q, r));
  GEOKOS_CHECK_FUNCTION(distances_to_plane(exec, p, a, q, r, out), distance_to_plane(p, u, q, r));
  GEOKOS_CHECK_FUNCTION(project_onto_plane(exec, a, p, q, r, out), project_onto_plane(u, p, q, r));
  GEOKOS_CHECK_FUNCTION(project_onto_plane(exec, a, p, b, r, out), project_onto_plane(u, p, v, r));
  GEOKOS_CHECK_FUNCTION(rotate(exec, a, p, 2, out), rotate(u, p, 2));
  GEOKOS_CHECK_FUNCTION(mirror(exec, a, p, out), mirror(u, p));
  GEOKOS_CHECK_FUNCTION(transform(exec, a, rotation_about_line(q, p, 1), out), q + rotate(u - q, p, 1));
}

BACKEND_TEST(PointSets, ElementWise) {
  check_point_functions<float>(exec);
  check_point_functions<double>(exec);
}

BACKEND_TEST(PointSets, InPlaceInEveryLayout) {
  for_each_point_layout(exec, std::vector<Vec3d>{{1, 2, 3}, {-4, 5, 0}}, [&](auto const& points) {
    transform(exec, points, {Mat3d::from_rows({0, 1, 0}, {0, 0, 1}, {2, 0, 0}), {1, 1, 1}}, points);
    EXPECT_EQ(points_to_host(exec, points), (std::vector<Vec3d>{{3, 4, 3}, {6, 1, -7}}));
    EXPECT_EQ(centroid(exec, points), (Vec3d{4.5, 2.5, -2}));
    EXPECT_EQ(bounding_box(exec, points).low, (Vec3d{3, 1, -7}));
  });
}

BACKEND_TEST(PointSets, AllPairsAndWrongExtents) {
  auto const a = to_device(exec, std::vector<Vec3d>{{0, 0, 0}, {3, 0, 0}}, "a");
  auto const b = to_device(exec, std::vector<Vec3d>{{0, 4, 0}, {3, 0, 0}, {-2, 0, 0}}, "b");
  Kokkos::View<double**, Kokkos::LayoutRight, typename Exec::memory_space> const pairs("pairs", 2, 3);
  distances(exec, a, b, pairs);
  EXPECT_EQ(to_host(exec, pairs), (std::vector<double>{4, 3, 2, 5, 0, 5}));
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "\"b\": extent 0 is 3, but must be 2",
                         [&] { distances(exec, b, a, pairs); }));
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "\"b\"", [&] { cross_products(exec, a, b, a); }));
}

BACKEND_TEST(PointSets, SummariesFarFromTheOriginAndOfInvalidInput) {
  Random random(211);
  auto points = random.next_points(30000, 1, {1e9, -3e7, 0});
  RationalVector sum{};
  for (Vec3d const& p : points) sum = sum + to_rational(p);
  auto const on_device = to_device(exec, points);
  Vec3d mean{};
  auto const recording = record_events(exec, [&] { mean = centroid(exec, on_device); });
  for (int run = 0; run < 10; ++run) EXPECT_EQ(centroid(exec, on_device), mean);
  EXPECT_EQ(recording.violations, "");
  EXPECT_EQ(recording.allocated_bytes + recording.global_fence_count, 0);
  EXPECT_LE(count_roundoffs<double>(to_rational(mean.x) - sum.x / 30000, 1e9), 1);
  EXPECT_LE(count_roundoffs<double>(to_rational(mean.z) - sum.z / 30000, 1), 4);

  points[777].z = NAN;
  EXPECT_TRUE(std::isnan(centroid(exec, to_device(exec, points)).x) &&
              std::isnan(bounding_box(exec, to_device(exec, points)).high.x));
  points.clear();
  EXPECT_TRUE(std::isnan(centroid(exec, to_device(exec, points)).x) &&
              bounding_box(exec, to_device(exec, points)).is_empty());
}

}  // namespace geokos::test
