#pragma once

#include <geokos/math/vec3.hpp>

namespace geokos::impl {

/// A rigid transform to local coordinates.
struct Frame {
  float rows[3][4];  ///< the direction of each local axis, and an offset

  /// `origin` is given along the new axes.
  KOKKOS_FORCEINLINE_FUNCTION static Frame from_axes(Vec3f x, Vec3f y, Vec3f z, Vec3f origin = {}) {
    return {{{x.x, x.y, x.z, -origin.x}, {y.x, y.y, y.z, -origin.y}, {z.x, z.y, z.z, -origin.z}}};
  }

  template <class Float>
  KOKKOS_FORCEINLINE_FUNCTION Vec3<Float> operator()(Vec3<Float> const& p) const {
    auto const project = [&](float const(&row)[4]) GEOKOS_INLINE_LAMBDA {
      return p.x * row[0] + (p.y * row[1] + (p.z * row[2] + row[3]));
    };
    return {project(rows[0]), project(rows[1]), project(rows[2])};
  }

  /// The direction of a local axis.
  KOKKOS_FORCEINLINE_FUNCTION Vec3f get_axis(int i) const { return {rows[i][0], rows[i][1], rows[i][2]}; }

  /// An axis of BVH space, in local coordinates.
  KOKKOS_FORCEINLINE_FUNCTION Vec3f get_column(int i) const { return {rows[0][i], rows[1][i], rows[2][i]}; }

  /// A direction, in local coordinates.
  template <class Float>
  KOKKOS_FORCEINLINE_FUNCTION Vec3<Float> to_local(Vec3<Float> const& d) const {
    auto const project = [&](float const(&row)[4])
                             GEOKOS_INLINE_LAMBDA { return d.x * row[0] + d.y * row[1] + d.z * row[2]; };
    return {project(rows[0]), project(rows[1]), project(rows[2])};
  }

  /// The inverse of `to_local`.
  KOKKOS_FORCEINLINE_FUNCTION Vec3f from_local(Vec3f local) const {
    return local.x * get_axis(0) + local.y * get_axis(1) + local.z * get_axis(2);
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec3f get_origin() const { return -from_local(get_column(3)); }
};

}  // namespace geokos::impl
