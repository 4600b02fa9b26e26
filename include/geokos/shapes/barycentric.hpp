#pragma once

#include <Kokkos_Array.hpp>

#include <geokos/shapes/closest_on_triangle.hpp>

// Weights that sum to 1 and are negative beyond the opposite side. R is the largest distance from p to a
// corner. A simplex with no area or volume has no unique weights, and gives those of its point nearest to p.

namespace geokos {
namespace impl {

template <Real T>
GEOKOS_OUT_OF_LINE_FUNCTION Kokkos::Array<T, 3> find_closest_weights(Vec3<T> p, Vec3<T> a, Vec3<T> b,
                                                                     Vec3<T> c) {
  return closest_point_on_triangle(p, a, b, c).barycentric;
}

/// A flat tetrahedron is the union of its faces.
template <Real T>
GEOKOS_OUT_OF_LINE_FUNCTION Kokkos::Array<T, 4> find_closest_weights(Vec3<T> p, Vec3<T> a, Vec3<T> b,
                                                                     Vec3<T> c, Vec3<T> d) {
  Vec3<T> const corners[] = {a, b, c, d};
  Kokkos::Array<T, 4> weights{};
  T min_squared_distance = infinity<T>;
  for (int i = 0; i < 4; ++i) {
    auto const face = closest_point_on_triangle(p, corners[i], corners[(i + 1) % 4], corners[(i + 2) % 4]);
    if (face.squared_distance >= min_squared_distance) continue;
    min_squared_distance = face.squared_distance;
    for (int k = 0; k < 4; ++k) weights[(i + k) % 4] = k < 3 ? face.barycentric[k] : 0;
  }
  return weights;
}

}  // namespace impl

/// The weights of a, b and c at the projection of p onto their plane. Each is within
/// 32u (R L / A) (1 + |weight|), where L is the longest edge and A twice the area.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<T, 3> barycentric(Vec3<T> p, Vec3<T> a, Vec3<T> b, Vec3<T> c) {
  T const factor = impl::get_scale(b - a, c - a).factor;
  Vec3<T> const u = (b - a) * factor, v = (c - a) * factor, q = (p - a) * factor;
  Vec3<T> const normal = cross_accurate(u, v);
  T const total = impl::fused_dot(normal, normal);
  if (!(total >= impl::min_normal<T> / impl::roundoff<T>)) [[unlikely]]
    return impl::find_closest_weights(q, {}, u, v);
  T const weight_b = impl::fused_dot(cross_accurate(q, v), normal) / total;
  T const weight_c = impl::fused_dot(cross_accurate(u, q), normal) / total;
  return {1 - weight_b - weight_c, weight_b, weight_c};
}

/// The weights of a, b, c and d at p. Each is within 32u (R L^2 / V) (1 + |weight|), where L is the longest
/// edge and V six times the volume.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<T, 4> barycentric(Vec3<T> p, Vec3<T> a, Vec3<T> b, Vec3<T> c,
                                                            Vec3<T> d) {
  T const factor = impl::get_scale(b - a, c - a, d - a).factor;
  Vec3<T> const u = (b - a) * factor, v = (c - a) * factor, w = (d - a) * factor, q = (p - a) * factor;
  Vec3<T> const uv = cross(u, v);
  T const total = dot(uv, w);
  // Bounds the rounded volume of a flat tetrahedron, since the scaled edge components are below 2.
  constexpr T error_bound = 512 * impl::roundoff<T>;
  if (!(impl::abs(total) > error_bound) && (total == 0 || orient3d(a, b, c, d) == 0)) [[unlikely]]
    return impl::find_closest_weights(q, {}, u, v, w);
  Vec3<T> const weights = Vec3<T>{dot(cross(v, w), q), dot(cross(w, u), q), dot(uv, q)} / total;
  return {1 - weights.x - weights.y - weights.z, weights.x, weights.y, weights.z};
}

}  // namespace geokos
