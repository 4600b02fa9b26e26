#pragma once

#include <cmath>
#include <vector>

#include <geokos/surface/surface_options.hpp>
#include <geokos/surface/surface_point.hpp>

#include "backends.hpp"
#include "meshes.hpp"

namespace geokos::test {

/// The results of every surface query at one point.
struct QueryResult : SignedSurfacePoint<double> {
  double signed_value;  ///< from `signed_distance`
  double winding;
  bool contained;
};

/// Runs every query at every point, as a batch and inside a kernel, and expects bitwise identical results. It
/// is instantiated once, because the searches are slow to compile.
template <class Exec>
std::vector<QueryResult> run_all_queries(Exec const& exec, Mesh const& mesh, std::vector<Vec3d> const& points,
                                         double max_distance = HUGE_VAL, InsideRule rule = InsideRule::solid);

/// The same under `InsideRule::winding_number`.
template <class Exec>
std::vector<QueryResult> run_winding_queries(Exec const& exec, Mesh const& mesh,
                                             std::vector<Vec3d> const& points,
                                             double max_distance = HUGE_VAL) {
  return run_all_queries(exec, mesh, points, max_distance, InsideRule::winding_number);
}

template <class Exec>
QueryResult run_all_queries_at(Exec const& exec, Mesh const& mesh, Vec3d p,
                               InsideRule rule = InsideRule::solid) {
  return run_all_queries(exec, mesh, {p}, HUGE_VAL, rule)[0];
}

/// Expects `results` to match brute force: the nearest triangle and its distance bit for bit, and the
/// winding number and sign wherever brute force is accurate enough. `oriented_mesh` is the mesh expected
/// after orientation repair.
void expect_brute_force(std::vector<QueryResult> const& results, Mesh const& mesh,
                        std::vector<Vec3d> const& points, Mesh const& oriented_mesh);

template <class Exec>
void expect_brute_force(Exec const& exec, Mesh const& mesh, std::vector<Vec3d> const& points) {
  expect_brute_force(run_winding_queries(exec, mesh, points), mesh, points, mesh);
}

/// Equal, or both NaN.
inline bool are_identical(double a, double b) {
  return a == b || (std::isnan(a) && std::isnan(b));
}

inline bool are_identical(Vec3d a, Vec3d b) {
  return are_identical(a.x, b.x) && are_identical(a.y, b.y) && are_identical(a.z, b.z);
}

inline bool are_identical(SurfacePoint<double> const& a, SurfacePoint<double> const& b) {
  auto const get_weights = [](auto const& hit) {
    return Vec3d{hit.barycentric[0], hit.barycentric[1], hit.barycentric[2]};
  };
  return are_identical(a.point, b.point) && are_identical(a.distance, b.distance) &&
         are_identical(get_weights(a), get_weights(b)) && a.triangle == b.triangle && a.feature == b.feature;
}

}  // namespace geokos::test
