#pragma once

#include <array>
#include <bit>

#include <geokos/surface/detail/curve/data.hpp>

// Exact host predicates on the lines of a planar arrangement, and on the points where they cross.

namespace geokos::impl::planar {

inline ExponentRange get_exponent_range(std::initializer_list<Line> lines) {
  ExponentRange range;
  for (auto const& [start, end] : lines) {
    for (double const coordinate : {start.x, start.y, end.x, end.y}) range.include(to_dyadic(coordinate));
  }
  return range;
}

/// The six products whose sum is the determinant of `orient(line, p)`.
inline std::array<Dyadic<4>, 6> expand_orientation(Line const& line, Vec3d p) {
  auto const multiply = [](double u, double v) { return to_dyadic(u) * to_dyadic(v); };
  Vec3d const a = line.start;
  Vec3d const b = line.end;
  return {multiply(a.x, b.y),  multiply(-a.y, b.x), multiply(b.x, p.y),
          multiply(-b.y, p.x), multiply(p.x, a.y),  multiply(-p.y, a.x)};
}

/// The sign of the cross product of two directions: +1 if `second` is counterclockwise from `first`.
inline int orient_directions(Line const& first, Line const& second) {
  Vec3d const u = first.get_direction();
  Vec3d const v = second.get_direction();
  double const left = u.x * v.y;
  double const right = u.y * v.x;
  if (abs(left - right) > 4 * roundoff<double> * (abs(left) + abs(right)) + min_normal<double>)
    return sign(left - right);
  ExactSum<double, 2> sum(get_exponent_range({first, second}));
  for (auto const& terms :
       {expand_orientation(first, second.end), expand_orientation(first.reverse(), second.start)}) {
    for (auto const& term : terms) {
      if (!term.is_zero()) sum.add(term);
    }
  }
  return sum.get_sign();
}

/// The sign of D(second, a) D(first, b) - D(first, a) D(second, b), where D is the determinant of `orient`.
inline int get_crossing_minor_sign(Vec3d a, Vec3d b, Line const& first, Line const& second) {
  struct Determinant {
    double value, permanent;
  };
  auto const estimate = [](Line const& line, Vec3d p) {
    Vec3d const u = line.get_direction();
    Vec3d const v = p - line.start;
    return Determinant{u.x * v.y - u.y * v.x,
                       abs(u.x * v.y) + abs(u.y * v.x) + min_normal<double> / roundoff<double>};
  };
  Determinant const a1 = estimate(first, a);
  Determinant const b1 = estimate(first, b);
  Determinant const a2 = estimate(second, a);
  Determinant const b2 = estimate(second, b);
  double const minor = a2.value * b1.value - a1.value * b2.value;
  double const permanent = a2.permanent * b1.permanent + a1.permanent * b2.permanent;
  if (abs(minor) > 16 * roundoff<double> * permanent + min_normal<double>) return sign(minor);

  ExactSum<double, 4> sum(get_exponent_range({{a, b}, first, second}));
  auto const add_product = [&](auto const& left_terms, auto const& right_terms) {
    for (auto const& left : left_terms) {
      for (auto const& right : right_terms) {
        if (!left.is_zero() && !right.is_zero()) sum.add(left * right);
      }
    }
  };
  add_product(expand_orientation(second, a), expand_orientation(first, b));
  add_product(expand_orientation(first.reverse(), a), expand_orientation(second, b));
  return sum.get_sign();
}

/// -1, 0 or +1 as `first` crosses `line` before, at or after the point where `second` does. The lines are
/// unbounded, and neither is parallel to `line`.
inline int compare_crossings(Line const& line, Line const& first, Line const& second) {
  return get_crossing_minor_sign(line.start, line.end, first, second) * orient_directions(first, line) *
         orient_directions(second, line);
}

/// The line on which coordinate `axis` is `value`, directed along the other axis.
inline Line make_axis_line(int axis, double value) {
  return axis == 0 ? Line{{value, 0, 0}, {value, 1, 0}} : Line{{0, value, 0}, {1, value, 0}};
}

/// One coordinate of the point where two segments cross in their interiors, rounded up. A double is below
/// the result exactly if it is below the true coordinate.
inline double round_crossing_up(Line const& line, Line const& other, int axis) {
  if (line.start[axis] == line.end[axis]) return line.start[axis];
  if (other.start[axis] == other.end[axis]) return other.start[axis];
  // This bijection between the bits of doubles and integers is monotonic, and its own inverse.
  auto const reflect = [](std::int64_t bits) { return bits < 0 ? bits ^ INT64_MAX : bits; };
  auto const to_double = [&](std::int64_t rank) { return std::bit_cast<double>(reflect(rank)); };
  Line const ascending = line.start[axis] < line.end[axis] ? line : line.reverse();
  std::int64_t below = reflect(std::bit_cast<std::int64_t>(ascending.start[axis]));
  std::int64_t above = reflect(std::bit_cast<std::int64_t>(ascending.end[axis]));
  while (below + 1 < above) {
    std::int64_t const midpoint = (below & above) + ((below ^ above) >> 1);
    int const order = compare_crossings(ascending, other, make_axis_line(axis, to_double(midpoint)));
    if (order == 0) return to_double(midpoint);
    (order < 0 ? above : below) = midpoint;
  }
  return to_double(above);
}

}  // namespace geokos::impl::planar
