#pragma once

#include <geokos/shapes/detail/cell_map.hpp>

// Fast sufficient tests that a cell's Jacobian has one sign. Well-shaped cells pass; a NaN fails.

namespace geokos::impl {

/// The Jacobian is J (I + E), where J is its value at the center. It is regular if the 1-norm of E is
/// below 1.
KOKKOS_FORCEINLINE_FUNCTION bool passes_jacobian_filter(Hexahedron<double> const& cell) {
  CellMap<double> const map(cell);
  Vec3d const center = Vec3d::filled(0.5);
  CramerSolver<double> const solver(map.d_dr(center), map.d_ds(center), map.d_dt(center));
  auto const get_norm = [&](Vec3d term) GEOKOS_INLINE_LAMBDA {
    Vec3d const scaled = component_abs(solver.adjugate * term);
    return scaled.x + scaled.y + scaled.z;
  };
  double const rs = get_norm(map.rs + 0.5 * map.rst);
  double const rt = get_norm(map.rt + 0.5 * map.rst);
  double const st = get_norm(map.st + 0.5 * map.rst);
  double const limit = 2 * abs(solver.determinant) - 0.5 * get_norm(map.rst);
  return rs + rt < limit && rs + st < limit && rt + st < limit;
}

/// The Jacobian is a convex combination of the triple products of an edge along each of r, s and t.
KOKKOS_FORCEINLINE_FUNCTION bool passes_jacobian_filter(Wedge<double> const& cell) {
  auto const& n = cell.nodes;
  int positive_count = 0;
  int negative_count = 0;
  GEOKOS_UNROLL
  for (int pair = 0; pair < 4; ++pair) {
    int const r_start = 3 * (pair % 2);
    int const s_start = 3 * (pair / 2);
    Vec3d const normal = cross(n[r_start + 1] - n[r_start], n[s_start + 2] - n[s_start]);
    GEOKOS_UNROLL
    for (int k = 0; k < 3; ++k) {
      double const product = dot(normal, n[k + 3] - n[k]);
      positive_count += int{product > 0};
      negative_count += int{product < 0};
    }
  }
  return positive_count == 12 || negative_count == 12;
}

/// The corners of the base decide the sign.
KOKKOS_FORCEINLINE_FUNCTION bool passes_jacobian_filter(Pyramid<double> const& cell) {
  auto const& n = cell.nodes;
  int positive_count = 0;
  int negative_count = 0;
  GEOKOS_UNROLL
  for (int k = 0; k < 4; ++k) {
    double const product = dot(cross(n[(k + 1) % 4] - n[k], n[(k + 3) % 4] - n[k]), n[4] - n[k]);
    positive_count += int{product > 0};
    negative_count += int{product < 0};
  }
  return positive_count == 4 || negative_count == 4;
}

}  // namespace geokos::impl
