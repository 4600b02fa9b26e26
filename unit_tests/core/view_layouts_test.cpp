#include <geokos/geokos.hpp>
#include <geokos/io/to_view.hpp>

#include "support/query_results.hpp"
#include "support/view_layouts.hpp"

namespace geokos::test {

BACKEND_TEST(ViewLayouts, EveryKindOfPointArray) {
  Random random(40);
  Mesh const mesh = make_torus(12, 8);
  auto const points = random.next_points(150, 2);
  auto const expected = run_all_queries(exec, mesh, points);
  for_each_point_layout(exec, mesh.vertices, [&](auto const& vertices) {
    Surface const surface(exec, vertices, io::to_view(exec, mesh.triangles));
    // In place: each point moves to the surface.
    auto const in_place = make_like(exec, vertices, points);
    closest_point(exec, surface, in_place, in_place);
    auto const closest = points_to_host(exec, in_place);
    for (std::size_t i = 0; i < points.size(); ++i) ASSERT_EQ(closest[i], expected[i].point);
  });
}

BACKEND_TEST(ViewLayouts, OneBased64BitIndices) {
  Mesh const mesh = make_octahedron();
  std::vector<Vec3<std::uint64_t>> triangles;
  triangles.reserve(mesh.triangles.size());
  for (auto const& triangle : mesh.triangles) triangles.push_back(vec3_cast<std::uint64_t>(triangle + 1));
  Connectivity const one_based(exec, io::to_view(exec, triangles), mesh.vertices.size(), IndexBase::one);
  Surface const surface(exec, io::to_view(exec, mesh.vertices), one_based);
  EXPECT_TRUE(surface.is_closed());
  EXPECT_EQ(surface.triangle_count(), 8);
  EXPECT_EQ(surface.bounds().high, Vec3d::filled(1));
}

BACKEND_TEST(ViewLayouts, FloatIsTheRoundedDouble) {
  Random random(41);
  auto const round_to_float = [](std::vector<Vec3d>& points) {
    std::vector<Vec3f> floats;
    for (Vec3d& p : points) p = vec3_cast<double>(floats.emplace_back(vec3_cast<float>(p)));
    return floats;
  };
  Mesh mesh = make_torus(12, 8);
  auto points = sample_near_surface(mesh, random, 300, 1e-6);
  Surface const surface(exec, io::to_view(exec, round_to_float(mesh.vertices)),
                        io::to_view(exec, mesh.triangles));
  static_assert(std::same_as<decltype(surface), Surface<float, typename Exec::memory_space> const>);
  auto const float_points = round_to_float(points);
  Array<Exec, float> const values("values", points.size());
  signed_distance(exec, surface, io::to_view(exec, float_points), values);

  auto const query = surface.query();
  auto const in_kernel = map_in_kernel<SurfacePoint<float>>(
      exec, float_points, KOKKOS_LAMBDA(Vec3f p) { return query.closest_point(p); });
  auto const in_batch = to_host(exec, values);
  auto const expected = run_all_queries(exec, mesh, points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    ASSERT_EQ(in_batch[i], static_cast<float>(expected[i].signed_value));
    ASSERT_EQ(in_kernel[i].point, vec3_cast<float>(expected[i].point));
  }
}

/// Expects the field on `grid` to equal the signed distances at `get_point(i, j, k)`.
template <class Layout, class Exec, class AnyGrid, class GetPoint>
void expect_grid(Exec const& exec, AnyGrid const& grid, GetPoint const& get_point, double band) {
  Mesh const mesh = make_torus(12, 8);
  Surface const surface(exec, io::to_view(exec, mesh.vertices), io::to_view(exec, mesh.triangles));
  Kokkos::View<double***, Layout, typename Exec::memory_space> const field("field", grid.extent(0),
                                                                           grid.extent(1), grid.extent(2));
  signed_distance(exec, surface, grid, {.max_distance = band}, field);
  auto const host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, field);

  std::vector<Vec3d> points;
  std::vector<double> values;
  for (int i = 0; i < grid.extent(0); ++i) {
    for (int j = 0; j < grid.extent(1); ++j) {
      for (int k = 0; k < grid.extent(2); ++k) {
        points.push_back(get_point(i, j, k));
        values.push_back(host(i, j, k));
      }
    }
  }
  auto const expected = run_all_queries(exec, mesh, points, band);
  for (std::size_t i = 0; i < points.size(); ++i) ASSERT_EQ(values[i], expected[i].signed_value);
}

BACKEND_TEST(ViewLayouts, RegularGrids) {
  for (Vec3<int> const counts :
       {Vec3{29, 27, 22}, Vec3{33, 1, 9}, Vec3{1, 1, 70}, Vec3{1, 1, 1}, Vec3{4, 0, 4}}) {
    RegularGrid<double> const grid{{-1.5, -1.25, -0.5}, {0.125, 0.09375, 0.0625}, counts};
    auto const get_point = [&](int i, int j, int k) {
      return grid.origin + vec3_cast<double>(Vec3{i, j, k}) * grid.spacing;
    };
    expect_grid<Kokkos::LayoutLeft>(exec, grid, get_point, counts.x > 30 ? 0.1 : HUGE_VAL);
  }
}

BACKEND_TEST(ViewLayouts, StretchedGrid) {
  std::vector<double> const x{-2, -1, -0.9, 0, 1.1}, y{0.3, 0.2, 1}, z{-0.3, -0.1, 0, 0.01, 0.02, 5};
  StretchedGrid const grid{to_device(exec, x), to_device(exec, y), to_device(exec, z)};
  expect_grid<Kokkos::LayoutRight>(
      exec, grid, [&](int i, int j, int k) { return Vec3d{x[i], y[j], z[k]}; }, HUGE_VAL);
}

}  // namespace geokos::test
