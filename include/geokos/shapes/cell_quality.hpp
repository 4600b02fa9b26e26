#pragma once

#include <geokos/math/norm.hpp>
#include <geokos/math/orientation.hpp>
#include <geokos/shapes/detail/jacobian_sign.hpp>

// Measures of a cell's shape, from the three edges at each corner. A pyramid's apex is excluded.

namespace geokos {
namespace impl {

/// Calls `visit(corner, a, b, c)` with the far ends of each corner's edges, in right-handed order.
template <CellKind Kind, Real T, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_corner(Cell<Kind, T> const& cell, Visit const& visit) {
  auto const& n = cell.nodes;
  constexpr int base_size = Kind == CellKind::tetrahedron || Kind == CellKind::wedge ? 3 : 4;
  GEOKOS_UNROLL
  for (int i = 0; i < base_size; ++i) {
    int const next = (i + 1) % base_size, previous = (i + base_size - 1) % base_size;
    if constexpr (Cell<Kind, T>::size == 2 * base_size) {
      visit(n[i], n[next], n[previous], n[base_size + i]);
      visit(n[base_size + i], n[base_size + previous], n[base_size + next], n[i]);
    } else {
      visit(n[i], n[next], n[previous], n[base_size]);
    }
  }
  if constexpr (Kind == CellKind::tetrahedron) visit(n[3], n[0], n[2], n[1]);
}

/// The signed square of the minimum triple product of unit edges. NaN if a node is not finite.
template <CellKind Kind, Real T, class W = AtLeastDouble<T>>
KOKKOS_FORCEINLINE_FUNCTION W get_min_jacobian(Cell<Kind, T> const& cell) {
  W const scale = LocalCell<Kind, T>(cell).scale.factor;
  W minimum = infinity<W>, sum = 0;
  for_each_corner(cell, [&](Vec3<T> corner, Vec3<T> a, Vec3<T> b, Vec3<T> c) GEOKOS_INLINE_LAMBDA {
    Vec3<W> const u = widen(a - corner) * scale, v = widen(b - corner) * scale, w = widen(c - corner) * scale;
    W const product = dot(cross(u, v), w);
    W const value =
        product * abs(product) / max(min_normal<W>, squared_norm(u) * squared_norm(v) * squared_norm(w));
    minimum = min(minimum, value);
    sum += value;
  });
  return minimum + (sum - sum);  // NOLINT(misc-redundant-expression): NaN unless finite
}

template <Real T>
GEOKOS_OUT_OF_LINE_FUNCTION AtLeastDouble<T> get_min_jacobian_fallback(Tetrahedron<T> cell) {
  return get_min_jacobian<CellKind::tetrahedron, T>(cell);
}

/// A tetrahedron has the same triple product at each corner. If it exceeds its error bound, the corner with
/// the longest edges has the minimum.
template <Real T, class W = AtLeastDouble<T>>
KOKKOS_FORCEINLINE_FUNCTION W get_min_jacobian(Tetrahedron<T> const& cell) {
  auto const edge = [&](int from, int to) { return widen(cell.nodes[to] - cell.nodes[from]); };
  auto const squared = [&](int from, int to) { return squared_norm(edge(from, to)); };
  W const ab = squared(0, 1), ac = squared(0, 2), ad = squared(0, 3), bc = squared(1, 2);
  W const bd = squared(1, 3), cd = squared(2, 3);
  W const longest = max(max(ab * ac * ad, ab * bc * bd), max(ac * bc * cd, ad * bd * cd));
  W const product = dot(cross(edge(0, 1), edge(0, 2)), edge(0, 3));
  W const minimum = product * abs(product) / longest;
  constexpr W max_product = 0x1p600;  // Within this range, nothing overflows or underflows.
  if (minimum > square(W{64} * roundoff<T>) && longest > 1 / max_product && longest < max_product) [[likely]]
    return minimum;
  return get_min_jacobian_fallback(cell);
}

}  // namespace impl

/// The minimum triple product of the unit edges at a corner, within 32u. It is scaled to 1 for a cell with
/// equal edges and regular faces, and clamped to [-1, 1]. A zero-length edge gives at most 0.
template <CellKind Kind, Real T>
KOKKOS_FORCEINLINE_FUNCTION T scaled_jacobian(Cell<Kind, T> const& cell) {
  using W = impl::AtLeastDouble<T>;
  W const minimum = impl::get_min_jacobian(cell);
  W const ideal = Kind == CellKind::hexahedron ? 1 : Kind == CellKind::wedge ? 0.75 : 0.5;
  W const size = impl::sqrt(impl::min(impl::abs(minimum) / ideal, W{1}));
  return T((minimum < 0 ? -size : size) + (minimum - minimum));  // NOLINT(misc-redundant-expression): NaN
}

/// The longest edge over the shortest, with a relative error of at most 8u. Infinity if an edge has length 0.
template <CellKind Kind, Real T>
KOKKOS_FORCEINLINE_FUNCTION T aspect_ratio(Cell<Kind, T> const& cell) {
  T shortest = impl::infinity<T>, longest = 0, sum = 0;
  T const scale = impl::LocalCell<Kind, T>(cell).scale.factor;
  impl::for_each_corner(cell, [&](Vec3<T> corner, Vec3<T> a, Vec3<T> b, Vec3<T> c) {
    Vec3<T> const squares{squared_norm((a - corner) * scale), squared_norm((b - corner) * scale),
                          squared_norm((c - corner) * scale)};
    shortest = impl::min(shortest, impl::min(impl::min(squares.x, squares.y), squares.z));
    longest = impl::max(longest, max_norm(squares));
    sum += squares.x + squares.y + squares.z;
  });
  if (!impl::is_finite(sum)) return impl::not_a_number<T>;
  return shortest > 0 ? impl::sqrt(longest) / impl::sqrt(shortest) : T{impl::infinity<T>};
}

/// Whether the Jacobian is zero or negative anywhere in the cell, apart from a pyramid's apex. It is exact at
/// the corners. Between them, a Jacobian below 2^-20 of the cell's largest may count as zero. A cell with a
/// non-finite node counts as inverted.
template <CellKind Kind, Real T>
KOKKOS_FORCEINLINE_FUNCTION bool is_inverted(Cell<Kind, T> const& cell) {
  if constexpr (Kind == CellKind::tetrahedron) {
    return orient3d(cell.nodes[0], cell.nodes[1], cell.nodes[2], cell.nodes[3]) <= 0;
  } else {
    bool inverted = false;
    impl::for_each_corner(cell, [&](Vec3<T> corner, Vec3<T> a, Vec3<T> b, Vec3<T> c) {
      inverted |= orient3d(corner, a, b, c) <= 0;
    });
    return inverted || !impl::has_positive_jacobian(cell);
  }
}

}  // namespace geokos
