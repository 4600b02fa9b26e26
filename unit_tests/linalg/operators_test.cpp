#include <numeric>

#include <geokos/linalg/surface_operators.hpp>

#include "matrices.hpp"
#include "support/meshes.hpp"
#include "support/recorder.hpp"

namespace geokos::test {

using linalg::Mass;

template <class Exec>
auto triangles_to_device(Exec const& exec, Mesh const& mesh) {
  Kokkos::View<int**, Kokkos::LayoutRight, typename Exec::memory_space> view("faces", mesh.triangles.size(),
                                                                             3);
  Kokkos::fence();
  impl::copy_from_host(exec, mesh.triangles, reinterpret_cast<Vec3<int>*>(view.data()));
  return view;
}

template <class Exec>
auto build_laplacian(Exec const& exec, Mesh const& mesh) {
  return linalg::cotangent_laplacian(exec, to_device(exec, mesh.vertices), triangles_to_device(exec, mesh));
}

template <class Exec>
Entries build_mass_entries(Exec const& exec, Mesh const& mesh, Mass kind) {
  return entries_to_host(
      exec, linalg::mass_matrix(exec, to_device(exec, mesh.vertices), triangles_to_device(exec, mesh), kind));
}

/// The element matrices of linear finite elements, from the gradients of the hat functions.
struct FiniteElements {
  Entries laplacian, mass;
  double area = 0;

  explicit FiniteElements(Mesh const& mesh) {
    for (auto const& triangle : mesh.triangles) {
      auto const get_corner = [&](int k) { return mesh.vertices[triangle[k % 3]]; };
      double const size = norm(cross(get_corner(1) - get_corner(0), get_corner(2) - get_corner(0))) / 2;
      area += size;
      for (int k = 0; k < 9; ++k) {
        int const i = k / 3, j = k % 3;
        laplacian[{triangle[i], triangle[j]}] -=
            dot(get_corner(i + 2) - get_corner(i + 1), get_corner(j + 2) - get_corner(j + 1)) / (4 * size);
        mass[{triangle[i], triangle[j]}] += size / (i == j ? 6 : 12);
      }
    }
  }
};

void expect_close(Entries const& found, Entries const& expected, double tolerance) {
  ASSERT_EQ(found.size(), expected.size());
  for (auto const& [position, value] : expected)
    ASSERT_NEAR(found.at(position), value, tolerance * (1 + std::abs(value)));
}

BACKEND_TEST(SurfaceOperators, MatchTheElementMatrices) {
  Random random(80);
  for (Mesh const& mesh :
       {shuffle_triangles(make_torus(60, 30), random), remove_triangles(make_torus(9, 7), random, 3),
        make_triangle_soup(random, 50, 0.5), transform_mesh(make_octahedron(), 1, {1e9, 0, 0})}) {
    FiniteElements const expected(mesh);
    Entries const laplacian = entries_to_host(exec, build_laplacian(exec, mesh)),
                  mass = build_mass_entries(exec, mesh, Mass::consistent);
    expect_close(laplacian, expected.laplacian, 1e-12);
    expect_close(mass, expected.mass, 1e-15);
    Entries lumped;
    for (auto const& [position, value] : mass) {
      ASSERT_EQ(value, mass.at({position.second, position.first}));
      ASSERT_EQ(laplacian.at(position), laplacian.at({position.second, position.first}));
      lumped[{position.first, position.first}] += value;
    }
    expect_close(build_mass_entries(exec, mesh, Mass::barycentric), lumped, 1e-15);
    double area = 0;
    for (auto const& [position, value] : build_mass_entries(exec, mesh, Mass::voronoi)) area += value;
    EXPECT_NEAR(area, expected.area, 1e-13 * area);
  }
}

BACKEND_TEST(SurfaceOperators, VoronoiAreas) {
  // The circumcenter of the first is (2, 1). The second is obtuse at (1, 1).
  expect_close(build_mass_entries(exec, {{{0, 0, 0}, {4, 0, 0}, {1, 3, 0}}, {{0, 1, 2}}}, Mass::voronoi),
               {{{0, 0}, 2.25}, {{1, 1}, 1.75}, {{2, 2}, 2}}, 1e-15);
  expect_close(build_mass_entries(exec, {{{0, 0, 0}, {4, 0, 0}, {1, 1, 0}}, {{0, 1, 2}}}, Mass::voronoi),
               {{{0, 0}, 0.5}, {{1, 1}, 0.5}, {{2, 2}, 1}}, 1e-15);
}

BACKEND_TEST(SurfaceOperators, HeightIsAnEigenfunctionOfTheSphere) {
  // The faces of this sphere share no vertices, which leaves the energy and the mass as they are.
  Mesh const ball = make_sphere(24);
  std::vector<double> z;
  z.reserve(ball.vertices.size());
  for (Vec3d const vertex : ball.vertices) z.push_back(vertex.z);
  auto const evaluate_form = [&](auto const& matrix) {
    return std::inner_product(z.begin(), z.end(), multiply_vector(exec, "N", matrix, z).begin(), 0.0);
  };
  auto const mass =
      linalg::mass_matrix(exec, to_device(exec, ball.vertices), triangles_to_device(exec, ball));
  EXPECT_NEAR(evaluate_form(build_laplacian(exec, ball)) / evaluate_form(mass), -2, 5e-3);
}

BACKEND_TEST(SurfaceOperators, DegenerateInput) {
  // Vertex 3 is on the line from 0 to 1, and nothing uses vertex 4.
  Mesh const mesh{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {3, 0, 0}, {5, 5, 5}}, {{0, 1, 2}, {0, 3, 1}, {2, 2, 1}}};
  Entries const laplacian = entries_to_host(exec, build_laplacian(exec, mesh));
  Entries nonzero = laplacian;
  std::erase_if(nonzero, [](auto const& entry) { return entry.second == 0; });
  EXPECT_EQ(nonzero, (Entries{{{0, 0}, -1},
                              {{0, 1}, 0.5},
                              {{0, 2}, 0.5},
                              {{1, 0}, 0.5},
                              {{1, 1}, -0.5},
                              {{2, 0}, 0.5},
                              {{2, 2}, -0.5}}));
  EXPECT_EQ(laplacian.count({4, 4}), 1U);
  for (double const scale : {0x1p-700, 0x1p700})
    EXPECT_EQ(entries_to_host(exec, build_laplacian(exec, transform_mesh(mesh, scale))), laplacian);
  EXPECT_EQ(build_laplacian(exec, {}).numRows(), 0);
  EXPECT_EQ(build_mass_entries(exec, {{{1, 2, 3}}, {}}, Mass::voronoi), (Entries{{{0, 0}, 0}}));

  Mesh const needle{{{0.1, 1e-13, 0}, {0.1, 0, 0}, {1.1, 0.7, 0}}, {{0, 1, 2}}};
  EXPECT_NEAR(entries_to_host(exec, build_laplacian(exec, needle)).at({0, 1}), 1.49e13 / 2, 1);
}

BACKEND_TEST(SurfaceOperators, FloatsErrorsAndLabels) {
  auto const faces = triangles_to_device(exec, Mesh{{}, {{0, 1, 2}}});
  Kokkos::View<int**, typename Exec::memory_space> const quads("quads", 1, 4);
  auto const floats = to_device(exec, std::vector<Vec3f>{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}});
  linalg::SparseMatrix<float, Exec> matrix;
  EXPECT_EQ(
      record_events(exec, [&] { matrix = linalg::cotangent_laplacian(exec, floats, faces); }).violations, "");
  EXPECT_EQ(entries_to_host(exec, matrix).at({0, 2}), 1.0F / 3);
  EXPECT_TRUE(fails_with(Errc::index_out_of_range, "entry (0, 2) is 2",
                         [&] { build_laplacian(exec, {{{}, {}}, {{0, 1, 2}}}); }));
  EXPECT_TRUE(fails_with(Errc::non_finite_vertex, "vertex 1",
                         [&] { build_laplacian(exec, {{{}, {HUGE_VAL, 0, 0}}, {}}); }));
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "extent 1 is 4",
                         [&] { linalg::cotangent_laplacian(exec, floats, quads); }));
}

}  // namespace geokos::test
