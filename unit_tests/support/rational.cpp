#include <algorithm>

#include "rational.hpp"

namespace geokos::test {

Rational compute_sqrt(Rational const& square) {
  return Rational(mpf_class(sqrt(mpf_class(square, 400)), 400));
}

RationalVector compute_cos_sin(Rational const& angle) {
  mpf_class const x(angle, 400);
  mpf_class term(1, 400), sums[] = {{0, 400}, {0, 400}};
  for (int n = 0; n < 160; ++n) {
    sums[n % 2] += n % 4 < 2 ? term : mpf_class(-term);
    term *= x / (n + 1);
  }
  return {Rational(sums[0]), Rational(sums[1]), 0};
}

Rational determinant(RationalVector const& a, RationalVector const& b, RationalVector const& c,
                     RationalVector const& d) {
  return (b - a).cross(c - a).dot(d - a);
}

RationalVector find_closest_on_segment(RationalVector const& p, RationalVector const& a,
                                       RationalVector const& b) {
  Rational const projection = (p - a).dot(b - a), length = (b - a).squared_norm();
  return projection <= 0 ? a : projection >= length ? b : a + (b - a) * (projection / length);
}

RationalVector find_closest_on_triangle(RationalVector const& p, RationalVector const& a,
                                        RationalVector const& b, RationalVector const& c) {
  RationalVector const normal = (b - a).cross(c - a);
  if (determinant(p, a, b, p + normal) > 0 && determinant(p, b, c, p + normal) > 0 &&
      determinant(p, c, a, p + normal) > 0) {
    return p - normal * ((p - a).dot(normal) / normal.squared_norm());
  }
  RationalVector best = find_closest_on_segment(p, a, b);
  for (auto const& other : {find_closest_on_segment(p, b, c), find_closest_on_segment(p, c, a)}) {
    if ((other - p).squared_norm() < (best - p).squared_norm()) best = other;
  }
  return best;
}

Rational compute_squared_distance(RationalVector const& p, RationalVector const& q, RationalVector const& a,
                                  RationalVector const& b) {
  // The differences of their points fill a parallelogram, which is two triangles.
  return std::min(find_closest_on_triangle({}, a - p, a - q, b - q).squared_norm(),
                  find_closest_on_triangle({}, a - p, b - p, b - q).squared_norm());
}

Rational compute_squared_distance(std::span<RationalVector const, 3> first,
                                  std::span<RationalVector const, 3> second) {
  Rational min_squared_distance = (first[0] - second[0]).squared_norm();
  for (int i = 0; i < 6 && min_squared_distance != 0; ++i) {
    auto const edges = i < 3 ? first : second, face = i < 3 ? second : first;
    RationalVector const &from = edges[i % 3], &to = edges[(i + 1) % 3];
    Rational const from_side = determinant(face[0], face[1], face[2], from),
                   to_side = determinant(face[0], face[1], face[2], to);
    // The end of an edge, and where it crosses the other's plane.
    for (auto const& point :
         {from, sgn(from_side) * sgn(to_side) < 0 ? from + (to - from) * (from_side / (from_side - to_side))
                                                  : to}) {
      min_squared_distance =
          std::min(min_squared_distance,
                   (find_closest_on_triangle(point, face[0], face[1], face[2]) - point).squared_norm());
    }
    for (int k = 0; k < 3 && i < 3; ++k)
      min_squared_distance =
          std::min(min_squared_distance, compute_squared_distance(from, to, face[k], face[(k + 1) % 3]));
  }
  return min_squared_distance;
}

}  // namespace geokos::test
