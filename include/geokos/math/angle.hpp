#pragma once

#include <geokos/math/accurate.hpp>
#include <geokos/math/norm.hpp>

namespace geokos {

/// The angle between two vectors of any finite length, in [0, pi]. The relative error is at most 16u, for
/// tiny angles and near pi too. A zero vector gives 0.
template <Real T>
KOKKOS_INLINE_FUNCTION T angle(Vec3<T> a, Vec3<T> b) {
  a = impl::normalize_exponent(a);
  b = impl::normalize_exponent(b);
  // Adding zero turns -0 into +0, for which atan2 gives 0 and not pi.
  return impl::atan2(norm(cross_accurate(a, b)), dot(a, b) + 0);
}

}  // namespace geokos
