#pragma once

#include <geokos/math/angle.hpp>
#include <geokos/surface/detail/inside.hpp>

namespace geokos::impl {

KOKKOS_FORCEINLINE_FUNCTION bool is_in_contact(TriangleClosestPoint<double> const& closest) {
  return max_norm(closest.scaled_offset) <= contact_distance;
}

/// The angle that a triangle covers around its point with these barycentric `weights`.
KOKKOS_INLINE_FUNCTION double get_covered_angle(Kokkos::Array<Vec3d, 3> const& corners,
                                                Kokkos::Array<double, 3> const& weights) {
  for (int i = 0; i < 3; ++i) {
    if (weights[i] >= 1 - contact_distance)
      return angle(corners[(i + 1) % 3] - corners[i], corners[(i + 2) % 3] - corners[i]);
  }
  return pi<double> * (min(min(weights[0], weights[1]), weights[2]) <= contact_distance ? 1 : 2);
}

/// A sum of weighted unit normals. It is in fixed point, so that the traversal order does not matter, and in
/// two words, so that 2^31 terms cannot overflow it.
class NormalSum {
 public:
  /// `weight` is an angle, up to 2 pi.
  KOKKOS_INLINE_FUNCTION void add(Kokkos::Array<Vec3d, 3> const& corners, double weight) {
    auto const term = vec3_cast<std::int64_t>(unit_normal(corners[0], corners[1], corners[2]) *
                                              (weight * power_of_two<double, 52>));
    Vec3<std::int64_t> const high{term.x / radix, term.y / radix, term.z / radix};
    high_ += high;
    low_ += term - high * +radix;
  }

  KOKKOS_INLINE_FUNCTION Vec3d get() const {
    return vec3_cast<double>(high_) * double{radix} + vec3_cast<double>(low_);
  }

  /// Whether the normals cancel, to rounding.
  KOKKOS_INLINE_FUNCTION bool is_negligible() const { return max_norm(get()) <= power_of_two<double, 20>; }

 private:
  static constexpr std::int64_t radix = 1 << 26;

  Vec3<std::int64_t> high_{};
  Vec3<std::int64_t> low_{};
};

/// The pseudonormal of Baerentzen and Aanaes (2005) at a point of the surface, by the orientation of the
/// triangles. `nearest` is the sorted index of the nearest triangle.
GEOKOS_OUT_OF_LINE_FUNCTION inline Vec3d compute_front_normal(TriangleBvh<Obb> mesh, BvhTransform to_bvh,
                                                              Vec3d p, int nearest) {
  NormalSum sum;
  auto const origin = get_ray_origins(make_packet(p), to_bvh);
  for_each_triangle_within(mesh, origin.point, origin.error_bound, [&](int sorted_index) {
    auto const corners = mesh.get_oriented(sorted_index);
    auto const closest = find_closest_on_triangle(p, corners[0], corners[1], corners[2], 1.0);
    if (is_in_contact(closest)) sum.add(corners, get_covered_angle(corners, closest.barycentric));
  });

  // If the normals cancel, use that of the nearest triangle, and if that is zero, any direction.
  auto const corners = mesh.get_oriented(nearest);
  return orthonormal_basis(sum.is_negligible() ? unit_normal(corners[0], corners[1], corners[2]) : sum.get())
      .normal;
}

/// The same pseudonormal, oriented outward.
GEOKOS_OUT_OF_LINE_FUNCTION inline Vec3d compute_pseudonormal(SurfaceData surface, Vec3d p, int nearest) {
  Vec3d const normal = compute_front_normal(surface.mesh, surface.to_bvh, p, nearest);
  auto const corners = surface.mesh.get_oriented(nearest);

  // The triangles may all face inward, so classify a point on each side.
  double const size = get_scale(corners[0] - p, corners[1] - p, corners[2] - p).inverse_factor;
  double const step = max(normal_probe_step * size, 8 * roundoff<double> * max_norm(p));
  Mask inside = 0;
  for (int side = 0; side < 2; ++side)
    inside |= classify_by_winding(surface, make_packet(p + normal * (side == 0 ? step : -step)), 1, 0.0F)
              << side;
  return inside == 1 ? -normal : normal;
}

}  // namespace geokos::impl
