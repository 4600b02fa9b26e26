#include <algorithm>
#include <map>

#include "first_hits.hpp"
#include "support/library_meshes.hpp"
#include "support/rational.hpp"

namespace geokos::test {
namespace {

/// A ray or a segment against a mesh, in exact arithmetic.
class RationalCaster {
 public:
  explicit RationalCaster(Mesh const& mesh) {
    for (auto const [a, b, c] : mesh.triangles) {
      RationalVector const corner = to_rational(mesh.vertices[a]);
      RationalVector const u = to_rational(mesh.vertices[b]) - corner,
                           v = to_rational(mesh.vertices[c]) - corner;
      triangles_.push_back({corner, u, v, u.cross(v)});
    }
  }

  struct Point {
    int lowest_triangle, facing_sum;
  };

  /// The distinct hit points with t >= 0, by t.
  std::map<Rational, Point> cast(RationalVector const& origin, RationalVector const& direction) const {
    std::map<Rational, Point> points;
    for (int index = 0; index < std::ssize(triangles_); ++index) {
      auto const& [corner, u, v, normal] = triangles_[index];
      Rational const slope = normal.dot(direction);
      if (slope == 0) continue;
      Rational const t = normal.dot(corner - origin) / slope;
      if (t < 0) continue;
      RationalVector const p = origin + direction * t - corner;
      if (u.cross(p).dot(normal) < 0 || p.cross(v).dot(normal) < 0 || (v - u).cross(p - u).dot(normal) < 0)
        continue;
      points.try_emplace(t, Point{index, 0}).first->second.facing_sum += sgn(slope);
    }
    return points;
  }

  /// Nothing for a point on the surface.
  std::optional<int> compute_winding_number(RationalVector const& p) const {
    int winding = 0;
    for (auto const& [t, point] : cast(p, {1000003, 1731059, 2236133})) {
      if (t == 0) return std::nullopt;
      winding += point.facing_sum;
    }
    return winding;
  }

 private:
  struct Corners {
    RationalVector corner, u, v, normal;
  };

  std::vector<Corners> triangles_;
};

/// [-1, 1]^3 with 1 or 4 squares on each side, so that the sides meet at T-junctions.
Mesh make_t_junction_cube(Random& random) {
  Mesh cube;
  for (int side = 0; side < 6; ++side) {
    Mesh part = make_cube(random.next_int(1, 2));
    std::erase_if(part.triangles, [&](Vec3<int> corners) {
      Vec3d const sum = part.vertices[corners.x] + part.vertices[corners.y] + part.vertices[corners.z];
      return sum[side / 2] != (side % 2 == 0 ? -3 : 3);
    });
    cube = merge_meshes(cube, part);
  }
  return cube;
}

template <class Exec>
auto cast_all(Exec const& exec, Mesh const& mesh, std::vector<Vec3d> const& origins,
              std::vector<Vec3d> const& directions) {
  return rows_to_host(exec, all_hits(exec, make_surface(exec, mesh),
                                     Rays{to_device(exec, origins), to_device(exec, directions)}));
}

std::vector<int> get_facings(std::vector<Hit> const& hits) {
  std::vector<int> facings;
  facings.reserve(hits.size());
  for (Hit const& hit : hits) facings.push_back(hit.facing);
  return facings;
}

/// Expects one hit for each distinct point, and partial sums of the facings that follow the winding number.
void expect_exact_hits(RationalCaster const& caster, Vec3d start, Vec3d direction, bool is_segment,
                       std::vector<Hit> const& hits) {
  RationalVector const origin = to_rational(start), step = to_rational(direction);
  auto points = caster.cast(origin, step);
  Rational const end = is_segment ? 1 : 1000;
  points.erase(points.upper_bound(end), points.end());
  ASSERT_EQ(hits.size(), points.size());
  auto winding = caster.compute_winding_number(origin);
  auto next = points.begin();
  for (Hit const& hit : hits) {
    auto const [t, point] = *next++;
    EXPECT_EQ(hit.triangle, point.lowest_triangle);
    EXPECT_NEAR(hit.t, t.get_d(), 1e-9);
    auto const after =
        caster.compute_winding_number(origin + step * ((t + (next == points.end() ? end : next->first)) / 2));
    if (winding) *winding -= hit.facing;
    if (winding && after) {
      ASSERT_EQ(*winding, *after) << "t = " << t;
    }
    if (after) winding = after;
  }
}

BACKEND_TEST(AllHits, MatchRationalsOnDegenerateInput) {
  Random random(630);
  for (int trial = 0; trial < get_trial_count(4); ++trial) {
    // The parts touch and overlap, with coplanar faces. They share no vertex, so the repair flips nothing.
    Mesh mesh = merge_meshes(make_t_junction_cube(random), transform_mesh(make_cube(1), 1, {2, 0.5, 0}));
    mesh = merge_meshes(mesh, transform_mesh(make_octahedron(), 1, {-0.5, 0.5, 1}));
    mesh = merge_meshes(mesh, {{{-0.75, -1, 1}, {0.75, -1, 1}, {0.25, -1, 1}}, {{0, 1, 2}}});
    mesh = shuffle_triangles(trial % 4 == 3 ? flip_mesh(mesh) : mesh, random);
    // An integer map keeps every coincidence, and makes the rounded t differ between triangles.
    auto const draw_row = [&] { return vec3_cast<double>(vec3_cast<int>(1e9 * random.next_vector())); };
    Mat3d const map =
        trial % 2 == 0 ? Mat3d::identity() : Mat3d::from_rows(draw_row(), draw_row(), draw_row());
    for (Vec3d& p : mesh.vertices) p = map * p;
    auto const draw_point = [&](int extent) {
      return vec3_cast<double>(Vec3{random.next_int(-extent, extent), random.next_int(-extent, extent),
                                    random.next_int(-extent, extent)});
    };
    std::vector<Vec3d> origins, directions, ends;
    for (int i = 0; i < 60; ++i) {
      Vec3d const direction = draw_point(1 + i % 2), target = draw_point(2) / 2;
      origins.push_back(map * (target - (i % 3 == 0 ? 1 : 5) * direction));
      directions.push_back(map * (7 * direction));
      ends.push_back(origins.back() + directions.back());
    }
    RationalCaster const caster(mesh);
    auto const rays = cast_all(exec, mesh, origins, directions);
    auto const segments = rows_to_host(
        exec,
        all_hits(exec, make_surface(exec, mesh), Segments{to_device(exec, origins), to_device(exec, ends)}));
    for (std::size_t i = 0; i < origins.size(); ++i) {
      SCOPED_TRACE(testing::Message() << "trial " << trial << ", ray " << i);
      expect_exact_hits(caster, origins[i], directions[i], i % 2 == 0, i % 2 == 0 ? segments[i] : rays[i]);
    }

    // The mirror image of a ray that starts off the surface has the same facings.
    auto const mirror = [&](std::vector<Vec3d> points) {
      for (Vec3d& p : points) p = {p.z, p.x, -p.y};
      return points;
    };
    auto const mirrored = cast_all(exec, flip_mesh({mirror(mesh.vertices), mesh.triangles}), mirror(origins),
                                   mirror(directions));
    for (std::size_t i = 0; i < origins.size(); ++i) {
      if (!caster.compute_winding_number(to_rational(origins[i]))) continue;
      EXPECT_EQ(get_facings(mirrored[i]), get_facings(rays[i])) << "trial " << trial << ", ray " << i;
    }
  }
}

BACKEND_TEST(AllHits, OrderSheetsThatDifferByRounding) {
  Random random(631);
  Mesh sheets;
  for (int i = 0; i < 12; ++i) {
    auto const draw_corner = [&](double x, double y) {
      Vec3d const p = Vec3d{x, y, 0} + random.next_vector();
      return Vec3d{p.x, p.y, 0.3 * p.x + 0.7 * p.y};
    };
    sheets =
        merge_meshes(sheets, {{draw_corner(-5, -5), draw_corner(5, -5), draw_corner(0, 5)}, {{0, 1, 2}}});
  }
  auto const origins = random.next_points(10, 0.5, {0, 0, 3}),
             directions = random.next_points(10, 0.1, {0, 0, -1});
  auto const rows = cast_all(exec, sheets, origins, directions);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::vector<int> actual, expected;
    for (Hit const& hit : rows[i]) actual.push_back(hit.triangle);
    for (auto const& [t, point] :
         RationalCaster(sheets).cast(to_rational(origins[i]), to_rational(directions[i])))
      expected.push_back(point.lowest_triangle);
    EXPECT_EQ(actual, expected);
    EXPECT_TRUE(std::ranges::is_sorted(rows[i], {}, &Hit::t));
  }
}

BACKEND_TEST(AllHits, DocumentedFacings) {
  auto const cast = [&](Mesh const& mesh, Vec3d origin, Vec3d direction) {
    return get_facings(cast_all(exec, mesh, {origin}, {direction})[0]);
  };
  using Facings = std::vector<int>;
  // The unit cube, with a vertex on a top edge and a zero-area triangle that closes the T-junction.
  Mesh const t_junction{
      {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}, {0.5, 0, 1}},
      {{0, 2, 1},
       {0, 3, 2},
       {4, 8, 6},
       {4, 6, 7},
       {0, 1, 5},
       {0, 5, 4},
       {1, 2, 6},
       {1, 6, 5},
       {2, 3, 7},
       {2, 7, 6},
       {3, 0, 4},
       {3, 4, 7},
       {8, 5, 6},
       {4, 5, 8}}};
  EXPECT_EQ(cast(t_junction, {0.25, -1, 2}, {0, 1, -1}), (Facings{-1, 1}));

  // Rays that slide along each face and each edge, from outside and from within the face.
  Mesh const cube = make_cube(1);
  for (Mesh const& mesh : {cube, flip_mesh(cube)}) {
    for (int i = 0; i < 27; ++i) {
      Vec3d const offset{0, i % 3 - 1.0, i / 3 % 3 - 1.0},
          direction = impl::rotate_axes(Vec3d{1, 0, 0}, i / 9);
      if (offset == Vec3d{}) continue;
      EXPECT_EQ(cast(mesh, impl::rotate_axes(offset, i / 9) - 2 * direction, direction), (Facings{0, 0}))
          << i;
      EXPECT_EQ(cast(mesh, impl::rotate_axes(offset, i / 9), direction), (Facings{0})) << i;
    }
  }

  Mesh const touching = merge_meshes(cube, transform_mesh(cube, 1, {2, 0, 0.5}));
  EXPECT_EQ(cast(touching, {-2, 0.3, 0.1}, {1, 0, 0}), (Facings{-1, 0, 1}));
  EXPECT_EQ(cast(touching, {-2, 0.3, 1}, {1, 0, 0}), (Facings{0, -1, 1}));
  EXPECT_EQ(cast(touching, {4, 0.3, 1}, {-1, 0, 0}), (Facings{-1, 0, 1}));

  // The ray exits, and slides on along a baffle that ends without a hit.
  Mesh const baffle{{{-2, -3, 1}, {0.5, 0.3, 1}, {-2, 3, 1}}, {{0, 1, 2}}};
  EXPECT_EQ(cast(merge_meshes(touching, baffle), {4, 0.3, 1}, {-1, 0, 0}), (Facings{-1, 0, 1}));
  // A sheet in which the ray lies does not hide the crossings of another part.
  Mesh const ground{{{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}}, {{0, 1, 2}}};
  EXPECT_EQ(cast(merge_meshes(make_octahedron(), ground), {-2, 0.25, 0}, {1, 0, 0}), (Facings{-1, 1}));
  for (Vec3d const boundary_point : {Vec3d{-9, -9, 0}, Vec3d{9, -9, 0}, Vec3d{0, 9, 0}, Vec3d{0, -9, 0}})
    EXPECT_EQ(cast(ground, boundary_point + Vec3d{0, 0, 1}, {0, 0, -1}), (Facings{-1}));
}

}  // namespace
}  // namespace geokos::test
