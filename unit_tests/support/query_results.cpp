#include <geokos/surface/distance.hpp>

#include "brute_force.hpp"
#include "library_meshes.hpp"
#include "query_results.hpp"

namespace geokos::test {
namespace {

struct QueryOutputs {
  SignedSurfacePoint<double> signed_closest;
  SurfacePoint<double> closest;
  double distance, signed_distance, winding;
  bool contained;
};

struct RunQueriesInKernel {
  SurfaceQuery<double> query;
  double max_distance;

  KOKKOS_FUNCTION QueryOutputs operator()(Vec3d p) const {
    return {query.signed_closest_point(p, max_distance),
            query.closest_point(p, max_distance),
            query.distance(p, max_distance),
            query.signed_distance(p, max_distance),
            query.winding_number(p),
            query.contains(p)};
  }
};

bool outputs_match(QueryOutputs const& a, QueryOutputs const& b) {
  return are_identical(a.signed_closest, b.signed_closest) &&
         are_identical(a.signed_closest.normal, b.signed_closest.normal) &&
         a.signed_closest.sign == b.signed_closest.sign && are_identical(a.closest, b.closest) &&
         are_identical(a.distance, b.distance) && are_identical(a.signed_distance, b.signed_distance) &&
         are_identical(a.winding, b.winding) && a.contained == b.contained;
}

/// Under `InsideRule::solid`, signed queries ignore buried faces, so they may measure further.
bool is_consistent(QueryOutputs const& a, InsideRule rule) {
  bool const may_be_buried =
      rule == InsideRule::solid && a.closest.found() &&
      a.signed_closest.distance >= a.distance - 1e-14 * std::max(a.distance, max_norm(a.closest.point));
  return (may_be_buried || are_identical(a.signed_closest, a.closest)) &&
         are_identical(a.closest.distance, a.distance) &&
         are_identical(a.signed_closest.signed_distance(), a.signed_distance) &&
         a.contained == (a.signed_distance <= 0);
}

}  // namespace

template <class Exec>
std::vector<QueryResult> run_all_queries(Exec const& exec, Mesh const& mesh, std::vector<Vec3d> const& points,
                                         double max_distance, InsideRule rule) {
  auto const surface = make_surface(exec, mesh, {rule});
  auto const in_kernel =
      map_in_kernel<QueryOutputs>(exec, points, RunQueriesInKernel{surface.query(), max_distance});

  // Small batches are not sorted, and form no packets, so the points are repeated.
  std::vector<Vec3d> repeated = points;
  while (!points.empty() &&
         (std::ssize(repeated) < impl::TuningFor<Exec>::min_sorted_query_count ||
          !impl::TuningFor<Exec>::are_queries_dense(std::ssize(repeated), surface.triangle_count())))
    repeated.insert(repeated.end(), points.begin(), points.end());
  auto const batch = to_device(exec, repeated);
  std::size_t const n = repeated.size();
  DistanceOptions<typename Exec::memory_space> const options{.max_distance = max_distance};
  auto const signed_closest = collect_output<SignedSurfacePoint<double>>(
      exec, n, [&](auto const& out) { signed_closest_point(exec, surface, batch, options, out); });
  auto const closest = collect_output<SurfacePoint<double>>(
      exec, n, [&](auto const& out) { closest_point(exec, surface, batch, options, out); });
  auto const distances =
      collect_output<double>(exec, n, [&](auto const& out) { distance(exec, surface, batch, options, out); });
  auto const values = collect_output<double>(
      exec, n, [&](auto const& out) { signed_distance(exec, surface, batch, options, out); });
  auto const windings =
      collect_output<double>(exec, n, [&](auto const& out) { winding_number(exec, surface, batch, out); });
  auto const contained =
      collect_output<int>(exec, n, [&](auto const& out) { contains(exec, surface, batch, out); });
  auto const unrepeated_values = collect_output<double>(exec, points.size(), [&](auto const& out) {
    signed_distance(exec, surface, to_device(exec, points), options, out);
  });

  std::vector<QueryResult> results;
  for (std::size_t i = 0; i < points.size(); ++i) {
    QueryOutputs const outputs{signed_closest[i], closest[i],  distances[i],
                               values[i],         windings[i], contained[i] != 0};
    EXPECT_TRUE(outputs_match(outputs, in_kernel[i]))
        << "batch and kernel differ at " << testing::PrintToString(points[i]);
    EXPECT_TRUE(is_consistent(outputs, rule) && are_identical(unrepeated_values[i], values[i]))
        << "the batch functions differ at " << testing::PrintToString(points[i]);
    results.push_back({signed_closest[i], values[i], windings[i], outputs.contained});
  }
  return results;
}

#define GEOKOS_INSTANTIATE(backend, function)                                                                \
  template std::vector<QueryResult> function(Kokkos::backend const&, Mesh const&, std::vector<Vec3d> const&, \
                                             double, InsideRule);
GEOKOS_EACH_BACKEND(GEOKOS_INSTANTIATE, run_all_queries)

void expect_brute_force(std::vector<QueryResult> const& results, Mesh const& mesh,
                        std::vector<Vec3d> const& points, Mesh const& oriented_mesh) {
  for (std::size_t i = 0; i < points.size(); ++i) {
    SCOPED_TRACE(testing::PrintToString(points[i]));
    auto const nearest = find_nearest_brute_force(mesh, points[i]);
    ASSERT_EQ(results[i].distance, nearest.distance);
    ASSERT_EQ(results[i].triangle, nearest.triangle);
    ASSERT_NEAR(norm(results[i].normal), 1, 1e-15);

    auto const [a, b, c] = mesh.triangles[nearest.triangle];
    if (nearest.distance <=
        1e-8 * (norm(mesh.vertices[b] - mesh.vertices[a]) + norm(mesh.vertices[c] - mesh.vertices[a])))
      continue;
    double const winding = sum_winding_number(oriented_mesh, points[i]);
    ASSERT_NEAR(results[i].winding, winding, 1e-8);
    if (std::abs(std::abs(winding) - 0.5) > 1e-8) {
      ASSERT_EQ(results[i].sign, std::abs(winding) > 0.5 ? -1 : 1) << "winding number " << winding;
    }
  }
}

}  // namespace geokos::test
