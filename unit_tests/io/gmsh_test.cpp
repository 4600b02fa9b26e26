#include <geokos/io.hpp>

#include "bytes.hpp"
#include "support/backends.hpp"
#include "support/scratch_file.hpp"

// Files written by Gmsh itself are tested in unit_tests/peers.

namespace geokos::test {
namespace {

io::Mesh read(std::string const& bytes) {
  return io::read_mesh(ScratchFile("a.msh", bytes).path());
}

std::string replace_first(std::string text, std::string const& part, std::string const& replacement) {
  return text.replace(text.find(part), part.size(), replacement);
}

// NOLINTBEGIN(bugprone-throwing-static-initialization): a failed allocation may end the test program.
// One tetrahedron in two groups, with one face. The tags of its nodes are out of order.
std::string const names = "$PhysicalNames\n2\n2 5 \"wall #1\"\n3 7 \"fluid\"\n$EndPhysicalNames\n";
std::string const version_2 = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n" + names +
                              "$Nodes\n4\n10 0 0 0\n30 0 1 0\n20 1 0 0\n4000000000 0 0 1\n$EndNodes\n"
                              "$Elements\n3\n1 2 2 5 1 10 30 20\n2 4 2 7 1 10 20 30 4000000000\n3 4 2 8 1 10 "
                              "20 30 4000000000\n$EndElements";
std::string const version_4 =
    "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n" + names +
    "$Entities\n0 0 1 1\n1 0 0 0 1 1 0 1 -5 0\n1 0 0 0 1 1 1 2 7 8 1 1\n$EndEntities\n"
    "$Nodes\n2 4 10 40\n2 1 1 3\n10\n30\n20\n0 0 0 .5 .5\n0 1 0 .5 .5\n1 0 0 .5 .5\n3 1 0 1\n40\n0 0 "
    "1\n$EndNodes\n"
    "$Elements\n2 2 1 2\n2 1 2 1\n1 10 30 20\n3 1 4 1\n2 10 20 30 40\n$EndElements";
// NOLINTEND(bugprone-throwing-static-initialization)

std::string make_binary_v2(std::endian order) {
  Bytes bytes{order, "$MeshFormat\n2.2 1 8\n"};
  bytes(1, "\n$EndMeshFormat\n", names.c_str(), "$Nodes\n4\n");
  bytes(10, 0., 0., 0., 30, 0., 1., 0., 20, 1., 0., 0., 40, 0., 0., 1., "\n$EndNodes\n$Elements\n3\n");
  return bytes(2, 1, 1, 1, 5, 10, 30, 20, 4, 2, 1, 2, 7, 10, 20, 30, 40, 3, 8, 10, 20, 30, 40,
               "\n$EndElements")
      .text;
}

TEST(Gmsh, AllVersionsAndEncodingsGiveTheSameMesh) {
  std::string windows = "\xef\xbb\xbf";
  for (char const c : version_4) windows += c == '\n' ? " \r\n\r\n" : c == ' ' ? " \t" : std::string(1, c);
  for (std::string const& bytes :
       {version_2, version_4, make_binary_v2(std::endian::little), make_binary_v2(std::endian::big),
        replace_first(windows, "wall \t#1", "wall #1"),
        replace_first(version_2, "$Nodes\n4\n10 0", "$NODES\n# note\n4\n10 +0.0D+00"),
        "$Comments\n$Nodes\n$EndComments\n" + version_4 +
            "\n$ElementNodeData\n1\n\"p\"\n$EndElementNodeData\n"}) {
    auto const mesh = read(bytes);
    ASSERT_EQ(mesh.nodes, (std::vector<Vec3d>{{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {0, 0, 1}}));
    EXPECT_EQ(mesh.dimension(), 3);
    EXPECT_EQ(mesh.cells().nodes, (std::vector{0, 2, 1, 3}));
    EXPECT_EQ(mesh.cells().tags, std::vector{7});
    EXPECT_EQ(mesh.faces().nodes, (std::vector{0, 1, 2}));
    EXPECT_EQ(mesh.faces().tags, std::vector{5});
    ASSERT_EQ(mesh.groups.size(), 3U);
    EXPECT_EQ(mesh.groups[0].name, "wall #1");
    EXPECT_EQ(mesh.groups[2].tag, 8);
    for (auto const& group : mesh.groups) EXPECT_EQ(group.elements, std::vector{0});
  }
}

/// `version_4` with a point that is embedded in the face.
std::string make_version_42() {
  std::string const text = replace_first(replace_first(version_4, "4.1", "4.2"), "-5 0\n", "-5 0 1 0 9\n");
  return replace_first(text, "7 8 1 1\n", "7 8 1 1 0\n");
}

TEST(Gmsh, Version42HasEmbeddedEntitiesAndBlocksOfValues) {
  auto const mesh =
      read(make_version_42() +
           "\n$NodeData\n1\n\"p\"\n0\n3\n0\n1\n4\n2 4 10 40\n3\n40\n10\n20\n4\n1\n2\n1\n30\n3\n$EndNodeData");
  EXPECT_EQ(mesh.cells().nodes, read(version_4).cells().nodes);
  EXPECT_EQ(mesh.faces().tags, std::vector{5});
  EXPECT_EQ(mesh.node_fields.at(0).values, (std::vector<double>{1, 3, 2, 4}));
}

TEST(Gmsh, FieldsJoinPartitionsAndKeepTheLastStep) {
  auto const format_section = [](int step, int partition, std::string const& entry) {
    return "\n$NodeData\n1\n\"p\"\n0\n4\n" + std::to_string(step) + "\n1\n1\n" + std::to_string(partition) +
           '\n' + entry + "\n$EndNodeData";
  };
  auto const mesh = read(version_4 + format_section(0, 1, "40 9") + format_section(1, 1, "10 1") +
                         format_section(1, 2, "30 2") + format_section(1, 2, "10 5"));
  ASSERT_EQ(mesh.node_fields.size(), 2U);
  std::vector<double> const& values = mesh.node_fields[0].values;
  EXPECT_TRUE(values.at(0) == 1 && values.at(1) == 2 && std::isnan(values.at(2)) && std::isnan(values.at(3)));
  EXPECT_EQ(mesh.node_fields[1].name, "p_2");
}

TEST(Gmsh, GhostsOfAnotherFileAreDropped) {
  std::string const field = "\n$ElementData\n1\n\"q\"\n0\n3\n0\n1\n1\n";
  std::string const versions[] = {
      version_4 + "\n$GhostElements\n1\n2 2 1 1\n$EndGhostElements" + field + "1 0.5\n$EndElementData",
      make_version_42() + "\n$GhostElements\n1 1\n2 1 1\n2\n$EndGhostElements" + field +
          "1 1 1 1\n1\n1\n0.5\n$EndElementData"};
  for (std::string const& bytes : versions) {
    auto const mesh = read(bytes);
    EXPECT_EQ(mesh.dimension(), 2);
    EXPECT_EQ(mesh.nodes.size(), 3U);
    EXPECT_EQ(mesh.cells().fields.at(0).values, std::vector{0.5});
    EXPECT_TRUE(mesh.groups.at(1).elements.empty());
  }
}

TEST(Gmsh, LinearizeKeepsTheCornerNodes) {
  ScratchFile const file(
      "a.msh",
      "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n3\n1 0 0 0\n2 1 1 0\n3 2 0 0\n$EndNodes\n"
      "$Elements\n1\n1 8 0 1 3 2\n$EndElements\n");
  auto const mesh = io::read_mesh(file.path(), {.linearize = true});
  EXPECT_EQ(mesh.nodes, (std::vector<Vec3d>{{0, 0, 0}, {2, 0, 0}}));
  EXPECT_EQ(mesh.cells().nodes, (std::vector{0, 1}));
}

TEST(Gmsh, AGroupOfFacesBecomesASurface) {
  auto const mesh = read(version_4);
  EXPECT_EQ(io::triangulate(mesh, "wall #1").triangles, (std::vector<Vec3<int>>{{0, 1, 2}}));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "the mesh has \"wall #1\"",
                         [&] { io::triangulate(mesh, "fluid"); }));
}

TEST(Gmsh, FileIndexCountsDuplicates) {
  auto const mesh = read(replace_first(replace_first(version_2, "$Elements\n3", "$Elements\n4"),
                                       "$EndElements", "4 7 0 10 20 30 10 4000000000\n$EndElements"));
  ASSERT_EQ(mesh.cells().size(), 2U);
  EXPECT_EQ(mesh.cells().place_in_file(-1), -1);
  EXPECT_EQ(mesh.cells().place_in_file(0), 0);
  EXPECT_EQ(mesh.cells().place_in_file(1), 2);
}

TEST(Gmsh, ErrorsGivePositionAndCause) {
  std::pair<std::string, char const*> const cases[] = {
      {replace_first(version_4, "4.1", "4"), "a.msh:2: MSH version 4 is not supported"},
      {replace_first(version_2, "2 4 2 7", "2 11 2 7"),
       ":19: element type 11 is of higher order; pass --linearize"},
      {replace_first(version_2, "2 4 2 7", "2 34 2 7"), ":19: element type 34 is not supported"},
      {version_4 + "\n$Polytopes\n", "$Polytopes is not supported"},
      {version_4 + "\n$NodeData\n1\n\"p\"\n0\n3\n0\n1\n1\n10 1 2\n$EndNodeData",
       "expected the end of the line"},
      {replace_first(version_4, "2 10 20 30 40", "1 10 20 30 40") + "\n$ElementData\n",
       "two elements have the tag 1"},
      {replace_first(version_2, "10 30 20", "10 31 20"), ":18: an element references node 31"},
      {replace_first(version_2, "10 30 20", "10 30"), ":18: expected a node tag, but the line ends"},
      {replace_first(version_2, "10 30 20", "10 30 20 10"), ":18: expected the end of the line"},
      {replace_first(version_2, "30 0 1 0", "10 0 1 0"), "two nodes have the tag 10"},
      {replace_first(version_2, "30 0 1 0", "30 0 inf 0"), ":12: a coordinate is not finite"},
      {replace_first(version_2, "$Elements\n3", "$Elements\n2"), "a count is wrong"},
      {replace_first(version_2, "$Nodes\n4", "$Nodes\n2000000000"), "2000000000 nodes do not fit in the"},
      {replace_first(version_4, "2 2 1 2", "2 3 1 2"), "declares 3 elements, but has 2"},
      {replace_first(make_binary_v2(std::endian::big), "$Elements\n3", "$Elements\n2"), "a.msh: before byte"},
      {"(0 \"Fluent\")", "at the start of a Gmsh file"}};
  for (auto const& error_case : cases)
    EXPECT_TRUE(fails_with(Errc::file_format, error_case.second, [&] { read(error_case.first); }));
  EXPECT_TRUE(fails_with(Errc::file_format, "volume mesh",
                         [] { io::read_surface(ScratchFile("a.msh", version_2).path()); }));
}

TEST(Gmsh, EveryTruncationIsAnError) {
  for (std::string const& bytes : {version_2, version_4, make_binary_v2(std::endian::little)}) {
    for (std::size_t size = 0; size < bytes.size(); ++size)
      ASSERT_TRUE(fails_with(Errc::file_format, "a.msh:", [&] { read(bytes.substr(0, size)); })) << size;
  }
}

}  // namespace
}  // namespace geokos::test
