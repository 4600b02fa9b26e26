#include <algorithm>

#include <geokos/shapes.hpp>

#include "support/kernel_checks.hpp"
#include "support/precisions.hpp"

namespace geokos::test {

template <class T>
struct Closest {
  SegmentPoint<T> segment;
  TrianglePoint<T> triangle;
  TetrahedronPoint<T> tetrahedron;
  PointPair<T> segments, triangles;
};

Rational compute_squared_distance_to_tetrahedron(RationalVector const& p,
                                                 std::span<RationalVector const> corners) {
  Rational volume_sum = 0, min_squared_distance = (p - corners[0]).squared_norm();
  for (int k = 0; k < 4; ++k) {
    RationalVector const &a = corners[k], &b = corners[(k + 1) % 4], &c = corners[(k + 2) % 4];
    volume_sum += abs(determinant(p, a, b, c));
    min_squared_distance =
        std::min(min_squared_distance, (find_closest_on_triangle(p, a, b, c) - p).squared_norm());
  }
  return volume_sum != 0 && volume_sum == abs(determinant(corners[0], corners[1], corners[2], corners[3]))
             ? Rational(0)
             : min_squared_distance;
}

PRECISION_TEST(Closest, PointsAndDistances) {
  auto inputs = make_samples<T>(get_trial_count(240), 3, 130);
  for (auto const& sample : make_adversarial_samples<T>(get_trial_count(240), 131)) {
    auto const is_moderate = [](Vec3<T> p) {
      return p == Vec3<T>{} || (max_norm(p) > T(1e-3) && max_norm(p) < T(1e7));
    };
    if (std::all_of(sample.p, sample.p + 8, is_moderate)) inputs.push_back(sample);
  }
  auto const results = map_in_kernel<Closest<T>>(
      exec, inputs, KOKKOS_LAMBDA(Sample<T> const& in) {
        auto const& p = in.p;
        return Closest<T>{closest_point_on_segment(p[4], p[0], p[1]),
                          closest_point_on_triangle(p[4], p[0], p[1], p[2]),
                          closest_point_in_tetrahedron(p[4], p[0], p[1], p[2], p[3]),
                          closest_points_of_segments(p[0], p[1], p[2], p[3]),
                          closest_points_of_triangles(p[0], p[1], p[2], p[3], p[4], p[5])};
      });
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    SCOPED_TRACE(i);
    auto const& result = results[i];
    auto const p = inputs[i].to_rationals();
    std::span const all(p);
    // The points are at the expected distance, and each is on its shape, within the error bound and rounding.
    auto const check = [&](T squared_distance, Vec3<T> first, Vec3<T> second, Rational const& expected,
                           Rational const& squared_offset, int multiple, Rational const& extent) {
      ASSERT_WITHIN(compute_sqrt(to_rational(squared_distance)), compute_sqrt(expected), multiple, extent);
      ASSERT_WITHIN(length(to_rational(first) - to_rational(second)), compute_sqrt(expected), multiple,
                    extent + length(p[0]) / 4);
      ASSERT_WITHIN(compute_sqrt(squared_offset), 0, multiple, extent + length(p[0]) / 4);
      ASSERT_TRUE(expected != 0 || squared_distance == 0 || multiple == 8);
    };
    auto const measure_to_triangle = [&](RationalVector const& q, int first) {
      return (find_closest_on_triangle(q, p[first], p[first + 1], p[first + 2]) - q).squared_norm();
    };
    auto const measure_to_segment = [&](RationalVector const& q, int first) {
      return (find_closest_on_segment(q, p[first], p[first + 1]) - q).squared_norm();
    };
    Vec3<T> const query = inputs[i].p[4];

    check(result.segment.squared_distance, query, result.segment.point, measure_to_segment(p[4], 0),
          measure_to_segment(to_rational(result.segment.point), 0), 8,
          std::max(length(p[4] - p[0]), length(p[4] - p[1])));
    check(result.triangle.squared_distance, query, result.triangle.point, measure_to_triangle(p[4], 0),
          measure_to_triangle(to_rational(result.triangle.point), 0), 32,
          std::max({length(p[4] - p[0]), length(p[4] - p[1]), length(p[4] - p[2])}));
    check(result.tetrahedron.squared_distance, query, result.tetrahedron.point,
          compute_squared_distance_to_tetrahedron(p[4], all),
          compute_squared_distance_to_tetrahedron(to_rational(result.tetrahedron.point), all), 32,
          diameter(all.first(5)));
    check(result.segments.squared_distance, result.segments.first, result.segments.second,
          compute_squared_distance(p[0], p[1], p[2], p[3]),
          measure_to_segment(to_rational(result.segments.first), 0) +
              measure_to_segment(to_rational(result.segments.second), 2),
          64, diameter(all.first(4)));
    check(result.triangles.squared_distance, result.triangles.first, result.triangles.second,
          compute_squared_distance(all.template first<3>(), all.template subspan<3, 3>()),
          measure_to_triangle(to_rational(result.triangles.first), 0) +
              measure_to_triangle(to_rational(result.triangles.second), 3),
          64, diameter(all.first(6)));
    if (testing::Test::HasFailure()) return;
  }
}

KERNEL_TEST(Closest, FeaturesAndEdgeCases) {
  Vec3d const o{}, x{one, 0, 0}, y{0, one, 0}, z{0, 0, one};
  auto const get_feature = [&](double px, double py) {
    return closest_point_on_triangle(Vec3d{px, py, 1}, o, x, y).feature;
  };
  CHECK(get_feature(-1, -1) == Feature::vertex_a && get_feature(2, 0) == Feature::vertex_b &&
        get_feature(-1, 2) == Feature::vertex_c);
  CHECK(get_feature(0.5, -1) == Feature::edge_ab && get_feature(1, 1) == Feature::edge_bc &&
        get_feature(0, 0.5) == Feature::edge_ca);
  CHECK(get_feature(0.25, 0.25) == Feature::face && get_feature(0, impl::infinity<double>) == Feature::none);

  Vec3d const collapsed[] = {o, o, 2 * x}, flat[] = {o, 4 * x, x};
  for (int order = 0; order < 6; ++order) {
    int const i = order % 3, j = (i + 1 + order / 3) % 3, k = 3 - i - j;
    auto const nearest = closest_point_on_triangle(x + y, collapsed[i], collapsed[j], collapsed[k]);
    CHECK(nearest.point == x && nearest.squared_distance == 1);
    CHECK(closest_point_on_triangle(3 * x + y, flat[i], flat[j], flat[k]).squared_distance == 1);
  }
  CHECK(closest_point_in_box(Vec3d{-1, 0.5, 3}, Box<double>{o, x + y + z}) == Vec3d{0, 0.5, 1});
  CHECK(closest_point_on_segment(y, x, x).point == x &&
        closest_point_on_segment(x + y, o, 4 * x).fraction == 0.25);
  CHECK(closest_points_of_segments(o, 2 * x, x + y, 3 * x + y).squared_distance == 1);

  // Floating-point predicates put this point in neither of the two cells.
  Vec3d const a{0, 0, 0.1}, b{1, 0, 0.8}, c{0, 1, 0.9}, p = Vec3d{0.1, 0.2, 0.33} * one;
  CHECK(!is_in_tetrahedron(p, a, b, c, 2 * z) && is_in_tetrahedron(p, b, a, c, -z) &&
        is_in_tetrahedron(p, a, b, c, -z));
  return 0;
}

}  // namespace geokos::test
