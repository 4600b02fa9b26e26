#pragma once

#include <geokos/math/orientation.hpp>

// Crossings of the ray from p along +z. Ties are broken as if p were moved by (e^2, e^3, e) for an
// infinitesimal e, so the ray intersects no edge, and counts add up exactly over any set of triangles.

namespace geokos::impl {

/// Seen from +z, +1 if p is left of the line from a to b and -1 if right. 0 only if the line is a point.
template <Real T>
KOKKOS_INLINE_FUNCTION int orient_from_above(Vec3<T> p, Vec3<T> a, Vec3<T> b) {
  int const side = orient2d(drop_axis(a, 2), drop_axis(b, 2), drop_axis(p, 2));
  return side != 0 ? side : a.y != b.y ? sign(a.y - b.y) : sign(b.x - a.x);
}

/// +1 if the ray exits through the front of the triangle, -1 if it enters there, 0 if it misses.
template <Real T>
KOKKOS_INLINE_FUNCTION int get_z_crossing(Vec3<T> p, Vec3<T> a, Vec3<T> b, Vec3<T> c) {
  int const facing = orient_from_above(p, a, b);
  if (facing == 0 || orient_from_above(p, b, c) != facing || orient_from_above(p, c, a) != facing) return 0;
  return orient3d(a, b, c, p) == -facing ? facing : 0;
}

}  // namespace geokos::impl
