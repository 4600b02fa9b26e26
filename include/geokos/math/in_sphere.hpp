#pragma once

#include <geokos/math/orientation.hpp>

// The filters are Shewchuk's (1997), with a term for underflow.

namespace geokos {
namespace impl {

template <Real T>
GEOKOS_OUT_OF_LINE_FUNCTION int exact_incircle(Vec2<T> a, Vec2<T> b, Vec2<T> c, Vec2<T> p) {
  return ExactDeterminant<T, 2, 4>::get_sign({a, b, c, p});
}

template <Real T>
GEOKOS_OUT_OF_LINE_FUNCTION int exact_insphere(Vec3<T> a, Vec3<T> b, Vec3<T> c, Vec3<T> d, Vec3<T> p) {
  return -ExactDeterminant<T, 3, 5>::get_sign({a, b, c, d, p});
}

}  // namespace impl

/// +1 if p is inside the circle through a, b and c, -1 if outside, and 0 if on it. The sign is reversed
/// if `orient2d(a, b, c)` < 0. Exact for all finite input; 0 if a coordinate is not finite.
template <Real T>
KOKKOS_INLINE_FUNCTION int incircle(Vec2<T> a, Vec2<T> b, Vec2<T> c, Vec2<T> p) {
  using impl::widen;
  using W = impl::AtLeastDouble<T>;
  auto const lift = [&](Vec2<T> corner) {
    Vec2<W> const d = widen(corner) - widen(p);
    return Vec3<W>{d.x, d.y, d.x * d.x + d.y * d.y};
  };
  Vec3<W> const u = lift(a), v = lift(b), w = lift(c);
  W const determinant = dot(cross(u, v), w);
  W const bound =
      16 * impl::roundoff<W> * impl::permanent(u, v, w) + impl::min_normal<W> * (1 + u.z + v.z + w.z);
  if (impl::abs(determinant) > bound) [[likely]]
    return impl::sign(determinant);
  return impl::exact_incircle(widen(a), widen(b), widen(c), widen(p));
}

/// +1 if p is inside the sphere through a, b, c and d, -1 if outside, and 0 if on it. The sign is
/// reversed if `orient3d(a, b, c, d)` < 0. Exact for all finite input; 0 if a coordinate is not finite.
template <Real T>
KOKKOS_INLINE_FUNCTION int insphere(Vec3<T> a, Vec3<T> b, Vec3<T> c, Vec3<T> d, Vec3<T> p) {
  using impl::widen;
  using W = impl::AtLeastDouble<T>;
  Vec3<W> const q[] = {widen(a) - widen(p), widen(b) - widen(p), widen(c) - widen(p), widen(d) - widen(p)};
  W determinant = 0, permanent = 0, magnitude = 1;
  for (int i = 0; i < 4; ++i) {
    Vec3<W> const u = q[i < 2 ? 2 : 0], v = q[i < 2 ? 3 : 1], w = q[i ^ 1];
    W const lift = squared_norm(q[i]);
    determinant += (i % 2 == 0 ? lift : -lift) * dot(cross(u, v), w);
    permanent += lift * impl::permanent(u, v, w);
    magnitude += lift;
  }
  W const bound = 20 * impl::roundoff<W> * permanent + impl::min_normal<W> * magnitude * magnitude;
  if (impl::abs(determinant) > bound) [[likely]]
    return impl::sign(determinant);
  return impl::exact_insphere(widen(a), widen(b), widen(c), widen(d), widen(p));
}

}  // namespace geokos
