#pragma once

#include <geokos/math/projection.hpp>
#include <geokos/math/rotation.hpp>

namespace geokos {

/// The map p -> linear * p + translation. The default is the identity.
template <Real T>
struct AffineTransform {
  Mat3<T> linear = Mat3<T>::identity();
  Vec3<T> translation{};

  /// Maps a point. Each component is within 4u (|row| |p| + |translation|).
  /// A direction d maps to `linear * d`.
  KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<T> operator()(Vec3<T> p) const {
    return linear * p + translation;
  }

  /// First `inner`, then `outer`.
  KOKKOS_FORCEINLINE_FUNCTION friend constexpr AffineTransform operator*(AffineTransform const& outer,
                                                                         AffineTransform const& inner) {
    return {outer.linear * inner.linear, outer(inner.translation)};
  }
};

/// A rotation and then a translation. The default is the identity. It converts to an `AffineTransform`.
template <Real T>
struct RigidTransform {
  Mat3<T> rotation = Mat3<T>::identity();
  Vec3<T> translation{};

  // NOLINTNEXTLINE(google-explicit-constructor): every rigid transform is an affine one
  KOKKOS_FORCEINLINE_FUNCTION constexpr operator AffineTransform<T>() const {
    return {rotation, translation};
  }

  KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<T> operator()(Vec3<T> p) const {
    return rotation * p + translation;
  }

  /// First `inner`, then `outer`.
  KOKKOS_FORCEINLINE_FUNCTION friend constexpr RigidTransform operator*(RigidTransform const& outer,
                                                                        RigidTransform const& inner) {
    return {outer.rotation * inner.rotation, outer(inner.translation)};
  }
};

/// It has the error of `inverse(linear)`, and is non-finite if that inverse is.
template <Real T>
KOKKOS_INLINE_FUNCTION constexpr AffineTransform<T> inverse(AffineTransform<T> const& transform) {
  Mat3<T> const linear = inverse(transform.linear);
  return {linear, -(linear * transform.translation)};
}

template <Real T>
KOKKOS_INLINE_FUNCTION constexpr RigidTransform<T> inverse(RigidTransform<T> const& transform) {
  Mat3<T> const rotation = transpose(transform.rotation);
  return {rotation, -(rotation * transform.translation)};
}

/// The rotation about the line through `point` along `axis`.
template <Real T>
KOKKOS_INLINE_FUNCTION RigidTransform<T> rotation_about_line(Vec3<T> point, Vec3<T> axis,
                                                             std::type_identity_t<T> angle) {
  Mat3<T> const rotation = rotation_matrix(axis, angle);
  return {rotation, point - rotation * point};
}

/// The reflection in the plane through `point` with that normal.
template <Real T>
KOKKOS_INLINE_FUNCTION AffineTransform<T> mirror_in_plane(Vec3<T> point, Vec3<T> normal) {
  return {mirror_matrix(normal), 2 * parallel_component(point, normal)};
}

}  // namespace geokos
