#pragma once

#include <geokos/shapes/barycentric.hpp>
#include <geokos/shapes/cell_faces.hpp>
#include <geokos/shapes/detail/cell_map.hpp>

namespace geokos::impl {

/// Returns `action(constant)`, where `constant` is the `std::integral_constant` for `kind`.
template <class Action>
KOKKOS_FORCEINLINE_FUNCTION auto dispatch_kind(CellKind kind, Action const& action) {
  using enum CellKind;
  if (kind == hexahedron) return action(std::integral_constant<CellKind, hexahedron>{});
  if (kind == wedge) return action(std::integral_constant<CellKind, wedge>{});
  if (kind == pyramid) return action(std::integral_constant<CellKind, pyramid>{});
  return action(std::integral_constant<CellKind, tetrahedron>{});
}

/// A triangle, whose last corner is repeated, or a bilinear quadrilateral.
struct CellFace {
  Vec3d a, b, c, d;

  KOKKOS_FORCEINLINE_FUNCTION bool is_triangle() const { return c == d; }
  KOKKOS_FORCEINLINE_FUNCTION Vec3d centroid() const { return a + ((b - a) + (c - a) + (d - a)) / 4; }
};

/// A cell whose kind is known at run time.
struct AnyCell {
  CellKind kind;
  Vec3d nodes[8];

  KOKKOS_FORCEINLINE_FUNCTION int size() const { return static_cast<int>(kind); }

  KOKKOS_FORCEINLINE_FUNCTION CellFace face(int index) const {
    auto const corners = face_nodes(kind, index);
    return {nodes[corners[0]], nodes[corners[1]], nodes[corners[2]], nodes[corners[3]]};
  }

  KOKKOS_FORCEINLINE_FUNCTION Box<double> box() const {
    Box<double> bounds;
    for (int k = 0; k < size(); ++k) bounds.include(nodes[k]);
    return bounds;
  }

  /// The reference-to-physical map, with lengths multiplied by `factor`.
  KOKKOS_INLINE_FUNCTION CellMap<double> get_map(double factor = 1) const {
    return dispatch_kind(kind, [&](auto constant) {
      Cell<decltype(constant)::value, double> cell;
      for (int k = 0; k < cell.size; ++k) cell.nodes[k] = nodes[k] * factor;
      return CellMap<double>(cell);
    });
  }

  /// +1 if the nodes are positively oriented, -1 if they are inverted, and 0 if the cell is flat.
  KOKKOS_INLINE_FUNCTION int orientation() const {
    if (kind == CellKind::tetrahedron) return orient3d(nodes[0], nodes[1], nodes[2], nodes[3]);
    auto const map = get_map(get_scale(box().extent()).factor);
    return sign(determinant(map.jacobian(get_reference_center<double>(kind))));
  }
};

/// The reference coordinates that map nearest to p, which is in or on the cell. For cells and points where
/// plain Newton iteration may fail: it restarts from several seeds and keeps the smallest residual.
GEOKOS_OUT_OF_LINE_FUNCTION inline Vec3d find_reference_coordinates(AnyCell const& cell, Vec3d p) {
  constexpr double min_step = 0x1p-40, restart_tolerance = 0x1p-44;
  double const factor = get_scale(cell.box().extent()).factor;
  CellMap<double> const map = cell.get_map(factor);
  Vec3d const target = (p - cell.nodes[0]) * factor;
  Vec3d best{};
  double min_residual = infinity<double>;
  auto const try_candidate = [&](Vec3d at) {
    at = clamp_to_reference_cell(cell.kind, at);
    if (double const residual = max_norm(target - map(at)); residual < min_residual) {
      min_residual = residual;
      best = at;
    }
    return min_residual <= 8 * roundoff<double>;
  };
  for (int seed = 0; seed < (cell.kind == CellKind::tetrahedron ? 1 : 9); ++seed) {
    Vec3d at = get_reference_center<double>(cell.kind);
    Vec3<int> const corner{seed & 1, seed & 2, seed & 4};
    if (seed > 0) at = (at + 7 * clamp_to_reference_cell(cell.kind, vec3_cast<double>(corner))) / 8;
    for (int iteration = 0; iteration < 24; ++iteration) {
      Vec3d const step = CramerSolver<double>(map.d_dr(at), map.d_ds(at), map.d_dt(at))(target - map(at));
      if (!is_finite(step)) break;
      at += step / max(2 * max_norm(step), 1.0);
      if (try_candidate(at)) return best;
      if (max_norm(step) < min_step) break;
    }
    if (min_residual < restart_tolerance) return best;
  }
  if (cell.kind == CellKind::tetrahedron) {
    auto const weights = find_closest_weights(target, {}, map.r, map.s, map.t);
    try_candidate({weights[1], weights[2], weights[3]});
  }
  return best;
}

}  // namespace geokos::impl
