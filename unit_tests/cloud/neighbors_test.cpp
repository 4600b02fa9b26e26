#include <algorithm>
#include <cfloat>
#include <numeric>

#include <geokos/cloud/neighbors.hpp>

#include "support/batches.hpp"
#include "support/random.hpp"
#include "support/recorder.hpp"

namespace geokos::test {
namespace {

using IndexLists = std::vector<std::vector<int>>;
using Ranking = std::vector<std::pair<double, int>>;

/// With `excluded`, point i is not a neighbor of query i.
enum class SelfMatch { included, excluded };

/// The points with their squared distances from each query, nearest first.
std::vector<Ranking> rank_brute_force(std::vector<Vec3d> const& points, std::vector<Vec3d> const& queries,
                                      SelfMatch self_match, Vec3d periods = {}) {
  std::vector<Ranking> rankings(queries.size());
  for (std::size_t q = 0; q < queries.size(); ++q) {
    for (std::size_t i = 0; i < points.size() && is_finite(queries[q]); ++i) {
      Vec3d step = points[i] - queries[q];
      for (int axis = 0; axis < 3; ++axis)
        step[axis] = periods[axis] > 0 ? std::remainder(step[axis], periods[axis]) : step[axis];
      if (self_match == SelfMatch::included || i != q)
        rankings[q].emplace_back(impl::fused_dot(step, step), static_cast<int>(i));
    }
    std::sort(rankings[q].begin(), rankings[q].end());
  }
  return rankings;
}

template <class Exec, class Cloud, class Queries>
void expect_rankings(Exec const& exec, Cloud const& cloud, Queries const& queries,
                     std::vector<Ranking> const& rankings) {
  for (std::size_t const k : {1, 5, 16, 37}) {
    Array2d<Exec, int> const indices("indices", rankings.size(), k);
    Kokkos::View<double**, Kokkos::LayoutRight, typename Exec::memory_space> const distances(
        "distances", rankings.size(), k);
    Kokkos::fence();
    nearest_neighbors(exec, cloud, queries, indices, distances);
    auto const found = to_host(exec, indices);
    auto const lengths = to_host(exec, distances);
    for (std::size_t i = 0; i < found.size(); ++i) {
      auto const expected =
          i % k < rankings[i / k].size() ? rankings[i / k][i % k] : std::pair<double, int>(INFINITY, -1);
      ASSERT_EQ(found[i], expected.second) << "k " << k << ", query " << i / k;
      ASSERT_EQ(lengths[i], std::sqrt(expected.first));
    }
  }
  // Each radius is exactly the distance to some point.
  std::vector<double> radii(rankings.size());
  IndexLists within(rankings.size());
  for (std::size_t q = 0; q < rankings.size(); ++q) {
    radii[q] = rankings[q].empty() ? 1 : std::sqrt(rankings[q][q % 200 % rankings[q].size()].first);
    for (auto const& [squared_distance, index] : rankings[q]) {
      if (std::sqrt(squared_distance) <= radii[q]) within[q].push_back(index);
    }
    std::sort(within[q].begin(), within[q].end());
  }
  ASSERT_EQ(rows_to_host(exec, neighbors_within(exec, cloud, queries, to_device(exec, radii))), within);
}

std::vector<std::vector<Vec3d>> make_clouds(Random& random) {
  auto lattice = random.next_points(600, 4), clusters = random.next_points(300, 1),
       line = random.next_points(300, 1);
  for (Vec3d& p : lattice) p = vec3_cast<double>(vec3_cast<int>(p)) / 4;
  for (Vec3d const p : random.next_points(300, 1e-9, {0.3, 0.2, 0.1})) clusters.push_back(p);
  for (Vec3d& p : line) p = {p.x, 0, 0};
  // Outliers: some of every magnitude, duplicate points, and a line on the face to which float coordinates
  // are clamped.
  auto with_outliers = random.next_points(700, 1);
  for (int i = 1; i < 30; ++i) {
    with_outliers[3 * i] *= std::pow(10, i);
    with_outliers[3 * i + 1] = Vec3d::filled(1e30);
    with_outliers[3 * i + 2] = {0x1p100, 1e8 * i * i, 0};
  }
  return {random.next_points(600, 1),
          lattice,
          clusters,
          line,
          with_outliers,
          random.next_points(300, 1, Vec3d::filled(1e9)),
          random.next_points(3, 1),
          {}};
}

BACKEND_TEST(Neighbors, MatchBruteForce) {
  Random random(600);
  for (auto const& points : make_clouds(random)) {
    PointCloud const cloud(exec, to_device(exec, points));
    auto queries = random.next_points(500, 1.5, points.empty() ? Vec3d{} : points[0]);
    for (std::size_t i = 0; i < points.size(); i += 6) queries.push_back(points[i]);
    for (double const scale : {1e3, 1e9, 1e30, double(NAN), double(INFINITY)})
      queries.push_back(scale * random.next_vector());
    expect_rankings(exec, cloud, to_device(exec, queries),
                    rank_brute_force(points, queries, SelfMatch::included));
    expect_rankings(exec, cloud, itself, rank_brute_force(points, points, SelfMatch::excluded));
  }
}

BACKEND_TEST(Neighbors, ManyQueriesAtOnce) {
  Random random(601);
  auto const points = random.next_points(60, 1), queries = random.next_points(17000, 1);
  expect_rankings(exec, PointCloud(exec, to_device(exec, points)), to_device(exec, queries),
                  rank_brute_force(points, queries, SelfMatch::included));
}

BACKEND_TEST(Neighbors, PeriodicBoxes) {
  Random random(602);
  for (int const steps : {4, 1 << 20}) {
    // On a binary lattice, wrapping is exact.
    auto points = random.next_points(400, 2), queries = random.next_points(600, 3);
    for (auto* list : {&points, &queries}) {
      for (Vec3d& p : *list) p = vec3_cast<double>(vec3_cast<int>(p * steps)) / steps;
    }
    for (Vec3d const periods : {Vec3d{1, 2, 0.5}, Vec3d{0, 1, 0}}) {
      if (periods.x == 0) points[7].x = 1e30;
      PointCloud const cloud(exec, to_device(exec, points), PeriodicBox{-periods / 4, 3 * periods / 4});
      expect_rankings(exec, cloud, to_device(exec, queries),
                      rank_brute_force(points, queries, SelfMatch::included, periods));
      expect_rankings(exec, cloud, itself, rank_brute_force(points, points, SelfMatch::excluded, periods));
    }
  }
}

BACKEND_TEST(Neighbors, EdgeCases) {
  auto const find_nearest = [&](std::vector<Vec3d> const& points, Vec3d query, int k,
                                double max_distance = INFINITY) {
    PointCloud const cloud(exec, to_device(exec, points));
    return rows_to_host(exec, nearest_neighbors(exec, cloud, to_device(exec, std::vector{query}), k,
                                                {.max_distance = max_distance}))[0];
  };
  EXPECT_EQ(find_nearest({{1 + 0x1p-30, 0, 0}, {-1, 0, 0}}, {}, 1), std::vector{1});
  EXPECT_EQ(find_nearest({{1, 2, 3}}, {}, 3), std::vector{0});
  EXPECT_EQ(find_nearest({{3, 0, 0}, {2, 0, 0}, {1, 0, 0}}, {}, 3, 2), (std::vector{2, 1}));
  EXPECT_EQ(find_nearest({{3e-200, 0, 0}, {2e-200, 0, 0}}, {}, 1), std::vector{1});
  EXPECT_EQ(find_nearest({{3e200, 0, 0}, {2e200, 0, 0}}, {}, 1), std::vector{1});

  // Distances between inliers do not underflow if an outlier is at DBL_MAX.
  for (int const count : {6, 1000}) {
    std::vector<Vec3d> with_huge_point(count);
    for (int i = 0; i < count; ++i) with_huge_point[i].x = i;
    with_huge_point[0] = Vec3d::filled(DBL_MAX);
    EXPECT_EQ(find_nearest(with_huge_point, {4.25, 0, 0}, 2), (std::vector{4, 5}));
  }

  std::vector<Vec3d> deep(100), duplicates(100000, {1, 1, 1});
  for (int i = 0; i < 100; ++i) deep[i].x = std::ldexp(1.0, -i);
  EXPECT_EQ(find_nearest(deep, {}, 1), std::vector{99});
  duplicates.push_back({2, 1, 1});
  EXPECT_EQ(find_nearest(duplicates, {0, 1, 1}, 3), (std::vector{0, 1, 2}));
  PointCloud const cloud(exec, to_device(exec, duplicates));
  std::vector<int> all(100000);
  std::iota(all.begin(), all.end(), 0);
  EXPECT_EQ(rows_to_host(
                exec, neighbors_within(exec, cloud, to_device(exec, std::vector<Vec3d>{{0, 1, 1}}), 1.5))[0],
            all);

  EXPECT_TRUE(fails_with(Errc::invalid_argument, "radius",
                         [&] { neighbors_within(exec, cloud, to_device(exec, deep), -1.0); }));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "k is", [&] { find_nearest(deep, {}, -1); }));
  EXPECT_TRUE(
      fails_with(Errc::non_finite_vertex, "vertex 1", [&] { find_nearest({{}, {NAN, 0, 0}}, {}, 1); }));
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "7 by 2", [&] {
    nearest_neighbors(exec, cloud, to_device(exec, deep), Array2d<Exec, int>("t", 7, 2));
  }));
}

BACKEND_TEST(Neighbors, CallbacksAndKernelsAgree) {
  Random random(603);
  std::vector<Vec3f> points(500);
  for (Vec3f& p : points) p = random.next_vector<float>();
  auto const positions = to_device(exec, points);
  PointCloud const cloud(exec, positions);
  auto const sums = to_device(exec, std::vector<int>(points.size()));
  auto const add = KOKKOS_LAMBDA(int i, Neighbor<float> found) {
    sums(i) += found.index;
  };
  for_each_nearest(exec, cloud, positions, 20, add);
  for_each_within(exec, cloud, positions, 0.25, add);
  auto const query = cloud.query();
  auto const in_kernel = map_in_kernel<int>(
      exec, points, KOKKOS_LAMBDA(Vec3f p) {
        int sum = query.nearest(p, query.nearest(p).index).distance > 0 ? 0 : -1;
        query.for_each_nearest(p, 20, [&](Neighbor<float> found) { sum += found.index; });
        query.for_each_within(p, 0.25F, [&](Neighbor<float> found) { sum += found.index; });
        return sum;
      });
  std::vector<Vec3d> double_points(points.size());
  std::transform(points.begin(), points.end(), double_points.begin(),
                 [](Vec3f p) { return vec3_cast<double>(p); });
  std::vector<int> expected;
  for (Ranking const& ranking : rank_brute_force(double_points, double_points, SelfMatch::included)) {
    int& sum = expected.emplace_back();
    for (std::size_t i = 0; i < ranking.size(); ++i)
      sum += ranking[i].second * (int{i < 20} + int{ranking[i].first <= 0.0625});
  }
  EXPECT_EQ(to_host(exec, sums), expected);
  EXPECT_EQ(in_kernel, expected);
}

BACKEND_TEST(Update, PointCloud) {
  Random random(604);
  auto points = random.next_points(700, 1);
  std::fill_n(points.begin(), 20, points[0]);
  PointCloud cloud(exec, to_device(exec, points));
  for (double const step : {0.001, 1.0}) {
    for (Vec3d& p : points) p += 50 + step * random.next_vector();
    std::fill_n(points.begin() + 300, 20, points[300]);
    auto const moved = to_device(exec, points);
    Recording const recording = record_events(exec, [&] { cloud.update(exec, moved); });
    EXPECT_EQ(recording.violations, "");
    EXPECT_EQ(recording.allocated_bytes > 0, step == 1);
    EXPECT_TRUE(fails_with(Errc::wrong_extent, "700",
                           [&] { cloud.update(exec, to_device(exec, std::vector<Vec3d>(3))); }));
    expect_rankings(exec, cloud, itself, rank_brute_force(points, points, SelfMatch::excluded));
  }
}

}  // namespace
}  // namespace geokos::test
