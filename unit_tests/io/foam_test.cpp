#include <geokos/io.hpp>
#include <geokos/shapes/cell_faces.hpp>

#include "support/backends.hpp"
#include "support/cell_meshes.hpp"
#include "support/scratch_file.hpp"

// Cases written by OpenFOAM itself are tested in unit_tests/peers.

namespace geokos::test {
namespace {

class FoamCase {
 public:
  std::filesystem::path get_path(std::string const& name = "case.foam") const {
    return marker_.path().parent_path() / name;
  }

  void write_bytes(std::string const& name, std::string const& bytes) const {
    std::filesystem::create_directories(get_path(name).parent_path());
    std::ofstream(get_path(name), std::ios::binary) << bytes;
  }

  void write(std::string const& name, std::string const& class_name, std::string const& body,
             std::string const& format = "ascii") const {
    write_bytes(name, "/* banner */ FoamFile { class " + class_name + "; format " + format + "; }\n" + body);
  }

  /// Two tetrahedra above and below the plane z = 0.
  void write_two_cells() const {
    write("constant/polyMesh/points", "vectorField", "5((0 0 0)(1 0 0)(0 1 0)(0 0 1)(0 0 -1e0)) // end");
    write("constant/polyMesh/faces", "faceList",
          "7(3(0 2 1) 3(0 1 3) 3(1 2 3) 3(2 0 3) 3(1 0 4) (2 1 4) 3(0 2 4))");
    write("constant/polyMesh/owner", "labelList", "7(0 0 0 0 1 1 1)");
    write("constant/polyMesh/neighbour", "labelList", "1{1}");
    write("constant/polyMesh/boundary", "polyBoundaryMesh",
          "2(top { type wall; inGroups List<word> 1(wall); nFaces 3; startFace 1; }\n"
          "\"bottom\" { type patch; sub { a b; } nFaces 3; startFace 4; })");
  }

  /// One of those tetrahedra, as a subdomain without addressing.
  void write_subdomain(int rank) const {
    std::string const directory = "processor" + std::to_string(rank) + "/constant/polyMesh/";
    write(directory + "points", "vectorField",
          rank == 0 ? "4((0 0 0)(1 0 0)(0 1 0)(0 0 1))" : "4((0 0 0)(0 1 0)(1 0 0)(0 0 -1))");
    write(directory + "faces", "faceList", "4(3(0 1 3) 3(1 2 3) 3(2 0 3) 3(0 2 1))");
    write(directory + "owner", "labelList", "4{0}");
    write(directory + "neighbour", "labelList", "0()");
    write(directory + "boundary", "polyBoundaryMesh",
          "(walls { type wall; nFaces 3; startFace 0; } shared { type processor; nFaces 1; startFace 3; "
          "neighbProcNo " +
              std::to_string(1 - rank) + "; })");
  }

  io::Mesh read(io::ReadOptions const& options = {}) const { return io::read_mesh(get_path(), options); }

  std::string get_read_error() const {
    try {
      read();
    } catch (Error const& error) {
      return error.what();
    }
    return "no error";
  }

 private:
  ScratchFile marker_{"case.foam", ""};
};

template <class T>
std::string encode_foam_list(std::vector<T> const& values, std::size_t tuple_size, std::endian order) {
  std::string text = std::to_string(values.size() / tuple_size) + '(';
  for (T const value : values) {
    auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
    if (order != std::endian::native) std::ranges::reverse(bytes);
    text.append(bytes.data(), bytes.size());
  }
  return text + ")\n";
}

/// The oriented faces of a standard cell, independent of its first node.
std::vector<std::vector<int>> list_oriented_faces(std::span<int const> nodes) {
  auto const kind = static_cast<CellKind>(nodes.size());
  std::vector<std::vector<int>> faces(face_count(kind));
  for (int face = 0; face < face_count(kind); ++face) {
    auto const corners = face_nodes(kind, face);
    for (int k = 0; k < (corners[2] == corners[3] ? 3 : 4); ++k) faces[face].push_back(nodes[corners[k]]);
    std::ranges::rotate(faces[face], std::ranges::min_element(faces[face]));
  }
  std::ranges::sort(faces);
  return faces;
}

#define EXPECT_FOAM_ERROR(foam_case, part) \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, part, (foam_case).get_read_error())

TEST(Foam, ReadsCellsPatchesAndZones) {
  FoamCase const sample;
  sample.write_two_cells();
  sample.write("constant/polyMesh/cellZones", "regIOobject",
               "1(solid { type cellZone; cellLabels List<label> 1(1); })");
  for (char const* const name : {"", "case.foam", "constant/polyMesh"}) {
    io::Mesh const mesh = io::read_mesh(sample.get_path(name));
    EXPECT_EQ(mesh.cells().nodes, (std::vector{0, 1, 2, 3, 0, 2, 1, 4}));
    EXPECT_EQ(mesh.cells().tags, (std::vector{0, 1}));
    EXPECT_EQ(mesh.faces().tags, (std::vector{1, 1, 1, 2, 2, 2}));
    ASSERT_EQ(mesh.groups.size(), 3U);
    EXPECT_EQ(mesh.groups[0].attributes.at("type"), "wall");
    EXPECT_EQ(mesh.groups[1].name, "bottom");
    EXPECT_EQ(mesh.groups[1].elements, (std::vector{3, 4, 5}));
    EXPECT_EQ(mesh.groups[2].name, "solid");
  }
}

TEST(Foam, ReadsEachBinaryArchitecture) {
  for (auto const& [arch, order] : {std::pair("binary; arch \"MSB;label=64;scalar=32\"", std::endian::big),
                                    std::pair("binary; arch \"LSB;label=64;scalar=32\"", std::endian::little),
                                    std::pair("binary", std::endian::little)}) {
    FoamCase const sample;
    sample.write_two_cells();
    io::Mesh const expected = sample.read();
    auto const encode_labels = [&](std::vector<std::int64_t> const& labels) {
      return encode_foam_list(labels, 1, order);
    };
    sample.write("constant/polyMesh/points", "vectorField",
                 encode_foam_list<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, -1}, 3, order), arch);
    sample.write("constant/polyMesh/faces", "faceCompactList",
                 encode_labels({0, 3, 6, 9, 12, 15, 18, 21}) +
                     encode_labels({0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3, 1, 0, 4, 2, 1, 4, 0, 2, 4}),
                 arch);
    sample.write("constant/polyMesh/neighbour", "labelList", encode_labels({1, -1, -1, -1, -1, -1, -1}),
                 arch);
    EXPECT_EQ(sample.read().nodes, expected.nodes);
    EXPECT_EQ(sample.read().cells().nodes, expected.cells().nodes);
    sample.write("constant/polyMesh/neighbour", "labelList", encode_labels({0x100000001}), arch);
    EXPECT_FOAM_ERROR(sample, "is 4294967297; expected an integer below 2^31");
  }
}

TEST(Foam, ReadsTheFieldsAndPointsOfTheLatestTime) {
  FoamCase const sample;
  sample.write_two_cells();
  sample.write("9/p", "volScalarField", "internalField uniform 9;");
  sample.write("9/polyMesh/points", "vectorField", "5((0 0 0)(1 0 0)(0 1 0)(0 0 2)(0 0 -1))");
  sample.write("1e+01/p", "volScalarField",
               "dimensions [0 2 -2 0 0 0 0]; internalField nonuniform List<scalar> 2(1 2);");
  sample.write("1e+01/p.orig", "volScalarField", "internalField uniform 0;");
  sample.write("1e+01/phi", "surfaceScalarField", "internalField uniform 0;");
  sample.write("1e+01/R", "volSymmTensorField", "internalField uniform (11 12 13 22 23 33);");
  sample.write("1e+01/d", "pointScalarField", "internalField nonuniform List<scalar> 5{4};");
  sample.write_bytes("1e+01/include/initial", "speed 20;\nflow ($speed 0 ${speed});\n#inputMode merge\n");
  sample.write("1e+01/U", "volVectorField", "#include \"include/initial\"\ninternalField uniform $flow;");
  io::Mesh const mesh = sample.read();
  EXPECT_EQ(mesh.nodes[3].z, 2);
  auto const& fields = mesh.cells().fields;
  ASSERT_EQ(fields.size(), 3U);
  EXPECT_EQ(fields[0].values, (std::vector<double>{11, 22, 33, 12, 23, 13, 11, 22, 33, 12, 23, 13}));
  EXPECT_EQ(fields[1].values, (std::vector<double>{20, 0, 20, 20, 0, 20}));
  EXPECT_EQ(fields[2].values, (std::vector<double>{1, 2}));
  EXPECT_EQ(mesh.node_fields.at(0).values, std::vector<double>(5, 4));

  sample.write("1e+01/k", "volScalarField", "internalField uniform #calc \"2*3\";");
  EXPECT_FOAM_ERROR(sample, "only OpenFOAM can evaluate");
  EXPECT_EQ(sample.read({.field_filter = [](std::string const& name) { return name == "p"; }})
                .cells()
                .fields.size(),
            1U);
}

TEST(Foam, MergesSubdomainsThatWereMeshedInParallel) {
  FoamCase const sample;
  sample.write_two_cells();
  sample.write_subdomain(0);
  EXPECT_FOAM_ERROR(sample, "there are 1 processor directories");
  sample.write_subdomain(1);
  sample.write("processor0/3/T", "volScalarField", "internalField uniform 5;");
  EXPECT_FOAM_ERROR(sample, "processor1 lacks the field T");
  sample.write("processor1/3/T", "volScalarField", "internalField uniform 6;");
  io::Mesh const mesh = sample.read();
  EXPECT_EQ(mesh.nodes.size(), 5U);
  EXPECT_EQ(mesh.cells().nodes, (std::vector{0, 1, 2, 3, 0, 2, 1, 4}));
  EXPECT_EQ(mesh.groups.at(0).elements.size(), 6U);
  EXPECT_EQ(mesh.cells().fields.at(0).values, (std::vector<double>{5, 6}));
}

TEST(Foam, NamesTheCauseOfEachError) {
  for (auto const& [name, class_name, body, message] : std::vector<std::array<char const*, 4>>{
           {"constant/polyMesh/points", "vectorField", "1\n(\n(0 0,5 0))", "points:4: expected a number"},
           {"constant/polyMesh/points", "vectorField", "1((0 0 nan))", "point 0 is not finite"},
           {"constant/polyMesh/points", "vectorField", "2000000000((0 0 0))", "do not fit"},
           {"constant/polyMesh/points", "vectorField", "2((0 0 0)       ", "the file ends"},
           {"constant/polyMesh/faces", "faceList", "1(3(0 1 5))", "references point 5"},
           {"constant/polyMesh/faces", "faceList", "2(3(0 1 2))", "has 1 items, but declares 2"},
           {"constant/polyMesh/owner", "labelList", "2(0 0)", "there are 7 faces"},
           {"constant/polyMesh/neighbour", "labelList", "1(0)", "cell 0 on both sides"},
           {"constant/polyMesh/neighbour", "labelList", "1(3)", "is not closed"},
           {"constant/polyMesh/boundary", "polyBoundaryMesh", "1(a { nFaces 5; startFace 2; })",
            "expected startFace 1"},
           {"constant/polyMesh/boundary", "polyBoundaryMesh", "0()", "the patches end at face 1"},
           {"0/T", "volScalarField", "internalField nonuniform 3(1 2 3);",
            "has 3 values, but the mesh has 2 cells"},
           {"0/T", "volScalarField", "internalField nonuniform List<vector> 0();", "expected a List<scalar>"},
           {"0/T", "volScalarField", "#include \"T\"", "more than 64 includes"}}) {
    FoamCase const sample;
    sample.write_two_cells();
    sample.write(name, class_name, body);
    EXPECT_FOAM_ERROR(sample, message);
  }
  FoamCase const sample;
  EXPECT_FOAM_ERROR(sample, "without constant/polyMesh/faces");
  sample.write_two_cells();
  sample.write_bytes("0/T", "");
  EXPECT_FOAM_ERROR(sample, "0/T: the file is empty");
}

TEST(Foam, StandardCellsAndFieldsSurviveARoundTrip) {
  using enum CellKind;
  for (auto const& kinds : {std::vector{tetrahedron}, std::vector{hexahedron, wedge, pyramid}}) {
    VolumeMesh const block = make_block_mesh(3, kinds, 0.1);
    io::Mesh mesh;
    mesh.nodes = block.nodes;
    for (int cell = 0; cell < block.cells.size(); ++cell) mesh.elements[3].append(block.cells[cell]);
    Random random(1);
    for (int const width : {1, 2, 3, 6, 9}) {
      io::MeshField field{"f " + std::to_string(width), width,
                          std::vector<double>(width * mesh.cells().size())};
      for (double& value : field.values) value = random.next_real();
      mesh.elements[3].fields.push_back(std::move(field));
    }
    mesh.groups.push_back({3, 7, "1st/zone", {0, 2}});
    FoamCase const output;
    io::write_mesh(output.get_path("new/a.foam"), mesh);
    EXPECT_THROW(io::write_mesh(output.get_path("new/a.foam"), mesh), Error);

    io::Mesh const copy = io::read_mesh(output.get_path("new"));
    ASSERT_EQ(copy.cells().size(), mesh.cells().size());
    ASSERT_FALSE(copy.has_polyhedra());
    // The writer drops unused nodes.
    for (std::size_t cell = 0; cell < mesh.cells().size(); ++cell) {
      std::vector<int> nodes(copy.cells()[cell].begin(), copy.cells()[cell].end());
      for (int& node : nodes)
        node = static_cast<int>(std::ranges::find(mesh.nodes, copy.nodes[node]) - mesh.nodes.begin());
      EXPECT_EQ(list_oriented_faces(nodes), list_oriented_faces(mesh.cells()[cell]));
    }
    ASSERT_EQ(copy.cells().fields.size(), 6U);
    EXPECT_EQ(copy.cells().fields[2].name, "f_2_1");
    for (int const i : {0, 2, 3, 4})
      EXPECT_EQ(copy.cells().fields[i + (i > 0 ? 1 : 0)].values, mesh.cells().fields[i].values);
    EXPECT_EQ(copy.groups.at(1).name, "_1st_zone");
    EXPECT_EQ(copy.groups.at(1).elements, (std::vector{0, 2}));
  }
}

TEST(Foam, AFailedWriteLeavesTheCaseUnchanged) {
  FoamCase const input;
  input.write_two_cells();
  input.write("0/T", "volScalarField", "internalField uniform 1;");
  FoamCase const output;
  output.write_bytes("0/T", "old");
  EXPECT_THROW(io::write_mesh(output.get_path(), input.read()), Error);
  EXPECT_EQ(std::filesystem::file_size(output.get_path("0/T")), 3U);
  EXPECT_FALSE(std::filesystem::exists(output.get_path("system")));
}

}  // namespace
}  // namespace geokos::test
