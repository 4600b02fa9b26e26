#pragma once

#include <geokos/surface/detail/point_batch.hpp>

// Each function takes a point array with a rank-1 output, or a grid with a rank-3 output. It runs on `exec`
// only, and may return before it has finished. It throws `Error` before it writes anything. A query that is
// not finite gives NaN, "not found" or false.

namespace geokos {

/// The distance to the nearest triangle. It is zero exactly on the surface.
template <ExecutionSpace Exec, class T, class Space, QueryPoints Points,
          impl::OutputFor<Points, double> Output>
void distance(Exec const& exec, Surface<T, Space> const& surface, Points const& points,
              std::type_identity_t<DistanceOptions<Space>> const& options, Output const& distances) {
  impl::run_point_batch("geokos::distance", exec, surface, points,
                        impl::DistanceQuery{impl::require_positive(options.max_distance)}, options.workspace,
                        distances);
}

/// The distance, negative inside.
template <ExecutionSpace Exec, class T, class Space, QueryPoints Points,
          impl::OutputFor<Points, double> Output>
void signed_distance(Exec const& exec, Surface<T, Space> const& surface, Points const& points,
                     std::type_identity_t<DistanceOptions<Space>> const& options, Output const& distances) {
  impl::run_point_batch("geokos::signed_distance", exec, surface, points,
                        impl::SignedDistanceQuery{impl::require_positive(options.max_distance)},
                        options.workspace, distances);
}

/// The closest point of the surface, into a point array, or with its details into a View of `SurfacePoint`.
template <ExecutionSpace Exec, class T, class Space, QueryPoints Points,
          impl::OutputFor<Points, SurfacePoint<double>> Output>
void closest_point(Exec const& exec, Surface<T, Space> const& surface, Points const& points,
                   std::type_identity_t<DistanceOptions<Space>> const& options, Output const& closest) {
  impl::run_point_batch("geokos::closest_point", exec, surface, points,
                        impl::ClosestPointQuery{impl::require_positive(options.max_distance)},
                        options.workspace, closest);
}

/// The closest point with the sign and the outward normal, into a View of `SignedSurfacePoint`.
template <ExecutionSpace Exec, class T, class Space, QueryPoints Points,
          impl::OutputFor<Points, SignedSurfacePoint<double>> Output>
void signed_closest_point(Exec const& exec, Surface<T, Space> const& surface, Points const& points,
                          std::type_identity_t<DistanceOptions<Space>> const& options,
                          Output const& closest) {
  impl::run_point_batch("geokos::signed_closest_point", exec, surface, points,
                        impl::SignedClosestPointQuery{impl::require_positive(options.max_distance)},
                        options.workspace, closest);
}

/// Whether each point is inside or on the surface, into a View of `bool` or of any number type.
template <ExecutionSpace Exec, class T, class Space, QueryPoints Points, impl::OutputFor<Points, bool> Output>
void contains(Exec const& exec, Surface<T, Space> const& surface, Points const& points,
              std::type_identity_t<QueryOptions<Space>> const& options, Output const& inside) {
  impl::run_point_batch("geokos::contains", exec, surface, points, impl::ContainsQuery{}, options.workspace,
                        inside);
}

/// The generalized winding number: 1 inside a closed surface that faces outward, and 0 outside it.
template <ExecutionSpace Exec, class T, class Space, QueryPoints Points,
          impl::OutputFor<Points, double> Output>
void winding_number(Exec const& exec, Surface<T, Space> const& surface, Points const& points,
                    std::type_identity_t<QueryOptions<Space>> const& options, Output const& winding) {
  impl::run_point_batch("geokos::winding_number", exec, surface, points, impl::WindingNumberQuery{},
                        options.workspace, winding);
}

// Each function again, without options.
GEOKOS_WITHOUT_OPTIONS(distance, geokos, Surface, QueryPoints)
GEOKOS_WITHOUT_OPTIONS(signed_distance, geokos, Surface, QueryPoints)
GEOKOS_WITHOUT_OPTIONS(closest_point, geokos, Surface, QueryPoints)
GEOKOS_WITHOUT_OPTIONS(signed_closest_point, geokos, Surface, QueryPoints)
GEOKOS_WITHOUT_OPTIONS(contains, geokos, Surface, QueryPoints)
GEOKOS_WITHOUT_OPTIONS(winding_number, geokos, Surface, QueryPoints)

}  // namespace geokos
