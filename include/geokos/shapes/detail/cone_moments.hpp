#pragma once

#include <Kokkos_Array.hpp>

#include <geokos/math/vec3.hpp>

namespace geokos::impl {

/// Adds the integrals over the tetrahedron from the origin to a triangle: 6 times the volume and, if N is 10,
/// 24 times the first moments and 120 times the second (xx, yy, zz, yz, zx, xy).
template <std::size_t N>
KOKKOS_FORCEINLINE_FUNCTION void add_cone_moments(Vec3d a, Vec3d b, Vec3d c,
                                                  Kokkos::Array<double, N>& terms) {
  double const volume = dot(cross(b - a, c - a), a);
  terms[0] += volume;
  if constexpr (N > 1) {
    Vec3d const sum = a + b + c;
    for (int i = 0; i < 3; ++i) {
      int const j = (i + 1) % 3, k = (i + 2) % 3;
      terms[1 + i] += volume * sum[i];
      terms[4 + i] += volume * (sum[i] * sum[i] + a[i] * a[i] + b[i] * b[i] + c[i] * c[i]);
      terms[7 + i] += volume * (sum[j] * sum[k] + a[j] * a[k] + b[j] * b[k] + c[j] * c[k]);
    }
  }
}

/// The sums of `add_cone_moments` over the boundary of a solid, with coordinates relative to `origin`.
struct SolidMoments {
  Kokkos::Array<double, 10> values;
  Vec3d origin;
};

}  // namespace geokos::impl
