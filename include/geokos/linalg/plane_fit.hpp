#pragma once

#include <optional>

#include <geokos/linalg/detail/plane_fitting.hpp>
#include <geokos/topology/connectivity.hpp>

namespace geokos::linalg {

/// The least-squares plane of a set of points.
template <Real T>
struct PlaneFit {
  Vec3<T> centroid;
  /// A unit vector whose largest component is positive, or zero if the points are exactly collinear.
  Vec3<T> normal;
  /// The root mean square offsets along the principal axes, the largest first. The last is along the normal.
  Vec3<T> spread;
};

/// Fits `point(0)` to `point(count - 1)`, in a kernel or on the host. It is computed in double. If a point is
/// not finite, every field is NaN. With no points, the centroid is NaN and the rest is zero.
template <class PointOf>
KOKKOS_INLINE_FUNCTION auto fit_plane(int count, PointOf const& point) {
  return impl::fit_points<PlaneFit<typename decltype(Vec3(point(0)))::value_type>>([&](auto const& visit) {
    for (int k = 0; k < count; ++k) visit(impl::widen(point(k)));
  });
}

// In the batch functions, row i of `neighbors` holds the point indices of fit i, or -1 for none. They
// validate the indices before they write anything, and may return before `exec` has finished.

template <class View>
concept PlaneFitArray = ArrayOfRank<View, 1> && (std::same_as<typename View::value_type, PlaneFit<float>> ||
                                                 std::same_as<typename View::value_type, PlaneFit<double>>);

/// `fit_plane` of each row's points.
template <ExecutionSpace Exec, PointArray Points, IndexArray Neighbors, PlaneFitArray Fits>
GEOKOS_LAUNCHER void fit_planes(Exec const& exec, Points const& points, Neighbors const& neighbors,
                                Fits const& fits) {
  impl::Index const count = impl::validate_fit_arguments(exec, points, neighbors, fits);
  Kokkos::parallel_for(
      "geokos::linalg::fit_planes", impl::make_range(exec, count), KOKKOS_LAMBDA(impl::Index row) {
        fits(row) = impl::fit_row<typename Fits::value_type>(points, neighbors, row);
      });
}

/// The optional arguments of `point_normals`: `{.viewpoint = scanner}`.
struct NormalOptions {
  /// The normals face this point. Without one, the largest component of each is positive.
  std::optional<Vec3d> viewpoint;
};

/// The normal of each row's fit.
template <ExecutionSpace Exec, PointArray Points, IndexArray Neighbors, PointArray Normals>
GEOKOS_LAUNCHER void point_normals(Exec const& exec, Points const& points, Neighbors const& neighbors,
                                   NormalOptions const& options, Normals const& normals) {
  bool const has_viewpoint = options.viewpoint.has_value();
  Vec3d const viewpoint = options.viewpoint.value_or(Vec3d{});
  if (!is_finite(viewpoint)) impl::throw_error(Errc::invalid_argument, "options.viewpoint is not finite");
  impl::Index const count = impl::validate_fit_arguments(exec, points, neighbors, normals);
  Kokkos::parallel_for(
      "geokos::linalg::point_normals", impl::make_range(exec, count), KOKKOS_LAMBDA(impl::Index row) {
        auto const fit = impl::fit_row<PlaneFit<double>>(points, neighbors, row);
        bool const faces_away = has_viewpoint && dot(fit.normal, viewpoint - fit.centroid) < 0;
        store(normals, row, vec3_cast<ScalarOf<Normals>>(faces_away ? -fit.normal : fit.normal));
      });
}

template <ExecutionSpace Exec, PointArray Points, IndexArray Neighbors, PointArray Normals>
void point_normals(Exec const& exec, Points const& points, Neighbors const& neighbors,
                   Normals const& normals) {
  linalg::point_normals(exec, points, neighbors, {}, normals);
}

}  // namespace geokos::linalg
