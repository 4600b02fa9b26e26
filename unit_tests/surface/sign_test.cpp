#include <numbers>

#include <geokos/math/norm.hpp>

#include "support/brute_force.hpp"
#include "support/query_results.hpp"

namespace geokos::test {

BACKEND_TEST(Sign, ExactWithinRoundingOfAClosedSurface) {
  Random random(20);
  for (Mesh const& mesh :
       {make_torus(7, 5), transform_mesh(make_sphere(2), 0.1, {1e3, 0.3, -7}), make_octahedron()}) {
    for (double const spread : {0.0, 2e-16, 1e-12}) {
      auto const points = sample_near_surface(mesh, random, 70, spread);
      auto const results = run_all_queries(exec, mesh, points);
      for (std::size_t i = 0; i < points.size(); ++i) {
        ASSERT_EQ(impl::sign(results[i].signed_value), classify_point_exactly(mesh, points[i]))
            << testing::PrintToString(points[i]);
      }
    }
  }
}

BACKEND_TEST(Sign, GridPointsOnFacesEdgesAndVertices) {
  auto const points = make_lattice(4);
  auto const in_cube = run_all_queries(exec, make_cube(4), points),
             in_octahedron = run_all_queries(exec, make_octahedron(), points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    Vec3d const size = component_abs(points[i]);
    double const depth = max_norm(size) - 1;
    ASSERT_DOUBLE_EQ(in_cube[i].signed_value, depth < 0 ? depth : norm(component_max(size - 1, Vec3d{})));
    ASSERT_EQ(in_octahedron[i].sign, impl::sign(size.x + size.y + size.z - 1));
  }
}

BACKEND_TEST(Sign, InwardUnweldedOverlappingAndNested) {
  Random random(21);
  Mesh const ball = make_sphere(5);
  for (Mesh const& mesh : {flip_mesh(ball), unweld_mesh(make_torus(20, 10)),
                           merge_meshes(ball, transform_mesh(make_cube(2), 0.7, {0.5, 0.2, 0.1})),
                           merge_meshes(ball, ball), merge_meshes(ball, transform_mesh(flip_mesh(ball), 0.5)),
                           merge_meshes(transform_mesh(ball, 0.5, {-1, 0, 0}),
                                        transform_mesh(flip_mesh(ball), 0.5, {1, 0, 0}))}) {
    expect_brute_force(exec, mesh, random.next_points(300, 1.3));
  }
}

BACKEND_TEST(Sign, LongObliqueTriangles) {
  Random random(26);
  Mesh pipe = make_torus(400, 3);
  for (Vec3d& v : pipe.vertices) v += v.z * Vec3d{4, 3, 5};
  expect_brute_force(exec, pipe, sample_near_surface(pipe, random, 300, 0.1));
}

BACKEND_TEST(Sign, OpenSurfaces) {
  Random random(22);
  Mesh bowl = make_sphere(8);
  bowl.triangles.resize(bowl.triangles.size() / 2);
  Mesh cracked = unweld_mesh(make_sphere(10));
  for (Vec3d& v : cracked.vertices) v += 1e-3 * random.next_vector();
  for (Mesh const& mesh :
       {bowl, merge_meshes(bowl, bowl), cracked, remove_triangles(make_torus(30, 14), random, 200),
        flip_mesh(remove_triangles(make_sphere(6), random, 20))}) {
    expect_brute_force(exec, mesh, random.next_points(300, 1.3));
    expect_brute_force(exec, mesh, sample_near_surface(mesh, random, 100, 1e-4));
    expect_brute_force(exec, mesh, sample_near_surface(mesh, random, 100, 1e-7));
  }
}

BACKEND_TEST(Sign, RaysAlongTheBoundaryAndPointsInAHole) {
  Random random(23);
  Mesh open_box = make_cube(2);
  open_box.triangles.resize(open_box.triangles.size() - 16);
  for (Mesh const& mesh :
       {open_box, remove_triangles(make_cube(2), random, 9), remove_triangles(make_octahedron(), random, 2)})
    expect_brute_force(exec, mesh, make_lattice(2));
}

BACKEND_TEST(Sign, FlippedFacesAreRepaired) {
  Random random(24);
  Mesh const ball = make_sphere(5);
  for (Mesh const& oriented :
       {ball, unweld_mesh(ball), merge_meshes(ball, transform_mesh(flip_mesh(ball), 0.6)),
        remove_triangles(make_torus(20, 10), random, 4)}) {
    Mesh misoriented = oriented;
    for (auto& triangle : misoriented.triangles) {
      if (random.next_int(0, 3) == 0) std::swap(triangle.y, triangle.z);
    }
    auto const points = random.next_points(200, 1.2);
    expect_brute_force(run_winding_queries(exec, misoriented, points), misoriented, points, oriented);
  }
}

BACKEND_TEST(Sign, MajorityIsByAreaNotByCount) {
  // A flat tetrahedron has a large base, and two of its three sides are flipped.
  Mesh const mesh{{{0, 0, 0}, {9, 0, 0}, {0, 9, 0}, {0.1, 0.1, 0.2}},
                  {{0, 3, 1}, {0, 2, 3}, {0, 2, 1}, {1, 2, 3}}};
  EXPECT_EQ(run_all_queries_at(exec, mesh, {0.2, 0.2, 0.05}, InsideRule::winding_number).winding, 1);
  EXPECT_EQ(run_all_queries_at(exec, flip_mesh(mesh), {0.2, 0.2, 0.05}, InsideRule::winding_number).winding,
            -1);
}

BACKEND_TEST(Sign, OppositeDuplicatesCancel) {
  EXPECT_EQ(run_all_queries_at(exec, merge_meshes(make_cube(), flip_mesh(make_cube())), {0.5, 0, 0},
                               InsideRule::winding_number)
                .signed_value,
            0.5);
  // Two cubes share a face. It bounds nothing, but is still the nearest triangle.
  QueryResult const result =
      run_all_queries_at(exec, merge_meshes(make_cube(), transform_mesh(make_cube(), 1, {2, 0, 0})),
                         {1.25, 0, 0}, InsideRule::winding_number);
  EXPECT_EQ(result.signed_value, -0.25);
  EXPECT_EQ(result.winding, 1);
}

BACKEND_TEST(Sign, ZerosOfEitherSignWeld) {
  Mesh mesh = unweld_mesh(make_octahedron());
  for (std::size_t i = 0; i < 3; ++i) mesh.vertices[i] = -(Vec3d{} - mesh.vertices[i]);
  std::swap(mesh.triangles[0].x, mesh.triangles[0].y);
  EXPECT_EQ(run_all_queries_at(exec, mesh, {0.1, 0.2, 0.3}, InsideRule::winding_number).winding, 1);
}

}  // namespace geokos::test
