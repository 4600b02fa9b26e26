#include <algorithm>
#include <numbers>

#include <geokos/arrays/surface_integrals.hpp>
#include <geokos/io/to_view.hpp>
#include <geokos/math/transform.hpp>
#include <geokos/topology/check_surface.hpp>

#include "support/batches.hpp"
#include "support/meshes.hpp"

namespace geokos::test {

/// A prism of height 2 over an L of three unit squares: two concave hexagons and six rectangles.
VolumeMesh make_l_prism() {
  VolumeMesh prism;
  for (double const z : {0.0, 2.0})
    prism.nodes.insert(prism.nodes.end(), {{2, 0, z}, {2, 1, z}, {1, 1, z}, {1, 2, z}, {0, 2, z}, {0, 0, z}});
  prism.cells.add({5, 4, 3, 2, 1, 0});
  prism.cells.add({7, 8, 9, 10, 11, 6});
  for (int i = 0; i < 6; ++i) prism.cells.add({i, (i + 1) % 6, (i + 1) % 6 + 6, i + 6});
  return prism;
}

BACKEND_TEST(SurfaceMeasures, ConcavePolygons) {
  auto const [points, polygons] = make_l_prism();
  auto const vertices = to_device(exec, points);
  auto const faces = make_mixed_connectivity(exec, polygons, points.size());
  EXPECT_EQ(collect_output<double>(exec, 8, [&](auto const& out) { areas(exec, vertices, faces, out); }),
            (std::vector<double>{3, 3, 2, 2, 2, 2, 4, 4}));
  EXPECT_EQ(
      collect_output<Vec3d>(exec, 8, [&](auto const& out) { area_vectors(exec, vertices, faces, out); })[0],
      (Vec3d{0, 0, -3}));
  EXPECT_EQ(collect_output<Vec3d>(exec, 8, [&](auto const& out) { normals(exec, vertices, faces, out); })[1],
            (Vec3d{0, 0, 1}));
  auto const centroids =
      collect_output<Vec3d>(exec, 8, [&](auto const& out) { face_centroids(exec, vertices, faces, out); });
  EXPECT_LT(norm(centroids[1] - Vec3d{5.0 / 6, 5.0 / 6, 2}) + norm(centroids[2] - Vec3d{2, 0.5, 1}), 1e-15);
  auto const at_vertices =
      collect_output<Vec3d>(exec, 12, [&](auto const& out) { vertex_normals(exec, vertices, faces, out); });
  EXPECT_LT(
      norm(at_vertices[5] + normalized(Vec3d{1, 1, 1})) + norm(at_vertices[8] - normalized(Vec3d{1, 1, 3})),
      1e-14);
  EXPECT_EQ(total_area(exec, vertices, faces), 22);
  EXPECT_NEAR(enclosed_volume(exec, vertices, faces), 6, 1e-14);
  EXPECT_TRUE(check_surface(exec, vertices, faces).is_closed);
}

BACKEND_TEST(SurfaceMeasures, RotatedBoxFarFromTheOrigin) {
  // A box of 2 x 4 x 6. The rotation has small integers over 3, so a factor of 3 keeps every vertex exact.
  Mat3d const rotation = Mat3d::from_rows({1, -2, 2}, {2, -1, -2}, {2, 2, 1});
  Vec3d const center{1e8, -3e7, 100000000.125};
  Mesh box = make_cube(16);
  for (Vec3d& v : box.vertices) v = rotation * (v * Vec3d{1, 2, 3}) + center;
  auto const vertices = io::to_view(exec, box.vertices);
  auto const triangles = io::to_view(exec, box.triangles);
  auto const solid = mass_properties(exec, vertices, triangles);
  double const volume = 48 * 27;
  EXPECT_DOUBLE_EQ(total_area(exec, vertices, triangles), 88 * 9);
  EXPECT_EQ(solid.volume, volume);
  EXPECT_EQ(solid.center, center);
  Mat3d const error = solid.inertia - rotation *
                                          Mat3d::diagonal(Vec3d{16 + 36, 4 + 36, 4 + 16} * volume / 12) *
                                          transpose(rotation);
  EXPECT_LT(norm(error.rows[0]) + norm(error.rows[1]) + norm(error.rows[2]), 1e-9);
  EXPECT_EQ(enclosed_volume(exec, vertices, io::to_view(exec, flip_mesh(box).triangles)), -volume);

  Mesh const corner = transform_mesh(
      {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}}, 1,
      Vec3d::filled(100000000.125));
  EXPECT_EQ(enclosed_volume(exec, io::to_view(exec, corner.vertices), io::to_view(exec, corner.triangles)),
            1.0 / 6);
}

BACKEND_TEST(SurfaceMeasures, VertexNormalsOfTriangles) {
  // At a corner of a cube, the triangles of each side sum to a right angle, for any triangulation.
  Mesh welded_cube = make_cube(1);
  for (auto& triangle : welded_cube.triangles) {
    for (int k = 0; k < 3; ++k)
      triangle[k] =
          static_cast<int>(std::ranges::find(welded_cube.vertices, welded_cube.vertices[triangle[k]]) -
                           welded_cube.vertices.begin());
  }
  for (double const scale : {1.0, 1e-200, 1e200}) {
    Mesh box = welded_cube;
    for (Vec3d& v : box.vertices) v *= Vec3d{1, 1e-6, 7} * scale;
    int const count = static_cast<int>(box.vertices.size());
    box.triangles.push_back({0, 1, 1});
    box.vertices.insert(box.vertices.end(), {{0, 0, 0}, {NAN, 0, 0}, {1, 0, 0}, {0, 1, 0}});
    box.triangles.push_back(Vec3{1, 2, 3} + count);
    auto const found = collect_output<Vec3d>(exec, box.vertices.size(), [&](auto const& out) {
      vertex_normals(exec, io::to_view(exec, box.vertices), io::to_view(exec, box.triangles), out);
    });
    for (auto const [a, b, c] : welded_cube.triangles) {
      for (int const i : {a, b, c})
        EXPECT_LT(norm(found[i] - normalized(welded_cube.vertices[i])), 1e-14) << scale;
    }
    EXPECT_EQ(found[count], Vec3d{});
    EXPECT_TRUE(std::isnan(found[count + 2].x) && std::isnan(found[count + 3].z));
  }
}

BACKEND_TEST(SurfaceMeasures, OneBasedFloatQuadsAndDegenerateFaces) {
  auto const vertices =
      to_device(exec, std::vector<Vec3f>{{0, 0, 0}, {4, 0, 0}, {3, 2, 0}, {1, 2, 0}, {NAN, 0, 0}, {8, 0, 0}});
  CsrArray quads;
  for (auto const& quad : std::vector<std::vector<int>>{{0, 1, 2, 3}, {0, 1, 5, 1}, {0, 1, 2, 4}})
    quads.add(quad);
  Connectivity const faces(exec, make_connectivity_table(exec, quads, 1), 6, IndexBase::one);
  auto const face_areas =
      collect_output<float>(exec, 3, [&](auto const& out) { areas(exec, vertices, faces, out); });
  auto const centroids =
      collect_output<Vec3f>(exec, 3, [&](auto const& out) { face_centroids(exec, vertices, faces, out); });
  EXPECT_TRUE(face_areas[0] == 6 && face_areas[1] == 0 && std::isnan(face_areas[2]) &&
              std::isnan(centroids[2].z));
  EXPECT_LT(norm(centroids[0] - Vec3f{2, 8.0F / 9, 0}), 1e-6);
  EXPECT_EQ(centroids[1], (Vec3f{4, 0, 0}));
}

BACKEND_TEST(SurfaceMeasures, InvalidConnectivityIsReported) {
  auto const vertices = to_device(exec, std::vector<Vec3d>(4));
  auto const rejects = [&](Errc code, char const* substring, CsrArray const& faces) {
    return fails_with(code, substring,
                      [&] { total_area(exec, vertices, make_mixed_connectivity(exec, faces, 4)); });
  };
  EXPECT_TRUE(rejects(Errc::index_out_of_range, "\"indices\": entry 4 ", {{0, 3, 6}, {0, 1, 2, 3, 4, -1}}));
  EXPECT_TRUE(rejects(Errc::index_out_of_range, "offsets: entry 2 ", {{0, 4, 3, 6}, {0, 1, 2, 3, 0, 1}}));
  EXPECT_TRUE(rejects(Errc::index_out_of_range, "offsets: entry 1 ", {{0, 3}, {0, 1, 2, 3}}));
  EXPECT_TRUE(rejects(Errc::wrong_extent, "element 1 has a wrong number", {{0, 3, 5}, {0, 1, 2, 3, 0}}));
  EXPECT_EQ(total_area(exec, vertices, make_mixed_connectivity(exec, {}, 4)), 0);
}

}  // namespace geokos::test
