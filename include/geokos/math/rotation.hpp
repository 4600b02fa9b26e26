#pragma once

#include <geokos/math/accurate.hpp>
#include <geokos/math/basis.hpp>
#include <geokos/math/mat3.hpp>

namespace geokos {
namespace impl {

/// Rodrigues' formula, for a unit axis.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Mat3<T> make_rotation(Vec3<T> axis, T cosine, T sine) {
  Vec3<T> const s = sine * axis;
  return Mat3<T>::from_rows({cosine, -s.z, s.y}, {s.z, cosine, -s.x}, {-s.y, s.x, cosine}) +
         outer_product((1 - cosine) * axis, axis);
}

}  // namespace impl

/// The right-handed rotation by `angle` radians about an axis of any length, with each entry within 24u.
/// A zero axis gives the identity.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Mat3<T> rotation_matrix(Vec3<T> axis, std::type_identity_t<T> angle) {
  // At least double precision, because nvcc's --use_fast_math makes sin and cos of a float inaccurate.
  auto const radians = impl::widen(axis == Vec3<T>{} ? T{0} : angle);
  return impl::make_rotation(normalized(axis), T(impl::cos(radians)), T(impl::sin(radians)));
}

/// Applies a `rotation_matrix`.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<T> rotate(Vec3<T> a, Mat3<T> const& m) {
  return m * a;
}

/// Rotates a about an axis through the origin, within 32u |a|.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> rotate(Vec3<T> a, Vec3<T> axis, std::type_identity_t<T> angle) {
  return rotation_matrix(axis, angle) * a;
}

/// The minimal rotation that maps the direction of `from` to that of `to`, within 32u. Opposite directions
/// give a half turn about some perpendicular, and a zero vector gives the identity.
template <Real T>
KOKKOS_INLINE_FUNCTION Mat3<T> rotation_between(Vec3<T> from, Vec3<T> to) {
  from = impl::normalize_exponent(from);
  to = impl::normalize_exponent(to);
  Vec3<T> const axis = cross_accurate(from, to);
  T const cosine = dot(from, to);
  if (axis == Vec3<T>{})
    return cosine < 0 ? impl::make_rotation<T>(orthonormal_basis(from).tangent, -1, 0) : Mat3<T>::identity();
  Vec3<T> const phasor = normalized(Vec3<T>{cosine, norm(axis), 0});
  return impl::make_rotation(normalized(axis), phasor.x, phasor.y);
}

}  // namespace geokos
