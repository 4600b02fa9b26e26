#pragma once

#include <geokos/core/error.hpp>
#include <geokos/math/transform.hpp>
#include <geokos/surface/surface_point.hpp>

namespace geokos::impl {

/// The pose of a rigid body. Queries are transformed to body coordinates, and results to world coordinates.
struct Pose {
  AffineTransform<double> forward;
  Mat3d backward = Mat3d::identity();
  bool is_moved = false;

  /// This pose, and then `transform`.
  template <Real T>
  Pose compose(RigidTransform<T> const& transform) const {
    auto const get_row = [&](int i) { return vec3_cast<double>(transform.rotation.rows[i]); };
    AffineTransform<double> const next{Mat3d::from_rows(get_row(0), get_row(1), get_row(2)),
                                       vec3_cast<double>(transform.translation)};
    Mat3d const residual = next.linear * transpose(next.linear) - Mat3d::identity();
    constexpr double tolerance = 256 * roundoff<float>;
    if (!(norm(residual.rows[0]) + norm(residual.rows[1]) + norm(residual.rows[2]) < tolerance &&
          determinant(next.linear) > 0 && is_finite(next.translation)))
      throw_error(Errc::invalid_argument, "the transform is not a rotation and a finite translation");
    AffineTransform<double> composed =
        AffineTransform<double>{orthonormalize(next.linear), next.translation} * forward;
    composed.linear = orthonormalize(composed.linear);
    return {composed, inverse(composed.linear), true};
  }

  /// The order of rounding is fixed, so that every kernel maps a restart point to the same body point.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d to_body(Vec3d p) const {
    if (!is_moved) return p;
    p -= forward.translation;
    return {fused_dot(backward.rows[0], p), fused_dot(backward.rows[1], p), fused_dot(backward.rows[2], p)};
  }
  KOKKOS_FORCEINLINE_FUNCTION Vec3d direction_to_body(Vec3d d) const { return is_moved ? backward * d : d; }
  KOKKOS_FORCEINLINE_FUNCTION Vec3d to_world(Vec3d p) const { return is_moved ? forward(p) : p; }

  KOKKOS_FORCEINLINE_FUNCTION Vec3d direction_to_world(Vec3d d) const {
    return is_moved ? forward.linear * d : d;
  }

  /// Transforms the point and the normal of a point query's result, where it has them.
  template <class Result>
  KOKKOS_FORCEINLINE_FUNCTION Result result_to_world(Result result) const {
    if constexpr (std::derived_from<Result, SurfacePoint<double>>) {
      if (!result.found()) return result;
      result.point = to_world(result.point);
    }
    if constexpr (std::same_as<Result, SignedSurfacePoint<double>>)
      result.normal = direction_to_world(result.normal);
    return result;
  }

  /// A box that contains every point of the body that `to_world` maps into `box`.
  KOKKOS_INLINE_FUNCTION Box<double> to_body(Box<double> const& box) const {
    return is_moved ? transform_box(box, backward, to_body(box.center())) : box;
  }
  KOKKOS_INLINE_FUNCTION Box<double> to_world(Box<double> const& box) const {
    return is_moved ? transform_box(box, forward.linear, forward(box.center())) : box;
  }

 private:
  /// The nearest rotation, by Newton-Schulz steps, each of which squares the residual. A matrix that is
  /// orthonormal to the precision of `double` is unchanged.
  static Mat3d orthonormalize(Mat3d matrix) {
    for (int step = 0; step < 3; ++step) {
      Mat3d const residual = matrix * transpose(matrix) - Mat3d::identity();
      if (max(max(max_norm(residual.rows[0]), max_norm(residual.rows[1])), max_norm(residual.rows[2])) <=
          16 * roundoff<double>)
        break;
      matrix = matrix - 0.5 * (residual * matrix);
    }
    return matrix;
  }

  KOKKOS_INLINE_FUNCTION Box<double> transform_box(Box<double> const& box, Mat3d const& rotation,
                                                   Vec3d center) const {
    if (box.is_empty()) return {};
    Vec3d const half = box.extent() / 2;
    Vec3d radius{dot(component_abs(rotation.rows[0]), half), dot(component_abs(rotation.rows[1]), half),
                 dot(component_abs(rotation.rows[2]), half)};
    radius += 128 * roundoff<double> * (max_norm(half) + max_norm(center) + max_norm(forward.translation));
    if (!are_finite(center, radius))
      return {Vec3d::filled(-infinity<double>), Vec3d::filled(infinity<double>)};
    return {center - radius, center + radius};
  }
};

}  // namespace geokos::impl
