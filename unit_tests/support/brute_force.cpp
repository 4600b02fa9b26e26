#include <array>
#include <cmath>
#include <numbers>

#include <geokos/shapes/closest_on_triangle.hpp>

#include "brute_force.hpp"
#include "rational.hpp"

namespace geokos::test {

NearestTriangle find_nearest_brute_force(Mesh const& mesh, Vec3d p) {
  double min_squared_distance = HUGE_VAL;
  int nearest = -1;
  for (int i = 0; i < std::ssize(mesh.triangles); ++i) {
    auto const [a, b, c] = mesh.triangles[i];
    double const squared_distance =
        closest_point_on_triangle(p, mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]).squared_distance;
    if (squared_distance < min_squared_distance) {
      min_squared_distance = squared_distance;
      nearest = i;
    }
  }
  return {std::sqrt(min_squared_distance), nearest};
}

double sum_winding_number(Mesh const& mesh, Vec3d p) {
  using LongVector = std::array<long double, 3>;
  auto const dot_product = [](LongVector const& a, LongVector const& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  };
  auto const get_direction = [&](int vertex) {
    LongVector v{};
    for (int axis = 0; axis < 3; ++axis)
      v[axis] = static_cast<long double>(mesh.vertices[vertex][axis]) - p[axis];
    long double const length = std::sqrt(dot_product(v, v));
    return LongVector{v[0] / length, v[1] / length, v[2] / length};
  };
  long double sum = 0;
  for (auto const& triangle : mesh.triangles) {
    LongVector const a = get_direction(triangle.x), b = get_direction(triangle.y),
                     c = get_direction(triangle.z);
    LongVector const b_cross_c{b[1] * c[2] - b[2] * c[1], b[2] * c[0] - b[0] * c[2],
                               b[0] * c[1] - b[1] * c[0]};
    sum +=
        std::atan2(dot_product(a, b_cross_c), 1 + dot_product(a, b) + dot_product(b, c) + dot_product(c, a));
  }
  return static_cast<double>(sum / (2 * std::numbers::pi_v<long double>));
}

int classify_point_exactly(Mesh const& mesh, Vec3d p) {
  // No ray along this direction intersects an edge of the tests' meshes.
  RationalVector const from = to_rational(p),
                       to = from +
                            RationalVector{Rational(1000003, 7), Rational(700001, 11), Rational(-900007, 13)};
  int winding = 0;
  for (auto const& triangle : mesh.triangles) {
    auto const a = to_rational(mesh.vertices[triangle.x]), b = to_rational(mesh.vertices[triangle.y]),
               c = to_rational(mesh.vertices[triangle.z]);
    int const side = sgn(determinant(a, b, c, from));
    if (side == 0 && (find_closest_on_triangle(from, a, b, c) - from).squared_norm() == 0) return 0;
    if (side == 0) continue;
    auto const is_inside_edge = [&](RationalVector const& u, RationalVector const& v) {
      return sgn(determinant(from, u, v, to)) == -side;
    };
    if (is_inside_edge(a, b) && is_inside_edge(b, c) && is_inside_edge(c, a)) winding -= side;
  }
  return winding != 0 ? -1 : 1;
}

}  // namespace geokos::test
