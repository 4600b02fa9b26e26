#include <algorithm>
#include <map>

#include <geokos/shapes.hpp>

#include "flags/digest.hpp"
#include "support/precisions.hpp"

namespace geokos::test {

struct PredicateResults {
  int orient2d, orient3d, incircle, insphere;
  bool collinear, concyclic;
};

/// Whether a circle passes through the points, tested through its center.
bool are_concyclic(std::vector<RationalVector> const& points) {
  std::vector<RationalVector> distinct;
  for (auto const& p : points) {
    if (std::none_of(distinct.begin(), distinct.end(),
                     [&](auto const& q) { return (p - q).squared_norm() == 0; }))
      distinct.push_back(p);
  }
  if (distinct.size() < 3) return true;
  RationalVector const u = distinct[1] - distinct[0], v = distinct[2] - distinct[0], normal = u.cross(v),
                       p = distinct.back() - distinct[0];
  if (normal.squared_norm() == 0 || normal.dot(p) != 0) return false;
  RationalVector const center =
      (v * u.squared_norm() - u * v.squared_norm()).cross(normal) * (1 / (2 * normal.squared_norm()));
  return (p - center).squared_norm() == center.squared_norm();
}

PRECISION_TEST(Predicates, AgreeWithRationals) {
  auto inputs = make_adversarial_samples<T>(get_trial_count(8000), 110);
  for (auto const& sample : make_samples<T>(get_trial_count(8000) / 8, 1, 111)) inputs.push_back(sample);
  auto const results = map_in_kernel<PredicateResults>(
      exec, inputs, KOKKOS_LAMBDA(Sample<T> const& in) {
        auto const& p = in.p;
        Vec2<T> const q[] = {drop_axis(p[0], 2), drop_axis(p[1], 2), drop_axis(p[2], 2), drop_axis(p[3], 2)};
        return PredicateResults{orient2d(q[0], q[1], q[2]),       orient3d(p[0], p[1], p[2], p[3]),
                                incircle(q[0], q[1], q[2], q[3]), insphere(p[0], p[1], p[2], p[3], p[4]),
                                is_collinear(p[0], p[1], p[2]),   is_concyclic(p[0], p[1], p[2], p[3])};
      });
  std::map<int, int> outcome_counts;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    SCOPED_TRACE(i);
    RationalVector p[5], lifted[4];
    for (int k = 0; k < 5; ++k) p[k] = to_rational(inputs[i].p[k]) - to_rational(inputs[i].p[0]);
    for (int k = 0; k < 4; ++k) lifted[k] = {p[k].x, p[k].y, p[k].x * p[k].x + p[k].y * p[k].y};
    Rational const volume = determinant(p[0], p[1], p[2], p[3]);
    // Twice the volume times the circumcenter. A point p is inside if |p|^2 < 2 p . center.
    RationalVector const center = p[2].cross(p[3]) * p[1].squared_norm() +
                                  p[3].cross(p[1]) * p[2].squared_norm() +
                                  p[1].cross(p[2]) * p[3].squared_norm();
    ASSERT_EQ(results[i].orient2d, sgn(p[1].cross(p[2]).z));
    ASSERT_EQ(results[i].orient3d, sgn(volume));
    ASSERT_EQ(results[i].incircle, -sgn(determinant(lifted[0], lifted[1], lifted[2], lifted[3])));
    ASSERT_EQ(results[i].insphere, sgn(center.dot(p[4]) - volume * p[4].squared_norm()));
    ASSERT_EQ(results[i].collinear, p[1].cross(p[2]).squared_norm() == 0);
    ASSERT_EQ(results[i].concyclic, are_concyclic({p[0], p[1], p[2], p[3]}));
    ++outcome_counts[results[i].insphere];
    ++outcome_counts[10 + results[i].incircle];
    ++outcome_counts[20 + int{results[i].concyclic}];

    ++outcome_counts[30 + int{results[i].collinear}];
  }
  EXPECT_EQ(outcome_counts.size(), 10U) << "some outcome never occurred";
}

TEST(Predicates, SignsAndNonFiniteInput) {
  Vec3d const o{}, x = Vec3d::unit_x(), y = Vec3d::unit_y(), z = Vec3d::unit_z();
  EXPECT_EQ(orient3d(o, x, y, z), 1);
  EXPECT_EQ(insphere(o, x, y, z, Vec3d::filled(0.25)), 1);
  EXPECT_EQ(incircle(Vec2d{0, 0}, {1, 0}, {0, 1}, {0.25, 0.25}), 1);
  for (double const non_finite : {HUGE_VAL, double{NAN}}) {
    EXPECT_EQ(orient3d(o, x, y, Vec3d{0, 0, non_finite}), 0);
    EXPECT_EQ(insphere(o, x, y, z, Vec3d{non_finite, 0, 0}), 0);
    EXPECT_EQ(orient2d(Vec2d{0, 0}, {1, 0}, {0, non_finite}), 0);
    EXPECT_FALSE(is_collinear(o, x, Vec3d{non_finite, 0, 0}) ||
                 is_concyclic(o, x, y, Vec3d{1, non_finite, 0}));
  }
}

BACKEND_TEST(Predicates, SameBitsEverywhere) {
  EXPECT_EQ(map_in_kernel<std::uint64_t>(
                exec, std::vector{digest_seed},
                KOKKOS_LAMBDA(std::uint64_t seed) { return compute_digest(seed); })[0],
            expected_digest);
}

}  // namespace geokos::test
