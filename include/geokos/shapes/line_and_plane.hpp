#pragma once

#include <geokos/math/projection.hpp>
#include <geokos/shapes/measures.hpp>

// The plane is that through a, b and c, and s is the sine of their angle at a. If they lie on a line, some
// plane through them contains p too: the distance is then 0, and p is its own projection.

namespace geokos {

/// The distance from p to the line through a and b, within 16u |p - a|. If b = a, it is |p - a|.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION T distance_to_line(Vec3<T> p, Vec3<T> a, Vec3<T> b) {
  return norm(orthogonal_component(p - a, b - a));
}

/// Whether p is within `tolerance` of the line through a and b, or the three are exactly collinear.
template <Real T>
KOKKOS_INLINE_FUNCTION bool is_collinear(Vec3<T> p, Vec3<T> a, Vec3<T> b, std::type_identity_t<T> tolerance) {
  return distance_to_line(p, a, b) <= tolerance || is_collinear(p, a, b);
}

/// The distance from p to the plane, positive along (b - a) x (c - a). Error at most 12u |p - a| / s.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION T distance_to_plane(Vec3<T> p, Vec3<T> a, Vec3<T> b, Vec3<T> c) {
  return dot(p - a, unit_normal(a, b, c));
}

/// p minus its projection onto the plane. Error at most 20u |p - a| / s.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> offset_from_plane(Vec3<T> p, Vec3<T> a, Vec3<T> b, Vec3<T> c) {
  return parallel_component(p - a, impl::get_normal_direction(b - a, c - a));
}

/// The point of the plane nearest to p. It has the error of `offset_from_plane`, and is rounded once more.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> project_onto_plane(Vec3<T> p, Vec3<T> a, Vec3<T> b, Vec3<T> c) {
  return p - offset_from_plane(p, a, b, c);
}

}  // namespace geokos
