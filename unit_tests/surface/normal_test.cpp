#include <geokos/math/norm.hpp>
#include <geokos/surface/distance.hpp>

#include "support/library_meshes.hpp"
#include "support/query_results.hpp"

namespace geokos::test {

BACKEND_TEST(Normal, OutwardOnFacesEdgesAndVertices) {
  auto const points = make_lattice(2);
  for (Mesh const& mesh : {make_cube(1), flip_mesh(make_cube(2))}) {
    auto const results = run_all_queries(exec, mesh, points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (max_norm(points[i]) < 1) continue;
      Vec3d const p = points[i],
                  offset = p - component_min(component_max(p, Vec3d::filled(-1)), Vec3d::filled(1));
      Vec3d const expected =
          max_norm(p) > 1 ? offset : Vec3d{std::trunc(p.x), std::trunc(p.y), std::trunc(p.z)};
      ASSERT_LT(norm(results[i].normal - normalized(expected)), 1e-14) << testing::PrintToString(p);
    }
  }
}

BACKEND_TEST(Normal, OutwardAtEveryDistance) {
  Random random(25);
  Mesh const ball = make_sphere(10);
  for (double const spread : {0.0, 1e-16, 1e-13, 1e-10, 0.1}) {
    for (QueryResult const& result :
         run_all_queries(exec, merge_meshes(ball, transform_mesh(flip_mesh(ball), 0.5)),
                         sample_near_surface(ball, random, 100, spread))) {
      ASSERT_GT(dot(result.normal, normalized(result.point)), 0.98);
    }
  }
  // A cavity's normal points into its void.
  EXPECT_EQ(run_all_queries_at(exec, merge_meshes(make_cube(), transform_mesh(flip_mesh(make_cube()), 0.5)),
                               {0.5, 0.1, 0.2})
                .normal,
            (Vec3d{-1, 0, 0}));
}

BACKEND_TEST(Normal, RepeatedFace) {
  for (std::size_t const count : {500, 1000000}) {
    Mesh mesh{{{0, 0, 0}, {4, 0, 0}, {0, 4, 3}}, {}};
    mesh.triangles.resize(count, {0, 1, 2});
    auto const surface = make_surface(exec, mesh, {InsideRule::side});
    auto const results = collect_output<SignedSurfacePoint<double>>(exec, 1, [&](auto const& out) {
      signed_closest_point(exec, surface, to_device(exec, std::vector<Vec3d>{{1, 1, 0.75}}), out);
    });
    EXPECT_LT(norm(results[0].normal - Vec3d{0, -0.6, 0.8}), 1e-15) << count;
  }
}

}  // namespace geokos::test
