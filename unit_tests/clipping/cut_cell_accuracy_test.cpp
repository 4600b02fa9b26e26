#include <geokos/math/rotation.hpp>

#include "cut_cell_checks.hpp"
#include "support/rational_clipping.hpp"

namespace geokos::test {
namespace {

/// The first moment of a planar polygon about `origin`, with its area as the unit of weight.
Vec3d compute_first_moment(RationalPolygon const& polygon, Vec3d origin) {
  Vec3d moment{};
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    RationalVector const centroid = (polygon[0] + polygon[i - 1] + polygon[i]) * Rational(1, 3);
    moment += norm(round_to_double(compute_area_vector({polygon[0], polygon[i - 1], polygon[i]}))) *
              round_to_double(centroid - to_rational(origin));
  }
  return moment;
}

/// The cells are about 1 wide.
void compare_with_rationals(HostCutCells const& result, Vec3<int> index,
                            Kokkos::Array<Vec3d, 4> const& corners) {
  Box<double> const box = result.get_box(index);
  Vec3d const extent = box.extent();
  double const volume = extent.x * extent.y * extent.z;
  RationalIntersection const expected(corners, box);
  ASSERT_NEAR(result.fractions[result.get_offset(index)], expected.solid.volume.get_d() / volume, 1e-14);
  CutCell const* const cell = result.find_cell(index);
  ASSERT_EQ(cell != nullptr, !expected.boundary.empty());
  if (cell == nullptr) return;

  double const tolerance = 1e-14 + 4e-16 * max_norm(box.low);  // for positions
  Vec3d const center = box.center();
  Vec3d const moment = round_to_double(expected.solid.moment - to_rational(center) * expected.solid.volume);
  EXPECT_LE(norm(cell->solid_fraction * volume * (cell->solid_centroid - center) - moment), tolerance);
  EXPECT_LE(norm((1 - cell->solid_fraction) * volume * (cell->fluid_centroid - center) + moment), tolerance);
  for (int face = 0; face < 6; ++face) {
    double const area = volume / extent[face / 2];
    Vec3d face_center = center;
    face_center[face / 2] = (face % 2 == 0 ? box.low : box.high)[face / 2];
    RationalPolygon const& closed = expected.box_faces[face];
    EXPECT_NEAR(cell->apertures[face], 1 - norm(round_to_double(compute_area_vector(closed))) / area, 1e-14);
    EXPECT_LE(norm(cell->apertures[face] * area * (cell->aperture_centroids[face] - face_center) +
                   compute_first_moment(closed, face_center)),
              tolerance);
  }

  double area = 0;
  Vec3d area_vector{};
  Vec3d area_moment{};
  for (RationalPolygon const& part : expected.boundary) {
    area += norm(round_to_double(compute_area_vector(part)));
    area_vector += round_to_double(compute_area_vector(part));
    area_moment += compute_first_moment(part, center);
  }
  EXPECT_NEAR(cell->boundary_area, area, 1e-14);
  EXPECT_LE(norm(cell->boundary_area_vector - area_vector), 1e-14);
  EXPECT_LE(norm(area * (cell->boundary_centroid - center) - area_moment), 2 * tolerance);
}

double compute_exact_volume(Mesh const& mesh) {
  RationalSolid solid;
  for (auto const [a, b, c] : mesh.triangles)
    solid.add_face(
        {to_rational(mesh.vertices[a]), to_rational(mesh.vertices[b]), to_rational(mesh.vertices[c])});
  return solid.volume.get_d();
}

}  // namespace

// The tetrahedra are on the grid's nodes, in general position, far from the origin, or far larger than the
// grid.
BACKEND_TEST(CutCellAccuracy, TetrahedraMatchRationals) {
  Random random(72);
  for (int trial = 0; trial < get_trial_count(24) && !testing::Test::HasFailure(); ++trial) {
    SCOPED_TRACE(trial);
    bool const is_on_nodes = trial % 4 < 2;
    Vec3d const offset = trial % 4 == 1 || trial % 8 == 2 ? Vec3d{1e6, -3e7, 0.1} : Vec3d{};
    RegularGrid<double> const grid{
        offset - 1.5, trial % 4 == 0 ? Vec3d::filled(1) : Vec3d{0.7, 1.1, 0.9}, {5, 4, 4}};
    Kokkos::Array<Vec3d, 4> corners;
    auto& [a, b, c, d] = corners;
    do {
      for (Vec3d& corner : corners) {
        corner = is_on_nodes ? grid(random.next_int(-1, 5), random.next_int(0, 3), random.next_int(0, 2))
                             : offset + (trial % 4 == 3 ? 1e4 : 3) * random.next_vector();
      }
      if (trial % 4 == 3) b = trial % 8 == 3 ? random.next_vector() - a : random.next_vector() - a - c;
    } while (orient3d(a, b, c, d) <= 0);
    HostCutCells const result =
        cut_mesh(exec, {{a, b, c, d}, {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}}, grid);
    result.for_each_cell([&](Vec3<int> index) { compare_with_rationals(result, index, corners); });
  }
}

// Each face of a box is on a grid plane, within a cell of the opposite face, anywhere, or outside the grid.
BACKEND_TEST(CutCellAccuracy, BoxesMatchTheirOverlaps) {
  Random random(73);
  for (int trial = 0; trial < get_trial_count(40); ++trial) {
    Vec3<int> counts = Vec3<int>::filled(8);
    counts[trial % 3] = 300;
    RegularGrid<double> const grid{
        random.next_vector() * (trial % 2 == 0 ? 1 : 1e5), {0.1, 0.3, 0.07}, counts};
    Box<double> box;
    for (int axis = 0; axis < 3; ++axis) {
      auto const next_position = [&] {
        int const plane = random.next_int(-1, counts[axis]);
        return grid(plane, plane, plane)[axis] +
               random.next_int(0, 1) * random.next_real() * grid.spacing[axis];
      };
      double const first = next_position();
      double second = next_position();
      if (second == first || random.next_int(0, 5) == 0) second = first + 0.01 * grid.spacing[axis];
      std::tie(box.low[axis], box.high[axis]) = std::minmax(first, second);
    }
    HostCutCells const result = cut_mesh(exec, make_box_mesh(box), grid);
    double max_error = 0;
    result.for_each_cell([&](Vec3<int> index) {
      Box<double> const cell = result.get_box(index);
      Vec3d const overlap =
          component_max(component_min(cell.high, box.high) - component_max(cell.low, box.low), Vec3d{});
      double const expected =
          overlap.x / cell.extent().x * overlap.y / cell.extent().y * overlap.z / cell.extent().z;
      max_error = std::max(max_error, std::abs(result.fractions[result.get_offset(index)] - expected));
    });
    ASSERT_LE(max_error, 1e-14) << trial;
  }
}

// Two thirds of the placements have many vertices, edges and faces exactly on grid planes.
BACKEND_TEST(CutCellAccuracy, RandomPlacementsConserveVolume) {
  Random random(74);
  Mesh const shapes[] = {make_cube(2), make_octahedron(), make_sphere(3), make_torus(12, 8)};
  for (int trial = 0; trial < get_trial_count(48); ++trial) {
    int const cell_count = 4 * random.next_int(1, 6);
    RegularGrid<double> grid = make_cubic_grid(cell_count, 2);
    Vec3d const offset = trial % 5 == 0 ? Vec3d{0x1p20, -0x1p25, 4} : Vec3d{};
    grid.origin += offset;
    Mat3d const rotation =
        rotation_matrix(normalized(random.next_vector()), trial % 3 == 0 ? 3 * random.next_real() : 0);
    Vec3d const shift = Vec3d{double(random.next_int(-1, 1)), double(random.next_int(-1, 1)), 0} / 4;
    Mesh mesh = shapes[trial % 4];
    for (Vec3d& vertex : mesh.vertices) {
      vertex = offset + (rotation * vertex + shift);
      for (int axis = 0; axis < 3 && trial % 3 == 1; ++axis) {
        auto const plane = static_cast<int>(std::lround((vertex - grid.origin)[axis] / grid.spacing[axis]));
        double const position = grid(plane, plane, plane)[axis];
        if (std::abs(position - vertex[axis]) < 0.04) vertex[axis] = position;
      }
    }
    double const expected = compute_exact_volume(mesh);
    ASSERT_NEAR(cut_mesh(exec, mesh, grid).compute_volume(), expected, 1e-13 * expected) << trial;
    ASSERT_FALSE(testing::Test::HasFailure()) << trial;
  }
}

BACKEND_TEST(CutCellAccuracy, ScaleDoesNotMatter) {
  HostCutCells const expected = cut_mesh(exec, make_sphere(3), make_cubic_grid(5, 1.1));
  for (double const scale : {0x1p-400, 0x1p400})
    EXPECT_EQ(
        cut_mesh(exec, transform_mesh(make_sphere(3), scale), make_cubic_grid(5, 1.1 * scale)).fractions,
        expected.fractions);
}

}  // namespace geokos::test
