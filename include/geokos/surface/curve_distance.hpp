#pragma once

#include <geokos/surface/detail/curve/batch.hpp>

// Each function takes a planar point array with a rank-1 output, or a grid with a rank-3 output, which may
// have rank 2 if the grid has one layer. The z of a grid is ignored. It runs on `exec` only, and may return
// before it has finished. It throws `Error` before it writes anything. A query that is not finite gives NaN,
// "not found" or false.

namespace geokos {

/// The distance to the nearest segment. It is zero exactly on the curve.
template <ExecutionSpace Exec, class T, class Space, PlanarQueryPoints Points,
          impl::planar::PlanarOutputFor<Points, double> Output>
void distance(Exec const& exec, Curve<T, Space> const& curve, Points const& points,
              std::type_identity_t<DistanceOptions<Space>> const& options, Output const& distances) {
  impl::planar::run_planar_batch("geokos::distance", exec, curve, points,
                                 impl::planar::DistanceQuery{impl::require_positive(options.max_distance)},
                                 options.workspace, distances);
}

/// The distance to the boundary of the curve's region, negative inside.
template <ExecutionSpace Exec, class T, class Space, PlanarQueryPoints Points,
          impl::planar::PlanarOutputFor<Points, double> Output>
void signed_distance(Exec const& exec, Curve<T, Space> const& curve, Points const& points,
                     std::type_identity_t<DistanceOptions<Space>> const& options, Output const& distances) {
  impl::planar::run_planar_batch(
      "geokos::signed_distance", exec, curve, points,
      impl::planar::SignedDistanceQuery{impl::require_positive(options.max_distance)}, options.workspace,
      distances);
}

/// The closest point of the curve, into a planar point array, or with its details into a View of
/// `CurvePoint`.
template <ExecutionSpace Exec, class T, class Space, PlanarQueryPoints Points,
          impl::planar::PlanarOutputFor<Points, CurvePoint<double>> Output>
void closest_point(Exec const& exec, Curve<T, Space> const& curve, Points const& points,
                   std::type_identity_t<DistanceOptions<Space>> const& options, Output const& closest) {
  impl::planar::run_planar_batch(
      "geokos::closest_point", exec, curve, points,
      impl::planar::ClosestPointQuery{impl::require_positive(options.max_distance)}, options.workspace,
      closest);
}

/// The closest point of the region's boundary, with the sign and the outward normal, into a View of
/// `SignedCurvePoint`.
template <ExecutionSpace Exec, class T, class Space, PlanarQueryPoints Points,
          impl::planar::PlanarOutputFor<Points, SignedCurvePoint<double>> Output>
void signed_closest_point(Exec const& exec, Curve<T, Space> const& curve, Points const& points,
                          std::type_identity_t<DistanceOptions<Space>> const& options,
                          Output const& closest) {
  impl::planar::run_planar_batch(
      "geokos::signed_closest_point", exec, curve, points,
      impl::planar::SignedClosestPointQuery{impl::require_positive(options.max_distance)}, options.workspace,
      closest);
}

/// Whether each point is inside or on the curve, into a View of `bool` or of any number type.
template <ExecutionSpace Exec, class T, class Space, PlanarQueryPoints Points,
          impl::planar::PlanarOutputFor<Points, bool> Output>
void contains(Exec const& exec, Curve<T, Space> const& curve, Points const& points,
              std::type_identity_t<QueryOptions<Space>> const& options, Output const& inside) {
  impl::planar::run_planar_batch("geokos::contains", exec, curve, points, impl::planar::ContainsQuery{},
                                 options.workspace, inside);
}

/// The generalized winding number: 1 inside a counterclockwise loop, and 0 outside it.
template <ExecutionSpace Exec, class T, class Space, PlanarQueryPoints Points,
          impl::planar::PlanarOutputFor<Points, double> Output>
void winding_number(Exec const& exec, Curve<T, Space> const& curve, Points const& points,
                    std::type_identity_t<QueryOptions<Space>> const& options, Output const& winding) {
  impl::planar::run_planar_batch("geokos::winding_number", exec, curve, points,
                                 impl::planar::WindingNumberQuery{}, options.workspace, winding);
}

// Each function again, without options.
GEOKOS_WITHOUT_OPTIONS(distance, geokos, Curve, PlanarQueryPoints)
GEOKOS_WITHOUT_OPTIONS(signed_distance, geokos, Curve, PlanarQueryPoints)
GEOKOS_WITHOUT_OPTIONS(closest_point, geokos, Curve, PlanarQueryPoints)
GEOKOS_WITHOUT_OPTIONS(signed_closest_point, geokos, Curve, PlanarQueryPoints)
GEOKOS_WITHOUT_OPTIONS(contains, geokos, Curve, PlanarQueryPoints)
GEOKOS_WITHOUT_OPTIONS(winding_number, geokos, Curve, PlanarQueryPoints)

}  // namespace geokos
