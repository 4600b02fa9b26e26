#pragma once

#include <geokos/bvh/detail/error_bounds.hpp>
#include <geokos/math/norm.hpp>
#include <geokos/shapes/box.hpp>

namespace geokos::impl {

/// Maps points to BVH space: floats, with the mesh inside [-1, 1]^3 and its densest part near the origin,
/// where floats are finest. Those coordinates prune a search, and never decide a result.
struct BvhTransform {
  Vec3d origin{};
  double inverse_unit = 1;
  double unit = 1;  ///< a power of two

  BvhTransform() = default;
  BvhTransform(Box<double> const& box, Vec3d dense_point) : origin(closest_point_in_box(dense_point, box)) {
    double const extent = max(max_norm(box.low - origin), max_norm(box.high - origin));
    auto const scale = get_scale(2 * (extent > 0 ? extent : max(max_norm(origin), 1.0)));
    inverse_unit = scale.factor;
    unit = scale.inverse_factor;
  }

  /// The unit in which squared distances from p to the mesh are compared, so that they cannot overflow.
  KOKKOS_FORCEINLINE_FUNCTION Scale<double> get_unit_at(Vec3d p) const {
    return get_scale(max(max_norm(p - origin), unit));
  }

  /// Not yet rounded to float.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(Vec3d p) const { return (p - origin) * inverse_unit; }

  /// An upper bound on a length in BVH space, clamped to `max_coordinate`.
  KOKKOS_FORCEINLINE_FUNCTION float round_length_up(double length) const {
    return float(min(length * inverse_unit, +max_coordinate) * (1 + conversion_margin));
  }

  /// Clamps each coordinate to [-limit, limit] and rounds it. Both steps are monotonic.
  KOKKOS_FORCEINLINE_FUNCTION Vec3f round_point(Vec3d p, double limit = 2) const {
    return vec3_cast<float>(closest_point_in_box((*this)(p), {Vec3d::filled(-limit), Vec3d::filled(limit)}));
  }
};

}  // namespace geokos::impl
