#pragma once

#include <geokos/shapes/closest_on_segment.hpp>
#include <geokos/shapes/detail/cell_map.hpp>

namespace geokos::impl {

/// The z component of a x b.
KOKKOS_FORCEINLINE_FUNCTION double cross_xy(Vec3d a, Vec3d b) {
  return a.x * b.y - a.y * b.x;
}

/// The reference coordinates (r, s, 0) of a point in or on a triangle (a, b, d), whose c equals d, or a
/// bilinear quadrilateral (a, b, c, d), which may be concave or degenerate. All z are 0.
GEOKOS_OUT_OF_LINE_FUNCTION inline Vec3d find_planar_coordinates(Vec3d p, Vec3d a, Vec3d b, Vec3d c, Vec3d d,
                                                                 bool is_triangle) {
  double const factor = get_scale(b - a, c - a, d - a).factor;
  Vec3d const target = (p - a) * factor;
  Vec3d const along_r = (b - a) * factor;
  Vec3d const along_s = (d - a) * factor;
  Vec3d const twist = is_triangle ? Vec3d{} : (c - d) * factor - along_r;
  auto const get_residual = [&](Vec3d at) {
    return target - (at.x * along_r + at.y * (along_s + at.x * twist));
  };
  Vec3d best{};
  double min_residual = infinity<double>;
  auto const try_candidate = [&](Vec3d at) {
    at = clamp_to_reference_cell(is_triangle ? CellKind::wedge : CellKind::hexahedron, at);
    if (double const residual = max_norm(get_residual(at)); residual < min_residual) {
      min_residual = residual;
      best = at;
    }
    return min_residual <= 8 * roundoff<double>;
  };

  // The point is on the line of constant r where k2 r^2 + k1 r + k0 = 0.
  double const k0 = cross_xy(target, along_s);
  double const k1 = cross_xy(target, twist) - cross_xy(along_r, along_s);
  double const k2 = cross_xy(twist, along_r);
  double const root = sqrt(max(k1 * k1 - 4 * k0 * k2, 0.0));
  double const q = -(k1 + (k1 < 0 ? -root : root)) / 2;
  for (int candidate = 0; candidate < 2; ++candidate) {
    double const r = candidate == 0 ? k0 / q : q / k2;
    Vec3d const line = along_s + r * twist;
    if (try_candidate({r, dot(target - r * along_r, line) / squared_norm(line), 0})) return best;
  }

  // Near a double root, Newton's method recovers the digits that the square root lost.
  Vec3d at = best;
  for (int iteration = 0; iteration < 8; ++iteration) {
    Vec3d const d_dr = along_r + at.y * twist;
    Vec3d const d_ds = along_s + at.x * twist;
    Vec3d const residual = get_residual(at);
    at += Vec3d{cross_xy(residual, d_ds), cross_xy(d_dr, residual), 0} / cross_xy(d_dr, d_ds);
    if (try_candidate(at)) return best;
  }

  // In a cell of no area, the point is on an edge.
  auto const get_fraction = [&](Vec3d from, Vec3d to) {
    return closest_point_on_segment(p, from, to).fraction;
  };
  double const on_bc = get_fraction(b, c);
  try_candidate({get_fraction(a, b), 0, 0});
  try_candidate({0, get_fraction(a, d), 0});
  try_candidate({is_triangle ? 1 - on_bc : 1, on_bc, 0});
  try_candidate({get_fraction(d, c), 1, 0});
  return best;
}

}  // namespace geokos::impl
