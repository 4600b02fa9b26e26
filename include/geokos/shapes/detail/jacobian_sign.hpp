#pragma once

#include <geokos/math/norm.hpp>
#include <geokos/shapes/cell.hpp>

// The sign of a cell's Jacobian between its corners. A polynomial lies between its smallest and its largest
// Bernstein coefficient, and subdivision makes those bounds converge quadratically.

namespace geokos::impl {

/// Multiplies parallel edges of a cell by one power of two, so that their triple products cannot underflow.
template <Real W, int Count>
KOKKOS_FORCEINLINE_FUNCTION void normalize_edges(Vec3<W> (&edges)[Count]) {
  W size = 0;
  for (Vec3<W> const& edge : edges) size = max(size, max_norm(edge));
  W const factor = get_scale(size).factor;
  for (Vec3<W>& edge : edges) edge *= factor;
}

/// A polynomial of degree 2 in each of r, s and t on the unit cube, in the Bernstein basis.
template <Real W>
struct Triquadratic {
  W coefficients[27] = {};  ///< at the index i + 3 j + 9 k

  KOKKOS_FORCEINLINE_FUNCTION static int get_stride(int axis) { return axis == 2 ? 9 : 1 + 2 * axis; }

  /// The index of the first coefficient of one of the 9 rows along `axis`.
  KOKKOS_FORCEINLINE_FUNCTION static int get_row_start(int axis, int row) {
    return row % 3 * get_stride((axis + 1) % 3) + row / 3 * get_stride((axis + 2) % 3);
  }

  /// The coefficient that equals the value at one of the 8 corners.
  KOKKOS_FORCEINLINE_FUNCTION W& get_corner(int corner) {
    return coefficients[2 * (corner % 2) + 6 * (corner / 2 % 2) + 18 * (corner / 4)];
  }

  KOKKOS_FORCEINLINE_FUNCTION bool has_positive_coefficients() const {
    bool is_positive = true;
    for (W const coefficient : coefficients) is_positive &= coefficient > 0;
    return is_positive;
  }

  KOKKOS_INLINE_FUNCTION W get_max_second_difference(int axis) const {
    int const stride = get_stride(axis);
    W largest = 0;
    for (int row = 0; row < 9; ++row) {
      int const start = get_row_start(axis, row);
      W const ends = coefficients[start] + coefficients[start + 2 * stride];
      largest = max(largest, abs(ends - 2 * coefficients[start + stride]));
    }
    return largest;
  }

  /// Maps [low, high] along `axis` to [0, 1].
  KOKKOS_INLINE_FUNCTION void restrict_axis(int axis, W low, W high) {
    int const stride = get_stride(axis);
    for (int row = 0; row < 9; ++row) {
      int const start = get_row_start(axis, row);
      W const first = coefficients[start];
      W const second = coefficients[start + stride];
      W const third = coefficients[start + 2 * stride];
      for (int k = 0; k < 3; ++k) {
        W const u = k < 2 ? low : high;
        W const v = k < 1 ? low : high;
        coefficients[start + k * stride] =
            (1 - v) * ((1 - u) * first + u * second) + v * ((1 - u) * second + u * third);
      }
    }
  }
};

/// Whether a polynomial is positive on the unit cube. A minimum below 2^-20 of the largest coefficient may
/// count as 0, which bounds the work.
template <Real W>
GEOKOS_OUT_OF_LINE_FUNCTION bool is_positive_by_subdivision(Triquadratic<W> const& polynomial) {
  // A split divides the second differences along its axis by 4, so they reach `tolerance` within 12 splits.
  constexpr int max_splits = 12;
  constexpr int cube_size = 1 << max_splits;
  W tolerance = 0;
  for (W const coefficient : polynomial.coefficients)
    tolerance = max(tolerance, abs(coefficient) * W(0x1p-20));
  Vec3<int> low{};
  Vec3<int> size{cube_size, cube_size, cube_size};
  unsigned char split_axes[3 * max_splits] = {};
  for (int depth = 0;;) {
    Triquadratic<W> part = polynomial;
    for (int axis = 0; axis < 3; ++axis)
      part.restrict_axis(axis, W(low[axis]) / cube_size, W(low[axis] + size[axis]) / cube_size);
    if (part.has_positive_coefficients()) {
      // Ascends to the nearest lower half, and continues with its sibling.
      for (; depth > 0 && (low[split_axes[depth - 1]] & size[split_axes[depth - 1]]) != 0; --depth) {
        low[split_axes[depth - 1]] -= size[split_axes[depth - 1]];
        size[split_axes[depth - 1]] *= 2;
      }
      if (depth == 0) return true;
      low[split_axes[depth - 1]] += size[split_axes[depth - 1]];
      continue;
    }
    for (int corner = 0; corner < 8; ++corner) {
      if (!(part.get_corner(corner) > 0)) return false;
    }
    int split_axis = -1;
    W largest = tolerance;
    for (int axis = 0; axis < 3; ++axis) {
      if (W const difference = part.get_max_second_difference(axis); difference > largest && size[axis] > 1) {
        largest = difference;
        split_axis = axis;
      }
    }
    if (split_axis < 0) return false;
    split_axes[depth++] = static_cast<unsigned char>(split_axis);
    size[split_axis] /= 2;
  }
}

/// The determinant of the Jacobian, times a positive factor.
template <Real T, class W = AtLeastDouble<T>>
GEOKOS_OUT_OF_LINE_FUNCTION Triquadratic<W> compute_jacobian_polynomial(Hexahedron<T> const& cell) {
  auto const get_node = [&](int i, int j, int k) { return widen(cell.nodes[(i ^ j) + 2 * j + 4 * k]); };
  Vec3<W> edges[3][4];
  for (int e = 0; e < 4; ++e) {
    edges[0][e] = get_node(1, e % 2, e / 2) - get_node(0, e % 2, e / 2);
    edges[1][e] = get_node(e % 2, 1, e / 2) - get_node(e % 2, 0, e / 2);
    edges[2][e] = get_node(e % 2, e / 2, 1) - get_node(e % 2, e / 2, 0);
  }
  for (auto& parallel_edges : edges) normalize_edges(parallel_edges);
  Triquadratic<W> jacobian;
  for (int r_edge = 0; r_edge < 4; ++r_edge) {
    for (int s_edge = 0; s_edge < 4; ++s_edge) {
      Vec3<W> const normal = cross(edges[0][r_edge], edges[1][s_edge]);
      for (int t_edge = 0; t_edge < 4; ++t_edge) {
        int const i = s_edge % 2 + t_edge % 2;
        int const j = r_edge % 2 + t_edge / 2;
        int const k = r_edge / 2 + s_edge / 2;
        jacobian.coefficients[i + 3 * j + 9 * k] +=
            dot(normal, edges[2][t_edge]) * (8 >> (i % 2 + j % 2 + k % 2));
      }
    }
  }
  return jacobian;
}

/// A sufficient test that the Jacobian does not change sign, to rounding. It may be 0 at a collapsed edge.
template <Real T, class W = AtLeastDouble<T>>
KOKKOS_INLINE_FUNCTION bool has_constant_jacobian_sign(Hexahedron<T> const& cell) {
  Triquadratic<W> const jacobian = compute_jacobian_polynomial(cell);
  bool is_non_negative = true;
  bool is_non_positive = true;
  for (W const coefficient : jacobian.coefficients) {
    is_non_negative &= coefficient >= 0;
    is_non_positive &= coefficient <= 0;
  }
  return is_non_negative != is_non_positive;
}

/// Whether the Jacobian is positive everywhere, given that it is at the corners.
template <Real T, class W = AtLeastDouble<T>>
GEOKOS_OUT_OF_LINE_FUNCTION bool has_positive_jacobian(Hexahedron<T> const& cell) {
  Triquadratic<W> jacobian = compute_jacobian_polynomial(cell);
  // Rounding must not overturn the exact signs at the corners.
  for (int corner = 0; corner < 8; ++corner)
    jacobian.get_corner(corner) = max(jacobian.get_corner(corner), W{min_normal<W>});
  return jacobian.has_positive_coefficients() || is_positive_by_subdivision(jacobian);
}

/// A wedge's Jacobian is linear in r and s, so its minimum is on one of the three edges along t.
template <Real T, class W = AtLeastDouble<T>>
KOKKOS_INLINE_FUNCTION bool has_positive_jacobian(Wedge<T> const& cell) {
  auto const get_edge = [&](int from, int to) { return widen(cell.nodes[to]) - widen(cell.nodes[from]); };
  Vec3<W> r_edges[] = {get_edge(0, 1), get_edge(3, 4)};
  Vec3<W> s_edges[] = {get_edge(0, 2), get_edge(3, 5)};
  Vec3<W> t_edges[] = {get_edge(0, 3), get_edge(1, 4), get_edge(2, 5)};
  normalize_edges(r_edges);
  normalize_edges(s_edges);
  normalize_edges(t_edges);
  for (Vec3<W> const& t_edge : t_edges) {
    auto const get_product = [&](int r, int s) { return dot(cross(r_edges[r], s_edges[s]), t_edge); };
    W const mixed = get_product(0, 1) + get_product(1, 0);
    if (mixed < 0 && square(mixed) >= 4 * get_product(0, 0) * get_product(1, 1)) return false;
  }
  return true;
}

/// A pyramid's Jacobian is (1 - t)^2 times a bilinear function of r and s, so its corners decide.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION bool has_positive_jacobian(Pyramid<T> const&) {
  return true;
}

}  // namespace geokos::impl
