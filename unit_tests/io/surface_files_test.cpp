#include <algorithm>

#include <geokos/io.hpp>

#include "bytes.hpp"
#include "support/backends.hpp"
#include "support/random.hpp"
#include "support/scratch_file.hpp"

namespace geokos::test {
namespace {

using Triangles = std::vector<Vec3<int>>;
using Points = std::vector<Vec3d>;

io::TriangleMesh read(std::string const& name, std::string const& bytes) {
  return io::read_surface(ScratchFile(name, bytes).path());
}

testing::AssertionResult is_rejected(std::string const& name, std::string const& bytes,
                                     std::string const& substring) {
  return fails_with(Errc::file_format, substring, [&] { read(name, bytes); });
}

std::string make_binary_stl(std::string header, std::uint32_t count, int records) {
  header.resize(80, ' ');
  header.append(reinterpret_cast<char const*>(&count), 4);
  float const record[12] = {0, 0, 1, 0, 0, 0, 0.75F, 0, 0, 0, 1.5F, 0};
  for (int i = 0; i < records; ++i) header.append(reinterpret_cast<char const*>(record), 48).append(2, '\0');
  return header;
}

// NOLINTBEGIN(bugprone-throwing-static-initialization): a failed allocation may end the test program.
Points const corners{{0, 0, 0}, {0.75, 0, 0}, {0, 1.5, 0}};
std::string const three_vertices = "v 0 0 0\nv 0.75 0 0\nv 0 1.5 0\n";
std::string const facet =
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 0.75 0 0\nvertex 0 1.5 0\nendloop\nendfacet\n";
// NOLINTEND(bugprone-throwing-static-initialization)

TEST(Obj, AcceptsCommonVariants) {
  for (std::string const& text : {three_vertices + "f 1 2 3", "f 1 2 3\n" + three_vertices,
                                  three_vertices + "vt 0 0\nvn 0 0 1\nf 1/1/1 2//1 3/1\nl 1 2\n",
                                  std::string("\xef\xbb\xbf# part\r\no A b\r\n\r\nV\t0 0 0 1 0 0\r\n  v +.75 "
                                              "0 0 # tip\r\nv 0 1.5D+00 0\r\nF 1 2 \\\r\n 3 \r\n"),
                                  std::string("v 0 0 0\rv 75e-2 0 0\rv 0 1.5 0\rf 1 2 3\r")}) {
    auto const mesh = read("part.OBJ", text);
    EXPECT_EQ(mesh.vertices, corners);
    EXPECT_EQ(mesh.triangles, (Triangles{{0, 1, 2}}));
  }
}

TEST(Obj, RelativeIndices) {
  std::string const once = three_vertices + "f -3 -2 -1\n";
  EXPECT_EQ(read("a.obj", once + once).triangles, (Triangles{{0, 1, 2}, {3, 4, 5}}));
}

TEST(Obj, ConvexPolygonsBecomeFans) {
  EXPECT_EQ(read("a.obj", "v 0 0 0\nv 2 0 0\nv 3 1 0\nv 1 2 0\nv 0 1 0\nf 1 2 3 4 5").triangles,
            (Triangles{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}}));
}

TEST(Obj, ConcavePolygonsAreCoveredOnce) {
  // A comb with a corner in the middle of a side. Its area is 11.
  std::vector<std::pair<int, int>> const comb{{0, 0}, {2, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1},
                                              {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};
  int const n = static_cast<int>(comb.size());
  for (int start = 0; start < 2 * n; ++start) {
    int const sign = start < n ? 1 : -1;
    std::string text, face = "f";
    for (int i = 0; i < n; ++i) {
      text += "v " + std::to_string(comb[i].first) + " 7 " + std::to_string(comb[i].second) + '\n';
      face += ' ' + std::to_string((start + n + sign * i) % n + 1);
    }
    auto const mesh = read("comb.obj", text + face);
    ASSERT_EQ(std::ssize(mesh.triangles), n - 2);
    double area = 0;
    for (auto const [a, b, c] : mesh.triangles) {
      double const part =
          -sign * cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]).y / 2;
      EXPECT_GE(part, 0);
      area += part;
    }
    EXPECT_EQ(area, 11);
  }
}

// Stars and combs with integer corners, many of them collinear, so that areas are exact.
TEST(Obj, LargeConcavePolygonsAreCoveredOnce) {
  Random random(72);
  for (int trial = 0; trial < get_trial_count(200); ++trial) {
    int const n = trial == 0 ? 20000 : random.next_int(2, 30);
    std::vector<Vec3d> outline(2 * n);
    for (int i = 0; i < 2 * n; ++i)
      outline[i] = {double(i < n ? i : 2 * n - 1 - i), (i < n ? -1.0 : 1.0) * random.next_int(1, 4), 0};
    if (trial % 2 == 1) {
      for (Vec3d& p : outline) p.y += 3 * std::abs(p.x - 7);
    }
    std::rotate(outline.begin(), outline.begin() + random.next_int(0, n), outline.end());
    std::string text, face = "f";
    double area = 0;
    for (int i = 0; i < 2 * n; ++i) {
      text += "v " + std::to_string(outline[i].x) + ' ' + std::to_string(outline[i].y) + " 0\n";
      face += ' ' + std::to_string(i + 1);
      area += cross(outline[i], outline[(i + 1) % (2 * n)]).z;
    }
    auto const triangles = read("a.obj", text + face).triangles;
    ASSERT_EQ(std::ssize(triangles), 2 * n - 2);
    for (auto const [a, b, c] : triangles)
      area -= std::abs(cross(outline[b] - outline[a], outline[c] - outline[a]).z);
    ASSERT_EQ(area, 0) << "trial " << trial;
  }
}

TEST(Obj, KeyholePolygon) {
  auto const mesh =
      read("a.obj",
           "v 0 0 0\nv 6 0 0\nv 6 6 0\nv 0 6 0\nv 2 2 0\nv 2 4 0\nv 4 4 0\nv 4 2 0\nf 1 2 3 4 1 5 6 7 8 5");
  double area = 0;
  for (auto const [a, b, c] : mesh.triangles)
    area += std::abs(cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]).z) / 2;
  EXPECT_EQ(area, 32);
}

TEST(Obj, ErrorsGiveLineNumber) {
  EXPECT_TRUE(
      is_rejected("a.obj", three_vertices + "f 1 2 4\nf 1 2 3", "a.obj:4: a face references vertex 4"));
  EXPECT_TRUE(is_rejected("a.obj", three_vertices + "f 0 1 2", ":4: a face references vertex 0"));
  EXPECT_TRUE(is_rejected("a.obj", three_vertices + "f -4 1 2", "vertex -4"));
  EXPECT_TRUE(is_rejected("a.obj", three_vertices + "\nf 1 2", ":5: a face needs at least 3"));
  EXPECT_TRUE(is_rejected("a.obj", "v 0 nan 0", ":1: expected a finite coordinate"));
  EXPECT_TRUE(is_rejected("a.obj", "v 0,5 0 0", "decimal point"));
  EXPECT_TRUE(is_rejected("a.obj", "surf 0 1 0 1", "\"surf\""));
  EXPECT_TRUE(is_rejected("a.obj", std::string("\xff\xfev\0 \0", 6), "UTF-16"));
}

TEST(Stl, BinaryThatStartsWithSolid) {
  std::string const bytes = make_binary_stl("solid part", 1, 1);
  ASSERT_EQ(bytes.size(), 134U);
  auto const mesh = read("a.stl", bytes);
  EXPECT_EQ(mesh.vertices, corners);
  EXPECT_EQ(mesh.triangles, (Triangles{{0, 1, 2}}));
}

TEST(Stl, BinaryWithSeveralSolids) {
  auto const mesh = read("a.stl", make_binary_stl("one", 2, 2) + make_binary_stl("two", 1, 1));
  EXPECT_EQ(mesh.triangles, (Triangles{{0, 1, 2}, {3, 4, 5}, {6, 7, 8}}));
  EXPECT_EQ(mesh.vertices[8], corners[2]);
  auto const groups =
      io::read_mesh(ScratchFile("a.stl", make_binary_stl("", 2, 2) + make_binary_stl("", 1, 1)).path());
  EXPECT_EQ(groups.elements[2].tags, (std::vector{1, 1, 2}));
}

TEST(Stl, BinaryWithoutCount) {
  for (int records = 1; records < 50; ++records)
    EXPECT_EQ(std::ssize(read("a.stl", make_binary_stl("", 0, records)).triangles), records);
  EXPECT_TRUE(is_rejected("a.stl", make_binary_stl("", 0, 3).substr(0, 200), "declares 0"));
}

TEST(Stl, KeywordsMayBeSplitOrJoined) {
  std::string const loop = "loop\nvertex 0 0 0\nvertex 0.75 0 0\nvertex 0 1.5 0\n";
  for (std::string const& text :
       {"solid a\n" + facet + "end solid a\n",
        "solid a\nfacet normal 0 0 1\nouter " + loop + "end loop\nEnd Facet\nendsolid",
        "solid a\nfacet normal 0 0 1\nouter" + loop + "endloop\nendfacet\nendsolid"})
    EXPECT_EQ(read("a.stl", text).vertices, corners);
}

TEST(Stl, SolidsBecomeGroups) {
  std::string text;
  for (std::string const name : {"wall #1", "", "inlet", "wall #1"})
    ((text += " solid " + name + '\n') += facet) += "endsolid\n";
  io::Mesh const mesh = io::read_mesh(ScratchFile("a.stl", text).path());
  EXPECT_EQ(mesh.elements[2].tags, (std::vector{1, 0, 2, 1}));
  EXPECT_EQ(io::triangulate_groups(mesh, {"wall #1"}).faces, (std::vector{0, 3}));
}

TEST(Stl, TextWithSeveralSolids) {
  auto const mesh =
      read("a.STL", "solid facet one\n" + facet + "endsolid facet one\r\n\r\nSOLID\n" + facet + "ENDSOLID");
  EXPECT_EQ(mesh.triangles, (Triangles{{0, 1, 2}, {3, 4, 5}}));
  EXPECT_EQ(mesh.vertices[5], corners[2]);
}

TEST(Stl, TruncationIsAnError) {
  EXPECT_TRUE(is_rejected("a.stl", make_binary_stl("solid", 3, 2), "declares 3 triangles"));
  EXPECT_TRUE(is_rejected("a.stl", make_binary_stl("", 1, 2), "hold 2"));
  EXPECT_TRUE(is_rejected("a.stl", "solid\n" + facet, "truncated"));
  EXPECT_TRUE(is_rejected("a.stl", "solid\n" + facet.substr(0, 40), ":4: expected a finite coordinate"));
}

std::string make_ply_header(std::string const& format, std::string const& faces = "1") {
  return "ply\nformat " + format +
         " 1.0\nWritten by an exporter\nelement vertex 3\nproperty uchar red\nproperty double x\n"
         "property float y\nproperty short z\nelement face " +
         faces + "\nproperty list uchar int vertex_indices\nend_header\n";
}

constexpr char const* ply_vertices = "9 0 0 0\n9 0.75 0 0\n9 0 1.5 0\n";

std::string make_binary_ply(std::endian order) {
  Bytes bytes{order,
              make_ply_header(order == std::endian::big ? "binary_big_endian" : "binary_little_endian")};
  for (Vec3d const p : corners) bytes(std::uint8_t{'\n'}, p.x, float(p.y), std::int16_t{0});
  return bytes(std::uint8_t{3}, 0, 1, 2).text;
}

TEST(Ply, TextAndBothByteOrders) {
  for (std::string const& bytes :
       {make_ply_header("ascii") + ply_vertices + "3 0 1 2\n", make_binary_ply(std::endian::little),
        make_binary_ply(std::endian::big),
        std::string(
            "\xef\xbb\xbfPLY\r\nFormat ASCII 1.0\r\ncomment a # part\r\nelement face 1\r\nproperty list "
            "uint8 uint32 "
            "vertex_index\r\n"
            "property list uchar float uv\r\nelement vertex 3\r\nproperty float Z\r\nproperty float y\r\n"
            "property float x\r\nelement edge 1\r\nproperty int a\r\nend_header\r\n3 0 1 2 2 .5 .5\r\n\r\n"
            "0 0 0\r\n0\t0 +.75\r\n0 1.5D0 0\r\n7")}) {
    auto const mesh = read("part.Ply", bytes);
    EXPECT_EQ(mesh.vertices, corners);
    EXPECT_EQ(mesh.triangles, (Triangles{{0, 1, 2}}));
    EXPECT_EQ(io::read_points(ScratchFile("cloud.ply", bytes).path()), corners);
  }
}

TEST(Ply, ErrorsGivePosition) {
  std::string const text = make_ply_header("ascii") + ply_vertices,
                    binary = make_binary_ply(std::endian::big);
  EXPECT_TRUE(is_rejected("a.ply", text + "3 0 1 3", "a.ply:15: a face references vertex 3"));
  EXPECT_TRUE(is_rejected("a.ply", text + "3 0 1 1.5", "found 1.5"));
  EXPECT_TRUE(is_rejected("a.ply", text + "2 0 1", "at least 3"));
  EXPECT_TRUE(is_rejected("a.ply", text + "3 0 1 2 0", "the end of the line"));
  EXPECT_TRUE(is_rejected("a.ply", text + "3 0 1 2\n3 0 1 2", ":16: unexpected data after"));
  EXPECT_TRUE(is_rejected("a.ply", make_ply_header("ascii", "99999999999") + ply_vertices,
                          "99999999999 \"face\" records"));
  EXPECT_TRUE(is_rejected("a.ply", make_ply_header("utf8"), "the format is \"utf8\"; expected"));
  EXPECT_TRUE(is_rejected("a.ply", "ply\nelement vertex 1\nproperty float x\nend_header\n0", "x, y and z"));
  EXPECT_TRUE(is_rejected("a.ply", "ply\nelement tristrips 1\nend_header\n", "strips"));
  EXPECT_TRUE(is_rejected("a.ply", binary.substr(0, binary.size() - 1),
                          "before byte " + std::to_string(binary.size() - 4)));
  for (std::size_t size = 0; size < binary.size(); ++size)
    EXPECT_TRUE(is_rejected("a.ply", binary.substr(0, size), "a.ply"));
}

TEST(SurfaceFile, UnknownOrMissing) {
  EXPECT_TRUE(is_rejected("a.step", "", ".stl, .obj, .ply or .msh"));
  EXPECT_TRUE(fails_with(Errc::file_access, "No such file", [] { io::read_surface("/no/such/part.obj"); }));
}

}  // namespace
}  // namespace geokos::test
