#include <geokos/shapes.hpp>

#include "support/backends.hpp"
#include "support/random.hpp"
#include "support/rational_clipping.hpp"

namespace geokos::test {
namespace {

struct ClippingInput {
  Kokkos::Array<Vec3d, 4> corners;
  Box<double> box;
};

/// Half of the inputs are on a lattice, so that vertices, edges and faces coincide.
std::vector<ClippingInput> make_clipping_inputs(int count, double max_size) {
  Random random(71);
  std::vector<ClippingInput> inputs;
  while (std::ssize(inputs) < count) {
    bool const is_on_lattice = inputs.size() % 2 == 0;
    double const size = std::pow(max_size, (random.next_real() + 1) / 2);
    ClippingInput input{{}, {Vec3d::filled(-1), is_on_lattice ? Vec3d::filled(1) : Vec3d{0.7, 1.1, 0.3}}};
    for (Vec3d& corner : input.corners) {
      auto const next_coordinate = [&] { return double(random.next_int(-3, 3)); };
      corner = is_on_lattice ? Vec3d{next_coordinate(), next_coordinate(), next_coordinate()}
                             : size * random.next_vector();
    }
    auto& [a, b, c, d] = input.corners;
    if (!is_on_lattice) c = random.next_vector() - a - b;  // The triangle's centroid is near the box.
    if (orient3d(a, b, c, d) < 0) std::swap(a, b);
    if (orient3d(a, b, c, d) != 0) inputs.push_back(input);
  }
  return inputs;
}

RationalPolygon clip_first_triangle(ClippingInput const& input) {
  return clip_exactly(
      {to_rational(input.corners[0]), to_rational(input.corners[1]), to_rational(input.corners[2])},
      input.box);
}

struct ClipTriangle {
  KOKKOS_FUNCTION ConvexPolygon<double, 9> operator()(ClippingInput const& input) const {
    return clip_triangle_by_box(input.corners[0], input.corners[1], input.corners[2], input.box);
  }
};

struct ClipPolygon {
  KOKKOS_FUNCTION Vec3d operator()(ClippingInput const& input) const {
    ConvexPolygon<double, 9> polygon{{input.corners[0], input.corners[1], input.corners[2]}, 3};
    if (!clip_by_box(polygon, input.box)) return Vec3d::filled(impl::not_a_number<double>);
    return polygon_vector_area(polygon);
  }
};

struct ClipBox {
  KOKKOS_FUNCTION PolyhedronMeasures<double> operator()(ClippingInput const& input) const {
    auto const& [a, b, c, d] = input.corners;
    auto polyhedron = make_convex_polyhedron<16>(input.box);
    bool const fits = clip_by_plane(polyhedron, a, c, b) && clip_by_plane(polyhedron, a, b, d) &&
                      clip_by_plane(polyhedron, b, c, d) && clip_by_plane(polyhedron, c, a, d);
    return fits ? measure_polyhedron(polyhedron) : PolyhedronMeasures<double>{-1, -1, {}};
  }
};

}  // namespace

BACKEND_TEST(Clipping, TriangleInBoxHasExactVertices) {
  auto const inputs = make_clipping_inputs(get_trial_count(2000), 1e9);
  auto const polygons = map_in_kernel<ConvexPolygon<double, 9>>(exec, inputs, ClipTriangle{});
  int nonempty_count = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    RationalPolygon const expected = clip_first_triangle(inputs[i]);
    ASSERT_EQ(polygons[i].size(), expected.size()) << i;
    nonempty_count += int{!expected.empty()};
    for (std::size_t k = 0; k < expected.size(); ++k)
      ASSERT_LE(max_norm(polygons[i][k] - round_to_double(expected[k])), 1e-15) << i;
  }
  EXPECT_GT(nonempty_count, std::ssize(inputs) / 2);
}

BACKEND_TEST(Clipping, PolygonInBoxMatchesRationals) {
  auto const inputs = make_clipping_inputs(get_trial_count(500), 3);
  auto const areas = map_in_kernel<Vec3d>(exec, inputs, ClipPolygon{});
  for (std::size_t i = 0; i < inputs.size(); ++i)
    ASSERT_LE(norm(areas[i] - round_to_double(compute_area_vector(clip_first_triangle(inputs[i])))), 1e-14)
        << i;
}

BACKEND_TEST(Clipping, PolyhedronMatchesRationals) {
  auto const inputs = make_clipping_inputs(get_trial_count(300), 3);
  auto const measures = map_in_kernel<PolyhedronMeasures<double>>(exec, inputs, ClipBox{});
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    RationalSolid const expected = RationalIntersection(inputs[i].corners, inputs[i].box).solid;
    ASSERT_NEAR(measures[i].volume, expected.volume.get_d(), 1e-14) << i;
    if (expected.volume == 0) continue;
    ASSERT_LE(norm(measures[i].volume * measures[i].centroid - round_to_double(expected.moment)), 1e-14) << i;
  }
}

struct IntersectTetrahedra {
  KOKKOS_FUNCTION IntersectionMeasures<double> operator()(
      Kokkos::Array<Tetrahedron<double>, 2> const& pair) const {
    return intersect_tetrahedra(pair[0], pair[1]);
  }
};

/// The faces of each tetrahedron, clipped by the other. Of two that coincide and face the same way, one
/// counts.
inline RationalSolid intersect_exactly(Kokkos::Array<Tetrahedron<double>, 2> const& pair) {
  std::vector<RationalPolygon> faces;
  for (int face = 0; face < 8; ++face) {
    auto const& n = pair[face / 4].nodes;
    auto const corners = face_nodes(CellKind::tetrahedron, face % 4);
    faces.push_back({to_rational(n[corners[0]]), to_rational(n[corners[1]]), to_rational(n[corners[2]])});
    if (orient3d(n[0], n[1], n[2], n[3]) < 0) std::swap(faces[face][0], faces[face][1]);
  }
  RationalSolid solid;
  for (int face = 0; face < 8; ++face) {
    RationalPolygon part = faces[face];
    for (int other = face < 4 ? 4 : 0, end = other + 4; other < end; ++other) {
      RationalVector const normal = compute_area_vector(faces[other]);
      auto const is_on_plane = [&](RationalVector const& p) { return normal.dot(p - faces[other][0]) == 0; };
      if (face >= 4 && std::ranges::all_of(faces[face], is_on_plane) &&
          normal.dot(compute_area_vector(faces[face])) > 0)
        part.clear();
      part = clip_exactly(part, faces[other][0], normal);
    }
    solid.add_face(part);
  }
  return solid;
}

BACKEND_TEST(Clipping, TetrahedronPairsMatchRationals) {
  Random random(17);
  std::vector<Kokkos::Array<Tetrahedron<double>, 2>> pairs;
  while (std::ssize(pairs) < get_trial_count(400)) {
    // Nodes on a lattice of thirds give shared nodes, edges and planes, and some that differ by rounding.
    auto const draw_node = [&] {
      Vec3<int> const at{random.next_int(0, 3), random.next_int(0, 3), random.next_int(0, 3)};
      return pairs.size() % 2 == 0 ? vec3_cast<double>(at) / (pairs.size() % 4 == 0 ? 4 : 3)
                                   : random.next_vector() / 2;
    };
    Tetrahedron<double> const first{{draw_node(), draw_node(), draw_node(), draw_node()}};
    Tetrahedron<double> const second{{draw_node(), draw_node(), draw_node(), draw_node()}};
    auto const is_flat = [](auto const& n) { return orient3d(n[0], n[1], n[2], n[3]) == 0; };
    if (!is_flat(first.nodes) && !is_flat(second.nodes)) pairs.push_back({first, second});
  }
  auto const results = map_in_kernel<IntersectionMeasures<double>>(exec, pairs, IntersectTetrahedra{});
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    RationalSolid const expected = intersect_exactly(pairs[i]);
    ASSERT_NEAR(results[i].volume, expected.volume.get_d(), expected.volume == 0 ? 0 : 1e-15) << i;
    if (results[i].volume == 0) continue;
    ASSERT_LE(norm(results[i].volume * results[i].centroid - round_to_double(expected.moment)), 1e-15) << i;
  }
}

TEST(Clipping, PlaneKeepsTheBackAndReportsAFullPolygon) {
  Vec3f const a{1, 0, 0};
  Vec3f const b{1, 1, 0};
  Vec3f const c{1, 0, 1};
  ConvexPolygon<float, 3> triangle{{{0, 0, 0}, {2, 0, 0}, {0, 2, 0}}, 3};
  EXPECT_FALSE(clip_by_plane(triangle, a, b, c));
  EXPECT_EQ(polygon_vector_area(triangle).z, 2);
  EXPECT_TRUE(clip_by_plane(triangle, a, c, b));
  EXPECT_EQ(polygon_vector_area(triangle).z, 0.5);
  EXPECT_TRUE(clip_by_plane(triangle, a, b, c));
  EXPECT_EQ(triangle.count, 0);
}

TEST(Clipping, TetrahedronHasEitherOrientationAndReportsAFullPolyhedron) {
  Vec3d const x{2, 0, 0};
  Vec3d const y{0, 2, 0};
  Vec3d const z{0, 0, 2};
  for (auto tetrahedron : {make_convex_polyhedron<4>({}, x, y, z), make_convex_polyhedron<4>({}, y, x, z)}) {
    EXPECT_DOUBLE_EQ(measure_polyhedron(tetrahedron).area, 6 + std::sqrt(12.0));
    EXPECT_FALSE(clip_by_plane(tetrahedron, z / 2, z / 2 + x, z / 2 + y));
    EXPECT_DOUBLE_EQ(measure_polyhedron(tetrahedron).volume, 8.0 / 6);
    EXPECT_TRUE(clip_by_plane(tetrahedron, z / 2, z / 2 + y, z / 2 + x));
    EXPECT_DOUBLE_EQ(measure_polyhedron(tetrahedron).volume, 1.0 / 6);
    EXPECT_EQ(measure_polyhedron(tetrahedron).centroid, (Vec3d{0.25, 0.25, 1.25}));
  }
}

TEST(Clipping, DegenerateTrianglesAreEmpty) {
  Box<float> const box{{0, 0, 0}, {1, 1, 1}};
  EXPECT_EQ(clip_triangle_by_box<float>({0, 0, 0}, {1, 1, 1}, {2, 2, 2}, box).count, 0);
  EXPECT_EQ(clip_triangle_by_box<float>({0, 0, 0}, {1, 0, 0}, {0, NAN, 0}, box).count, 0);
  EXPECT_EQ(clip_triangle_by_box<float>({0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {}).count, 0);
  EXPECT_EQ(clip_triangle_by_box<float>({0, 0, 0}, {1, 0, 0}, {0, 1, 0}, box).count, 3);
}

}  // namespace geokos::test
