#include <algorithm>
#include <optional>

#include <geokos/shapes.hpp>

#include "support/kernel_checks.hpp"
#include "support/precisions.hpp"

namespace geokos::test {

template <class T>
struct Intersections {
  bool on_segment, on_triangle, segments, segment_triangle, triangles, triangle_box;
  TriangleHit<T> ray, segment;
  BoxHit<T> box;
};

/// Clips a polygon, a segment or a point to the AABB of `corner_a` and `corner_b`.
std::vector<RationalVector> clip_to_box(std::vector<RationalVector> polygon, RationalVector const& corner_a,
                                        RationalVector const& corner_b) {
  for (auto const member : {&RationalVector::x, &RationalVector::y, &RationalVector::z}) {
    for (int const side : {-1, 1}) {
      Rational const limit = std::max<Rational>(side * corner_a.*member, side * corner_b.*member);
      std::vector<RationalVector> clipped;
      for (std::size_t i = 0; i < polygon.size(); ++i) {
        RationalVector const &from = polygon[i], &to = polygon[(i + 1) % polygon.size()];
        Rational const from_distance = side * from.*member - limit, to_distance = side * to.*member - limit;
        if (from_distance <= 0) clipped.push_back(from);
        if (sgn(from_distance) * sgn(to_distance) < 0)
          clipped.push_back(from + (to - from) * (from_distance / (from_distance - to_distance)));
      }
      polygon = clipped;
    }
  }
  return polygon;
}

struct ExactHit {
  Rational t;
  int feature;
};

/// By Cramer's rule.
std::optional<ExactHit> intersect_exactly(RationalVector const& origin, RationalVector const& d,
                                          std::span<RationalVector const> corners) {
  RationalVector const u = corners[1] - corners[0], v = corners[2] - corners[0], q = origin - corners[0];
  Rational const total = u.cross(v).dot(d);
  if (total == 0) return std::nullopt;
  Rational const t = -u.cross(v).dot(q) / total, b = q.cross(v).dot(d) / total, c = u.cross(q).dot(d) / total;
  if (t < 0 || b < 0 || c < 0 || b + c > 1) return std::nullopt;
  return ExactHit{t, int{b + c < 1} + 2 * int{b > 0} + 4 * int{c > 0}};
}

template <class T, class Exec>
std::vector<Intersections<T>> compute_intersections(Exec const& exec, std::vector<Sample<T>> const& inputs) {
  return map_in_kernel<Intersections<T>>(
      exec, inputs, KOKKOS_LAMBDA(Sample<T> const& in) {
        auto const& p = in.p;
        Box<T> const box{component_min(p[6], p[7]), component_max(p[6], p[7])};
        Ray<T> const ray{p[3], p[5]};
        return Intersections<T>{is_on_segment(p[3], p[0], p[1]),
                                is_on_triangle(p[3], p[0], p[1], p[2]),
                                segments_meet(p[3], p[4], p[0], p[1]),
                                segment_meets_triangle(p[3], p[4], p[0], p[1], p[2]),
                                triangles_meet(p[3], p[4], p[5], p[0], p[1], p[2]),
                                triangle_meets_box(p[0], p[1], p[2], box),
                                intersect_ray_triangle(ray, p[0], p[1], p[2]),
                                intersect_segment_triangle(p[3], p[4], p[0], p[1], p[2]),
                                intersect_ray_box(ray, box)};
      });
}

PRECISION_TEST(Intersection, HitOrMissIsExact) {
  auto const inputs =
      make_adversarial_samples<T>(get_trial_count(sizeof(T) > sizeof(double) ? 500 : 1200), 140);
  auto const results = compute_intersections(exec, inputs);
  int hit_count = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    SCOPED_TRACE(i);
    auto const& result = results[i];
    auto const p = inputs[i].to_rationals();
    auto const triangle = std::span(p).template first<3>();
    ASSERT_EQ(result.on_segment, compute_squared_distance(p[3], p[3], p[0], p[1]) == 0);
    ASSERT_EQ(result.on_triangle,
              (find_closest_on_triangle(p[3], p[0], p[1], p[2]) - p[3]).squared_norm() == 0);
    ASSERT_EQ(result.segments, compute_squared_distance(p[3], p[4], p[0], p[1]) == 0);
    ASSERT_EQ(result.segment_triangle, compute_squared_distance(triangle, std::array{p[3], p[4], p[4]}) == 0);
    ASSERT_EQ(result.triangles,
              compute_squared_distance(triangle, std::span(p).template subspan<3, 3>()) == 0);
    ASSERT_EQ(result.triangle_box, !clip_to_box({p[0], p[1], p[2]}, p[6], p[7]).empty());
    // A segment so long that it leaves the range of T represents the ray.
    Rational const huge_t = Rational(1) << (2 * impl::max_exponent<T> + 2 * impl::digits<T>);
    ASSERT_EQ(result.box.hit, !clip_to_box({p[3], p[3] + p[5] * huge_t}, p[6], p[7]).empty());
    auto const ray = intersect_exactly(p[3], p[5], triangle),
               segment = intersect_exactly(p[3], p[4] - p[3], triangle);
    ASSERT_EQ(static_cast<int>(result.ray.feature), ray ? ray->feature : 0);
    ASSERT_EQ(static_cast<int>(result.segment.feature), segment && segment->t <= 1 ? segment->feature : 0);
    hit_count += int{result.triangles};
  }
  EXPECT_GT(hit_count, 0);
}

PRECISION_TEST(Intersection, HitParameters) {
  auto inputs = make_samples<T>(get_trial_count(400), 1, 141);
  for (auto& [p] : inputs) {
    p[5] = (p[0] - p[3]) + (p[1] - p[0]) / 4 + (p[2] - p[0]) / 2;
    p[4] = p[3] + 2 * p[5];
  }
  auto const results = compute_intersections(exec, inputs);
  int hit_count = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    SCOPED_TRACE(i);
    auto const p = inputs[i].to_rationals();
    RationalVector const u = p[1] - p[0], v = p[2] - p[0];
    auto const check = [&](TriangleHit<T> const& hit, RationalVector const& d) {
      auto const expected = intersect_exactly(p[3], d, p);
      if (!hit || !expected) return;
      Rational const bound =
          diameter(std::span(p).first(4)) * length(u) * length(v) * length(d) / abs(u.cross(v).dot(d));
      ASSERT_WITHIN(hit.t, expected->t, 32, bound / length(d));
      RationalVector const reconstructed =
          p[0] + u * to_rational(hit.barycentric[1]) + v * to_rational(hit.barycentric[2]);
      ASSERT_WITHIN(length(reconstructed - (p[3] + d * expected->t)), 0, 32,
                    bound * diameter(std::span(p).first(3)) / std::min(length(u), length(v)));
      ASSERT_EQ(hit.facing, sgn(u.cross(v).dot(d)));
      ++hit_count;
    };
    check(results[i].ray, p[5]);
    check(results[i].segment, p[4] - p[3]);

    auto const inside = clip_to_box({p[3], p[3] + p[5] * (Rational(1) << 400)}, p[6], p[7]);
    if (inside.empty() || p[5].squared_norm() == 0) continue;
    std::vector<Rational> parameters;
    parameters.reserve(inside.size());
    for (auto const& point : inside) parameters.emplace_back((point - p[3]).dot(p[5]) / p[5].squared_norm());
    auto const [enter, exit] = std::minmax_element(parameters.begin(), parameters.end());
    ASSERT_WITHIN(results[i].box.enter, *enter, 3, *enter);
    ASSERT_WITHIN(results[i].box.exit, *exit, 3, *exit);
  }
  EXPECT_GT(hit_count, std::ssize(inputs));
}

KERNEL_TEST(Intersection, EdgeCases) {
  Vec3d const corners[] = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}};
  Vec3d const first[] = {{0, 0, 0.5}, {1, 0, 0}, {0.8, 0.8, 0.5}},
              second[] = {{0.8, 0.8, 0.5}, {0, 1, 0}, {0, 0, 0.5}};
  Ray<double> const at_edge{Vec3d{0.3, 0.4, 2} * one, {0.1, 0, -1.5}};
  for (int order = 0; order < 12; ++order) {
    int const i = order % 3, j = (i + 1 + order / 3 % 2) % 3, k = 3 - i - j;
    double const zero = order < 6 ? 0.0 : -0.0;
    Ray<double> const down{{0, 1, 3 * one}, {zero, zero, -1}};
    CHECK(intersect_ray_triangle(down, corners[i], corners[j], corners[k]).t == 3);
    CHECK(intersect_ray_box(down, Box<double>{{0, 0, 0}, {2, 2, 0}}).enter == 3);
    CHECK(!intersect_ray_triangle(at_edge, first[i], first[j], first[k]));
    CHECK(is_near(intersect_ray_triangle(at_edge, second[i], second[j], second[k]).t, 1));
  }
  Vec3d const infinite = Vec3d::filled(impl::infinity<double>);
  CHECK(intersect_ray_box(at_edge, Box<double>{-infinite, infinite}) &&
        !intersect_ray_box(at_edge, Box<double>{}));
  CHECK(triangle_meets_box(first[0], first[1], first[2], Box<double>{-infinite, infinite}));
  CHECK(!intersect_ray_triangle(Ray<double>{{0.5, 0.5, 1}, {0, 0, -infinite.z}}, corners[0], corners[1],
                                corners[2]));
  return 0;
}

}  // namespace geokos::test
