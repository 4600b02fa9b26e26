#include <geokos/shapes.hpp>

#include "support/kernel_checks.hpp"
#include "support/precisions.hpp"

namespace geokos::test {

/// The reference nodes of each kind, and its faces as seen from outside.
struct ReferenceCell {
  std::vector<Vec3<int>> nodes;
  std::vector<std::array<int, 4>> faces;
};

ReferenceCell make_reference_cell(CellKind kind) {
  switch (kind) {
    case CellKind::tetrahedron:
      return {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
              {{0, 2, 1, 1}, {0, 1, 3, 3}, {1, 2, 3, 3}, {2, 0, 3, 3}}};
    case CellKind::pyramid:
      return {{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}},
              {{0, 3, 2, 1}, {0, 1, 4, 4}, {1, 2, 4, 4}, {2, 3, 4, 4}, {3, 0, 4, 4}}};
    case CellKind::wedge:
      return {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}},
              {{0, 2, 1, 1}, {3, 4, 5, 5}, {0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}}};
    default:
      return {{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}},
              {{0, 3, 2, 1}, {4, 5, 6, 7}, {0, 1, 5, 4}, {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}}};
  }
}

/// The volume and first moment by the divergence theorem. Simpson's rule is exact over the bilinear faces.
std::pair<Rational, RationalVector> integrate_cell(ReferenceCell const& reference_cell,
                                                   std::span<RationalVector const> nodes) {
  Rational volume = 0;
  RationalVector moment{};
  for (auto const& face : reference_cell.faces) {
    RationalVector const &a = nodes[face[0]], &b = nodes[face[1]], &c = nodes[face[2]], &d = nodes[face[3]],
                         warp = a - b + c - d;
    for (int i = 0; i < 9; ++i) {
      Rational const r = 0.5 * (i % 3), s = 0.5 * (i - i % 3) / 3;
      RationalVector const x = a + (b - a) * r + (d - a) * s + warp * (r * s);
      Rational const flux =
          x.dot((b - a + warp * s).cross(d - a + warp * r)) * (r == 0.5 ? 4 : 1) * (s == 0.5 ? 4 : 1) / 36;
      volume += flux / 3;
      moment = moment + x * (flux / 4);
    }
  }
  return {volume, moment};
}

template <CellKind Kind, class T>
struct CellAndPoint {
  Cell<Kind, T> cell;
  Vec3<T> reference_point;
};

template <class T>
struct CellResults {
  T volume;
  Vec3<T> centroid, point;
  Mat3<T> jacobian;
  ReferenceCoordinates<T> found;
};

template <CellKind Kind, class T, class Exec>
void check_cells(Exec const& exec) {
  ReferenceCell const reference_cell = make_reference_cell(Kind);
  constexpr int size = static_cast<int>(Kind);
  for (int k = 0; k < size; ++k) {
    for (int j = 0; j < size; ++j)
      ASSERT_TRUE(shape_functions<Kind>(vec3_cast<T>(reference_cell.nodes[k]))[j] == T(j == k ? 1 : 0));
  }

  // Warped cells, on the edges of each sample's first tetrahedron: so some are thin, inverted, tiny, huge or
  // distant.
  Random random(150);
  std::vector<CellAndPoint<Kind, T>> inputs;
  for (auto const& [p] : make_samples<T>(get_trial_count(120), 3, 151)) {
    auto& input = inputs.emplace_back();
    for (int k = 0; k < size; ++k) {
      input.cell.nodes[k] = p[0] + Mat3<T>::from_columns(p[1] - p[0], p[2] - p[0], p[3] - p[0]) *
                                       (vec3_cast<T>(reference_cell.nodes[k]) + random.next_vector<T>() / 8);
    }
    do input.reference_point = component_abs(random.next_vector<T>());
    while (!is_in_reference_cell<Kind>(input.reference_point));
    if (inputs.size() % 4 == 0)
      input.reference_point = vec3_cast<T>(reference_cell.nodes[random.next_int(0, size - 1)]);
  }
  auto const results = map_in_kernel<CellResults<T>>(
      exec, inputs, KOKKOS_LAMBDA(CellAndPoint<Kind, T> const& in) {
        Vec3<T> const point = point_at(in.cell, in.reference_point);
        return CellResults<T>{volume(in.cell), centroid(in.cell), point,
                              jacobian(in.cell, in.reference_point), reference_coordinates(point, in.cell)};
      });

  for (std::size_t i = 0; i < inputs.size(); ++i) {
    SCOPED_TRACE(testing::Message() << size << " nodes, sample " << i);
    std::vector<RationalVector> nodes;
    for (auto const& node : inputs[i].cell.nodes) nodes.push_back(to_rational(node));
    auto const map = [&](RationalVector const& reference_point) {
      auto const weights = [](Rational const& x, int end) { return end == 1 ? x : Rational(1 - x); };
      RationalVector sum{};
      for (int k = 0; k < size; ++k) {
        auto const [r, s, t] = reference_cell.nodes[k];
        Rational const in_triangle = r == 1   ? reference_point.x
                                     : s == 1 ? reference_point.y
                                              : Rational(1 - reference_point.x - reference_point.y);
        sum = sum + nodes[k] * (Kind == CellKind::tetrahedron
                                    ? Rational(t == 1   ? reference_point.z
                                               : k == 0 ? Rational(in_triangle - reference_point.z)
                                                        : in_triangle)
                                : Kind == CellKind::wedge
                                    ? Rational(in_triangle * weights(reference_point.z, t))
                                : Kind == CellKind::pyramid && t == 1
                                    ? reference_point.z
                                    : Rational(weights(reference_point.x, r) * weights(reference_point.y, s) *
                                               weights(reference_point.z, t)));
      }
      return sum;
    };
    Rational const cell_diameter = diameter(nodes), cubed = cell_diameter * cell_diameter * cell_diameter;
    RationalVector const reference_point = to_rational(inputs[i].reference_point);
    auto const [expected_volume, moment] = integrate_cell(reference_cell, nodes);
    ASSERT_WITHIN(results[i].volume, expected_volume, 8, cubed);
    ASSERT_WITHIN(results[i].point, map(reference_point), 1,
                  16 * cell_diameter + length(map(reference_point)));
    ASSERT_WITHIN(results[i].jacobian.column(1),
                  map(reference_point + RationalVector{0, 1, 0}) - map(reference_point), 32, cell_diameter);
    ASSERT_TRUE(is_finite(results[i].centroid));
    if (abs(expected_volume) <= 4096 * to_rational(impl::roundoff<T>) * cell_diameter * cell_diameter *
                                    (cell_diameter + length(nodes[0])))
      continue;
    ASSERT_WITHIN(results[i].centroid, moment * (1 / expected_volume), 1,
                  64 * cell_diameter * cubed / abs(expected_volume) + length(nodes[0]) + cell_diameter);
    ASSERT_TRUE(results[i].found.converged);
    ASSERT_WITHIN(results[i].point, map(to_rational(results[i].found.coordinates)), 64,
                  cell_diameter * (1 + to_rational(impl::roundoff<T>) * cubed * cubed /
                                           (expected_volume * expected_volume)));
  }
}

PRECISION_TEST(Cells, MeasuresAndCoordinates) {
  check_cells<CellKind::tetrahedron, T>(exec);
  check_cells<CellKind::pyramid, T>(exec);
  check_cells<CellKind::wedge, T>(exec);
  check_cells<CellKind::hexahedron, T>(exec);
}

PRECISION_TEST(Cells, ScaledJacobianOfATetrahedron) {
  auto const inputs = make_samples<T>(get_trial_count(400), 1, 152);
  auto const results = map_in_kernel<T>(
      exec, inputs, KOKKOS_LAMBDA(Sample<T> const& in) {
        return scaled_jacobian(Tetrahedron<T>{{in.p[0], in.p[1], in.p[2], in.p[3]}});
      });
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    auto const p = inputs[i].to_rationals();
    Rational min_jacobian = 1;
    for (int corner = 0; corner < 4; ++corner) {
      Rational squares = 1;
      for (int k = 1; k < 4; ++k) squares *= (p[(corner + k) % 4] - p[corner]).squared_norm();
      min_jacobian = std::min<Rational>(
          min_jacobian,
          squares == 0 ? Rational(0) : determinant(p[0], p[1], p[2], p[3]) / compute_sqrt(squares / 2));
    }
    ASSERT_WITHIN(results[i], std::max<Rational>(min_jacobian, -1), 32, 1) << "sample " << i;
  }
}

KERNEL_TEST(Cells, EdgeCases) {
  Hexahedron<double> small{
      {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1.5, 1.5, 1.5}, {0, 1, 1}}};
  for (Vec3d& node : small.nodes) node = 1e6 + node * one / 1024;
  auto const found = reference_coordinates(1e6 + Vec3d::filled(0.125) / 1024, small);
  CHECK(found.converged && max_norm(found.coordinates - 0.12404563508499579) < 2e-16);

  Pyramid<double> const flat{{{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}, {one, one, 0}}};
  CHECK(volume(flat) == 0 && centroid(flat) == Vec3d{1, 1, 0} &&
        !reference_coordinates(Vec3d{1, 1, 1}, flat).converged);
  for (int i = 1; i < 2000; ++i) {
    auto const tilt = [&](double x, double y, double z) {
      return Vec3d{x, y, 0.4 * x - 0.9 * y + z * 3e-12 * one};
    };
    Pyramid<double> const thin{
        {tilt(0, 0, 0), tilt(1, 0.1, 0.05), tilt(1.1, 0.9, -0.1), tilt(-0.1, 1, 0), tilt(i * 1e-4, 0.1, 1)}};
    CHECK(reference_coordinates(thin.nodes[4], thin).converged);
  }
  return 0;
}

}  // namespace geokos::test
