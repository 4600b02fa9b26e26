#pragma once

#include <geokos/surface/surface_point.hpp>

namespace geokos::mpi {

/// `geokos::SurfacePoint`, with the caller's global index for the triangle.
template <Real T>
struct SurfacePoint {
  Vec3<T> point;
  T distance;
  Kokkos::Array<T, 3> barycentric;
  std::int64_t triangle;
  Feature feature;

  KOKKOS_INLINE_FUNCTION bool found() const { return triangle >= 0; }
};

}  // namespace geokos::mpi

namespace geokos::impl {

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> convert_result(As<Vec3<T>>, mpi::SurfacePoint<double> const& from) {
  return vec3_cast<T>(from.point);
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION mpi::SurfacePoint<T> convert_result(As<mpi::SurfacePoint<T>>,
                                                                mpi::SurfacePoint<double> const& from) {
  auto const& [point, distance, barycentric, triangle, feature] = from;
  return {vec3_cast<T>(point), T(distance), round_weights<T>(barycentric), triangle, feature};
}

}  // namespace geokos::impl
