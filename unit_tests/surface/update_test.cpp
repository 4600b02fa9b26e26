#include <geokos/surface/distance.hpp>

#include "first_hits.hpp"
#include "support/library_meshes.hpp"
#include "support/recorder.hpp"

namespace geokos::test {
namespace {

template <class Exec, class SurfaceType>
std::vector<SignedSurfacePoint<double>> find_signed_closest(Exec const& exec, SurfaceType const& surface,
                                                            std::vector<Vec3d> const& points) {
  return collect_output<SignedSurfacePoint<double>>(exec, points.size(), [&](auto const& out) {
    signed_closest_point(exec, surface, to_device(exec, points), out);
  });
}

BACKEND_TEST(Update, SurfaceMatchesARebuiltOne) {
  Random random(612);
  auto const bend = [](Vec3d p) { return Vec3d{p.x + 0.1 * p.z * p.z, p.y, p.z + 0.1 * p.x} + 30; };
  for (Mesh mesh : {make_torus(30, 20), remove_triangles(unweld_mesh(make_sphere(6)), random, 9)}) {
    auto surface = make_surface(exec, mesh, {InsideRule::winding_number});
    auto const copy = surface;
    for (int const motion : {0, 1, 2}) {
      for (Vec3d& p : mesh.vertices)
        p = motion == 0 ? bend(p) : motion == 1 ? p + 1e-6 * random.next_vector() : p + random.next_vector();
      auto const vertices = to_device(exec, mesh.vertices);
      Recording const recording = record_events(exec, [&] { surface.update(exec, vertices); });
      EXPECT_EQ(recording.violations, "");
      EXPECT_EQ(recording.allocated_bytes > 0, motion == 2 || (motion == 1 && !surface.is_closed()));
      auto non_finite = mesh.vertices;
      non_finite[7].z = NAN;
      EXPECT_TRUE(fails_with(Errc::non_finite_vertex, "vertex 7",
                             [&] { surface.update(exec, to_device(exec, non_finite)); }));

      auto const points = random.next_points(300, 1.5, Vec3d::filled(30));
      auto const found = find_signed_closest(exec, copy, points),
                 expected = find_signed_closest(exec, make_surface(exec, mesh, {InsideRule::winding_number}),
                                                points);
      for (std::size_t i = 0; i < points.size(); ++i) {
        ASSERT_EQ(found[i].triangle, expected[i].triangle);
        ASSERT_EQ(found[i].signed_distance(), expected[i].signed_distance());
      }
    }
  }
}

BACKEND_TEST(Update, TransformedSurfaceMatchesAMovedOne) {
  Random random(613);
  auto const first = rotation_about_line<double>({1, 2, 3}, {1, 1, -2}, 0.7),
             second = rotation_about_line<double>({0, 1, 0}, {3, 0, 1}, 2.0);
  Mesh mesh = make_torus(20, 12);
  auto const transformed = make_surface(exec, mesh).transformed(first).transformed(second);
  for (Vec3d& p : mesh.vertices) p = second(first(p));
  auto const moved = make_surface(exec, mesh);
  auto const points = random.next_points(600, 1.5, moved.bounds().center());
  auto const found = find_signed_closest(exec, transformed, points),
             expected = find_signed_closest(exec, moved, points);
  Rays const rays{to_device(exec, points), to_device(exec, random.next_points(600, 1))};
  auto const hits = find_first_hits(exec, transformed, rays, points.size()),
             expected_hits = find_first_hits(exec, moved, rays, points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    ASSERT_NEAR(found[i].signed_distance(), expected[i].signed_distance(), 1e-13);
    ASSERT_LE(max_norm(found[i].point - expected[i].point) + max_norm(found[i].normal - expected[i].normal),
              1e-10);
    ASSERT_TRUE(transformed.bounds().contains(found[i].point));
    ASSERT_EQ(hits[i].triangle, expected_hits[i].triangle);
  }
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "rotation",
                         [&] { transformed.transformed(RigidTransform<double>{2 * first.rotation}); }));
}

/// Updates `surface` to the vertices of `mesh`, and returns whether that allocated memory.
template <class Exec, class SurfaceType>
bool update_and_detect_allocation(Exec const& exec, SurfaceType& surface, Mesh const& mesh) {
  auto const vertices = to_device(exec, mesh.vertices);
  return record_events(exec, [&] { surface.update(exec, vertices); }).allocated_bytes > 0;
}

BACKEND_TEST(Update, ClosingAFlippedLidWeldsAndRepairsIt) {
  for (InsideRule const rule : {InsideRule::solid, InsideRule::winding_number, InsideRule::side}) {
    for (int const unused_count : {0, 5000}) {
      Random random(614);
      Mesh closed = unweld_mesh(transform_mesh(make_cube(), 0.5, Vec3d::filled(0.5)));
      for (Vec3d const& p : random.next_points(unused_count, 1)) closed.vertices.push_back(p);
      Mesh ajar = closed;
      for (auto& corners : ajar.triangles) {
        if (ajar.vertices[corners.x].z + ajar.vertices[corners.y].z + ajar.vertices[corners.z].z != 3)
          continue;
        std::swap(corners.x, corners.y);
        for (int k = 0; k < 3; ++k) ajar.vertices[corners[k]].z += 0.01;
      }
      auto surface = make_surface(exec, ajar, {rule});
      EXPECT_FALSE(surface.is_closed());
      EXPECT_TRUE(update_and_detect_allocation(exec, surface, closed));
      EXPECT_TRUE(surface.is_closed());
      // Only a solid that needs no repair is refitted.
      EXPECT_EQ(update_and_detect_allocation(exec, surface, closed), rule == InsideRule::solid);
      EXPECT_NEAR(find_signed_closest(exec, surface, {{0.5, 0.5, 0.9}})[0].signed_distance(), -0.1, 1e-15);
    }
  }
}

BACKEND_TEST(Update, RepairFollowsTheMajorityByArea) {
  // The first three faces of a tetrahedron face outward, and the last one faces inward.
  Mesh const tetrahedron{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                         {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 3, 2}}};
  // Two triangles in the plane z = 9. The first faces up, and the second faces down.
  Mesh mesh =
      merge_meshes(tetrahedron, {{{0, 0, 9}, {0, 1, 9}, {-1, 0, 9}, {0.5, 0, 9}}, {{0, 1, 2}, {0, 1, 3}}});
  auto surface = make_surface(exec, mesh, {InsideRule::side});
  double previous_width = 0.5;
  for (double const width : {0.9, 1.1, 1.2, 0.8}) {
    mesh.vertices.back().x = width;
    EXPECT_EQ(update_and_detect_allocation(exec, surface, mesh), (width > 1) != (previous_width > 1))
        << width;
    auto const found = find_signed_closest(exec, surface, {{-0.1, 0.1, 10}, {0.1, 0.1, 10}, {0.3, 0.3, 0.3}});
    EXPECT_EQ(found[0].sign, width > 1 ? -1 : 1);
    EXPECT_EQ(found[1].sign, width > 1 ? -1 : 1);
    EXPECT_EQ(found[2].sign, -1);
    previous_width = width;
  }
}

BACKEND_TEST(Update, TransformedCopyIsRejected) {
  Mesh const cube = make_cube();
  auto const surface = make_surface(exec, cube);
  auto moved = surface.transformed(RigidTransform<double>{Mat3d::identity(), {5, 0, 0}});
  auto const vertices = to_device(exec, transform_mesh(cube, 1, {5, 0, 0}).vertices);
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "transformed", [&] { moved.update(exec, vertices); }));
  EXPECT_EQ(find_signed_closest(exec, surface, {{0.5, 0, 0}})[0].signed_distance(), -0.5);
}

BACKEND_TEST(Update, ComposedFloatRotationsStayRigid) {
  auto const step = rotation_about_line<float>({0, 0, 0}, {1, 2, 3}, 0.001F);
  auto surface = make_surface(exec, make_octahedron());
  for (int i = 0; i < 100000; ++i) surface = surface.transformed(step);
  Random random(615);
  auto points = random.next_points(50, 3);
  points[0] = {};
  auto const found = find_signed_closest(exec, surface, points);
  EXPECT_NEAR(norm(found[0].point), 1 / std::sqrt(3.0), 1e-14);
  for (std::size_t i = 0; i < points.size(); ++i)
    ASSERT_NEAR(found[i].distance, norm(found[i].point - points[i]), 1e-13);
}

BACKEND_TEST(Update, FloatBoundsRoundOutward) {
  Mesh const cube = make_cube();
  Surface<float, typename Exec::memory_space> const surface(exec, to_device(exec, cube.vertices),
                                                            io::to_view(exec, cube.triangles));
  EXPECT_EQ(surface.bounds().high, Vec3f::filled(1));
  Random random(616);
  for (Vec3d const& offset : random.next_points(50, 100)) {
    Box<float> const box = surface.transformed(RigidTransform<double>{Mat3d::identity(), offset}).bounds();
    Box<double> const widened{vec3_cast<double>(box.low), vec3_cast<double>(box.high)};
    ASSERT_TRUE(widened.contains(offset - 1) && widened.contains(offset + 1));
    ASSERT_LT(max_norm(widened.extent() - 2), 2e-5);
  }
}

}  // namespace
}  // namespace geokos::test
