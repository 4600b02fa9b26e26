#include <geokos/cloud/neighbors.hpp>

#include "support/batches.hpp"

namespace geokos::test {
namespace {

BACKEND_TEST(SearchRadius, IncludesExactlyTheFloatDistancesThatAreReported) {
  Random random(1);
  std::vector<Vec3f> points{{0, 0, 0}, {1, 1, 0}};
  while (points.size() < 200) points.push_back(random.next_vector<float>() + 9);
  PointCloud const cloud(exec, to_device(exec, points));
  Array2d<Exec, int> const indices("indices", points.size(), 1);
  Array2d<Exec, float> const distances("distances", points.size(), 1);
  Kokkos::fence();
  nearest_neighbors(exec, cloud, itself, indices, distances);
  auto radii = to_host(exec, distances);
  for (int pass = 0; pass < 2; ++pass) {
    auto const rows = rows_to_host(exec, neighbors_within(exec, cloud, itself, to_device(exec, radii)));
    for (int i = 0; i < std::ssize(points); ++i) {
      std::vector<int> expected;
      for (int j = 0; j < std::ssize(points); ++j) {
        if (j != i && float(norm(impl::widen(points[i]) - impl::widen(points[j]))) <= radii[i])
          expected.push_back(j);
      }
      ASSERT_EQ(expected.empty(), pass == 1);
      ASSERT_EQ(rows[i], expected);
      radii[i] = std::nextafter(radii[i], 0.0F);
    }
  }
  float const reported = to_host(exec, distances)[0];
  nearest_neighbors(exec, cloud, itself, {.max_distance = reported}, indices, distances);
  EXPECT_EQ(to_host(exec, indices)[0], 1);
  auto const query = cloud.query();
  auto const counts = map_in_kernel<int>(
      exec, points, KOKKOS_LAMBDA(Vec3f p) {
        int count = 0;
        query.for_each_within(p, reported, [&](Neighbor<float>) { ++count; });
        return count;
      });
  EXPECT_EQ(counts[0], 2);

  for (float const invalid : {-1.0F, NAN}) {
    radii[7] = invalid;
    EXPECT_TRUE(fails_with(Errc::invalid_argument, "radius 7",
                           [&] { neighbors_within(exec, cloud, itself, to_device(exec, radii)); }));
  }
}

}  // namespace
}  // namespace geokos::test
