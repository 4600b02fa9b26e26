#include <geokos/io/to_view.hpp>
#include <geokos/surface/overlaps.hpp>

#include "support/batches.hpp"
#include "support/library_meshes.hpp"
#include "support/meshes.hpp"

namespace geokos::test {
namespace {

using IndexLists = std::vector<std::vector<int>>;

std::vector<Triangle<double>> list_triangles(Mesh const& mesh) {
  std::vector<Triangle<double>> triangles;
  triangles.reserve(mesh.triangles.size());
  for (auto const [a, b, c] : mesh.triangles)
    triangles.push_back({mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]});
  return triangles;
}

template <class Shape, class Intersects>
IndexLists find_overlaps_brute_force(Mesh const& mesh, std::vector<Shape> const& shapes,
                                     Intersects const& intersects) {
  IndexLists lists(shapes.size());
  for (int index = 0; auto const& triangle : list_triangles(mesh)) {
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      if (intersects(shapes[i], triangle)) lists[i].push_back(index);
    }
    ++index;
  }
  return lists;
}

bool intersects_box(Box<double> const& box, Triangle<double> const& t) {
  return triangle_meets_box(t.a, t.b, t.c, box);
}

bool intersects_triangle(Triangle<double> const& s, Triangle<double> const& t) {
  return triangles_meet(s.a, s.b, s.c, t.a, t.b, t.c);
}

BACKEND_TEST(Overlaps, BoxesAndSpheresMatchBruteForce) {
  Random random(620);
  RigidTransform<double> const rotation{Mat3d::from_rows({0, -1, 0}, {1, 0, 0}, {0, 0, 1}), {0.25, 0, 0}};
  for (Mesh mesh : {make_cube(4), make_torus(16, 10), make_triangle_soup(random, 200, 0.3), Mesh{}}) {
    std::vector<Box<double>> boxes{
        {}, {Vec3d::filled(-INFINITY), Vec3d::filled(INFINITY)}, {{NAN, 0, 0}, {1, 1, 1}}};
    std::vector<Sphere<double>> spheres{{{}, -1}, {{}, INFINITY}, {{NAN, 0, 0}, 1}};
    for (int i = 0; i < 600; ++i) {
      Vec3d const p = i % 2 == 0 ? 1.5 * random.next_vector()
                                 : vec3_cast<double>(vec3_cast<int>(6 * random.next_vector())) / 4;
      boxes.push_back({p, p + random.next_int(0, 2) / 4.0});
      spheres.push_back({p, random.next_int(0, 2) / 4.0});
    }
    auto surface = make_surface(exec, mesh);
    for (int step = 0; step < 2; ++step) {
      ASSERT_EQ(rows_to_host(exec, overlapping_triangles(exec, surface, to_device(exec, boxes))),
                find_overlaps_brute_force(mesh, boxes, intersects_box));
      ASSERT_EQ(
          rows_to_host(exec, overlapping_triangles(exec, surface, to_device(exec, spheres))),
          find_overlaps_brute_force(mesh, spheres, [](Sphere<double> const& s, Triangle<double> const& t) {
            return std::sqrt(closest_point_on_triangle(s.center, t.a, t.b, t.c).squared_distance) <= s.radius;
          }));
      for (Vec3d& p : mesh.vertices) p = rotation(p);
      surface = surface.transformed(rotation);
    }
  }
}

BACKEND_TEST(Overlaps, CutCellsOfAGrid) {
  RegularGrid<double> const grid{{-1.5, -1.5, 1.5}, {0.25, 0.5, -0.25}, {13, 7, 11}};
  std::vector<Box<double>> cells;
  cells.reserve(720);
  for (int i = 0; i < 720; ++i)
    cells.push_back(impl::make_bounding_box(grid(i / 60, i / 10 % 6, i % 10),
                                            grid(i / 60 + 1, i / 10 % 6 + 1, i % 10 + 1)));
  using MaskView = Kokkos::View<int***, Kokkos::LayoutRight, typename Exec::memory_space>;
  for (Mesh const& mesh : {make_cube(3), make_torus(16, 10)}) {
    auto const surface = make_surface(exec, mesh);
    auto const query = surface.query();
    auto const mask = collect_output<int>(
        exec, 720, [&](auto const& out) { cut_cells(exec, surface, grid, MaskView(out.data(), 12, 6, 10)); });
    auto const counts = map_in_kernel<std::size_t>(
        exec, cells, KOKKOS_LAMBDA(Box<double> cell) {
          std::size_t count = 0;
          query.for_each_overlap(cell, [&](int) { ++count; });
          return count;
        });
    for (std::size_t i = 0; auto const& expected : find_overlaps_brute_force(mesh, cells, intersects_box)) {
      ASSERT_EQ(mask[i], int{!expected.empty()});
      ASSERT_EQ(counts[i++], expected.size());
    }
    EXPECT_TRUE(fails_with(Errc::wrong_extent, "are 12",
                           [&] { cut_cells(exec, surface, grid, MaskView("marks", 13, 7, 11)); }));
  }
}

BACKEND_TEST(Overlaps, PairsOfTwoSurfaces) {
  Random random(621);
  for (Mesh const& other : {transform_mesh(make_cube(3), 1, {2, 0.5, 0}), make_torus(16, 10),
                            make_triangle_soup(random, 100, 0.5), Mesh{}}) {
    Mesh const mesh = make_cube(4);
    ASSERT_EQ(
        rows_to_host(exec, intersecting_triangles(exec, make_surface(exec, other), make_surface(exec, mesh))),
        find_overlaps_brute_force(mesh, list_triangles(other), intersects_triangle));
  }
}

BACKEND_TEST(Overlaps, PairsOfOneSurface) {
  auto const find_pairs = [&](Mesh const& mesh) {
    return rows_to_host(exec, intersecting_triangles(exec, make_surface(exec, mesh)));
  };
  for (Mesh const& manifold : {make_cube(4), unweld_mesh(make_torus(16, 10))})
    EXPECT_EQ(find_pairs(manifold), IndexLists(manifold.triangles.size()));

  Random random(622);
  Mesh const triangle_soup = make_triangle_soup(random, 150, 0.5);
  IndexLists expected =
      find_overlaps_brute_force(triangle_soup, list_triangles(triangle_soup), intersects_triangle);
  for (int i = 0; i < 150; ++i) std::erase(expected[i], i);
  EXPECT_EQ(find_pairs(triangle_soup), expected);

  // Adjacent triangles that overlap in their plane, cross, are duplicates, or only touch.
  std::vector<Vec3d> const points{{0, 0, 0}, {4, 0, 0},  {0, 4, 0},  {1, 1, 0},
                                  {1, 1, 1}, {1, 1, -1}, {1, -1, 0}, {2, 0, 0}};
  std::pair<Vec3<int>, bool> const cases[] = {{{1, 0, 3}, true},  {{4, 5, 0}, true},  {{2, 0, 1}, true},
                                              {{1, 0, 4}, false}, {{1, 0, 6}, false}, {{0, 4, 6}, false},
                                              {{0, 7, 1}, false}};
  for (auto const& [second, is_intersecting] : cases)
    EXPECT_EQ(find_pairs({points, {{0, 1, 2}, second}}),
              is_intersecting ? (IndexLists{{1}, {0}}) : IndexLists(2));
}

}  // namespace
}  // namespace geokos::test
