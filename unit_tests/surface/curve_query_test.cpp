#include <map>
#include <numbers>

#include <geokos/surface/curve_rays.hpp>

#include "curves.hpp"
#include "support/rational.hpp"

namespace geokos::test {
namespace {

Polyline make_star_polygon(Random& random, int count) {
  Polyline star;
  for (int i = 0; i < count; ++i) {
    double const radius = 1 + random.next_real() / 2, angle = 2 * std::numbers::pi * i / count;
    star.push_back({radius * std::cos(angle), radius * std::sin(angle)});
  }
  return star;
}

double sum_subtended_angles(SegmentList const& list, Vec2d p) {
  double sum = 0;
  for (auto const [a, b] : list.segments) {
    Vec2d const u = list.vertices[a] - p, v = list.vertices[b] - p;
    sum += std::atan2(u.x * v.y - u.y * v.x, u.x * v.x + u.y * v.y);
  }
  return sum / (2 * std::numbers::pi);
}

struct SignedCurveDistance {
  CurveQuery<double> query;
  KOKKOS_FUNCTION double operator()(Vec2d p) const { return query.signed_distance(p); }
};

BACKEND_TEST(CurveQueries, PointQueriesMatchBruteForce) {
  Random random(4);
  for (int trial = 0; trial < 4; ++trial) {
    Polyline const star = make_star_polygon(random, 300);
    SegmentList const list =
        trial < 2 ? SegmentList().add_loop(star) : SegmentList().add_chain({star.begin() + 40, star.end()});
    auto const curve =
        make_curve(exec, list, {.inside = trial % 2 == 0 ? InsideRule::solid : InsideRule::winding_number});
    Polyline points;
    for (int i = 0; i < 500; ++i)
      points.push_back({2 * random.next_real(), i < 100 ? star[i].y : 2 * random.next_real()});
    auto const queries = to_device(exec, points);
    auto const closest = collect_output<CurvePoint<double>>(
        exec, points.size(), [&](auto const& output) { closest_point(exec, curve, queries, output); });
    auto const windings = collect_output<double>(
        exec, points.size(), [&](auto const& output) { winding_number(exec, curve, queries, output); });
    auto const signed_points = find_signed_curve_points(exec, curve, points);
    auto const in_kernel = map_in_kernel<double>(exec, points, SignedCurveDistance{curve.query()});
    for (std::size_t i = 0; i < points.size(); ++i) {
      std::vector<double> distances;
      distances.reserve(list.segments.size());
      for (auto const [a, b] : list.segments)
        distances.push_back(measure_to_segment(points[i], list.vertices[a], list.vertices[b]));
      double const expected = std::ranges::min(distances), winding = sum_subtended_angles(list, points[i]);
      ASSERT_NEAR(closest[i].distance, expected, 1e-14);
      ASSERT_EQ(closest[i].segment, std::ranges::find_if(distances, [&](double d) {
                                      return d < expected + 1e-14;
                                    }) - distances.begin());
      auto const [a, b] = list.segments[closest[i].segment];
      ASSERT_NEAR(closest[i].point.x, std::lerp(list.vertices[a].x, list.vertices[b].x, closest[i].fraction),
                  1e-14);
      ASSERT_NEAR(std::hypot(closest[i].point.x - points[i].x, closest[i].point.y - points[i].y), expected,
                  1e-14);
      ASSERT_NEAR(windings[i], winding, 1e-12);
      ASSERT_NEAR(signed_points[i].signed_distance(), std::abs(winding) > 0.5 ? -expected : expected, 1e-14);
      ASSERT_EQ(in_kernel[i], signed_points[i].signed_distance());
    }
  }
}

BACKEND_TEST(CurveQueries, FloatColumnsGridsTagsAndUpdate) {
  auto const to_columns = [&](std::vector<float> const& values) {
    Array2d<Exec, float> view("columns", values.size() / 2, 2);
    Kokkos::fence();
    impl::copy_from_host(exec, values, view.data());
    return view;
  };
  auto const table = make_segment_table(exec, SegmentList().add_loop(make_rectangle(0, 0, 1, 1)));
  Curve curve(exec, to_columns({0, 0, 2, 0, 2, 2, 0, 2}), table);
  static_assert(std::same_as<typename decltype(curve)::value_type, float>);
  curve.tag_segments(exec, to_device(exec, std::vector{10, 11, 12, 13}));
  auto const query = curve.query();
  curve.update(exec, to_columns({0, 0, 4, 0, 4, 4, 0, 4}));
  auto const kept = map_in_kernel<CurvePoint<float>>(
      exec, std::vector<Vec2f>{{3, 2}, {2, 2}}, KOKKOS_LAMBDA(Vec2f p) { return query.closest_point(p); });
  EXPECT_EQ(kept[0].distance, 1);
  EXPECT_EQ(kept[0].tag, 11);
  EXPECT_EQ(kept[1].segment, 0);

  auto const points = to_columns({3, 2, 1, 5, NAN, 0}), closest = to_columns(std::vector<float>(6));
  closest_point(exec, curve, points, closest);
  auto const coordinates = to_host(exec, closest);
  EXPECT_EQ(std::vector(coordinates.begin(), coordinates.begin() + 4), (std::vector<float>{4, 2, 1, 4}));
  EXPECT_TRUE(std::isnan(coordinates[4]));

  RegularGrid<float> const grid{{-1, 1, 7}, {1, 1, 1}, {4, 2, 1}};
  Array2d<Exec, float> const field("field", 4, 2);
  Kokkos::fence();
  signed_distance(exec, curve, grid, {.max_distance = 1.5}, field);
  EXPECT_EQ(to_host(exec, field), (std::vector<float>{1, 1, 0, 0, -1, -1, -1, -1.5}));

  using FloatCurve = decltype(curve);
  EXPECT_TRUE(fails_with(Errc::non_finite_vertex, "vertex 1",
                         [&] { curve.update(exec, to_columns({0, 0, NAN, 0, 4, 4, 0, 4})); }));
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "the curve", [&] { curve.update(exec, points); }));
  EXPECT_TRUE(fails_with(Errc::index_out_of_range, "", [&] { FloatCurve(exec, points, table); }));
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "must be 2",
                         [&] { closest_point(exec, curve, Array2d<Exec, float>("points", 3, 3), closest); }));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "segment 2",
                         [&] { curve.tag_segments(exec, to_device(exec, std::vector{0, 0, -1, 0})); }));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "none", [&] {
    signed_distance(exec,
                    FloatCurve(exec, to_columns(std::vector<float>(8)), table, {.inside = InsideRule::none}),
                    grid, field);
  }));
  signed_distance(exec, FloatCurve(), grid, field);
  EXPECT_EQ(to_host(exec, field)[0], INFINITY);
}

struct ExactCurveHit {
  int lowest_segment = INT32_MAX, half_crossings = 0;
};

/// The hits of the segment from p to q, by their exact t.
std::map<Rational, ExactCurveHit> find_exact_curve_hits(SegmentList const& list, Vec2d p, Vec2d q,
                                                        bool is_ray) {
  auto const cross_exactly = [](Vec2d u, Vec2d v) {
    return Rational(u.x * v.y - u.y * v.x);
  };  // of small integers
  std::map<Rational, ExactCurveHit> hits;
  for (int i = 0; i < std::ssize(list.segments); ++i) {
    Vec2d const a = list.vertices[list.segments[i][0]], b = list.vertices[list.segments[i][1]];
    Rational const slope = cross_exactly(q - p, b - a);
    if (slope == 0) continue;
    Rational const t = cross_exactly(a - p, b - a) / slope, fraction = cross_exactly(a - p, q - p) / slope;
    if (t < 0 || (t > 1 && !is_ray) || fraction < 0 || fraction > 1) continue;
    hits[t].lowest_segment = std::min(hits[t].lowest_segment, i);
    hits[t].half_crossings += sgn(slope) * (fraction == 0 || fraction == 1 ? 1 : 2);
  }
  return hits;
}

BACKEND_TEST(CurveQueries, RaysOnALatticeMatchRationals) {
  Random random(5);
  auto const draw = [&] { return Vec2d{double(random.next_int(0, 6)), double(random.next_int(0, 6))}; };
  for (int trial = 0; trial < get_trial_count(20); ++trial) {
    SegmentList list;
    for (int i = 0; i < 4; ++i) {
      Vec2d const a = draw(), b = draw();
      list.add_loop(trial % 2 == 0 ? make_rectangle(a.x, a.y, b.x, b.y) : Polyline{a, b, draw()});
    }
    auto const curve = make_curve(exec, list);
    Polyline starts, ends, directions;
    for (int i = 0; i < 100; ++i) {
      starts.push_back(draw());
      ends.push_back(draw());
      directions.push_back(ends.back() - starts.back());
    }
    auto const first = collect_output<CurveHit<double>>(exec, starts.size(), [&](auto const& output) {
      first_hit(exec, curve, Rays{to_device(exec, starts), to_device(exec, directions)}, output);
    });
    Segments const paths{to_device(exec, starts), to_device(exec, ends)};
    auto const blocked = collect_output<int>(
        exec, starts.size(), [&](auto const& output) { any_hit(exec, curve, paths, output); });
    auto const rows = rows_to_host(exec, all_hits(exec, curve, paths));
    for (std::size_t i = 0; i < starts.size(); ++i) {
      SCOPED_TRACE(testing::Message() << "trial " << trial << ", ray " << i);
      auto const along_ray = find_exact_curve_hits(list, starts[i], ends[i], true);
      ASSERT_EQ(first[i].found(), !along_ray.empty());
      if (first[i].found()) {
        ASSERT_NEAR(first[i].t, along_ray.begin()->first.get_d(), 1e-14);
        ASSERT_EQ(first[i].segment, along_ray.begin()->second.lowest_segment);
      }
      auto const expected = find_exact_curve_hits(list, starts[i], ends[i], false);
      ASSERT_EQ(blocked[i] != 0, !expected.empty());
      ASSERT_EQ(rows[i].size(), expected.size());
      auto hit = rows[i].begin();
      for (auto const& [t, exact] : expected) {
        ASSERT_NEAR(hit->t, t.get_d(), 1e-14);
        ASSERT_EQ(hit->segment, exact.lowest_segment);
        ASSERT_LE(std::abs(2 * (hit++)->facing - exact.half_crossings), 1);
      }
    }
  }
}

BACKEND_TEST(CurveQueries, SlidingRaysReportTheNetCrossing) {
  auto const query_facings = [&](Polyline const& loop, Ray2<double> ray) {
    auto const curve = make_curve(exec, SegmentList().add_loop(loop));
    Segments const paths{
        to_device(exec, Polyline{ray.origin}),
        to_device(exec, Polyline{{ray.origin.x + ray.direction.x, ray.origin.y + ray.direction.y}})};
    std::vector<int> facings;
    auto const rows = rows_to_host(exec, all_hits(exec, curve, paths));
    for (auto const& hit : rows[0]) facings.push_back(hit.facing);
    return facings;
  };
  EXPECT_EQ(query_facings(make_rectangle(0, 0, 1, 1), {{-1, 0}, {9, 0}}), (std::vector{0, 0}));
  EXPECT_EQ(query_facings(make_rectangle(0, 0, 1, 1), {{-1, 1}, {9, 0}}), (std::vector{0, 0}));
  EXPECT_EQ(query_facings({{0, 0}, {2, 0}, {2, 2}, {1, 2}, {1, 1}, {0, 1}}, {{-1, 1}, {9, 0}}),
            (std::vector{0, -1, 1}));

  auto const square = make_curve(exec, SegmentList().add_loop(make_rectangle(0, 0, 1, 1)));
  auto const query = square.query();
  auto const sums = map_in_kernel<double>(
      exec, std::vector<Ray2<double>>{{{-1, -1}, {1, 1}}}, KOKKOS_LAMBDA(Ray2<double> ray) {
        double sum = query.first_hit(ray, {.min_t = 1.5}).t + (query.any_hit(ray, {.max_t = 0.5}) ? 100 : 0);
        query.for_each_hit(ray, [&](CurveHit<double> const& hit) { sum += 10 * hit.t * hit.facing; });
        return sum;
      });
  EXPECT_EQ(sums[0], 12);
}

}  // namespace
}  // namespace geokos::test
