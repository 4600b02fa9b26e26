#include <cstring>
#include <sstream>

#include <geokos/io.hpp>

#include "support/backends.hpp"
#include "support/random.hpp"
#include "support/scratch_file.hpp"

namespace geokos::test {
namespace {

TEST(Values, RoundTripExactly) {
  Random random(71);
  std::vector<double> values{0.1, -0x1p-1074, 1e300};
  while (values.size() < 9000) values.push_back(std::ldexp(random.next_real(), random.next_int(-200, 200)));
  std::stringstream text;
  io::write_values(text, {"", values});
  for (double const value : values) {
    std::string line;
    ASSERT_TRUE(std::getline(text, line));
    ASSERT_EQ(std::strtod(line.c_str(), nullptr), value);
  }
}

TEST(Vti, StoresGridAndValues) {
  ScratchFile const file("field.vti", "old");
  RegularGrid<double> const grid{{0.1, 0, -1}, {0.5, 1, 2}, {2, 1, 3}};
  std::vector<double> const values{1, 2, 3, 4, 5, 0.1};
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "5 values",
                         [&] { io::write_vti(file.path(), grid, {{"d", std::span(values).first(5)}}); }));
  EXPECT_EQ(file.bytes(), "old");

  io::write_vti(file.path(), grid, {{"a<\"b", values}});
  std::string const bytes = file.bytes();
  EXPECT_NE(bytes.find(R"(WholeExtent="0 1 0 0 0 2" Origin="0.1 0 -1" Spacing="0.5 1 2")"),
            std::string::npos);
  EXPECT_NE(bytes.find(R"(Name="a&#60;&#34;b")"), std::string::npos);
  std::vector<double> stored(6);
  std::memcpy(stored.data(), bytes.data() + bytes.find("\n_") + 2 + 8, 48);
  EXPECT_EQ(stored, values);
}

TEST(Csv, HasHeaderAndRoundTrips) {
  ScratchFile const file("table.csv", "");
  std::vector<Vec3d> const points{{0.1, 2, 3}, {4, 5, 1e-300}};
  io::write_csv(file.path(),
                {{"cell", std::vector{7, -1}}, {"", points}, {"a,\"b", std::vector{-double(NAN), 0.5}}});
  EXPECT_EQ(file.bytes(), "cell,x,y,z,\"a,\"\"b\"\n7,0.1,2,3,nan\n-1,4,5,1e-300,0.5\n");
  EXPECT_EQ(io::read_points(file.path()), points);
}

TEST(Vtu, InvalidInputLeavesFileUnchanged) {
  ScratchFile const file("mesh.vtu", "old");
  io::TriangleMesh mesh{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}};
  std::vector<double> const one{1};
  auto const write = [&](io::Fields const& fields) {
    return [&] { io::write_vtu(file.path(), mesh, {}, fields); };
  };
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "3 values for 1 cells", write({{"p", mesh.vertices}})));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "two fields", write({{"p", one}, {"p", one}})));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "needs a name", write({{"", one}})));
  mesh.triangles[0].z = 3;
  EXPECT_TRUE(fails_with(Errc::index_out_of_range, "references node 3", write({})));
  EXPECT_EQ(file.bytes(), "old");
}

BACKEND_TEST(HostCopies, KeepTheValuesInAnyLayout) {
  std::vector<Vec3d> const points{{1, 2, 3}, {4, 5, 6}};
  auto const view = io::to_view(exec, points);
  EXPECT_EQ(io::to_vector(exec, view), points);
  EXPECT_EQ(io::to_vector(exec, Kokkos::subview(view, Kokkos::ALL, 1)), (std::vector{2.0, 5.0}));
  EXPECT_EQ(io::to_vector(exec, io::to_view(exec, std::vector{7, 8})), (std::vector{7, 8}));
  io::ElementList const faces{{0, 3, 7}, {0, 1, 2, 1, 2, 3, 4}, {}, {}};
  EXPECT_EQ(io::to_connectivity(exec, faces, 5).sizes(), 1U << 3 | 1U << 4);
}

}  // namespace
}  // namespace geokos::test
