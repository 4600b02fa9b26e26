#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "backends.hpp"
#include "random.hpp"
#include "rational.hpp"

// Property tests of the primitives: seeded input of each ill-conditioned kind, in every precision, against
// rationals.

#ifdef GEOKOS_HAS_FLOAT128
#define GEOKOS_WIDE_TESTS(suite, name)                                \
  TEST(suite, name##_LongDouble) {                                    \
    suite##_##name<long double>(Kokkos::DefaultHostExecutionSpace{}); \
  }                                                                   \
  TEST(suite, name##_Quad) {                                          \
    suite##_##name<__float128>(Kokkos::DefaultHostExecutionSpace{});  \
  }
#else
#define GEOKOS_WIDE_TESTS(suite, name)
#endif

#define GEOKOS_NARROW_TESTS(backend, suite, name) \
  TEST(suite, name##_Float##backend) {            \
    suite##_##name<float>(Kokkos::backend{});     \
  }                                               \
  TEST(suite, name##_Double##backend) {           \
    suite##_##name<double>(Kokkos::backend{});    \
  }

/// A `BACKEND_TEST` for the scalars T = float and double, which also runs on the host for the wider ones.
#define PRECISION_TEST(suite, name)                     \
  template <class T, class Exec>                        \
  void suite##_##name(Exec const& exec);                \
  GEOKOS_EACH_BACKEND(GEOKOS_NARROW_TESTS, suite, name) \
  GEOKOS_WIDE_TESTS(suite, name)                        \
  template <class T, class Exec>                        \
  void suite##_##name([[maybe_unused]] Exec const& exec)

/// The error of `value` is at most `multiple` unit roundoffs of T times `scale`.
#define ASSERT_WITHIN(value, expected, multiple, scale) \
  ASSERT_LE(count_roundoffs<T>(compute_error(value, expected), scale), multiple)

namespace geokos::test {

template <Real T>
struct Sample {
  Vec3<T> p[8];

  std::array<RationalVector, 8> to_rationals() const {
    std::array<RationalVector, 8> points;
    for (int i = 0; i < 8; ++i) points[i] = to_rational(p[i]);
    return points;
  }
};

inline Rational length(RationalVector const& v) {
  return compute_sqrt(v.squared_norm());
}

inline Rational diameter(std::span<RationalVector const> points) {
  Rational max_squared_distance = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j)
      max_squared_distance = std::max(max_squared_distance, (points[i] - points[j]).squared_norm());
  }
  return compute_sqrt(max_squared_distance);
}

/// The error assigned to a NaN or an infinity.
inline Rational get_infinite_error() {
  return Rational(1) << 100000;
}

template <Real T>
Rational compute_error(T value, Rational const& expected) {
  return impl::is_finite(value) ? Rational(to_rational(value) - expected) : get_infinite_error();
}

template <Real T>
Rational compute_error(Vec3<T> value, RationalVector const& expected) {
  return is_finite(value) ? length(to_rational(value) - expected) : get_infinite_error();
}

inline Rational compute_error(Rational const& value, Rational const& expected) {
  return value - expected;
}

/// Points that are random; nearly coincident, collinear or coplanar; far from the origin; tiny; and huge.
/// The last two keep products of `degree` lengths in range.
template <Real T>
std::vector<Sample<T>> make_samples(int count, int degree, std::uint64_t seed) {
  Random random(seed);
  // Rationals are slow with the widest exponents, so those are left to `make_adversarial_samples`.
  int const exponent_limit = std::min(impl::max_exponent<T> / degree - 5 * impl::digits<T> / 4, 1200);
  std::vector<Sample<T>> result(static_cast<std::size_t>(sizeof(T) > sizeof(double) ? count / 4 : count));
  for (std::size_t i = 0; i < result.size(); ++i) {
    auto& p = result[i].p;
    for (auto& point : p) point = random.next_vector<T>();
    // Each of these lies near the span of the first `rank` points.
    int const rank = i % 2 == 0 ? 0 : random.next_int(1, 3);
    T const thickness =
        impl::ldexp(T{1}, -random.next_int(2, impl::digits<T> / degree + impl::digits<T> / 2));
    for (int k = rank; rank > 0 && k < 8; ++k) {
      if (random.next_int(0, 3) == 0) continue;
      p[k] = p[0] + thickness * p[k];
      for (int j = 1; j < rank; ++j) p[k] += 2 * random.next_real<T>() * (p[j] - p[0]);
    }
    int const placement = random.next_int(0, 5);
    Vec3<T> const offset =
        placement == 0 ? random.next_vector<T>() * impl::ldexp(T{1}, impl::digits<T> / 2) : Vec3<T>{};
    T const scale = impl::ldexp(T{1}, placement == 1 ? exponent_limit : placement == 2 ? -exponent_limit : 0);
    for (auto& point : p) point = (point + offset) * scale;
  }
  return result;
}

/// Points of a small lattice, which are often exactly degenerate. Some are perturbed by one ulp. They may be
/// translated, and scaled per axis over the whole range of T, subnormal numbers included.
template <Real T>
std::vector<Sample<T>> make_adversarial_samples(int count, std::uint64_t seed) {
  Random random(seed);
  int const min_exponent = 3 - impl::max_exponent<T> - impl::digits<T>,
            max_exponent = impl::max_exponent<T> - impl::digits<T>;
  auto const draw_scale = [&] {
    int const range_end = random.next_int(0, 2);
    return impl::ldexp(T{1}, range_end == 0   ? min_exponent + random.next_int(0, 40)
                             : range_end == 1 ? max_exponent
                                              : random.next_int(min_exponent, max_exponent));
  };
  std::vector<Sample<T>> result(static_cast<std::size_t>(sizeof(T) > sizeof(double) ? count / 16 : count));
  for (auto& sample : result) {
    int const kind = random.next_int(0, 7), half_width = random.next_int(1, 2);
    T const spacing = kind == 1 ? T(1) / 10 : kind == 2 ? T(random.next_int(1, 1 << 20)) : 1;
    Vec3<T> const offset = kind == 1   ? random.next_vector<T>()
                           : kind == 3 ? Vec3<T>{1 << 20, -3, 77777}
                                       : Vec3<T>{};
    Vec3<T> const scale = kind == 4 ? Vec3<T>{draw_scale(), draw_scale(), draw_scale()}
                                    : Vec3<T>::filled(random.next_int(0, 2) == 0 ? draw_scale() : 1);
    bool const is_planar = random.next_int(0, 2) == 0;
    for (auto& point : sample.p) {
      Vec3<int> cell{random.next_int(-half_width, half_width), random.next_int(-half_width, half_width),
                     random.next_int(-half_width, half_width)};
      if (is_planar) cell.z = kind % 2 == 0 ? 1 : cell.x - cell.y;
      point = (vec3_cast<T>(cell) * spacing + offset) * (kind == 5 ? Vec3<T>::filled(draw_scale()) : scale);
      if (kind >= 6 && random.next_int(0, 3) == 0) point[random.next_int(0, 2)] *= 1 + 2 * impl::roundoff<T>;
    }
  }
  return result;
}

}  // namespace geokos::test
