#include <geokos/shapes.hpp>

#include "support/backends.hpp"
#include "support/random.hpp"

namespace geokos::test {
namespace {

/// Whether the Jacobian is positive on a lattice of reference points. The map is linear along each axis, so
/// differences of `point_at` are its derivatives.
template <CellKind Kind>
bool is_positive_on_lattice(Cell<Kind, double> const& cell, int divisions) {
  int const size = divisions + 1;
  for (int i = 0; i < size * size * size; ++i) {
    Vec3d const at = vec3_cast<double>(Vec3{i % size, i / size % size, i / (size * size)}) / divisions;
    if (!is_in_reference_cell<Kind>(at) || (Kind == CellKind::pyramid && at.z == 1)) continue;
    auto const get_derivative = [&](Vec3d step) { return point_at(cell, at + step) - point_at(cell, at); };
    if (dot(cross(get_derivative({1, 0, 0}), get_derivative({0, 1, 0})), get_derivative({0, 0, 1})) <= 0)
      return false;
  }
  return true;
}

/// Compares random cells whose corners are all valid with sampling. Returns how many are inverted.
template <CellKind Kind>
int count_inverted_between_corners(Cell<Kind, double> const& regular) {
  Random random(1501);
  int inverted_count = 0;
  for (int tested_count = 0; tested_count < 300;) {
    Cell<Kind, double> cell = regular;
    for (Vec3d& node : cell.nodes) node += 1.2 * random.next_vector();
    if (scaled_jacobian(cell) <= 0) continue;
    ++tested_count;
    bool const inverted = is_inverted(cell);
    EXPECT_NE(inverted, is_positive_on_lattice(cell, 8) && (!inverted || is_positive_on_lattice(cell, 64)))
        << tested_count;
    inverted_count += int{inverted};
  }
  return inverted_count;
}

TEST(InvertedCell, MatchesSampledJacobian) {
  EXPECT_GT(count_inverted_between_corners(Hexahedron<double>{
                {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}}}),
            5);
  EXPECT_GT(count_inverted_between_corners(
                Wedge<double>{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}}}),
            5);
  EXPECT_EQ(count_inverted_between_corners(
                Pyramid<double>{{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0.5, 0.5, 1}}}),
            0);
}

/// A hexahedron whose top face is its bottom face multiplied by the complex number x + iy, and then by
/// `stretch` along y.
Hexahedron<double> make_twisted_hexahedron(double x, double y, double stretch = 1) {
  Hexahedron<double> cell{{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}}};
  for (int k = 0; k < 4; ++k) {
    Vec3d const p = cell.nodes[k];
    cell.nodes[4 + k] = {x * p.x - y * p.y, stretch * (y * p.x + x * p.y), 1};
  }
  return cell;
}

struct IsHexahedronInverted {
  KOKKOS_FUNCTION int operator()(Hexahedron<double> const& cell) const { return int{is_inverted(cell)}; }
};

BACKEND_TEST(InvertedCell, TwistedHexahedra) {
  std::vector<Hexahedron<double>> cells{
      make_twisted_hexahedron(-1, 0, 2),      // negative for 1/3 < t < 1/2
      make_twisted_hexahedron(-2, 0, 1.001),  // negative in a layer of thickness 0.0002
      make_twisted_hexahedron(-2, 0),         // zero at t = 1/3
      make_twisted_hexahedron(-2, 0.01),      // positive, with a minimum of 10^-5
      make_twisted_hexahedron(0, 1)};
  std::vector<int> const expected{1, 1, 1, 0, 0};
  EXPECT_EQ(map_in_kernel<int>(exec, cells, IsHexahedronInverted{}), expected);
  for (auto& cell : cells) {
    for (Vec3d& node : cell.nodes) node = Vec3d{node.z, node.x, node.y} * 0x1p-600;
    auto const& n = cell.nodes;
    cell = Hexahedron<double>{{n[0], n[4], n[5], n[1], n[3], n[7], n[6], n[2]}};
  }
  EXPECT_EQ(map_in_kernel<int>(exec, cells, IsHexahedronInverted{}), expected);
}

}  // namespace
}  // namespace geokos::test
