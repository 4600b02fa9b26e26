#pragma once

#include <span>

#include <gmpxx.h>

#include <geokos/math/vec3.hpp>

// Exact arithmetic, as the independent reference.

namespace geokos::test {

using Rational = mpq_class;

template <Real T>
Rational to_rational(T x) {
  int exponent = 0;
  T remainder = impl::frexp(x, &exponent);
  Rational sum = 0;
  while (remainder != 0) {
    sum += double(remainder);
    remainder -= T(double(remainder));
  }
  return exponent < 0 ? Rational(sum >> static_cast<unsigned>(-exponent))
                      : Rational(sum << static_cast<unsigned>(exponent));
}

struct RationalVector {
  Rational x, y, z;

  RationalVector operator+(RationalVector const& b) const { return {x + b.x, y + b.y, z + b.z}; }
  RationalVector operator-(RationalVector const& b) const { return {x - b.x, y - b.y, z - b.z}; }
  RationalVector operator*(Rational const& s) const { return {x * s, y * s, z * s}; }
  Rational dot(RationalVector const& b) const { return x * b.x + y * b.y + z * b.z; }
  RationalVector cross(RationalVector const& b) const {
    return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
  }
  Rational squared_norm() const { return dot(*this); }
};

template <Real T>
RationalVector to_rational(Vec3<T> v) {
  return {to_rational(v.x), to_rational(v.y), to_rational(v.z)};
}

/// The square root, to 400 bits.
Rational compute_sqrt(Rational const& square);

/// The cosine and sine of an angle of a few turns at most, as x and y, to 300 bits.
RationalVector compute_cos_sin(Rational const& angle);

/// Six times the signed volume.
Rational determinant(RationalVector const& a, RationalVector const& b, RationalVector const& c,
                     RationalVector const& d);

RationalVector find_closest_on_segment(RationalVector const& p, RationalVector const& a,
                                       RationalVector const& b);
RationalVector find_closest_on_triangle(RationalVector const& p, RationalVector const& a,
                                        RationalVector const& b, RationalVector const& c);

/// The squared distance between two segments, and between two triangles.
Rational compute_squared_distance(RationalVector const& p, RationalVector const& q, RationalVector const& a,
                                  RationalVector const& b);
Rational compute_squared_distance(std::span<RationalVector const, 3> first,
                                  std::span<RationalVector const, 3> second);

/// The error, as a multiple of the unit roundoff of T times `scale`.
template <Real T>
double count_roundoffs(Rational const& error, Rational const& scale) {
  if (error == 0) return 0;
  Rational const unit = scale * to_rational(impl::roundoff<T>);
  return abs(error) > unit * 1e300 ? HUGE_VAL : Rational(abs(error) / unit).get_d();
}

}  // namespace geokos::test
