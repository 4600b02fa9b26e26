#pragma once

#include <cstdint>

#include <geokos/math/in_sphere.hpp>
#include <geokos/shapes/closest_on_triangle.hpp>

// A digest of everything that is documented as bitwise reproducible with every backend, compiler and
// contraction flag.

namespace geokos::test {

inline constexpr std::uint64_t digest_seed = 1, expected_digest = 9998236306906134680U;

template <class T>
KOKKOS_INLINE_FUNCTION std::uint64_t update_digest(std::uint64_t state) {
  // The results feed the generator, so one wrong bit changes all that follows.
  auto const absorb = [&](auto value) {
    state = (state ^ impl::bit_cast<std::uint64_t>(static_cast<double>(value))) * 0x9e3779b97f4a7c15 + 1;
    state ^= state >> 29;
    return T(static_cast<std::int64_t>(state)) * T(0x1p-63);
  };
  for (int trial = 0; trial < 2000; ++trial) {
    Vec3<T> p[5];
    for (auto& point : p) point = {absorb(0), absorb(1), absorb(2)};
    if (trial % 2 == 0) {  // All but the first two are on their line, to rounding.
      for (int i = 2; i < 5; ++i) p[i] = impl::multiply_add(p[i].x, p[1] - p[0], p[0]);
    }
    Vec3<T> const normal = cross_accurate(p[1] - p[0], p[2] - p[0]);
    auto const nearest = closest_point_on_triangle(p[0], p[1], p[2], p[3]);
    absorb(normal.x);
    absorb(normal.y);
    absorb(normal.z);
    absorb(dot_accurate(normal, p[3]));
    absorb(nearest.squared_distance);
    absorb(nearest.point.y);
    absorb(nearest.barycentric[2]);
    absorb(orient2d(drop_axis(p[0], 2), drop_axis(p[1], 2), drop_axis(p[2], 2)));
    absorb(incircle(drop_axis(p[0], 2), drop_axis(p[1], 2), drop_axis(p[2], 2), drop_axis(p[3], 2)));
    absorb(orient3d(p[0], p[1], p[2], p[3]));
    absorb(insphere(p[0], p[1], p[2], p[3], p[4]));
  }
  return state;
}

KOKKOS_INLINE_FUNCTION std::uint64_t compute_digest(std::uint64_t seed) {
  return update_digest<float>(update_digest<double>(seed));
}

}  // namespace geokos::test
