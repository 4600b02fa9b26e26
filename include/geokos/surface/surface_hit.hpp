#pragma once

#include <geokos/core/paths.hpp>
#include <geokos/shapes/ray.hpp>
#include <geokos/surface/surface_point.hpp>

namespace geokos {

/// The intersection of a ray or a segment with a surface. For a miss, `triangle`, `tag` and `face` are -1 and
/// `t` is infinite.
template <Real T>
struct SurfaceHit : TriangleHit<T> {
  int triangle = -1;  ///< the lowest zero-based index among those that are hit there
  int tag = -1;       ///< the triangle's, from `Surface::tag_triangles`
  int face = -1;      ///< the index of the triangle's source face

  KOKKOS_INLINE_FUNCTION bool found() const { return triangle >= 0; }
};

namespace impl {

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION SurfaceHit<T> convert_result(As<SurfaceHit<T>>, SurfaceHit<double> const& from) {
  return {{T(from.t), round_weights<T>(from.barycentric), from.feature, from.facing},
          from.triangle,
          from.tag,
          from.face};
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION T convert_result(As<T>, SurfaceHit<double> const& from) {
  return T(from.t);
}

}  // namespace impl
}  // namespace geokos
