#pragma once

#include <geokos/shapes/incidence.hpp>

// Intersection tests for closed shapes. Each is exact for all finite input: shapes may touch, be coplanar or
// be degenerate. Non-finite input gives false, except that a box may be unbounded.

namespace geokos {

/// A closed ball.
template <Real T>
struct Sphere {
  Vec3<T> center;
  T radius;
};

/// A closed triangle.
template <Real T>
struct Triangle {
  Vec3<T> a, b, c;
};

/// The segments from p to q and from a to b.
template <Real T>
KOKKOS_INLINE_FUNCTION bool segments_meet(Vec3<T> p, Vec3<T> q, Vec3<T> a, Vec3<T> b) {
  if (!are_finite(p, q, a, b) || !impl::make_bounding_box(p, q).overlaps(impl::make_bounding_box(a, b)))
    return false;
  if (orient3d(p, q, a, b) != 0) return false;
  // Their plane projects one to one along some axis, so they intersect if all three projections do.
  for (int axis = 0; axis < 3; ++axis) {
    auto const orient = [&](Vec3<T> from, Vec3<T> to, Vec3<T> point) {
      return orient2d(drop_axis(from, axis), drop_axis(to, axis), drop_axis(point, axis));
    };
    if (orient(p, q, a) * orient(p, q, b) > 0 || orient(a, b, p) * orient(a, b, q) > 0) return false;
  }
  return true;
}

/// The segment from p to q and the triangle (a, b, c).
template <Real T>
GEOKOS_OUT_OF_LINE_FUNCTION bool segment_meets_triangle(Vec3<T> p, Vec3<T> q, Vec3<T> a, Vec3<T> b,
                                                        Vec3<T> c) {
  if (!are_finite(p, q, a, b, c)) return false;
  int const side_p = orient3d(a, b, c, p), side_q = orient3d(a, b, c, q);
  if (side_p * side_q > 0) return false;
  Vec3<T> const corners[] = {a, b, c, a};
  if (side_p == side_q) {
    for (int i = 0; i < 3; ++i) {
      if (segments_meet(p, q, corners[i], corners[i + 1])) return true;
    }
    return is_on_triangle(p, a, b, c);
  }
  for (int i = 0; i < 3; ++i) {
    if (orient3d(p, corners[i], corners[i + 1], q) * (side_q - side_p) < 0) return false;
  }
  return true;
}

/// The triangles (p, q, r) and (a, b, c).
template <Real T>
KOKKOS_INLINE_FUNCTION bool triangles_meet(Vec3<T> p, Vec3<T> q, Vec3<T> r, Vec3<T> a, Vec3<T> b, Vec3<T> c) {
  if (!are_finite(p, q, r, a, b, c) ||
      !impl::make_bounding_box(p, q, r).overlaps(impl::make_bounding_box(a, b, c)))
    return false;
  // If they intersect, an edge of one intersects the other.
  return segment_meets_triangle(p, q, a, b, c) || segment_meets_triangle(q, r, a, b, c) ||
         segment_meets_triangle(r, p, a, b, c) || segment_meets_triangle(a, b, p, q, r) ||
         segment_meets_triangle(b, c, p, q, r) || segment_meets_triangle(c, a, p, q, r);
}

/// The triangle (a, b, c) and a box. These are the separating axes of Akenine-Moeller (2001), each tested by
/// the exact side of the box's extreme corner.
template <Real T>
KOKKOS_INLINE_FUNCTION bool triangle_meets_box(Vec3<T> a, Vec3<T> b, Vec3<T> c, Box<T> const& box) {
  using impl::widen;
  using W = impl::AtLeastDouble<T>;
  Box<W> const aabb = impl::make_bounding_box(a, b, c);
  Box<W> const common{component_max(aabb.low, widen(box.low)), component_min(aabb.high, widen(box.high))};
  if (!are_finite(a, b, c) || common.is_empty()) return false;

  Vec3<W> const corners[] = {widen(a), widen(b), widen(c), widen(a)};
  Vec3<W> front = common.high, back = common.low;
  for (int axis = 0; axis < 3; ++axis) {
    auto const drop = [&](Vec3<W> p) { return drop_axis(p, axis); };
    int const inward = orient2d(drop(corners[0]), drop(corners[1]), drop(corners[2])) < 0 ? -1 : 1;
    if (inward < 0) {
      front[axis] = common.low[axis];
      back[axis] = common.high[axis];
    }
    for (int i = 0; i < 3; ++i) {
      Vec2<W> const from = drop(corners[inward > 0 ? i : i + 1]), to = drop(corners[inward > 0 ? i + 1 : i]);
      Vec2<W> const leftmost{drop(to.y > from.y ? common.low : common.high).x,
                             drop(to.x > from.x ? common.high : common.low).y};
      if (orient2d(from, to, leftmost) < 0) return false;
    }
  }
  return orient3d(corners[0], corners[1], corners[2], front) >= 0 &&
         orient3d(corners[0], corners[1], corners[2], back) <= 0;
}

}  // namespace geokos
