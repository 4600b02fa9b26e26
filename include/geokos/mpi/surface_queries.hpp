#pragma once

#include <geokos/mpi/surface.hpp>
#include <geokos/surface/distance.hpp>

// Each function is collective, and fences `exec`. A rank passes its own points, which may lie anywhere or be
// empty, and gets their results. An error on any rank is thrown on all, before any writes its output.

namespace geokos::mpi {

/// The optional arguments of a distance query: `{.max_distance = 0.1}`.
struct DistanceOptions {
  /// The half-width of a narrow band. Beyond it, a distance is this value with the correct sign.
  double max_distance = impl::infinity<double>;
};

/// The distance to the nearest triangle of any rank.
template <ExecutionSpace Exec, class T, class Space, PointArray Points, impl::OutputArray<double> Output>
void distance(Exec const& exec, Surface<T, Space> const& surface, Points const& points,
              DistanceOptions const& options, Output const& distances) {
  impl::DistanceQuery const query{options.max_distance};
  surface.impl_state().run_query("geokos::distance", exec, points, query, distances);
}

/// The distance, negative inside.
template <ExecutionSpace Exec, class T, class Space, PointArray Points, impl::OutputArray<double> Output>
void signed_distance(Exec const& exec, Surface<T, Space> const& surface, Points const& points,
                     DistanceOptions const& options, Output const& distances) {
  impl::SignedDistanceQuery const query{options.max_distance};
  surface.impl_state().run_query("geokos::signed_distance", exec, points, query, distances);
}

/// The closest point of the surface, into a point array, or with its details into a View of `SurfacePoint`.
template <ExecutionSpace Exec, class T, class Space, PointArray Points,
          impl::OutputArray<SurfacePoint<double>> Output>
void closest_point(Exec const& exec, Surface<T, Space> const& surface, Points const& points,
                   DistanceOptions const& options, Output const& closest) {
  impl::GlobalClosestPointQuery const query{options.max_distance, surface.impl_state().owned.global_indices};
  surface.impl_state().run_query("geokos::closest_point", exec, points, query, closest);
}

/// Whether each point is inside or on the surface, into a View of `bool` or of any number type.
template <ExecutionSpace Exec, class T, class Space, PointArray Points, impl::OutputArray<bool> Output>
void contains(Exec const& exec, Surface<T, Space> const& surface, Points const& points,
              Output const& inside) {
  surface.impl_state().run_query("geokos::contains", exec, points, impl::ContainsQuery{}, inside);
}

/// The generalized winding number. On an open surface, each point visits every rank that has boundary edges.
template <ExecutionSpace Exec, class T, class Space, PointArray Points, impl::OutputArray<double> Output>
void winding_number(Exec const& exec, Surface<T, Space> const& surface, Points const& points,
                    Output const& winding) {
  surface.impl_state().run_query("geokos::winding_number", exec, points, impl::WindingNumberQuery{}, winding);
}

// The distance functions again, without options.
GEOKOS_WITHOUT_OPTIONS(distance, mpi, Surface, PointArray)
GEOKOS_WITHOUT_OPTIONS(signed_distance, mpi, Surface, PointArray)
GEOKOS_WITHOUT_OPTIONS(closest_point, mpi, Surface, PointArray)

}  // namespace geokos::mpi
