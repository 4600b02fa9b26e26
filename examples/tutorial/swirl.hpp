#pragma once

#include <Kokkos_MathematicalConstants.hpp>

#include <geokos/math.hpp>

/// Advects `p` for a time `dt`: speed 1 along the duct, and one revolution per second about its axis.
template <geokos::Real T>
KOKKOS_INLINE_FUNCTION geokos::Vec3<T> swirl(geokos::Vec3<T> p, T dt) {
  geokos::Vec3<T> const center{0, 0.5, 0.5}, axis{1, 0, 0};
  return center + geokos::rotate(p - center, axis, T(2 * Kokkos::numbers::pi) * dt) + dt * axis;
}
