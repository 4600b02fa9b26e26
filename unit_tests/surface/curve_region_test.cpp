#include <numbers>

#include "curves.hpp"
#include "support/rational.hpp"

namespace geokos::test {
namespace {

Vec2d rotate_in_plane(Vec2d p, double angle) {
  return {p.x * std::cos(angle) - p.y * std::sin(angle), p.x * std::sin(angle) + p.y * std::cos(angle)};
}

struct LatticeRectangle {
  int x0, y0, x1, y1;
  bool is_clockwise = false;

  bool contains(LatticeRectangle const& other) const {
    return x0 <= other.x0 && y0 <= other.y0 && other.x1 <= x1 && other.y1 <= y1;
  }
};

/// Rectangles that touch, overlap and coincide. One that lies in another has its direction.
std::vector<LatticeRectangle> make_lattice_rectangles(Random& random, bool has_clockwise) {
  std::vector<LatticeRectangle> rectangles;
  for (int count = random.next_int(1, 8); count > 0; --count) {
    int const x = random.next_int(1, 6), y = random.next_int(1, 6);
    LatticeRectangle const next{x, y, x + random.next_int(1, 4), y + random.next_int(1, 4),
                                has_clockwise && random.next_int(0, 1) == 0};
    auto const conflicts = [&](LatticeRectangle const& other) {
      return other.is_clockwise != next.is_clockwise && other.contains(next) != next.contains(other);
    };
    if (std::ranges::none_of(rectangles, conflicts)) rectangles.push_back(next);
  }
  return rectangles;
}

/// The distance to the sides between a covered and an uncovered unit cell.
double measure_to_lattice_union(std::vector<LatticeRectangle> const& rectangles, Vec2d p) {
  auto const is_covered = [&](int x, int y) {
    return std::ranges::any_of(
        rectangles, [&](auto const& rectangle) { return rectangle.contains({x, y, x + 1, y + 1}); });
  };
  double nearest = HUGE_VAL;
  for (int cell = 0; cell < 144; ++cell) {
    int const x = cell % 12, y = cell / 12;
    Vec2d const corner{x + 1.0, y + 1.0};
    if (is_covered(x, y) != is_covered(x + 1, y))
      nearest = std::min(nearest, measure_to_segment(p, corner, {x + 1.0, y + 0.0}));
    if (is_covered(x, y) != is_covered(x, y + 1))
      nearest = std::min(nearest, measure_to_segment(p, corner, {x + 0.0, y + 1.0}));
  }
  return is_covered(int(p.x), int(p.y)) ? -nearest : nearest;
}

BACKEND_TEST(CurveRegion, LatticeRectanglesGiveTheirUnion) {
  Random random(1);
  for (int trial = 0; trial < get_trial_count(120); ++trial) {
    bool const is_soup = trial % 3 == 0;
    double const angle = trial % 2 == 0 ? 0 : random.next_real() * 3;
    auto const rectangles = make_lattice_rectangles(random, !is_soup);
    SegmentList list;
    for (auto const& [x0, y0, x1, y1, is_clockwise] : rectangles) {
      list.add_loop(is_clockwise ? make_rectangle(x1, y0, x0, y1) : make_rectangle(x0, y0, x1, y1));
      auto& side = list.segments[list.segments.size() - random.next_int(1, 4)];
      if (!is_soup && random.next_int(0, 1) == 0) std::swap(side[0], side[1]);
    }
    for (Vec2d& vertex : list.vertices) vertex = rotate_in_plane(vertex, angle);
    Polyline points, rotated;
    for (int i = 0; i < 60; ++i) {
      points.push_back({random.next_int(0, 22) / 2.0, random.next_int(0, 22) / 2.0});
      rotated.push_back(rotate_in_plane(points.back(), angle));
    }
    auto const results =
        find_signed_curve_points(exec, make_curve(exec, is_soup ? list.unweld() : list), rotated);
    for (std::size_t i = 0; i < points.size(); ++i) {
      ASSERT_NEAR(results[i].signed_distance(), measure_to_lattice_union(rectangles, points[i]),
                  angle == 0 ? 1e-14 : 1e-13)
          << "trial " << trial;
    }
  }
}

int orient_rationally(Vec2d a, Vec2d b, Vec2d p) {
  return sgn((Rational(b.x) - a.x) * (Rational(p.y) - a.y) - (Rational(b.y) - a.y) * (Rational(p.x) - a.x));
}

BACKEND_TEST(CurveRegion, SignsAreExactWhereTrianglesCross) {
  Random random(2);
  for (int trial = 0; trial < get_trial_count(30); ++trial) {
    // On a lattice, three or more sides often cross at one point that is not a double.
    auto const draw = [&] { return trial % 2 == 0 ? double(random.next_int(-3, 3)) : random.next_real(); };
    std::vector<Polyline> triangles;
    SegmentList list;
    while (triangles.size() < 6) {
      Polyline const t{{draw(), draw()}, {draw(), draw()}, {draw(), draw()}};
      if (orient_rationally(t[0], t[1], t[2]) > 0) list.add_loop(triangles.emplace_back(t));
    }
    Polyline points;
    for (auto const [a, b] : list.segments) {
      for (auto const [c, d] : list.segments) {
        Vec2d const p = list.vertices[a], u = list.vertices[b] - p, v = list.vertices[d] - list.vertices[c],
                    w = list.vertices[c] - p;
        double const t = (w.x * v.y - w.y * v.x) / (u.x * v.y - u.y * v.x);
        if (t > 0 && t < 1)
          points.push_back({(p.x + t * u.x) * (1 + 0x1p-52 * random.next_int(-2, 2)), p.y + t * u.y});
      }
      points.push_back({draw(), draw()});
    }
    auto const inside = collect_output<int>(exec, points.size(), [&](auto const& output) {
      contains(exec, make_curve(exec, list), to_device(exec, points), output);
      exec.fence();
    });
    for (std::size_t i = 0; i < points.size(); ++i) {
      auto const covers = [&](Polyline const& t) {
        return orient_rationally(t[0], t[1], points[i]) >= 0 &&
               orient_rationally(t[1], t[2], points[i]) >= 0 && orient_rationally(t[2], t[0], points[i]) >= 0;
      };
      ASSERT_EQ(inside[i] != 0, std::ranges::any_of(triangles, covers))
          << "trial " << trial << ", point " << i;
    }
  }
}

struct RegionCase {
  char const* name;
  SegmentList list;
  Vec2d point;
  double expected;
};

std::vector<RegionCase> make_region_cases() {
  auto const square = [] { return SegmentList().add_loop(make_rectangle(0, 0, 8, 8)); };
  auto const ring = [&] { return square().add_loop(make_rectangle(6, 2, 2, 6)); };
  Polyline const quarter{{8, 0}, {8, 4}, {4, 8}, {0, 8}};
  return {
      {"cavity", ring(), {4, 4}, 2},
      {"buried part", square().add_loop(make_rectangle(2, 2, 6, 6)), {4, 4}, -4},
      {"island in a cavity", ring().add_loop(make_rectangle(3, 3, 5, 5)), {4, 4}, -1},
      {"plug in a cavity", ring().add_loop(make_rectangle(2, 2, 6, 6)), {4, 4}, -4},
      {"bar across a cavity", ring().add_loop(make_rectangle(-1, 3, 9, 5)), {4, 4}, -1},
      {"cavity in a doubled loop", ring().add_loop(make_rectangle(0, 0, 8, 8)), {4, 4}, 2},
      {"two cavities in a row",
       square().add_loop(make_rectangle(3, 3, 1, 5)).add_loop(make_rectangle(7, 3, 5, 5)),
       {6, 4},
       1},
      {"cavity that touches a corner", square().add_loop({{0, 0}, {2, 6}, {6, 6}, {6, 2}}), {5, 5}, 1},
      {"double-sided", square().add_loop(make_rectangle(8, 0, 0, 8)), {4, 4}, -4},
      {"inner wall", square().add_chain({{4, 0}, {4, 8}}), {4, 4}, -4},
      {"walls around a cell",
       square().add_loop(make_rectangle(2, 2, 6, 6)).add_chain({{0, 4}, {2, 4}}).add_chain({{8, 4}, {6, 4}}),
       {4, 4},
       -4},
      {"walls up to a cavity", ring().add_chain({{0, 4}, {2, 4}}).add_chain({{8, 4}, {6, 4}}), {4, 4}, 2},
      {"baffle inside", square().add_chain({{4, 0}, {4, 5}}), {4, 4}, -4},
      {"plate outside", square().add_chain({{10, 2}, {10, 6}}), {11, 4}, 1},
      {"figure eight", SegmentList().add_loop({{0, 0}, {8, 8}, {8, 0}, {0, 8}}), {7, 4}, -1},
      {"single gap",
       SegmentList().add_chain({{5, 1}, {8, 0}, {8, 8}, {0, 8}, {0, 0}, {3, 1}}),
       {4, 1.75},
       -1.25},
      {"cavity with a gap", square().add_chain({{3, 2}, {2, 2}, {2, 6}, {6, 6}, {6, 2}, {5, 2}}), {4, 5}, 1},
      {"two cracks",
       SegmentList()
           .add_chain({{4.5, 1}, {8, 0}, {8, 8}, {4.5, 7}})
           .add_chain({{3.5, 1}, {0, 0}, {0, 8}, {3.5, 7}}),
       {4, 4},
       -std::hypot(0.5, 3)},
      {"half model, on the cap", SegmentList().add_chain({{8, 0}, {8, 3}, {0, 3}, {0, 0}}), {4, 0}, -3},
      {"quarter model", SegmentList().add_chain(quarter), {0.5, 0}, -7.5},
      {"quarter model, beyond a cap", SegmentList().add_chain(quarter), {-0.5, 0}, std::hypot(0.5, 8)},
      {"quarter model with a bore",
       SegmentList().add_chain(quarter).add_chain({{0, 2}, {2, 2}, {2, 0}}),
       {1, 0.5},
       1},
      {"one segment", SegmentList().add_chain({{0, 0}, {8, 6}}), {8, 1}, 4},
      {"one point", SegmentList().add_chain({{1, 1}, {1, 1}}), {4, 5}, 5},
  };
}

BACKEND_TEST(CurveRegion, HardCasesInEveryDirectionAndScale) {
  Random random(3);
  for (auto const& [name, original, point, expected] : make_region_cases()) {
    for (int variant = 0; variant < 16; ++variant) {
      double const scale = std::ldexp(1.0, 300 * random.next_int(-1, 1));
      auto const transform = [&](Vec2d p) {
        p = {(variant & 1) != 0 ? -p.x * scale : p.x * scale,
             (variant & 2) != 0 ? -p.y * scale : p.y * scale};
        return (variant & 4) != 0 ? Vec2d{p.y, p.x} : p;
      };
      SegmentList list = (variant & 8) != 0 ? original.unweld() : original;
      for (Vec2d& vertex : list.vertices) vertex = transform(vertex);
      auto const result = find_signed_curve_points(exec, make_curve(exec, list), {transform(point)})[0];
      EXPECT_NEAR(result.signed_distance() / scale, expected, 1e-14) << name << ", variant " << variant;
    }
  }
}

BACKEND_TEST(CurveRegion, NormalsPointOutOfTheRegion) {
  auto const curve = make_curve(
      exec, SegmentList().add_loop(make_rectangle(4, 0, 0, 4)).add_loop(make_rectangle(2, 1, 6, 3)));
  double const diagonal = std::numbers::sqrt2 / 2;
  Polyline const points{{2, 0}, {2, 0.5}, {2, -1}, {0, 0}, {-3, -4}, {4, 3}, {3.7, 2.6}, {5, 3}};
  Polyline const expected{
      {0, -1},    {0, -1}, {0, -1}, {-diagonal, -diagonal}, {-0.6, -0.8}, {diagonal, diagonal},
      {0.6, 0.8}, {0, 1}};
  auto const results = find_signed_curve_points(exec, curve, points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    EXPECT_NEAR(results[i].normal.x, expected[i].x, 1e-14) << i;
    EXPECT_NEAR(results[i].normal.y, expected[i].y, 1e-14) << i;
  }
  EXPECT_EQ(results.back().segment, 6);
  EXPECT_EQ(results.back().fraction, 0.25);
  EXPECT_EQ(results.back().sign, 0);
}

}  // namespace
}  // namespace geokos::test
