#include <cfenv>
#include <filesystem>
#include <fstream>
#include <iterator>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include <geokos/geokos.hpp>
#include <geokos/io/to_view.hpp>

#include "support/library_meshes.hpp"
#include "support/meshes.hpp"

namespace geokos::test {

BACKEND_TEST(Errors, ReportTheFirstInvalidVertexOrIndex) {
  Mesh mesh = make_torus(40, 30);
  mesh.triangles[700].z = static_cast<int>(mesh.vertices.size());
  mesh.triangles[2000].x = -1;
  EXPECT_TRUE(fails_with(Errc::index_out_of_range, "\"faces\": entry (700, 2) is 1271, but there are 1271",
                         [&] { make_surface(exec, mesh); }));
  mesh.triangles[700].z = 0;
  EXPECT_TRUE(fails_with(Errc::index_out_of_range, "(2000, 0) is -1", [&] { make_surface(exec, mesh); }));
  mesh.triangles[2000].x = 0;
  mesh.vertices[1000].y = NAN;
  mesh.vertices[33].x = HUGE_VAL;
  EXPECT_TRUE(
      fails_with(Errc::non_finite_vertex, "\"nodes\": vertex 33 ", [&] { make_surface(exec, mesh); }));
}

BACKEND_TEST(Errors, WrongExtentsOfAMesh) {
  Array2d<Exec, double> const two_columns("flat", 4, 2), nodes("nodes", 4, 3);
  Array2d<Exec, int> const quads("quads", 1, 4), faces("faces", 1, 3);
  EXPECT_TRUE(
      fails_with(Errc::wrong_extent, "\"flat\": extent 1 is 2", [&] { Surface(exec, two_columns, faces); }));
  EXPECT_TRUE(
      fails_with(Errc::wrong_extent, "\"quads\": extent 1 is 4", [&] { Surface(exec, nodes, quads); }));
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "checked for 9 vertices",
                         [&] { Surface(exec, nodes, Connectivity(exec, faces, 9)); }));
}

BACKEND_TEST(Errors, LeaveTheOutputUntouched) {
  auto const surface = make_surface(exec, make_octahedron());
  auto const strip = make_surface(exec, make_moebius_strip(), {InsideRule::winding_number});
  Array2d<Exec, double> const points("queries", 3, 3), extra_points("queries", 4, 3),
      two_columns("flat", 3, 2);
  auto const out = to_device(exec, std::vector{7.0, 7.0, 7.0}, "out");
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "\"out\": extent 0 is 3, but must be 4",
                         [&] { distance(exec, surface, extra_points, out); }));
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "\"flat\"", [&] { distance(exec, surface, two_columns, out); }));
  for (double const band : {0.0, -1.0, double{NAN}}) {
    EXPECT_TRUE(fails_with(Errc::invalid_argument, "max_distance",
                           [&] { distance(exec, surface, points, {.max_distance = band}, out); }));
  }
  EXPECT_TRUE(
      fails_with(Errc::not_orientable, "one-sided", [&] { winding_number(exec, strip, points, out); }));
  EXPECT_EQ(to_host(exec, out), (std::vector{7.0, 7.0, 7.0}));

  Kokkos::View<double***, typename Exec::memory_space> const field("field", 2, 3, 4);
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "extent 2 is 4, but the grid's is 5", [&] {
    winding_number(exec, surface, RegularGrid<double>{{}, {1, 1, 1}, {2, 3, 5}}, field);
  }));

  // A one-sided surface still has distances.
  EXPECT_FALSE(strip.is_orientable());
  distance(exec, strip, points, out);
  EXPECT_NEAR(to_host(exec, out)[0], 0.8, 0.03);
}

TEST(Errors, UnsafeArithmeticIsRejected) {
  auto const build_on_host = [] { make_surface(Kokkos::DefaultHostExecutionSpace{}, make_octahedron()); };
  std::fenv_t saved;
  std::fegetenv(&saved);
  std::fesetround(FE_UPWARD);
  EXPECT_TRUE(fails_with(Errc::unsafe_arithmetic, "round to nearest", build_on_host));
  std::fesetenv(&saved);
#ifdef __SSE2__
  for (unsigned const flush : {0x8000U, 0x0040U}) {  // results, and operands
    _mm_setcsr(_mm_getcsr() | flush);
    EXPECT_TRUE(fails_with(Errc::unsafe_arithmetic, "flushes subnormal", build_on_host));
    std::fesetenv(&saved);
  }
#endif
}

TEST(Errors, AreAllInTheManual) {
  std::ifstream file(std::filesystem::path(__FILE__).parent_path() / "../../docs/errors.md");
  std::string const page(std::istreambuf_iterator<char>(file), {});
  int code = 1;
  for (; error_category().message(code) != error_category().message(-1); ++code) {
    std::size_t const row = page.find("\n| " + std::to_string(code) + " | ");
    ASSERT_NE(row, std::string::npos) << code;
    std::string const line = page.substr(row + 1, page.find('\n', row + 1) - row);
    EXPECT_NE(line.find("| " + error_category().message(code) + " |"), std::string::npos) << line;
  }
  EXPECT_GT(code, static_cast<int>(Errc::backend_failure));
}

}  // namespace geokos::test
