#pragma once

#include <Kokkos_Array.hpp>

#include <geokos/shapes/closest_on_triangle.hpp>
#include <geokos/shapes/measures.hpp>

// Hit or miss is decided exactly, so the test is watertight: every triangle that shares the edge or vertex
// hit reports it. Non-finite input misses.

namespace geokos {

/// The points from `start` at t = 0 to `end` at t = 1.
template <Real T>
struct Segment {
  Vec3<T> start, end;
};

/// The points origin + t * direction for t >= 0. The direction may have any length.
template <Real T>
struct Ray {
  Vec3<T> origin, direction;

  KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<T> operator()(T t) const { return origin + t * direction; }
};

/// Where a ray or a segment passes through a triangle. It converts to false for a miss.
template <Real T>
struct TriangleHit {
  T t = impl::infinity<T>;
  Kokkos::Array<T, 3> barycentric{};  ///< in [0, 1], and zero for a corner that the feature lacks
  Feature feature = Feature::none;    ///< exactly which vertex, edge or face
  int facing = 0;  ///< +1 if it travels along the normal (b - a) x (c - a), and -1 if against

  KOKKOS_FORCEINLINE_FUNCTION explicit constexpr operator bool() const { return feature != Feature::none; }
};

/// The part of a ray that is in a box. It converts to false for a miss.
template <Real T>
struct BoxHit {
  T enter = impl::infinity<T>, exit = -impl::infinity<T>;
  bool hit = false;

  KOKKOS_FORCEINLINE_FUNCTION explicit constexpr operator bool() const { return hit; }
};

namespace impl {

/// The hit of a ray. `orient_edge(u, v)` is the exact side on which it passes edge uv.
template <Real T, Real W, class OrientEdge>
KOKKOS_FORCEINLINE_FUNCTION TriangleHit<T> find_ray_hit(Vec3<W> origin, Vec3<W> direction, Vec3<W> a,
                                                        Vec3<W> b, Vec3<W> c, OrientEdge const& orient_edge) {
  int const opposite_a = orient_edge(b, c), opposite_b = orient_edge(c, a);
  if (opposite_a * opposite_b < 0) return {};
  int const opposite_c = orient_edge(a, b), sum = opposite_a + opposite_b + opposite_c;
  if (sum == 0 || opposite_c * (opposite_a + opposite_b) < 0) return {};
  int const facing = sum > 0 ? 1 : -1, start = orient3d(a, b, c, origin);
  if (start == facing || !are_finite(origin, a, b, c)) return {};

  Scale<W> const scale = get_scale(a - origin, b - origin, c - origin), ray_scale = get_scale(direction);
  Vec3<W> const d = direction * ray_scale.factor;
  Vec3<W> const u = (a - origin) * scale.factor, v = (b - origin) * scale.factor;
  Vec3<W> const w = (c - origin) * scale.factor;
  // Rounding can corrupt the magnitude of a weight, but its sign is exact.
  auto const weight = [&](int side, Vec3<W> from, Vec3<W> edge) {
    return side == 0 ? 0 : max(facing * dot(cross(from, edge * scale.factor), d), min_normal<W>);
  };
  Vec3<W> weights{weight(opposite_a, v, c - b), weight(opposite_b, w, a - c), weight(opposite_c, u, b - a)};
  weights /= weights.x + weights.y + weights.z;

  auto const feature =
      static_cast<Feature>(int{opposite_a != 0} + 2 * int{opposite_b != 0} + 4 * int{opposite_c != 0});
  Vec3<W> normal = get_normal_direction(b - a, c - a);
  if (feature != Feature::face) [[unlikely]] {
    // t comes from the edge or the vertex alone, so that all triangles which share it get the same bits.
    Vec3<W> const first = opposite_a != 0 ? a : opposite_b != 0 ? b : c;
    Vec3<W> const last = opposite_c != 0 ? c : opposite_b != 0 ? b : a;
    bool const is_ascending = LexicographicLess{}(first, last);
    a = is_ascending ? first : last;
    b = c = is_ascending ? last : first;
    normal = a == b ? d : get_normal_direction(b - a, get_normal_direction(d, b - a));
  }
  // At a grazing angle t is ill-conditioned, so it is clamped to the range of the corners' projections.
  auto const project = [&](Vec3<W> corner) { return fused_dot((corner - origin) * scale.factor, d); };
  Vec3<W> const ts = Vec3<W>{project(a), project(b), project(c)} * (1 / fused_dot(d, d));
  W const t = clamp(fused_dot(normal, (a - origin) * scale.factor) / fused_dot(normal, d),
                    min(min(ts.x, ts.y), ts.z), max(max(ts.x, ts.y), ts.z));
  T const hit_t = start == 0 ? T{0} : T(max(t, W{0}) * scale.inverse_factor * ray_scale.factor);
  return {hit_t, {T(weights.x), T(weights.y), T(weights.z)}, feature, facing};
}

}  // namespace impl

/// Where a ray passes through a triangle, edges included. A ray in the triangle's plane misses, and so does
/// any ray at a triangle with no area. The point at t is within 32u R / (s g) of the true one, where R is the
/// largest distance to a corner, s the sine of the angle at a, and g that between the ray and the plane.
template <Real T>
KOKKOS_INLINE_FUNCTION TriangleHit<T> intersect_ray_triangle(Ray<T> const& ray, Vec3<T> a, Vec3<T> b,
                                                             Vec3<T> c) {
  using impl::widen;
  auto const origin = widen(ray.origin), direction = widen(ray.direction);
  return impl::find_ray_hit<T>(origin, direction, widen(a), widen(b), widen(c), [&](auto from, auto to) {
    return impl::orient_line(origin, direction, from, to);
  });
}

/// The same for the segment from p to q, with t in [0, 1]. See also `segment_meets_triangle`.
template <Real T>
KOKKOS_INLINE_FUNCTION TriangleHit<T> intersect_segment_triangle(Vec3<T> p, Vec3<T> q, Vec3<T> a, Vec3<T> b,
                                                                 Vec3<T> c) {
  using impl::widen;
  auto const orient_edge = [&](auto from, auto to) { return orient3d(widen(p), from, to, widen(q)); };
  auto hit = impl::find_ray_hit<T>(widen(p), widen(q) - widen(p), widen(a), widen(b), widen(c), orient_edge);
  if (!hit) return {};
  int const end = orient3d(a, b, c, q);
  if (end == -hit.facing) return {};
  hit.t = end == 0 ? 1 : impl::min(hit.t, T{1});
  return hit;
}

/// Where a ray is inside a closed box, which may be flat or unbounded. `enter` and `exit` have a relative
/// error of at most 3u, and `enter` is 0 for a ray that starts inside.
template <Real T>
KOKKOS_INLINE_FUNCTION BoxHit<T> intersect_ray_box(Ray<T> const& ray, Box<T> const& box) {
  using impl::widen;
  using W = impl::AtLeastDouble<T>;
  Vec3<W> const origin = widen(ray.origin), direction = widen(ray.direction);
  Vec3<W> const low = widen(box.low), high = widen(box.high);
  if (!are_finite(origin, direction) || Box<W>{low, high}.is_empty()) return {};

  Vec3<W> near{}, far{};
  W enter = 0, exit = impl::infinity<W>;
  for (int axis = 0; axis < 3; ++axis) {
    W const step = direction[axis];
    if ((step >= 0 && origin[axis] > high[axis]) || (step <= 0 && origin[axis] < low[axis])) return {};
    if (step == 0) continue;
    near[axis] = step > 0 ? low[axis] : high[axis];
    far[axis] = step > 0 ? high[axis] : low[axis];
    enter = impl::max((near[axis] - origin[axis]) / step, enter);
    exit = impl::min((far[axis] - origin[axis]) / step, exit);
  }

  W const error_bound = 4 * impl::roundoff<W> * (enter + exit) + impl::min_normal<W>;
  if (enter - exit > error_bound) return {};
  if (!(exit - enter > error_bound)) {
    // It misses if it exits the slab of one axis before it enters that of another.
    for (int pair = 0; pair < 6; ++pair) {
      int const in = pair / 2, out = (in + 1 + pair % 2) % 3;
      auto const drop = [&](Vec3<W> p) { return Vec3<W>{p[in], p[out], 0}; };
      Vec3<W> const corner{near[in], far[out], 0};
      int const side =
          impl::orient_line(drop(origin), drop(direction), corner, Vec3<W>{corner.x, corner.y, 1});
      if (side * impl::sign(direction[in]) * impl::sign(direction[out]) < 0) return {};
    }
  }
  return {T(impl::min(enter, exit)), T(exit), true};
}

}  // namespace geokos
