#pragma once

#include <geokos/core/detail/output.hpp>
#include <geokos/shapes/closest_on_triangle.hpp>

namespace geokos {

/// The point of a surface nearest to a query. If there is none within the maximum distance, `triangle`, `tag`
/// and `face` are -1, `distance` is that maximum and the rest is NaN. For a query that is not finite,
/// `distance` is NaN too.
template <Real T>
struct SurfacePoint {
  Vec3<T> point;
  T distance;
  Kokkos::Array<T, 3> barycentric;  ///< the weights of the triangle's corners, in the caller's order
  int triangle;                     ///< the lowest zero-based index among the nearest
  Feature feature;
  int tag = -1;   ///< the triangle's, from `Surface::tag_triangles`
  int face = -1;  ///< the index of the triangle's source face

  KOKKOS_INLINE_FUNCTION bool found() const { return triangle >= 0; }
};

template <Real T>
struct SignedSurfacePoint : SurfacePoint<T> {
  /// The outward unit normal: the gradient of the signed distance or, on the surface, the angle-weighted mean
  /// normal of the triangles that meet there.
  Vec3<T> normal;
  int sign;  ///< -1 inside, +1 outside, and 0 on the surface or for a query that is not finite

  KOKKOS_INLINE_FUNCTION T signed_distance() const { return sign < 0 ? -this->distance : this->distance; }
};

namespace impl {

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<T, 3> round_weights(Kokkos::Array<double, 3> const& weights) {
  return {T(weights[0]), T(weights[1]), T(weights[2])};
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> convert_result(As<Vec3<T>>, SurfacePoint<double> const& from) {
  return vec3_cast<T>(from.point);
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION SurfacePoint<T> convert_result(As<SurfacePoint<T>>,
                                                           SurfacePoint<double> const& from) {
  return {vec3_cast<T>(from.point),
          T(from.distance),
          round_weights<T>(from.barycentric),
          from.triangle,
          from.feature,
          from.tag,
          from.face};
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION SignedSurfacePoint<T> convert_result(As<SignedSurfacePoint<T>>,
                                                                 SignedSurfacePoint<double> const& from) {
  return {convert_result(As<SurfacePoint<T>>{}, from), vec3_cast<T>(from.normal), from.sign};
}

}  // namespace impl
}  // namespace geokos
