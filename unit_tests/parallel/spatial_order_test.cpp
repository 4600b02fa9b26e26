#include <algorithm>
#include <cfloat>

#include <geokos/bvh/detail/query_order.hpp>
#include <geokos/math/norm.hpp>

#include "support/backends.hpp"
#include "support/random.hpp"

namespace geokos::test {

struct LoadFromPointer {
  Vec3d const* points;
  KOKKOS_FUNCTION Vec3d operator()(int i) const { return points[i]; }
};

// A Hilbert curve visits each cell of a cube once, and steps only to a neighbor. In a larger box, only the
// later digits of the code distinguish the cells.
BACKEND_TEST(SpatialOrder, VisitsALatticeCellByCell) {
  constexpr int side = 32;
  for (double const box_extent : {0x1p5, 0x1p18, 0x1p30}) {
    Random random(60);
    std::vector<Vec3d> points;
    for (int i = 0; i < side * side * side; ++i) {
      points.push_back(vec3_cast<double>(Vec3{i % side, i / side % side, i / side / side}) + 0.5);
      std::swap(points[i], points[random.next_int(0, i)]);
    }
    auto const on_device = to_device(exec, points);
    impl::Arena<typename Exec::memory_space> arena("geokos::test");
    auto const order = impl::sort_spatially<impl::Outliers::ignored>(
        exec, arena, static_cast<int>(points.size()), {{}, Vec3d::filled(box_extent)},
        LoadFromPointer{on_device.data()}, 0);
    auto items = impl::copy_to_host(exec, order.items);
    for (std::size_t i = 1; i < items.size(); ++i)
      ASSERT_EQ(squared_norm(points[items[i]] - points[items[i - 1]]), 1);
    std::sort(items.begin(), items.end());
    EXPECT_EQ(std::adjacent_find(items.begin(), items.end()), items.end());
  }
}

BACKEND_TEST(SpatialOrder, OutliersDoNotDegradeTheOrder) {
  for (double const outlier : {1e9, 1e30, DBL_MAX}) {
    auto points = Random(61).next_points(8000, 1);
    points[0].x = outlier;
    points[1].y = -outlier;
    Box<double> box;
    for (Vec3d const p : points) box.include(p);
    auto const on_device = to_device(exec, points);
    impl::Arena<typename Exec::memory_space> arena("geokos::test");
    auto const order = impl::sort_spatially(exec, arena, 8000, box, LoadFromPointer{on_device.data()}, 0);
    auto items = impl::copy_to_host(exec, order.items);
    std::erase_if(items, [](int item) { return item < 2; });
    double length = 0;
    for (std::size_t i = 1; i < items.size(); ++i) length += norm(points[items[i]] - points[items[i - 1]]);
    // The points are 0.1 apart, and a random order would take steps of 1.3.
    EXPECT_LT(length / 8000, 0.15) << outlier;
  }
}

BACKEND_TEST(SpatialOrder, QueriesOutsideTheSampledBoxAreKept) {
  constexpr int count = 80000;
  auto points = Random(62).next_points(count, 1);
  for (int i = 0; i < 8; ++i) points[1 + 7919 * i] *= std::pow(100.0, i + 1);
  auto const on_device = to_device(exec, points);
  impl::Arena<typename Exec::memory_space> arena("geokos::test");
  auto items = impl::copy_to_host(
      exec, impl::sort_queries(exec, arena, count, LoadFromPointer{on_device.data()}).permutation);
  double length = 0;
  for (int i = 1; i < count; ++i) length += std::min(norm(points[items[i]] - points[items[i - 1]]), 4.0);
  EXPECT_LT(length / count, 0.07) << "the points are 0.046 apart";
  std::sort(items.begin(), items.end());
  for (int i = 0; i < count; ++i) ASSERT_EQ(items[i], i);
}

}  // namespace geokos::test
