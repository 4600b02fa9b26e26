#include <geokos/io/to_surface.hpp>
#include <geokos/surface/boundary_surface.hpp>
#include <geokos/surface/distance.hpp>

#include "first_hits.hpp"
#include "support/library_meshes.hpp"

namespace geokos::test {
namespace {

/// Expects `tags` and `faces` at the triangles that closest points and rays from random origins report.
template <class Exec, class SurfaceType>
void expect_tags(Exec const& exec, SurfaceType const& surface, std::vector<int> const& tags,
                 std::vector<int> const& faces) {
  Random random(620);
  int const count = 100;
  auto const origins = to_device(exec, random.next_points(count, 1));
  auto const expect_result = [&](auto const& result) {
    EXPECT_EQ(result.tag, result.found() ? tags[result.triangle] : -1);
    EXPECT_EQ(result.face, result.found() ? faces[result.triangle] : -1);
  };
  for (auto const& closest : collect_output<SurfacePoint<float>>(exec, count, [&](auto const& out) {
         closest_point(exec, surface, origins, {.max_distance = 0.5}, out);
       }))
    expect_result(closest);
  Rays const rays{origins, to_device(exec, random.next_points(count, 1))};
  for (Hit const& hit : find_first_hits(exec, surface, rays, count)) expect_result(hit);
  for (Hit const& hit : to_host(exec, all_hits(exec, surface, rays).values)) expect_result(hit);
}

BACKEND_TEST(Tags, SurviveUpdatesAndTransforms) {
  Random random(621);
  Mesh mesh = shuffle_triangles(make_cube(3), random);
  auto surface = make_surface(exec, mesh);
  std::vector<int> tags(mesh.triangles.size()), faces;
  for (int i = 0; i < surface.triangle_count(); ++i) faces.push_back(i);
  expect_tags(exec, surface, tags, faces);

  std::size_t const untagged_bytes = surface.bytes();
  for (int& tag : tags) tag = random.next_int(0, 1000);
  surface.tag_triangles(exec, to_device(exec, tags));
  expect_tags(exec, surface, tags, faces);
  EXPECT_GE(surface.bytes(), untagged_bytes + 8 * tags.size());

  for (int& face : faces) face = random.next_int(0, 1000);
  surface.tag_triangles(exec, to_device(exec, faces), to_device(exec, faces));
  surface.tag_triangles(exec, to_device(exec, tags));
  expect_tags(exec, surface, tags, faces);

  // Each error leaves the tags unchanged.
  std::vector<std::int64_t> invalid(tags.size());
  for (std::int64_t const value : {std::int64_t{-1}, std::int64_t{1} << 31}) {
    invalid[7] = value;
    auto const values = to_device(exec, invalid);
    EXPECT_TRUE(
        fails_with(Errc::invalid_argument, "triangle 7", [&] { surface.tag_triangles(exec, values); }));
    EXPECT_TRUE(fails_with(Errc::invalid_argument, "faces",
                           [&] { surface.tag_triangles(exec, to_device(exec, faces), values); }));
  }
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "tags",
                         [&] { surface.tag_triangles(exec, to_device(exec, std::vector{1})); }));

  // The first update refits. The second separates welded vertices, and so rebuilds.
  for (double const noise : {0.0, 0.01}) {
    for (Vec3d& p : mesh.vertices) p = 0.5 * p + noise * random.next_vector();
    surface.update(exec, io::to_view(exec, mesh.vertices, "nodes"));
    expect_tags(exec, surface, tags, faces);
  }
  RigidTransform<double> const transform{Mat3d::from_rows({0, -1, 0}, {1, 0, 0}, {0, 0, 1}), {0.25, 0, 0}};
  auto const moved = surface.transformed(transform);
  expect_tags(exec, moved, tags, faces);

  auto const query = moved.query();
  std::vector<int> const indices{0, 17, surface.triangle_count() - 1, -1, surface.triangle_count()};
  auto const triangles = map_in_kernel<Triangle<double>>(
      exec, indices, KOKKOS_LAMBDA(int index) { return query.get_triangle(index); });
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(triangles[i].a, transform(mesh.vertices[mesh.triangles[indices[i]].x]));
    EXPECT_EQ(triangles[i].b, transform(mesh.vertices[mesh.triangles[indices[i]].y]));
    EXPECT_EQ(triangles[i].c, transform(mesh.vertices[mesh.triangles[indices[i]].z]));
  }
  EXPECT_FALSE(is_finite(triangles[3].a) || is_finite(triangles[4].a));
}

BACKEND_TEST(Tags, FromNamedGroups) {
  io::Mesh mesh;
  mesh.nodes = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}};
  mesh.elements[2] = {{0, 3, 7, 10, 13}, {0, 1, 4, 0, 3, 2, 1, 1, 2, 4, 2, 3, 4}, {7, 7, 3, 9}, {}};
  mesh.groups = {{2, 3, "inlet", {1, 2}}, {2, 7, "wall", {0, 1}}, {2, 9, "outlet", {3}}};
  auto const selected = io::triangulate_groups(mesh, {"inlet", "wall"});
  EXPECT_EQ(selected.triangles, (std::vector<Vec3<int>>{{0, 3, 2}, {0, 2, 1}, {1, 2, 4}, {0, 1, 4}}));
  expect_tags(exec, io::to_surface(exec, selected), {3, 3, 3, 7}, {1, 1, 2, 0});
  expect_tags(exec, io::to_surface(exec, io::triangulate_groups(mesh)), {7, 7, 7, 3, 9}, {0, 1, 1, 2, 3});
  EXPECT_TRUE(
      fails_with(Errc::invalid_argument, "\"lid\"", [&] { io::triangulate_groups(mesh, {"wall", "lid"}); }));
}

BACKEND_TEST(Tags, BoundarySurfaceReportsMeshFaces) {
  // A pyramid, and a tetrahedron on one of its sides.
  auto const nodes =
      to_device(exec, std::vector<Vec3d>{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {0, -1, 0}});
  MixedConnectivity const cells(exec, to_device(exec, std::vector{0, 5, 9}),
                                to_device(exec, std::vector{0, 1, 2, 3, 4, 0, 1, 4, 5}), 6);
  auto const faces = extract_faces(exec, nodes, cells);
  auto const offsets = to_host(exec, faces.offsets);
  auto const neighbors = to_host(exec, faces.neighbor);
  std::vector<int> expected;
  for (int face = 0; face < std::ssize(neighbors); ++face) {
    if (neighbors[face] < 0)
      expected.insert(expected.end(), offsets[face + 1] - offsets[face] == 3 ? 1 : 4, face);
  }
  ASSERT_EQ(expected.size(), 10U);
  expect_tags(exec, boundary_surface(exec, nodes, faces), std::vector<int>(10), expected);
}

}  // namespace
}  // namespace geokos::test
