#include <cmath>
#include <map>
#include <numeric>

#include <geokos/math/orientation.hpp>

#include "../../src/io/monotone_sweep.hpp"
#include "../../src/io/triangulate.hpp"
#include "support/backends.hpp"
#include "support/random.hpp"

namespace geokos::test {
namespace {

using Outline = std::vector<Vec2d>;

std::vector<int> make_corner_indices(Outline const& outline) {
  std::vector<int> corners(outline.size());
  std::iota(corners.begin(), corners.end(), 0);
  return corners;
}

/// Whether the edges of `triangles` cancel, except for those of the polygon 0, 1, ..., n - 1.
bool has_polygon_boundary(std::vector<Vec3<int>> const& triangles) {
  std::map<std::pair<int, int>, int> counts;
  auto const add_edge = [&](int from, int to) { counts[std::minmax(from, to)] += from < to ? 1 : -1; };
  int const corner_count = static_cast<int>(triangles.size()) + 2;
  for (int i = 0; i < corner_count; ++i) add_edge((i + 1) % corner_count, i);
  for (Vec3<int> const& triangle : triangles) {
    for (int k = 0; k < 3; ++k) add_edge(triangle[k], triangle[(k + 1) % 3]);
  }
  return std::ranges::all_of(counts, [](auto const& entry) { return entry.second == 0; });
}

/// Counterclockwise triangles with the polygon's boundary cover it exactly once.
bool is_triangulated_by_sweep(Outline const& outline) {
  std::vector<Vec3<int>> triangles(outline.size() - 2);
  auto const is_clockwise = [&](Vec3<int> t) {
    return orient2d(outline[t.x], outline[t.y], outline[t.z]) < 0;
  };
  return io::impl::triangulate_by_sweep(make_corner_indices(outline), outline, triangles) &&
         has_polygon_boundary(triangles) && std::ranges::none_of(triangles, is_clockwise);
}

/// The outline of a random set of grid squares, grown one at a time. It has collinear corners and slits, and
/// touches itself from outside.
Outline make_grid_outline(Random& random, int step_count) {
  Outline outline{{0, 0}, {1, 0}, {1, 1}, {0, 1}};
  Outline centers{{0.5, 0.5}};
  for (int step = 0; step < step_count; ++step) {
    int const edge = random.next_int(0, static_cast<int>(outline.size()) - 1);
    Vec2d const from = outline[edge];
    Vec2d const to = outline[(edge + 1) % outline.size()];
    Vec2d const outward{to.y - from.y, from.x - to.x};
    Vec2d const center{(from.x + to.x + outward.x) / 2, (from.y + to.y + outward.y) / 2};
    if (std::ranges::count(centers, center) > 0) continue;
    centers.push_back(center);
    auto const shift = [&](Vec2d p) { return Vec2d{p.x + outward.x, p.y + outward.y}; };
    outline.insert(outline.begin() + edge + 1, {shift(from), shift(to)});
  }
  return outline;
}

TEST(PolygonSweep, CoversPolygonsThatTouchThemselves) {
  Random random(74);
  for (int trial = 0; trial < get_trial_count(500); ++trial) {
    Outline outline = make_grid_outline(random, random.next_int(1, 200));
    auto const repeated = outline.begin() + random.next_int(0, 3);
    outline.insert(repeated, Vec2d(*repeated));
    double const a = random.next_int(-2, 2);
    double const b = random.next_int(1, 2);
    if (trial % 3 != 0) {
      for (Vec2d& p : outline) p = {a * p.x - b * p.y, b * p.x + a * p.y};
    }
    ASSERT_TRUE(is_triangulated_by_sweep(outline)) << "trial " << trial;
  }
}

TEST(PolygonSweep, CoversRotatedCombs) {
  constexpr int tooth_count = 2500;
  for (double const angle : {0.0, 0.7, 1.6, 4.0}) {
    Outline outline{{0, 0}, {2 * tooth_count, 0}};
    for (int tooth = tooth_count; tooth > 0; --tooth) {
      double const x = 2 * tooth;
      outline.insert(outline.end(), {{x, 1000}, {x - 1, 1000}, {x - 1, 1}, {x - 2, 1}});
    }
    for (Vec2d& p : outline)
      p = {std::cos(angle) * p.x - std::sin(angle) * p.y, std::sin(angle) * p.x + std::cos(angle) * p.y};
    EXPECT_TRUE(is_triangulated_by_sweep(outline)) << "angle " << angle;
  }
}

TEST(Polygon, SelfIntersectionsKeepTheBoundary) {
  Random random(75);
  for (int trial = 0; trial < get_trial_count(500); ++trial) {
    std::vector<Vec3d> vertices(random.next_int(17, 40));
    for (Vec3d& p : vertices) p = {double(random.next_int(0, 5)), double(random.next_int(0, trial % 6)), 0};
    io::impl::Triangulator faces;
    faces.add(make_corner_indices(Outline(vertices.size())));
    ASSERT_TRUE(has_polygon_boundary(std::move(faces).finish(vertices).triangles)) << "trial " << trial;
  }
}

}  // namespace
}  // namespace geokos::test
