#pragma once

#include <geokos/math/norm.hpp>

namespace geokos {

/// Three orthonormal vectors with tangent x bitangent = normal.
template <class T>
struct Basis {
  Vec3<T> tangent, bitangent, normal;
};

namespace impl {

/// Extends a unit vector to a basis without a square root (Duff et al., 2017). T may be a SIMD vector.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Basis<T> complete_basis(Vec3<T> n) {
  T const sign_z = n.z < 0 ? T{} - 1 : T{} + 1;
  T const k = -1 / (sign_z + n.z);
  T const xy = n.x * n.y * k;
  return {{1 + sign_z * n.x * n.x * k, sign_z * xy, -sign_z * n.x}, {xy, sign_z + n.y * n.y * k, -n.y}, n};
}

}  // namespace impl

/// A right-handed basis whose normal is along `direction`, of any length. Products of its vectors are
/// within 32u of 0 or 1. Zero gives the coordinate axes.
template <Real T>
KOKKOS_INLINE_FUNCTION Basis<T> orthonormal_basis(Vec3<T> direction) {
  return impl::complete_basis(direction == Vec3<T>{} ? Vec3<T>::unit_z() : normalized(direction));
}

}  // namespace geokos
