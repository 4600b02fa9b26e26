#include <map>

#include <geokos/io.hpp>

#include "support/backends.hpp"
#include "support/scratch_file.hpp"

// unit_tests/peers tests these writers against other programs, and the formats that need VTK.

namespace geokos::test {
namespace {

/// A pyramid whose faces are in overlapping groups, or in none.
io::Mesh make_tagged_pyramid() {
  io::Mesh mesh;
  mesh.nodes = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0.1, 1 / 3.0, 1e-300}};
  mesh.elements[3].append(std::array{0, 1, 2, 3, 4});
  mesh.elements[2].append(std::array{1, 2, 4});
  mesh.elements[2].append(std::array{0, 1, 4}, 1);
  mesh.elements[2].append(std::array{0, 3, 2, 1}, 2);
  mesh.groups = {{2, 1, "side", {1}}, {2, 2, "floor", {2}}, {2, 3, "walls", {1, 2}}};
  mesh.node_fields = {{"uv", 2, {0, 1, 2, 3, 4, 5, 6, 7, 8, 0.1}}};
  mesh.elements[3].fields = {{"p", 1, {-2.5}}};
  return mesh;
}

io::Mesh write_and_read(std::string const& file_name, io::Mesh const& mesh) {
  ScratchFile const file(file_name, "");
  io::write_mesh(file.path(), mesh);
  return io::read_mesh(file.path());
}

std::map<std::string, std::vector<int>> collect_groups(io::Mesh const& mesh) {
  std::map<std::string, std::vector<int>> groups;
  for (auto const& group : mesh.groups) groups[group.name] = group.elements;
  return groups;
}

TEST(MeshFiles, GmshKeepsElementsGroupsAndFields) {
  auto const expected = make_tagged_pyramid();
  auto const actual = write_and_read("a.msh", expected);
  EXPECT_EQ(actual.nodes, expected.nodes);
  EXPECT_EQ(actual.cells().nodes, expected.cells().nodes);
  EXPECT_EQ(actual.faces().nodes, expected.faces().nodes);
  EXPECT_EQ(actual.faces().tags, expected.faces().tags);
  EXPECT_EQ(collect_groups(actual), collect_groups(expected));
  EXPECT_EQ(actual.node_fields.at(0).values, expected.node_fields[0].values);
  EXPECT_EQ(actual.cells().fields.at(0).values, std::vector{-2.5});
  EXPECT_TRUE(actual.faces().fields.empty());
  EXPECT_TRUE(write_and_read("a.msh", {}).nodes.empty());
}

TEST(MeshFiles, SurfaceFormatsKeepTheFaces) {
  auto const expected = make_tagged_pyramid();
  auto const obj = write_and_read("a.obj", expected);
  EXPECT_EQ(obj.nodes, expected.nodes);
  EXPECT_EQ(obj.cells().nodes, expected.faces().nodes);
  EXPECT_EQ(collect_groups(obj), collect_groups(expected));
  auto const ply = io::triangulate(write_and_read("a.ply", expected));
  EXPECT_EQ(ply.vertices, expected.nodes);
  EXPECT_EQ(ply.triangles, io::triangulate(expected).triangles);
  auto const stl = write_and_read("a.stl", expected);
  EXPECT_EQ(stl.nodes.at(stl.cells()[0][2]), expected.nodes[4]);
  EXPECT_EQ(collect_groups(stl), (std::map<std::string, std::vector<int>>{{"side", {1}}, {"floor", {2, 3}}}));
}

TEST(MeshFiles, ObjGroupsAndObjectsBecomeTags) {
  ScratchFile const file(
      "a.obj",
      "g unused\nv 0 0 0\nv 1 0 0\nv 0 1 0\ng\nf 1 2 3\no left wing\nf 1 2 3\ng flap metal\n"
      "f 1 2 3\no tail\ng metal metal\nf 1 2 3\n");
  auto const mesh = io::read_mesh(file.path());
  EXPECT_EQ(mesh.cells().tags, (std::vector{0, 1, 2, 3}));
  EXPECT_EQ(collect_groups(mesh),
            (std::map<std::string, std::vector<int>>{
                {"left wing", {1, 2}}, {"flap", {2}}, {"metal", {2, 3}}, {"tail", {3}}}));
}

TEST(MeshFiles, AnInvalidMeshLeavesTheOldFile) {
  ScratchFile const file("a.msh", "old");
  auto const is_rejected = [&](Errc code, char const* message, void (*modify)(io::Mesh&)) {
    auto mesh = make_tagged_pyramid();
    modify(mesh);
    return fails_with(code, message, [&] { io::write_mesh(file.path(), mesh); });
  };
  EXPECT_TRUE(is_rejected(Errc::index_out_of_range, "references node 5",
                          [](io::Mesh& mesh) { mesh.elements[2].nodes[0] = 5; }));
  EXPECT_TRUE(is_rejected(Errc::index_out_of_range, "elements[0] is 3",
                          [](io::Mesh& mesh) { mesh.groups[0].elements = {3}; }));
  EXPECT_TRUE(
      is_rejected(Errc::wrong_extent, "offsets", [](io::Mesh& mesh) { mesh.elements[2].nodes.pop_back(); }));
  EXPECT_TRUE(is_rejected(Errc::wrong_extent, "has 9 values",
                          [](io::Mesh& mesh) { mesh.node_fields[0].values.pop_back(); }));
  EXPECT_TRUE(is_rejected(Errc::invalid_argument, "has a quote",
                          [](io::Mesh& mesh) { mesh.groups[0].name = "5\" pipe"; }));
  EXPECT_TRUE(is_rejected(Errc::invalid_argument, "at most 4",
                          [](io::Mesh& mesh) { mesh.elements[2].append(std::array{0, 1, 2, 3, 4}); }));
  EXPECT_EQ(file.bytes(), "old");
  EXPECT_TRUE(fails_with(Errc::invalid_argument, ".vtu", [] { io::check_mesh_extension("a.cgns"); }));
}

TEST(MeshFiles, ABuildWithoutVtkNamesTheOption) {
  ScratchFile const file("a.vtu", "");
  io::write_mesh(file.path(), make_tagged_pyramid());
  try {
    EXPECT_EQ(collect_groups(io::read_mesh(file.path())), collect_groups(make_tagged_pyramid()));
  } catch (Error const& error) {
    EXPECT_TRUE(std::string_view(error.what()).ends_with("-D GEOKOS_ENABLE_VTK=ON")) << error.what();
  }
}

}  // namespace
}  // namespace geokos::test
