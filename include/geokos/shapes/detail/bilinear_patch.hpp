#pragma once

#include <geokos/math/norm.hpp>

namespace geokos::impl {

/// The surface a + u (b - a) + v (d - a) + u v (a - b + c - d), for u and v in [0, 1].
struct BilinearPatch {
  Vec3d a, b, c, d;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_twist() const { return (c - b) - (d - a); }
  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_u_tangent(double v) const { return (b - a) + v * get_twist(); }
  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_v_tangent(double u) const { return (d - a) + u * get_twist(); }

  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_point(double u, double v) const {
    return a + (u * (b - a) + v * get_v_tangent(u));
  }
};

/// A point of a patch, and the unit normal there.
struct PatchPoint {
  Vec3d point;
  Vec3d normal;
};

/// The closest point of a convex patch to a point `p` near it, by Gauss-Newton iteration.
GEOKOS_OUT_OF_LINE_FUNCTION inline PatchPoint project_onto_patch(Vec3d p, BilinearPatch const& patch) {
  constexpr int max_iteration_count = 12;
  constexpr double step_tolerance = 0x1p-30;
  double const factor = get_scale(patch.b - patch.a, patch.c - patch.a, patch.d - patch.a).factor;
  BilinearPatch const local{
      {}, (patch.b - patch.a) * factor, (patch.c - patch.a) * factor, (patch.d - patch.a) * factor};
  Vec3d const target = (p - patch.a) * factor;
  double u = 0.5;
  double v = 0.5;
  Vec3d normal{};
  for (int iteration = 0; iteration < max_iteration_count; ++iteration) {
    Vec3d const u_tangent = local.get_u_tangent(v);
    Vec3d const v_tangent = local.get_v_tangent(u);
    Vec3d const residual = target - local.get_point(u, v);
    Vec3d const area = cross(u_tangent, v_tangent);
    if (!(squared_norm(area) > 0)) break;
    normal = area;
    double const u_step = dot(cross(residual, v_tangent), area) / squared_norm(area);
    double const v_step = dot(cross(u_tangent, residual), area) / squared_norm(area);
    double const next_u = clamp(u + u_step, 0.0, 1.0);
    double const next_v = clamp(v + v_step, 0.0, 1.0);
    double const step = abs(next_u - u) + abs(next_v - v);
    u = next_u;
    v = next_v;
    if (step < step_tolerance) break;
  }
  return {patch.get_point(u, v), normalized(normal)};
}

}  // namespace geokos::impl
