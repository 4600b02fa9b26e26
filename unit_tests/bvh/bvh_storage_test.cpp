#include <algorithm>
#include <vector>

#include <geokos/bvh/detail/bvh_storage.hpp>
#include <geokos/math/transform.hpp>

#include "support/backends.hpp"
#include "support/random.hpp"

namespace geokos::test {
namespace {

struct LoadItemPoint {
  Vec3d const* points;

  KOKKOS_FUNCTION Vec3d operator()(int index) const { return points[index]; }
};

struct LoadItemBox {
  Vec3f const* points;

  KOKKOS_FUNCTION Box<float> operator()(int item) const { return {points[item], points[item]}; }
};

/// Increments `visit_counts[query * item_count + item]` for each item that is in `boxes[query]`.
template <int LeafBatch>
struct CountItemVisits {
  impl::Bvh<impl::Aabb> bvh;
  Vec3f const* points;
  int item_count;
  Box<float> const* boxes;
  int* visit_counts;

  KOKKOS_FUNCTION void operator()(int query) const {
    Box<float> const box = boxes[query];
    auto const overlaps = [&](impl::BvhNode<impl::Aabb> const& node) {
      Box<float> const bound = node.bound.to_box();
      Vec3f const overlap = component_min(box.high, bound.high) - component_max(box.low, bound.low);
      return overlap.x >= 0 && overlap.y >= 0 && overlap.z >= 0;
    };
    impl::traverse<LeafBatch>(bvh, overlaps, impl::for_each_item([&](int item) {
                                if (box.contains(points[item])) ++visit_counts[query * item_count + item];
                              }));
  }
};

Box<double> bound_points(std::vector<Vec3d> const& points) {
  Box<double> box;
  for (Vec3d const p : points) box.include(p);
  return box;
}

/// An AABB tree whose items are points.
template <class Exec>
struct PointBvh {
  Exec exec;
  impl::BvhStorage<impl::Aabb, typename Exec::memory_space> storage{"geokos::test::bvh"};
  std::vector<int> permutation{};
  std::vector<Vec3f> items{};  ///< in sorted order and in BVH space
  Array<Exec, Vec3f> device_items{};

  void build(std::vector<Vec3d> const& points) {
    auto const device_points = to_device(exec, points);
    impl::Arena<typename Exec::memory_space> scratch("geokos::test::scratch");
    auto const order = impl::sort_spatially(exec, scratch, static_cast<int>(points.size()),
                                            bound_points(points), LoadItemPoint{device_points.data()}, 0);
    storage.build(exec, order, scratch);
    permutation = to_host(exec, order.items);
    refit(points);
  }

  void refit(std::vector<Vec3d> const& points) {
    Box<double> const box = bound_points(points);
    impl::BvhTransform const to_bvh(box, box.center());
    items.clear();
    for (int const index : permutation) items.push_back(to_bvh.round_point(points[index]));
    device_items = to_device(exec, items);
    storage.refit(exec, to_bvh, LoadItemBox{device_items.data()});
    exec.fence();
  }
};

template <int LeafBatch, class Exec>
std::vector<int> count_item_visits(PointBvh<Exec> const& bvh, std::vector<Box<float>> const& boxes) {
  auto const device_boxes = to_device(bvh.exec, boxes);
  auto const visit_counts = to_device(bvh.exec, std::vector<int>(boxes.size() * bvh.items.size()));
  Kokkos::parallel_for("count_item_visits", impl::make_range(bvh.exec, boxes.size()),
                       CountItemVisits<LeafBatch>{bvh.storage.get_bvhs().aabbs, bvh.device_items.data(),
                                                  static_cast<int>(bvh.items.size()), device_boxes.data(),
                                                  visit_counts.data()});
  return to_host(bvh.exec, visit_counts);
}

/// Expects a traversal to visit each item in a query box exactly once. The boxes range from empty to all of
/// BVH space, which has more leaves than one batch.
template <class Exec>
void expect_brute_force_traversals(PointBvh<Exec> const& bvh, Random& random) {
  std::vector<Box<float>> boxes{{}, {Vec3f::filled(-2), Vec3f::filled(2)}};
  for (int i = 0; i < 40 && !bvh.items.empty(); ++i) {
    Vec3f const center = bvh.items[random.next_int(0, static_cast<int>(bvh.items.size()) - 1)];
    float const half_width = static_cast<float>(i % 10) / 32;
    boxes.push_back({center - half_width, center + half_width});
  }
  std::vector<int> expected;
  for (Box<float> const& box : boxes) {
    for (Vec3f const item : bvh.items) expected.push_back(int{box.contains(item)});
  }
  EXPECT_TRUE(count_item_visits<1>(bvh, boxes) == expected) << "LeafBatch 1";
  EXPECT_TRUE(count_item_visits<32>(bvh, boxes) == expected) << "LeafBatch 32";
}

BACKEND_TEST(Bvh, TraversalMatchesBruteForce) {
  Random random(710);
  PointBvh<Exec> bvh{exec};
  expect_brute_force_traversals(bvh, random);
  for (int const count : {1, 2, 8, 9, 65, 3000}) {
    SCOPED_TRACE(testing::Message() << count << " items");
    auto points = random.next_points(count, 1);
    std::fill_n(points.begin(), count / 10, points.back());
    bvh.build(points);
    expect_brute_force_traversals(bvh, random);
  }
}

BACKEND_TEST(Bvh, NeedsRebuildAfterAShuffleButNotAfterARigidMotion) {
  Random random(711);
  auto points = random.next_points(3000, 1);
  PointBvh<Exec> bvh{exec};
  bvh.build(points);
  EXPECT_FALSE(bvh.storage.needs_rebuild(exec));
  std::size_t const bytes = bvh.storage.bytes();

  auto const motion = rotation_about_line<double>({100, -20, 3}, {1, 2, 3}, 0.7);
  for (Vec3d& p : points) p = motion(p);
  bvh.refit(points);
  EXPECT_FALSE(bvh.storage.needs_rebuild(exec));
  expect_brute_force_traversals(bvh, random);

  for (int i = 1; i < std::ssize(points); ++i) std::swap(points[i], points[random.next_int(0, i)]);
  bvh.refit(points);
  EXPECT_TRUE(bvh.storage.needs_rebuild(exec));
  EXPECT_EQ(bvh.storage.bytes(), bytes);
  expect_brute_force_traversals(bvh, random);

  bvh.build(points);
  EXPECT_FALSE(bvh.storage.needs_rebuild(exec));
}

}  // namespace
}  // namespace geokos::test
