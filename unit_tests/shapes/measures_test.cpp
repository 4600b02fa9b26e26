#include <algorithm>
#include <numbers>

#include <geokos/shapes.hpp>

#include "support/kernel_checks.hpp"
#include "support/precisions.hpp"

namespace geokos::test {

static_assert(face_normal(Vec3d{}, {2, 0, 0}, {0, 3, 0}) == Vec3d{0, 0, 3} &&
              tetrahedron_volume(Vec3d{}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}) == 1);

template <class T>
struct Measures {
  Vec3<T> triangle, quad, polygon;
  T area, volume;
};

PRECISION_TEST(Measures, AreasAndVolumes) {
  auto const inputs = make_samples<T>(get_trial_count(500), 3, 120);
  auto const results = map_in_kernel<Measures<T>>(
      exec, inputs, KOKKOS_LAMBDA(Sample<T> const& in) {
        auto const& p = in.p;
        return Measures<T>{face_normal(p[0], p[1], p[2]), face_normal(p[0], p[1], p[2], p[3]),
                           polygon_vector_area(p), triangle_area(p[0], p[1], p[2]),
                           tetrahedron_volume(p[0], p[1], p[2], p[3])};
      });
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    auto const p = inputs[i].to_rationals();
    RationalVector const normal = (p[1] - p[0]).cross(p[2] - p[0]) * 0.5;
    Rational const size = length(p[1] - p[0]) * length(p[2] - p[0]);
    ASSERT_WITHIN(results[i].triangle, normal, 3, size);
    ASSERT_WITHIN(results[i].area, length(normal), 4, size);
    ASSERT_WITHIN(results[i].quad, normal + (p[2] - p[0]).cross(p[3] - p[0]) * 0.5, 3,
                  length(p[2] - p[0]) * length(p[3] - p[1]));
    ASSERT_WITHIN(results[i].volume, determinant(p[0], p[1], p[2], p[3]) / 6, 2, size * length(p[3] - p[0]));
    RationalVector shoelace{};
    for (int k = 0; k < 8; ++k) shoelace = shoelace + p[k].cross(p[(k + 1) % 8]) * 0.5;
    ASSERT_WITHIN(results[i].polygon, shoelace, 64, diameter(p) * diameter(p));
  }
}

template <class T>
struct Relations {
  Vec3<T> normal, quad_normal, offset, projection, circle, sphere;
  T to_line, to_plane, solid_angle;
  Kokkos::Array<T, 3> in_triangle;
  Kokkos::Array<T, 4> in_tetrahedron;
};

PRECISION_TEST(Measures, LinesPlanesAndSimplicesOverTheWholeRange) {
  auto const inputs = make_samples<T>(get_trial_count(400), 1, 121);
  auto const results = map_in_kernel<Relations<T>>(
      exec, inputs, KOKKOS_LAMBDA(Sample<T> const& in) {
        Vec3<T> const a = in.p[0], b = in.p[1], c = in.p[2], d = in.p[3], p = in.p[4];
        return Relations<T>{
            unit_normal(a, b, c),           unit_normal(a, b, c, d),       offset_from_plane(p, a, b, c),
            project_onto_plane(p, a, b, c), circumcenter(a, b, c),         circumcenter(a, b, c, d),
            distance_to_line(p, a, b),      distance_to_plane(p, a, b, c), solid_angle(p, a, b, c),
            barycentric(p, a, b, c),        barycentric(p, a, b, c, d)};
      });
  // The bounds are of first order, so they do not hold as they approach 1.
  Rational const min_sine = 256 * to_rational(impl::roundoff<T>);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    SCOPED_TRACE(i);
    auto const& result = results[i];
    auto const points = inputs[i].to_rationals();
    RationalVector const &a = points[0], &b = points[1], &c = points[2], &d = points[3], &p = points[4];
    RationalVector const u = b - a, v = c - a, w = d - a, q = p - a, normal = u.cross(v);
    ASSERT_WITHIN(result.to_line,
                  u.squared_norm() == 0 ? length(q) : Rational(length(q.cross(u)) / length(u)), 16,
                  length(q));
    if (length(normal) <= min_sine * length(u) * length(v)) continue;

    Rational const sine = length(normal) / (length(u) * length(v)),
                   edge = diameter(std::span(points).first(3));
    Rational const extent = diameter(std::array{p, a, b, c});
    RationalVector const offset = normal * (q.dot(normal) / normal.squared_norm());
    ASSERT_WITHIN(result.normal, normal * (1 / length(normal)), 8, 1 / sine);
    ASSERT_WITHIN(result.to_plane, q.dot(normal) / length(normal), 12, length(q) / sine);
    ASSERT_WITHIN(result.offset, offset, 20, length(q) / sine);
    ASSERT_WITHIN(result.projection, p - offset, 1, 21 * length(q) / sine + length(p));
    RationalVector const circle =
        a + (v * u.squared_norm() - u * v.squared_norm()).cross(normal) * (1 / (2 * normal.squared_norm()));
    ASSERT_WITHIN(result.circle, circle, 1, 16 * edge / (sine * sine) + length(circle));
    for (int k = 0; k < 3; ++k) {
      Rational const weight =
          (points[(k + 1) % 3] - p).cross(points[(k + 2) % 3] - p).dot(normal) / normal.squared_norm();
      ASSERT_WITHIN(result.in_triangle[k], weight, 32, extent * edge / length(normal) * (1 + abs(weight)));
    }

    Rational const edge_distance =
        compute_sqrt(std::min({compute_squared_distance(p, p, a, b), compute_squared_distance(p, p, b, c),
                               compute_squared_distance(p, p, c, a)}));
    if (edge_distance > min_sine * edge && q.dot(normal) != 0) {
      Rational const la = length(a - p), lb = length(b - p), lc = length(c - p);
      RationalVector const half{
          la * lb * lc + (a - p).dot(b - p) * lc + (b - p).dot(c - p) * la + (c - p).dot(a - p) * lb,
          determinant(p, a, b, c), 0};
      ASSERT_WITHIN(length(compute_cos_sin(to_rational(result.solid_angle) / 2) - half * (1 / length(half))),
                    0, 16, 1 + edge / edge_distance);
    }

    RationalVector const diagonals = v.cross(d - b);
    if (length(diagonals) > min_sine * length(v) * length(d - b)) {
      ASSERT_WITHIN(result.quad_normal, diagonals * (1 / length(diagonals)), 8,
                    length(v) * length(d - b) / length(diagonals));
    }

    Rational const volume = normal.dot(w), max_edge = diameter(std::span(points).first(4));
    if (abs(volume) <= min_sine * length(u) * length(v) * length(w)) continue;
    Rational const normalized_volume = volume / (length(u) * length(v) * length(w));
    RationalVector const sphere =
        a + (v.cross(w) * u.squared_norm() + w.cross(u) * v.squared_norm() + normal * w.squared_norm()) *
                (1 / (2 * volume));
    ASSERT_WITHIN(result.sphere, sphere, 1,
                  16 * max_edge / (normalized_volume * normalized_volume) + length(sphere));
    for (int k = 0; k < 4; ++k) {
      Rational const weight =
          determinant(k == 0 ? p : a, k == 1 ? p : b, k == 2 ? p : c, k == 3 ? p : d) / volume;
      ASSERT_WITHIN(
          result.in_tetrahedron[k], weight, 32,
          diameter(std::span(points).first(5)) * max_edge * max_edge / abs(volume) * (1 + abs(weight)));
    }
  }
}

KERNEL_TEST(Measures, EdgeCases) {
  Vec3d const o{}, x{one, 0, 0}, y{0, one, 0}, z{0, 0, one}, v = Vec3d{0.1, 0.3, 0.7} * one;
  CHECK(unit_normal(o, v, 2 * v) == o && distance_to_plane(x, o, v, 2 * v) == 0 &&
        project_onto_plane(x, o, v, 2 * v) == x);
  CHECK(distance_to_line(3 * x + 4 * y, o, o) == 5 && distance_to_plane(-2 * z, o, x, y) == -2);
  CHECK(is_collinear(y, o, o, 0) && is_collinear(y / 8, o, x, 0.125) && !is_collinear(y / 8, o, x, 0.12));
  CHECK(!is_finite(circumcenter(o, v, 2 * v)) && !is_finite(circumcenter(o, x, y, x + y)) &&
        circumcenter(o, 2 * x, 2 * y) == x + y);
  CHECK(is_near(solid_angle(o, x, y, z), impl::pi<double> / 2) && solid_angle(x / 4 + y / 4, o, x, y) == 0);
  CHECK(polygon_vector_area(&x, 1) == o && polygon_vector_area(Kokkos::Array<Vec3d, 4>{o, x, x + y, y}) == z);

  auto const on_line = barycentric(x + y, o, o, 4 * x);
  auto const in_plane = barycentric(x / 4 + y / 2 + z, o, x, x, y);
  CHECK(on_line[2] == 0.25 && on_line[0] + on_line[1] == 0.75 && in_plane[3] == 0.5 &&
        in_plane[1] + in_plane[2] == 0.25);

  Vec3d const far = Vec3d::filled(100000000.125);
  CHECK(tetrahedron_volume(far, far + x, far + y, far + z) == 1.0 / 6);
  return 0;
}

TEST(Measures, ConcyclicWithinAToleranceInAnyOrder) {
  auto const make_circle_point = [](double phase, double radius, double height) {
    return rotate(Vec3d{radius * std::cos(phase), radius * std::sin(phase), height}, {1, 2, 3}, 0.7) + 5;
  };
  for (Vec3d const last : {make_circle_point(4.6, 2.001, 0), make_circle_point(4.6, 2, 0.001)}) {
    std::array points{make_circle_point(0, 2, 0), make_circle_point(1.5, 2, 0), make_circle_point(3.1, 2, 0),
                      last};
    std::sort(points.begin(), points.end(), LexicographicLess{});
    do {
      EXPECT_TRUE(is_concyclic(points[0], points[1], points[2], points[3], 0.00101));
      EXPECT_FALSE(is_concyclic(points[0], points[1], points[2], points[3], 0.0008));
    } while (std::next_permutation(points.begin(), points.end(), LexicographicLess{}));
  }
}

}  // namespace geokos::test
