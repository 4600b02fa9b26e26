#pragma once

#include <geokos/math/mat3.hpp>
#include <geokos/shapes/cell.hpp>

namespace geokos::impl {

/// Solves x.x u + x.y v + x.z w = rhs by Cramer's rule.
template <Real T>
struct CramerSolver {
  Mat3<T> adjugate;
  T determinant;

  KOKKOS_FORCEINLINE_FUNCTION CramerSolver(Vec3<T> u, Vec3<T> v, Vec3<T> w)
      : adjugate(Mat3<T>::from_rows(cross(v, w), cross(w, u), cross(u, v))),
        determinant(dot(adjugate.rows[0], u)) {}

  KOKKOS_FORCEINLINE_FUNCTION Vec3<T> operator()(Vec3<T> rhs) const {
    return adjugate * rhs * (1 / determinant);
  }
};

/// A cell's map from reference coordinates, minus its first node, as the coefficients of a polynomial.
template <Real T>
struct CellMap {
  Vec3<T> r{}, s{}, t{}, rs{}, rt{}, st{}, rst{};

  template <CellKind Kind>
  KOKKOS_FORCEINLINE_FUNCTION explicit CellMap(Cell<Kind, T> const& cell) {
    if constexpr (Kind == CellKind::tetrahedron || Kind == CellKind::wedge) {
      auto const& n = cell.nodes;
      r = n[1] - n[0];
      s = n[2] - n[0];
      t = n[3] - n[0];
      if constexpr (Kind == CellKind::wedge) rt = (n[4] - n[3]) - r;
      if constexpr (Kind == CellKind::wedge) st = (n[5] - n[3]) - s;
    } else {
      Hexahedron<T> const& hexahedron = to_hexahedron(cell);
      auto const& n = hexahedron.nodes;
      r = n[1] - n[0];
      s = n[3] - n[0];
      t = n[4] - n[0];
      rs = (n[2] - n[3]) - r;
      rt = (n[5] - n[4]) - r;
      st = (n[7] - n[4]) - s;
      rst = ((n[6] - n[7]) - (n[5] - n[4])) - rs;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec3<T> operator()(Vec3<T> at) const {
    return at.x * d_dr(at) + (at.y * (s + at.z * st) + at.z * t);
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec3<T> d_dr(Vec3<T> at) const {
    return (r + at.z * rt) + at.y * (rs + at.z * rst);
  }
  KOKKOS_FORCEINLINE_FUNCTION Vec3<T> d_ds(Vec3<T> at) const {
    return (s + at.z * st) + at.x * (rs + at.z * rst);
  }
  KOKKOS_FORCEINLINE_FUNCTION Vec3<T> d_dt(Vec3<T> at) const {
    return (t + at.y * st) + at.x * (rt + at.y * rst);
  }

  KOKKOS_FORCEINLINE_FUNCTION Mat3<T> jacobian(Vec3<T> at) const {
    return Mat3<T>::from_columns(d_dr(at), d_ds(at), d_dt(at));
  }
};

/// Reference coordinates well inside a cell.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> get_reference_center(CellKind kind) {
  T const base = kind == CellKind::tetrahedron || kind == CellKind::wedge ? T(0.25) : T(0.5);
  return {base, base, kind == CellKind::tetrahedron || kind == CellKind::pyramid ? T(0.25) : T(0.5)};
}

/// How far reference coordinates are inside one face of a cell; negative beyond it.
struct FaceDepth {
  int face;
  double depth;
};

/// The face with the minimum depth at `at`, of those not in `ignored_mask`. For a tetrahedron, the
/// barycentric coordinates may be scaled to sum to `total`.
KOKKOS_FORCEINLINE_FUNCTION FaceDepth find_nearest_face(CellKind kind, Vec3d at, unsigned ignored_mask = 0,
                                                        double total = 1) {
  auto const find_min = [&](auto... depths) {
    FaceDepth nearest{0, infinity<double>};
    int face = 0;
    // A lambda in place of this fold expression makes g++ emit a longer Newton loop.
    ((nearest = depths < nearest.depth && (ignored_mask >> face & 1) == 0 ? FaceDepth{face, depths} : nearest,
      ++face),
     ...);
    return nearest;
  };
  double const r = at.x, s = at.y, t = at.z, t_bar = 1 - t;
  if (kind == CellKind::tetrahedron) return find_min(t, s, total - r - s - t, r);
  if (kind == CellKind::hexahedron) return find_min(t, t_bar, s, 1 - r, 1 - s, r);
  if (kind == CellKind::wedge) return find_min(t, t_bar, s, 1 - r - s, r);
  return find_min(t, s * t_bar, (1 - r) * t_bar, (1 - s) * t_bar, r * t_bar);
}

/// Clamps reference coordinates to the reference cell. NaN becomes 0.
KOKKOS_FORCEINLINE_FUNCTION Vec3d clamp_to_reference_cell(CellKind kind, Vec3d at) {
  at = {clamp(at.x, 0.0, 1.0), clamp(at.y, 0.0, 1.0), clamp(at.z, 0.0, 1.0)};
  if (kind == CellKind::tetrahedron || kind == CellKind::wedge) at.y = min(at.y, 1 - at.x);
  if (kind == CellKind::tetrahedron) at.z = min(at.z, 1 - at.x - at.y);
  return at;
}

}  // namespace geokos::impl
