#pragma once

#include "tutorial.hpp"

/// Particles on a helix of radius 1/4 about the axis of the duct [0, 4] x [0, 1] x [0, 1].
inline Points seed_particles(Exec const& exec, int count) {
  Points const particles("particles", count);
  Kokkos::parallel_for(
      "seed", Kokkos::RangePolicy(exec, 0, count), KOKKOS_LAMBDA(int i) {
        double const x = 4 * (i + 0.5) / count;
        Vec3d const arm = geokos::rotate(Vec3d{0, 0.25, 0}, Vec3d::unit_x(), 5 * x);
        geokos::store(particles, i, Vec3d{x, 0.5, 0.5} + arm);
      });
  return particles;
}
