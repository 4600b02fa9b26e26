#include <geokos/bvh.hpp>

#include "support/batches.hpp"

namespace geokos::test {

/// Half of them have corners on a lattice, so that many touch or miss by one unit in the last place.
inline std::vector<Box<double>> make_random_boxes(Random& random, int count, Vec3d center) {
  std::vector<Box<double>> boxes;
  for (int i = 0; i < count; ++i) {
    auto const draw_corner = [&](int low, int high) {
      Vec3<int> const at{random.next_int(low, high), random.next_int(low, high), random.next_int(low, high)};
      return vec3_cast<double>(at) * 0.1 + (i % 2) * component_abs(random.next_vector()) / 10;
    };
    Vec3d const low = center + draw_corner(-10, 10);
    boxes.push_back({low, low + draw_corner(0, 3)});
  }
  return boxes;
}

inline std::vector<std::vector<int>> list_overlapping_boxes(std::vector<Box<double>> const& queries,
                                                            std::vector<Box<double>> const& boxes) {
  std::vector<std::vector<int>> rows(queries.size());
  for (std::size_t query = 0; query < queries.size(); ++query) {
    for (int index = 0; index < std::ssize(boxes); ++index) {
      if (!queries[query].is_empty() && queries[query].overlaps(boxes[index])) rows[query].push_back(index);
    }
  }
  return rows;
}

/// What the traversals of one query find.
struct BoxSummary {
  int overlap_sum = 0;
  int near_sum = 0;
  int hit_sum = 0;
  double min_distance = impl::infinity<double>;
  double min_t = impl::infinity<double>;

  /// A GPU may contract the products of a norm differently.
  bool operator==(BoxSummary const& other) const {
    return overlap_sum == other.overlap_sum && near_sum == other.near_sum && hit_sum == other.hit_sum &&
           min_t == other.min_t && std::abs(min_distance - other.min_distance) <= 1e-15 * min_distance;
  }
};

/// Sums the indices, or with `shrinks` finds the nearest box.
template <class Summaries>
struct SummarizeBoxes {
  Summaries summaries;
  bool shrinks;

  KOKKOS_FUNCTION void operator()(int query, int index) const { summaries(query).overlap_sum += index + 1; }

  KOKKOS_FUNCTION void operator()(int query, NearBox const& box) const {
    if (shrinks) {
      summaries(query).min_distance = box.max_distance = box.distance;
    } else {
      summaries(query).near_sum += box.index + 1;
    }
  }

  KOKKOS_FUNCTION void operator()(int query, HitBox const& box) const {
    if (shrinks) {
      summaries(query).min_t = box.max_t = box.enter;
    } else {
      summaries(query).hit_sum += box.index + 1;
    }
  }
};

constexpr double box_search_radius = 0.25;
constexpr double box_search_max_t = 0.75;

BACKEND_TEST(BoxBvh, OverlapsMatchBruteForceAcrossUpdates) {
  Random random(3);
  for (int const count : {0, 1, 600}) {
    auto const boxes = make_random_boxes(random, count, {});
    auto const others = make_random_boxes(random, count, Vec3d::filled(0.5));
    auto queries = make_random_boxes(random, 200, {});
    queries.insert(queries.end(), {{},
                                   {{1, 1, 1}, {0, 0, 0}},
                                   {Vec3d::filled(-1e300), Vec3d::filled(INFINITY)},
                                   {{NAN, 0, 0}, {1, 1, 1}}});
    Bvh bvh(exec, to_device(exec, boxes));
    EXPECT_EQ(rows_to_host(exec, overlapping_boxes(exec, bvh, to_device(exec, queries))),
              list_overlapping_boxes(queries, boxes));
    EXPECT_EQ(rows_to_host(exec, overlapping_boxes(exec, bvh, Bvh(exec, to_device(exec, others)))),
              list_overlapping_boxes(others, boxes));
    bvh.update(exec, to_device(exec, others));
    EXPECT_EQ(rows_to_host(exec, overlapping_boxes(exec, bvh, bvh)), list_overlapping_boxes(others, others));
  }
}

BACKEND_TEST(BoxBvh, CallbacksMatchBruteForceInBatchesAndKernels) {
  Random random(4);
  Vec3d const center{1e6, 0, 0};
  auto const boxes = make_random_boxes(random, 500, center);
  auto const queries = make_random_boxes(random, 300, center);
  std::vector<Vec3d> points, directions;
  std::vector<BoxSummary> expected(queries.size());
  for (std::size_t i = 0; i < queries.size(); ++i) {
    Vec3d const p = points.emplace_back(i % 16 == 1 ? center + 1e9 * random.next_vector() : queries[i].low);
    Vec3d const direction =
        directions.emplace_back(i % 4 == 0 ? Vec3d::unit_y() : 2 * (center + random.next_vector() - p));
    for (int index = 0; index < std::ssize(boxes); ++index) {
      double const distance = norm(p - closest_point_in_box(p, boxes[index]));
      BoxHit<double> const hit = intersect_ray_box({p, direction}, boxes[index]);
      expected[i].overlap_sum += queries[i].overlaps(boxes[index]) ? index + 1 : 0;
      expected[i].near_sum += distance <= box_search_radius ? index + 1 : 0;
      expected[i].hit_sum += hit && hit.enter <= box_search_max_t ? index + 1 : 0;
      expected[i].min_distance = std::min(expected[i].min_distance, distance);
      expected[i].min_t = std::min(expected[i].min_t, hit.enter);
    }
  }

  Bvh const bvh(exec, to_device(exec, boxes));
  auto const query_boxes = to_device(exec, queries);
  auto const origins = to_device(exec, points);
  auto const rays = Rays{origins, to_device(exec, directions)};
  using Summarize = SummarizeBoxes<Array<Exec, BoxSummary>>;
  Summarize const batch_sum{to_device(exec, std::vector<BoxSummary>(queries.size())), false};
  Summarize const batch_shrink{batch_sum.summaries, true};
  for_each_overlap(exec, bvh, query_boxes, batch_sum);
  for_each_near_box(exec, bvh, origins, batch_sum, {.max_distance = box_search_radius});
  for_each_near_box(exec, bvh, origins, batch_shrink);
  for_each_hit_box(exec, bvh, rays, batch_sum, {.range = {.max_t = box_search_max_t}});
  for_each_hit_box(exec, bvh, rays, batch_shrink);
  EXPECT_EQ(to_host(exec, batch_sum.summaries), expected);

  Summarize const sum{to_device(exec, std::vector<BoxSummary>(queries.size())), false};
  Summarize const shrink{sum.summaries, true};
  BvhQuery const query = bvh.query();
  Kokkos::parallel_for(
      "queries", impl::make_range(exec, static_cast<int>(queries.size())), KOKKOS_LAMBDA(int i) {
        query.for_each_overlap(query_boxes(i), [&](int index) { sum(i, index); });
        query.for_each_near_box(origins(i), [&](NearBox const& box) { sum(i, box); }, box_search_radius);
        query.for_each_near_box(origins(i), [&](NearBox const& box) { shrink(i, box); });
        query.for_each_hit_box(rays(i), [&](HitBox const& box) { sum(i, box); }, {0, box_search_max_t});
        query.for_each_hit_box(rays(i), [&](HitBox const& box) { shrink(i, box); });
      });
  EXPECT_EQ(to_host(exec, sum.summaries), expected);
}

struct CountUntilStopped {
  BvhQuery query;

  KOKKOS_FUNCTION Vec3<int> operator()(Segment<float> const& segment) const {
    Vec3<int> counts{};
    query.for_each_hit_box(segment, [&](HitBox const&) { ++counts.x; });
    query.for_each_hit_box(segment, [&](HitBox const& box) {
      ++counts.y;
      box.max_t = -1;
    });
    query.for_each_near_box(segment.start, [&](NearBox const& box) {
      ++counts.z;
      box.max_distance = -1;
    });
    return counts;
  }
};

BACKEND_TEST(BoxBvh, SegmentsEndAndNegativeLimitsStop) {
  std::vector<Box<float>> boxes(20);
  for (int i = 0; i < 20; ++i) boxes[i] = {{float(i), 0, 0}, {float(i + 1), 1, 1}};
  Bvh const bvh(exec, to_device(exec, boxes));
  std::vector<Segment<float>> const segments{{{-1, 0, 0}, {12, 0, 0}}, {{NAN, 0, 0}, {1, 0, 0}}};
  EXPECT_EQ(map_in_kernel<Vec3<int>>(exec, segments, CountUntilStopped{bvh.query()}),
            (std::vector<Vec3<int>>{{13, 1, 1}, {0, 0, 0}}));
}

BACKEND_TEST(BoxBvh, InvalidBoxesAreRejected) {
  std::vector<Box<double>> boxes{{{0, 0, 0}, {1, 1, 1}}, {{0, 0, 0}, {1, 1, 1}}};
  Bvh bvh(exec, to_device(exec, boxes));
  for (double const high : {-1.0, double{NAN}, double{INFINITY}}) {
    boxes[1].high.y = high;
    EXPECT_TRUE(fails_with(Errc::invalid_argument, "box 1 is empty or not finite",
                           [&] { bvh.update(exec, to_device(exec, boxes)); }));
  }
  boxes.pop_back();
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "must be 2", [&] { bvh.update(exec, to_device(exec, boxes)); }));
  EXPECT_EQ(overlapping_boxes(exec, bvh, bvh).values.size(), 4U);
}

}  // namespace geokos::test
