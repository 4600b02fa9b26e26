#pragma once

#include <geokos/c/surface.h>
#include <geokos/surface/surface_point.hpp>

#include "arguments.hpp"
#include "c_arrays.hpp"
#include "proxy_array.hpp"

// NOLINTBEGIN(misc-unconventional-assign-operator): a proxy is a reference, not a value.
namespace geokos::bindings {

/// A reference to element `i` of the output arrays of a closest-point call.
struct ClosestPointProxy {
  struct Arrays : geokos_closest {
    double* normals;
    int base;
  } arrays;
  std::int64_t i;

  KOKKOS_FORCEINLINE_FUNCTION void operator=(SurfacePoint<double> const& result) const {
    if (arrays.points != nullptr) store(result.point, arrays.points + 3 * i);
    if (arrays.distances != nullptr) arrays.distances[i] = result.distance;
    if (arrays.triangles != nullptr) arrays.triangles[i] = result.triangle + arrays.base;
    if (arrays.barycentric != nullptr) store(result.barycentric, arrays.barycentric + 3 * i);
    if (arrays.features != nullptr) arrays.features[i] = static_cast<int>(result.feature);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator=(SignedSurfacePoint<double> const& result) const {
    SurfacePoint<double> with_sign = result;
    with_sign.distance = result.signed_distance();
    *this = with_sign;
    if (arrays.normals != nullptr) store(result.normal, arrays.normals + 3 * i);
  }
};

/// `Result` is `SurfacePoint<double>` or `SignedSurfacePoint<double>`.
template <class Result, class Exec>
ProxyArray<Result, ClosestPointProxy, Exec> wrap_closest(Exec const&, geokos_closest const* closest,
                                                         double* normals, int base, std::int64_t count) {
  check_not_null("closest", closest);
  return {{{check_optional<Exec>("closest points", closest->points, count),
            check_optional<Exec>("distances", closest->distances, count),
            check_optional<Exec>("triangles", closest->triangles, count),
            check_optional<Exec>("barycentric", closest->barycentric, count),
            check_optional<Exec>("features", closest->features, count)},
           check_optional<Exec>("normals", normals, count),
           base},
          count};
}

}  // namespace geokos::bindings
// NOLINTEND(misc-unconventional-assign-operator)
