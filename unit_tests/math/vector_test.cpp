#include <sstream>

#include <geokos/math.hpp>

#include "support/kernel_checks.hpp"
#include "support/precisions.hpp"

namespace geokos::test {

static_assert(std::is_trivially_copyable_v<Vec3d> && std::is_aggregate_v<Vec3d> && sizeof(Vec3f) == 12);
static_assert(Vec3d{1, 2, 3} + Vec3d{4, 5, 6} - 1 == Vec3d{4, 6, 8} && -Vec3d::unit_y() == +Vec3d{0, -1, 0});
static_assert(2 * Vec3f{1, 2, 3} * 1.5 / 3LL == Vec3f{1, 2, 3} && 6.0F / Vec3d{1, 2, 3} == Vec3d{6, 3, 2});
static_assert(Vec3d{1, 2, 3} * Vec3d{2, 3, 4} / Vec3d::filled(2) == Vec3d{1, 3, 6});
static_assert((((Vec3d{1, 2, 3} += 1) *= Vec3d{1, 2, 3}) -= Vec3d::unit_z()) == Vec3d{2, 6, 11} &&
              (Vec3d{2, 4, 6} /= 2)[2] == 3);
static_assert(cross(Vec3d::unit_x(), Vec3d::unit_y()) == Vec3d::unit_z() &&
              dot(Vec3d{1, 2, 3}, Vec3d{4, 5, 6}) == 32);
static_assert(Mat3d::from_rows({1, 2, 3}, {4, 5, 6}, {7, 8, 10})(1, 2) == 6 &&
              determinant(Mat3d::diagonal({2, 3, 4})) == 24);
static_assert(inverse(AffineTransform<double>{Mat3d::diagonal({2, 4, 8}), {1, 1, 1}})(Vec3d{3, 5, 9}) ==
              Vec3d{1, 1, 1});

template <class T>
struct Products {
  T dot, accurate_dot, squared_norm, determinant;
  Vec3<T> cross, accurate_cross;
};

PRECISION_TEST(Vector, Products) {
  auto inputs = make_samples<T>(get_trial_count(600), 3, 100);
  for (std::size_t i = 0; i < inputs.size(); i += 5)
    inputs[i].p[1] = cross(normalized(inputs[i].p[2]), inputs[i].p[0]);
  auto const results = map_in_kernel<Products<T>>(
      exec, inputs, KOKKOS_LAMBDA(Sample<T> const& in) {
        Vec3<T> const a = in.p[0], b = in.p[1];
        return Products<T>{dot(a, b),       dot_accurate(a, b),
                           squared_norm(a), determinant(Mat3<T>{{a, b, in.p[2]}}),
                           cross(a, b),     cross_accurate(a, b)};
      });
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    auto const p = inputs[i].to_rationals();
    Rational const size = length(p[0]) * length(p[1]), product = p[0].dot(p[1]);
    RationalVector const a_cross_b = p[0].cross(p[1]);
    ASSERT_WITHIN(results[i].dot, product, 3, size);
    ASSERT_WITHIN(results[i].accurate_dot, product, 1,
                  abs(product) + 10 * to_rational(impl::roundoff<T>) * size);
    ASSERT_WITHIN(results[i].squared_norm, p[0].squared_norm(), 3, p[0].squared_norm());
    ASSERT_WITHIN(results[i].determinant, a_cross_b.dot(p[2]), 6, size * length(p[2]));
    ASSERT_WITHIN(results[i].cross, a_cross_b, 3, size);
    ASSERT_WITHIN(results[i].accurate_cross.x, a_cross_b.x, 2, abs(a_cross_b.x));
    ASSERT_WITHIN(results[i].accurate_cross.y, a_cross_b.y, 2, abs(a_cross_b.y));
    ASSERT_WITHIN(results[i].accurate_cross.z, a_cross_b.z, 2, abs(a_cross_b.z));
  }
}

template <class T>
struct Directions {
  T norm, angle;
  Vec3<T> unit, parallel, orthogonal, mirrored;
  Mat3<T> mirror;
  Basis<T> basis;
};

PRECISION_TEST(Vector, LengthsAndDirectionsOverTheWholeRange) {
  auto inputs = make_samples<T>(get_trial_count(400), 1, 101);
  for (std::size_t i = 0; i < inputs.size(); i += 3) inputs[i].p[1] = -inputs[i].p[1];
  auto const results = map_in_kernel<Directions<T>>(
      exec, inputs, KOKKOS_LAMBDA(Sample<T> const& in) {
        Vec3<T> const a = in.p[0], b = in.p[1];
        return Directions<T>{norm(a),
                             angle(a, b),
                             normalized(a),
                             parallel_component(a, b),
                             orthogonal_component(a, b),
                             mirror(a, b),
                             mirror_matrix(b),
                             orthonormal_basis(a)};
      });
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    auto const& result = results[i];
    RationalVector const a = to_rational(inputs[i].p[0]), b = to_rational(inputs[i].p[1]),
                         parallel = b * (a.dot(b) / b.squared_norm());
    Rational const size = length(a);
    ASSERT_WITHIN(result.norm, size, 3, size);
    ASSERT_WITHIN(result.unit, a * (1 / size), 4, 1);
    ASSERT_WITHIN(result.parallel, parallel, 8, size);
    ASSERT_WITHIN(result.orthogonal, a - parallel, 9, size);
    ASSERT_WITHIN(result.mirrored, a - parallel * 2, 17, size);
    ASSERT_WITHIN(result.mirror(0, 1), -2 * b.x * b.y / b.squared_norm(), 12, 1);
    ASSERT_WITHIN(result.mirror(2, 2), 1 - 2 * b.z * b.z / b.squared_norm(), 12, 1);
    ASSERT_WITHIN(mirror(result.unit, result.mirror), (a - parallel * 2) * (1 / size), 32, 1);

    RationalVector const expected =
        RationalVector{a.dot(b), length(a.cross(b)), 0} * (1 / (size * length(b)));
    ASSERT_WITHIN(compute_cos_sin(to_rational(result.angle)).cross(expected).z, 0, 16,
                  to_rational(result.angle));
    ASSERT_GT(compute_cos_sin(to_rational(result.angle)).dot(expected), 0);

    RationalVector const u = to_rational(result.basis.tangent), v = to_rational(result.basis.bitangent);
    ASSERT_WITHIN(result.basis.normal, a * (1 / size), 4, 1);
    ASSERT_WITHIN(result.basis.normal, u.cross(v), 32, 1);
    ASSERT_WITHIN(u.dot(v), 0, 32, 1);
    ASSERT_WITHIN(u.squared_norm(), 1, 32, 1);
  }
}

template <class T>
struct Rotations {
  Vec3<T> rotated, round_trip;
  Mat3<T> matrix, between, inverse;
};

PRECISION_TEST(Vector, RotationsAndTransforms) {
  auto inputs = make_samples<T>(get_trial_count(300), 1, 102);
  Random random(103);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    auto& p = inputs[i].p;
    if (i % 3 == 0) p[1] = i % 2 == 0 ? -2 * p[0] : -p[1];
    p[4] = 7 * random.next_vector<T>();
    p[5] = random.next_vector<T>();
    p[6] = normalized(p[2]);

    p[7] = normalized(random.next_vector<T>());
  }
  auto const results = map_in_kernel<Rotations<T>>(
      exec, inputs, KOKKOS_LAMBDA(Sample<T> const& in) {
        auto const& p = in.p;
        auto const rigid = rotation_about_line(p[5], p[1], p[4].x);
        auto const reflection = mirror_in_plane(p[7], p[0]);
        return Rotations<T>{rotate(p[0], p[1], p[4].x),
                            (reflection * reflection * (inverse(rigid) * rigid))(p[6]),
                            rotation_matrix(p[1], p[4].x), rotation_between(p[0], p[1]),
                            inverse(Mat3<T>{{normalized(p[5]), p[6], p[7]}})};
      });
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    auto const p = inputs[i].to_rationals();
    RationalVector const axis = p[1] * (1 / length(p[1])), cos_sin = compute_cos_sin(p[4].x);
    auto const rotated = [&](RationalVector const& a) {
      return a * cos_sin.x + axis.cross(a) * cos_sin.y + axis * (axis.dot(a) * (1 - cos_sin.x));
    };
    ASSERT_WITHIN(results[i].rotated, rotated(p[0]), 32, length(p[0]));
    ASSERT_WITHIN(results[i].matrix.column(1), rotated({0, 1, 0}), 24, 1);
    ASSERT_WITHIN(results[i].round_trip, p[6], 256, 1);

    auto const& between = results[i].between;
    ASSERT_WITHIN(between * normalized(inputs[i].p[0]), axis, 32, 1);
    ASSERT_WITHIN(determinant(between), 1, 64, 1);
    Vec3<T> const fixed = normalized(
        cross_accurate(impl::normalize_exponent(inputs[i].p[0]), impl::normalize_exponent(inputs[i].p[1])));
    ASSERT_WITHIN(between * fixed, to_rational(fixed), 32, 1);

    Mat3<T> const m{{normalized(inputs[i].p[5]), inputs[i].p[6], inputs[i].p[7]}};
    ASSERT_WITHIN((m * results[i].inverse).rows[1], (RationalVector{0, 1, 0}), 16,
                  1 / abs(to_rational(determinant(m))));
  }
}

KERNEL_TEST(Vector, EdgeCases) {
  Vec3d const zero{}, x{one, 0, 0}, v = Vec3d{0.1, 0.3, 0.7} * one;
  double const scales[] = {1e-200, 1e200, 0x1p-1074, 0x1p1021};
  for (double const scale : scales) {
    Vec3d const a = Vec3d{3, 0, 4} * (scale * one);
    CHECK(is_near(norm(a), 5 * scale) && is_near(normalized(a).z, 0.8) &&
          is_near(angle(a, x * scale), 0.9272952180016122));
  }
  CHECK(normalized(49 * x) == x && normalized(zero) == zero && norm(zero) == 0 && angle(zero, -v) == 0);
  CHECK(angle(v, 2 * v) == 0 && angle(v, -v) == impl::pi<double> &&
        is_near(angle(x, Vec3d{1, 1e-200, 0}), 1e-200));
  CHECK(cross_accurate(v, v) == zero && is_collinear(zero, v, 2 * v));

  CHECK(normalized_checked(2 * x).ok && normalized_checked(2 * x, 1.5).vector == x &&
        !normalized_checked(2 * x, 2).ok);
  CHECK(!normalized_checked(zero).ok && !normalized_checked(x / zero).ok &&
        normalized_checked(x * 1e308 + v * 1.1e308).ok);
  Vec3d in_place = 3 * x;
  normalize(in_place);
  CHECK(in_place == x && ShorterThan{}(x * 1e-200, v * 1e-199) && !ShorterThan{}(x, -x));

  CHECK(parallel_component(v, zero) == zero && orthogonal_component(v, zero) == v && mirror(v, zero) == v);
  CHECK(rotation_matrix(zero, 1) == Mat3d::identity() && mirror_matrix(zero) == Mat3d::identity());
  CHECK(mirror_matrix(Vec3d{1, 1, 0}) == Mat3d::from_rows({0, -1, 0}, {-1, 0, 0}, {0, 0, 1}));
  CHECK(is_near(rotate(x, Vec3d{0, 0, 9}, impl::pi<double> / 2).y, 1) &&
        rotation_between(zero, v) == Mat3d::identity());

  Vec3d const u = Vec3d{1, 2, 2} / (3 * one);
  Mat3d const rotation_by_pi = rotation_between(u, -u);
  CHECK(norm(rotate(u, rotation_by_pi) + u) < 1e-15 && is_near(determinant(rotation_by_pi), 1));
  return 0;
}

PRECISION_TEST(Vector, TextAndBinaryRoundTrips) {
  for (auto const& sample : make_adversarial_samples<T>(640, 104)) {
    Mat3<T> const m{{sample.p[0] / 3, sample.p[1], {impl::infinity<T>, -impl::pi<T>, 0}}};
    std::stringstream text, bytes;
    text << m;
    write_binary(bytes, m.rows[0]);
    Mat3<T> from_text{};
    Vec3<T> from_bytes{};
    ASSERT_TRUE(text >> from_text && read_binary(bytes, from_bytes)) << text.str();
    ASSERT_TRUE(from_text == m && from_bytes == m.rows[0]) << text.str();
  }
  std::stringstream malformed("+1 2 3\n4 5x 6");
  Vec3<T> read{};
  EXPECT_TRUE(malformed >> read && !(malformed >> read) && read == (Vec3<T>{1, 2, 3}));
}

}  // namespace geokos::test
