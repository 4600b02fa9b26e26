#pragma once

#include <geokos/shapes/closest_on_tetrahedron.hpp>
#include <geokos/shapes/overlap.hpp>
#include <geokos/shapes/ray.hpp>

// Shapes may be parallel, crossing or degenerate. The distance is within 64u R of the true one, where R is
// the diameter of the two shapes together, and is zero if they intersect. Where several pairs are nearest,
// one is returned. Non-finite input gives NaN.

namespace geokos {

template <Real T>
struct PointPair {
  Vec3<T> first, second;  ///< on the first shape and on the second
  T squared_distance;
};

namespace impl {

/// Tracks the nearest candidate pair, in local coordinates that are translated and scaled to near 1.
template <Real T>
class NearestPair {
 public:
  template <class... More>
  KOKKOS_FORCEINLINE_FUNCTION explicit NearestPair(Vec3<T> origin, More... more)
      : origin_(origin), scale_(get_scale((more - origin)...)) {}

  KOKKOS_FORCEINLINE_FUNCTION Vec3<T> to_local(Vec3<T> p) const { return (p - origin_) * scale_.factor; }

  KOKKOS_FORCEINLINE_FUNCTION void add_candidate(Vec3<T> first, Vec3<T> second) {
    T const squared_distance = squared_norm(second - first);
    if (squared_distance < best_.squared_distance) best_ = {first, second, squared_distance};
  }

  /// The nearest pair has an endpoint of one segment, or is where the lines pass closest.
  KOKKOS_INLINE_FUNCTION void add_segments(Vec3<T> p, Vec3<T> q, Vec3<T> a, Vec3<T> b) {
    Vec3<T> const normal = normalize_exponent(get_normal_direction(q - p, b - a));
    T const closest = dot(cross(a - p, b - a), normal) / dot(cross_accurate(q - p, b - a), normal);
    Vec3<T> const on_first[] = {p, q, lerp(clamp(closest, T{0}, T{1}), p, q)}, on_second[] = {a, b};
    for (Vec3<T> const& point : on_first) add_candidate(point, closest_point_on_segment(point, a, b).point);
    for (Vec3<T> const& point : on_second) add_candidate(closest_point_on_segment(point, p, q).point, point);
  }

  KOKKOS_FORCEINLINE_FUNCTION PointPair<T> get_result(bool intersects) const {
    return {origin_ + best_.first * scale_.inverse_factor, origin_ + best_.second * scale_.inverse_factor,
            intersects ? 0 : best_.squared_distance * scale_.inverse_factor * scale_.inverse_factor};
  }

  KOKKOS_FORCEINLINE_FUNCTION static PointPair<T> make_nan() {
    return {Vec3<T>::filled(not_a_number<T>), Vec3<T>::filled(not_a_number<T>), not_a_number<T>};
  }

 private:
  Vec3<T> origin_;
  Scale<T> scale_;
  PointPair<T> best_{{}, {}, infinity<T>};
};

}  // namespace impl

/// The nearest points of the segments from p to q and from a to b.
template <Real T>
KOKKOS_INLINE_FUNCTION PointPair<T> closest_points_of_segments(Vec3<T> p, Vec3<T> q, Vec3<T> a, Vec3<T> b) {
  if (!are_finite(p, q, a, b)) return impl::NearestPair<T>::make_nan();
  impl::NearestPair<T> pair(p, q, a, b);
  pair.add_segments({}, pair.to_local(q), pair.to_local(a), pair.to_local(b));
  return pair.get_result(segments_meet(p, q, a, b));
}

/// The nearest points of the triangles (p, q, r) and (a, b, c).
template <Real T>
KOKKOS_INLINE_FUNCTION PointPair<T> closest_points_of_triangles(Vec3<T> p, Vec3<T> q, Vec3<T> r, Vec3<T> a,
                                                                Vec3<T> b, Vec3<T> c) {
  if (!are_finite(p, q, r, a, b, c)) return impl::NearestPair<T>::make_nan();
  impl::NearestPair<T> pair(p, q, r, a, b, c);
  Vec3<T> const corners[2][4] = {{{}, pair.to_local(q), pair.to_local(r), {}},
                                 {pair.to_local(a), pair.to_local(b), pair.to_local(c), pair.to_local(a)}};
  // The nearest pair joins two edges, or a face and either a corner or the point where an edge crosses it.
  auto const& [first, second] = corners;
  for (int i = 0; i < 9; ++i)
    pair.add_segments(first[i / 3], first[i / 3 + 1], second[i % 3], second[i % 3 + 1]);
  for (int i = 0; i < 6; ++i) {
    auto const& face = corners[1 - i / 3];
    Vec3<T> const from = corners[i / 3][i % 3], to = corners[i / 3][i % 3 + 1];
    auto const hit = intersect_segment_triangle(from, to, face[0], face[1], face[2]);
    Vec3<T> const point = hit ? impl::lerp(hit.t, from, to) : from;
    Vec3<T> const closest = closest_point_on_triangle(point, face[0], face[1], face[2]).point;
    pair.add_candidate(i < 3 ? point : closest, i < 3 ? closest : point);
  }
  return pair.get_result(triangles_meet(p, q, r, a, b, c));
}

}  // namespace geokos
