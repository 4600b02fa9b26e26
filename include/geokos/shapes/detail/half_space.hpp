#pragma once

#include <geokos/math/orientation.hpp>

// A half-space has `get_height(p)`, which is negative inside, and `snap(p)`, which moves a rounded point onto
// its plane if that is possible. A polytope that crosses the plane by at most `tolerance` only touches it.

namespace geokos::impl {

/// The points behind the plane through a, b and c, which turn counterclockwise as seen from the front.
template <Real T>
class PlaneHalfSpace {
 public:
  static constexpr T tolerance = 0;

  KOKKOS_INLINE_FUNCTION PlaneHalfSpace(Vec3<T> a, Vec3<T> b, Vec3<T> c)
      : a_(a), b_(b), c_(c), normal_(cross_accurate(b - a, c - a)) {
    normal_ *= get_scale(max_norm(normal_)).factor;
  }

  KOKKOS_INLINE_FUNCTION T get_height(Vec3<T> p) const {
    return T(orient3d(a_, b_, c_, p)) * max(abs(dot(normal_, p - a_)), +min_normal<T>);
  }

  KOKKOS_INLINE_FUNCTION Vec3<T> snap(Vec3<T> p) const { return p; }

 private:
  Vec3<T> a_, b_, c_, normal_;
};

/// The points on one side of a plane that is normal to an axis.
template <Real T>
struct AxisHalfSpace {
  static constexpr T tolerance = 0;

  int axis;
  T bound;
  bool is_upper_bound;

  KOKKOS_INLINE_FUNCTION T get_height(Vec3<T> p) const {
    return is_upper_bound ? p[axis] - bound : bound - p[axis];
  }

  KOKKOS_INLINE_FUNCTION Vec3<T> snap(Vec3<T> p) const {
    p[axis] = bound;
    return p;
  }
};

/// A half-space whose heights are rounded. That changes a volume only by rounding, at a fraction of the cost.
struct RoundedHalfSpace {
  Vec3d normal;
  double offset;
  double tolerance;

  /// The points behind the plane through `point`.
  KOKKOS_FORCEINLINE_FUNCTION static RoundedHalfSpace from_point(Vec3d point, Vec3d normal,
                                                                 double tolerance) {
    return {normal, dot(normal, point), tolerance};
  }

  /// The error of a height along u x v. `extent` bounds the coordinates of the plane's point and of all
  /// others.
  KOKKOS_FORCEINLINE_FUNCTION static double get_tolerance(Vec3d u, Vec3d v, Vec3d extent) {
    return 8 * roundoff<double> * permanent(u, v, extent);
  }

  KOKKOS_FORCEINLINE_FUNCTION double get_height(Vec3d p) const { return dot(normal, p) - offset; }
  KOKKOS_FORCEINLINE_FUNCTION Vec3d snap(Vec3d p) const { return p; }
};

/// The point at height 0 between two points. It is `outer` itself if that has the height 0.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> interpolate_crossing(Vec3<T> inner, T inner_height, Vec3<T> outer,
                                                         T outer_height) {
  return multiply_add(outer_height / (outer_height - inner_height), inner - outer, outer);
}

}  // namespace geokos::impl
