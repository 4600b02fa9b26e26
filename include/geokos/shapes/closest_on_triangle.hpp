#pragma once

#include <cstdint>

#include <Kokkos_Array.hpp>

#include <geokos/shapes/closest_on_segment.hpp>
#include <geokos/shapes/incidence.hpp>

namespace geokos {

/// A part of a triangle (a, b, c). The value has one bit for each of its corners.
enum class Feature : std::uint8_t {
  none = 0,
  vertex_a = 1,
  vertex_b = 2,
  vertex_c = 4,
  edge_ab = 3,
  edge_bc = 6,
  edge_ca = 5,
  face = 7,
};

template <Real T>
struct TrianglePoint {
  Vec3<T> point;
  T squared_distance;
  Kokkos::Array<T, 3> barycentric;  ///< the weights of a, b and c, each in [0, 1]
  Feature feature;                  ///< the smallest feature that contains the point
};

namespace impl {

template <Real T>
struct TriangleClosestPoint : TrianglePoint<T> {
  Vec3<T> scaled_offset;  ///< from p to the point, scaled so that the farthest corner is about 1 away
};

/// The projection of p onto a triangle: the terms of the one formula that defines the closest point. They use
/// explicit fma, and their other products are by powers of two, so every backend and compiler flag gives the
/// same bits. T may be a SIMD vector of doubles.
template <class T>
struct TriangleProjection {
  Vec3<T> pa, pb, pc, ab, bc, ca, normal;
  T squared_normal, weight_a, weight_b, weight_c;

  /// The face weights are of degree 4 in the lengths, so `factor` must scale those to near 1.
  KOKKOS_FORCEINLINE_FUNCTION TriangleProjection(Vec3<T> p, Vec3<T> a, Vec3<T> b, Vec3<T> c, T factor) {
    Vec3<T> const scale = Vec3<T>::filled(factor);
    pa = (a - p) * scale;
    pb = (b - p) * scale;
    pc = (c - p) * scale;
    ab = (b - a) * scale;
    bc = (c - b) * scale;
    ca = (a - c) * scale;
    normal = kahan_cross(ca, ab);
    squared_normal = fused_dot(normal, normal);
    weight_a = fused_dot(fused_cross(pb, bc), normal);
    weight_b = fused_dot(fused_cross(pc, ca), normal);
    weight_c = fused_dot(fused_cross(pa, ab), normal);
  }

  /// Whether the nearest point is in the face. Past a sliver's tip, rounding can make all weights positive.
  KOKKOS_FORCEINLINE_FUNCTION auto is_over_face() const {
    return min(min(weight_a, weight_b), weight_c) > 0 &&
           squared_normal > min_normal<ElementOf<T>> / roundoff<ElementOf<T>> && !is_beyond(pa, ca, ab) &&
           !is_beyond(pb, ab, bc) && !is_beyond(pc, bc, ca);
  }

  struct PlaneProjection {
    Vec3<T> offset;
    T squared_distance;
  };

  KOKKOS_FORCEINLINE_FUNCTION PlaneProjection project_onto_face() const {
    T const height = fused_dot(pa, normal), step = height / squared_normal;
    return {normal * Vec3<T>::filled(step), height * step};
  }

  struct EdgeProjections {
    SegmentProjection<T> ab, bc, ca;

    KOKKOS_FORCEINLINE_FUNCTION T squared_distance() const {
      return min(min(ca.squared_distance, bc.squared_distance), ab.squared_distance);
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION EdgeProjections project_onto_edges() const {
    return {project_to_edge(pa, pb, ab), project_to_edge(pb, pc, bc), project_to_edge(pc, pa, ca)};
  }

  KOKKOS_FORCEINLINE_FUNCTION T squared_distance() const {
    return is_over_face() ? project_onto_face().squared_distance : project_onto_edges().squared_distance();
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static auto is_beyond(Vec3<T> corner, Vec3<T> in, Vec3<T> out) {
    return fused_dot(corner, in) <= 0 && fused_dot(corner, out) >= 0;
  }
};

/// The power of two that scales a `TriangleProjection`, and the unit in which its caller measures distances.
template <Real T>
struct TriangleScale {
  T factor, inverse_factor, inverse_unit;

  /// Whether a scaled squared distance is so small that rounding could hide that p is on the triangle.
  KOKKOS_FORCEINLINE_FUNCTION static bool is_contact(T scaled) { return scaled < square(64 * roundoff<T>); }

  /// Converts a scaled squared distance to the caller's unit.
  KOKKOS_FORCEINLINE_FUNCTION T unscale(T scaled) const {
    return scaled * (inverse_factor * inverse_unit) * (inverse_factor * inverse_unit);
  }
};

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION TriangleScale<T> get_triangle_scale(Vec3<T> p, Vec3<T> a, Vec3<T> b, Vec3<T> c,
                                                                T inverse_unit) {
  Scale<T> const scale = get_scale(a - p, b - p, c - p);
  return {scale.factor, scale.inverse_factor, inverse_unit};
}

/// `closest_point_on_triangle`, with the distance in multiples of 1 / `inverse_unit`, a power of two.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION TriangleClosestPoint<T> find_closest_on_triangle(Vec3<T> p, Vec3<T> a, Vec3<T> b,
                                                                             Vec3<T> c, T inverse_unit) {
  auto const scale = get_triangle_scale(p, a, b, c, inverse_unit);
  TriangleProjection<T> const terms(p, a, b, c, scale.factor);
  TriangleClosestPoint<T> nearest;
  if (terms.is_over_face()) {
    auto const closest = terms.project_onto_face();
    T const total = terms.weight_a + terms.weight_b + terms.weight_c;
    nearest.scaled_offset = closest.offset;
    nearest.point = multiply_add(scale.inverse_factor, nearest.scaled_offset, p);
    nearest.squared_distance = closest.squared_distance;
    nearest.barycentric = {terms.weight_a / total, terms.weight_b / total, terms.weight_c / total};
    nearest.feature = Feature::face;
  } else {
    auto const edges = terms.project_onto_edges();
    nearest.squared_distance = edges.squared_distance();
    if (edges.ab.squared_distance == nearest.squared_distance) {
      nearest.scaled_offset = edges.ab.offset;
      nearest.point = lerp(edges.ab.fraction, a, b);
      nearest.barycentric = {1 - edges.ab.fraction, edges.ab.fraction, 0};
    } else if (edges.bc.squared_distance == nearest.squared_distance) {
      nearest.scaled_offset = edges.bc.offset;
      nearest.point = lerp(edges.bc.fraction, b, c);
      nearest.barycentric = {0, 1 - edges.bc.fraction, edges.bc.fraction};
    } else {
      nearest.scaled_offset = edges.ca.offset;
      nearest.point = lerp(edges.ca.fraction, c, a);
      nearest.barycentric = {edges.ca.fraction, 0, 1 - edges.ca.fraction};
    }
    auto const& weights = nearest.barycentric;
    nearest.feature =
        static_cast<Feature>(int{weights[0] > 0} + 2 * int{weights[1] > 0} + 4 * int{weights[2] > 0});
  }

  // Within rounding of the triangle, exact arithmetic decides between zero and not zero.
  if (scale.is_contact(nearest.squared_distance)) [[unlikely]] {
    if (is_on_triangle(p, a, b, c)) {
      nearest.point = p;
      nearest.squared_distance = 0;
    } else if (nearest.squared_distance < min_normal<T> / square(square(roundoff<T>))) {
      nearest.squared_distance = square(square(roundoff<T>));
    }
  }
  nearest.squared_distance = scale.unscale(nearest.squared_distance);
  return nearest;
}

}  // namespace impl

/// The point of the triangle (a, b, c) nearest to p. The triangle may be a segment or a point.
///
/// The distance is within 32u R of the true one, where R is the largest distance from p to a corner, for
/// slivers too. It is zero exactly when p lies on the triangle, barring underflow of its square. The result
/// has the same bits on every backend; `float` is computed in `double`. Non-finite input gives NaN and
/// `Feature::none`.
template <Real T>
KOKKOS_INLINE_FUNCTION TrianglePoint<T> closest_point_on_triangle(Vec3<T> p, Vec3<T> a, Vec3<T> b,
                                                                  Vec3<T> c) {
  using impl::widen;
  if (!are_finite(p, a, b, c)) {
    T const nan = impl::not_a_number<T>;
    return {Vec3<T>::filled(nan), nan, {nan, nan, nan}, Feature::none};
  }
  auto const closest = impl::find_closest_on_triangle(widen(p), widen(a), widen(b), widen(c), widen(T{1}));
  auto const& weights = closest.barycentric;
  return {vec3_cast<T>(closest.point),
          T(closest.squared_distance),
          {T(weights[0]), T(weights[1]), T(weights[2])},
          closest.feature};
}

}  // namespace geokos
