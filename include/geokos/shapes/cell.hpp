#pragma once

#include <Kokkos_Array.hpp>

#include <geokos/math/vec3.hpp>

namespace geokos {

/// The kinds of volume cell. Each value is the number of nodes.
enum class CellKind { tetrahedron = 4, pyramid = 5, wedge = 6, hexahedron = 8 };

/// A cell, with its nodes in VTK's order. In the reference coordinates (r, s, t) they are at:
///
///   tetrahedron  000 100 010 001
///   pyramid      000 100 110 010, and the apex at t = 1
///   wedge        000 100 010 001 101 011
///   hexahedron   000 100 110 010 001 101 111 011
///
/// So the first face is counterclockwise as seen from the other nodes. That is the order of VTK's shape
/// functions; a wedge whose first face is clockwise, as in many VTK files, has a negative `volume`.
/// Faces with four corners are bilinear.
template <CellKind Kind, Real T>
struct Cell {
  static constexpr int size = static_cast<int>(Kind);

  Vec3<T> nodes[size];
};

template <Real T>
using Tetrahedron = Cell<CellKind::tetrahedron, T>;
template <Real T>
using Pyramid = Cell<CellKind::pyramid, T>;
template <Real T>
using Wedge = Cell<CellKind::wedge, T>;
template <Real T>
using Hexahedron = Cell<CellKind::hexahedron, T>;

/// The weight of each node at reference coordinates `at`. They sum to 1; inside the cell each is within 4u.
template <CellKind Kind, Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Kokkos::Array<T, static_cast<int>(Kind)> shape_functions(Vec3<T> at) {
  T const r = at.x, s = at.y, t = at.z, t_bar = 1 - t;
  if constexpr (Kind == CellKind::tetrahedron) {
    return {1 - r - s - t, r, s, t};
  } else if constexpr (Kind == CellKind::wedge) {
    return {(1 - r - s) * t_bar, r * t_bar, s * t_bar, (1 - r - s) * t, r * t, s * t};
  } else {
    T const a = (1 - r) * (1 - s), b = r * (1 - s), c = r * s, d = (1 - r) * s;
    if constexpr (Kind == CellKind::pyramid) {
      return {a * t_bar, b * t_bar, c * t_bar, d * t_bar, t};
    } else {
      return {a * t_bar, b * t_bar, c * t_bar, d * t_bar, a * t, b * t, c * t, d * t};
    }
  }
}

/// Whether reference coordinates are in or on the reference cell.
template <CellKind Kind, Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr bool is_in_reference_cell(Vec3<T> at) {
  T const extent = Kind == CellKind::tetrahedron ? at.x + at.y + at.z
                   : Kind == CellKind::wedge     ? impl::max(at.x + at.y, at.z)
                                                 : max_norm(at);
  return at.x >= 0 && at.y >= 0 && at.z >= 0 && extent <= 1;
}

/// The point at reference coordinates `at`: in a cell of diameter D, within 16u D before the last rounding.
template <CellKind Kind, Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<T> point_at(Cell<Kind, T> const& cell, Vec3<T> at) {
  auto const weights = shape_functions<Kind>(at);
  Vec3<T> offset{};
  for (int i = 1; i < cell.size; ++i) offset += weights[i] * (cell.nodes[i] - cell.nodes[0]);
  return cell.nodes[0] + offset;
}

namespace impl {

/// The same solid as a hexahedron, some of whose nodes are repeated.
template <CellKind Kind, Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr decltype(auto) to_hexahedron(Cell<Kind, T> const& cell) {
  auto const& n = cell.nodes;
  if constexpr (Kind == CellKind::tetrahedron) {
    return Hexahedron<T>{{n[0], n[1], n[2], n[2], n[3], n[3], n[3], n[3]}};
  } else if constexpr (Kind == CellKind::pyramid) {
    return Hexahedron<T>{{n[0], n[1], n[2], n[3], n[4], n[4], n[4], n[4]}};
  } else if constexpr (Kind == CellKind::wedge) {
    return Hexahedron<T>{{n[0], n[1], n[2], n[2], n[3], n[4], n[5], n[5]}};
  } else {
    return cell;  // NOLINT(bugprone-return-const-ref-from-parameter): `cell` outlives the result
  }
}

/// A cell translated so that its first node is at the origin, and scaled to a size near 1.
template <CellKind Kind, Real T>
struct LocalCell {
  Cell<Kind, T> cell;
  Scale<T> scale;

  KOKKOS_FORCEINLINE_FUNCTION explicit LocalCell(Cell<Kind, T> const& world) {
    T size = 0;
    GEOKOS_UNROLL
    for (int i = 1; i < world.size; ++i) size = max(size, max_norm(world.nodes[i] - world.nodes[0]));
    scale = get_scale(size);
    GEOKOS_UNROLL
    for (int i = 0; i < world.size; ++i) cell.nodes[i] = (world.nodes[i] - world.nodes[0]) * scale.factor;
  }
};

}  // namespace impl
}  // namespace geokos
