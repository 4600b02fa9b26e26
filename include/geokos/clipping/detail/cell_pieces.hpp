#pragma once

#include <geokos/cells/detail/cell_records.hpp>
#include <geokos/shapes/detail/simplex_clipping.hpp>
#include <geokos/shapes/polygon.hpp>

// Any cell is a signed sum of simplices, from one point to the triangles into which `volumes` splits its
// faces. A convex cell with planar faces is also the intersection of their half-spaces, which is faster to
// clip by.

namespace geokos::impl {

enum class CellShape { flat, tetrahedron, convex, general };

/// The most faces of a `CellShape::convex` cell.
inline constexpr int max_convex_face_count = 24;

struct CellBody {
  Vec3d centroid;  ///< relative to the cell's `get_anchor`
  double volume;   ///< not negative
  int orientation;
  CellShape shape;
};

/// A node of a cell.
template <CellTopology Topology>
KOKKOS_FORCEINLINE_FUNCTION Vec3d get_anchor(Topology const& cells, int cell) {
  return cells.get_position(cells.get_face(cell, 0)[0]);
}

/// The largest distance from `origin` to a point of `box`, along each axis.
KOKKOS_FORCEINLINE_FUNCTION Vec3d get_extent_about(Vec3d origin, Box<double> const& box) {
  return component_max(box.high - origin, origin - box.low);
}

template <class Face>
struct FacePolygon {
  CellArrays const& cells;
  Face face;

  KOKKOS_FORCEINLINE_FUNCTION std::size_t size() const { return static_cast<std::size_t>(face.size()); }
  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator[](std::size_t corner) const {
    return cells.get_position(face[static_cast<int>(corner)]);
  }
};

/// One cell, in coordinates relative to `origin`.
template <CellTopology Topology>
struct CellPieces {
  static constexpr int dimension = Topology::dimension;

  Topology const& cells;
  int cell;
  Vec3d origin;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_corner(int node) const { return cells.get_position(node) - origin; }

  KOKKOS_FORCEINLINE_FUNCTION bool is_tetrahedron() const {
    return Topology::has_reference_cells && cells.get_face_count(cell) == 4;
  }

  /// Calls `visit(simplex)`. Volumes are negative throughout an inverted cell, and in parts of a concave
  /// one.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_simplex(Visit const& visit) const {
    Vec3d const apex =
        is_tetrahedron() ? get_corner(cells.get_face(cell, 1)[2]) : cells.get_centroid(cell) - origin;
    auto const visit_cone = [&](auto... base) { visit(Simplex<dimension>{{apex, base...}}); };
    int const face_total = is_tetrahedron() ? 1 : cells.get_face_count(cell);
    for (int index = 0; index < face_total; ++index) {
      auto const face = cells.get_face(cell, index);
      if constexpr (dimension == 2) {
        visit_cone(get_corner(face[0]), get_corner(face[1]));
      } else {
        for_each_triangle(FacePolygon<decltype(face)>{cells, face}, origin, visit_cone);
      }
    }
  }

  /// The half-space behind a planar face. `extent` is that of `RoundedHalfSpace`.
  KOKKOS_INLINE_FUNCTION RoundedHalfSpace get_half_space(int index, int orientation, Vec3d extent) const {
    auto const face = cells.get_face(cell, index);
    auto const get_chord = [&](int quarter) {
      return get_corner(face[(quarter + 2) * face.size() / 4]) - get_corner(face[quarter * face.size() / 4]);
    };
    Vec3d const u = get_chord(0) * orientation;
    Vec3d const v = dimension == 2 ? Vec3d::unit_z() : get_chord(1);
    return RoundedHalfSpace::from_point(get_corner(face[0]), cross(u, v),
                                        RoundedHalfSpace::get_tolerance(u, v, extent));
  }

  /// Whether one of the half-spaces excludes the whole cell.
  KOKKOS_INLINE_FUNCTION bool is_outside(RoundedHalfSpace const* half_spaces, int count) const {
    for (int k = 0; k < count; ++k) {
      double lowest = infinity<double>;
      cells.for_each_node(
          cell, [&](int node) { lowest = min(half_spaces[k].get_height(get_corner(node)), lowest); });
      if (lowest >= -half_spaces[k].tolerance) return true;
    }
    return false;
  }

  /// Whether the cell is the intersection of the half-spaces of its faces, to rounding.
  KOKKOS_INLINE_FUNCTION bool is_convex(int orientation, Vec3d centroid, Vec3d extent) const {
    bool is_valid = cells.get_face_count(cell) <= max_convex_face_count;
    for (int index = 0; is_valid && index < cells.get_face_count(cell); ++index) {
      RoundedHalfSpace const half_space = get_half_space(index, orientation, extent);
      auto const get_height = [&](int node) { return half_space.get_height(get_corner(node)); };
      constexpr double min_depth = 0x1p20;  // in tolerances; it rejects a normal that is rounding error
      is_valid = half_space.get_height(centroid) < -min_depth * half_space.tolerance;
      cells.for_each_node(cell, [&](int node) { is_valid &= get_height(node) <= half_space.tolerance; });
      auto const face = cells.get_face(cell, index);
      for (int k = 0; k < face.size(); ++k) is_valid &= get_height(face[k]) >= -half_space.tolerance;
    }
    return is_valid;
  }
};

template <CellTopology Topology>
KOKKOS_INLINE_FUNCTION CellBody measure_cell_body(Topology const& cells, int cell) {
  CellPieces<Topology> const pieces{cells, cell, get_anchor(cells, cell)};
  VolumeMoments<double> sums;
  double error_bound = 0;
  pieces.for_each_simplex([&](auto const& simplex) {
    sums.add({1, simplex.get_centroid()}, simplex.get_determinant());
    Vec3d const extent = simplex.get_extent();
    error_bound =
        max(error_bound, roundoff<double> * extent.x * extent.y * (Topology::dimension == 2 ? 1 : extent.z));
  });
  // The intersections of a thinner cell would be rounding error.
  constexpr double min_volume = 256;  // in error bounds
  double const volume = abs(sums.volume) / Simplex<Topology::dimension>::volume_divisor;
  if (!(volume > min_volume * error_bound))
    return {cells.get_centroid(cell) - pieces.origin, 0, 0, CellShape::flat};
  CellBody body{sums.moment / sums.volume, volume, sign(sums.volume), CellShape::general};
  if (pieces.is_tetrahedron()) {
    body.shape = CellShape::tetrahedron;
  } else if (pieces.is_convex(body.orientation, body.centroid,
                              get_extent_about(pieces.origin, cells.get_box(cell)))) {
    body.shape = CellShape::convex;
  }
  return body;
}

}  // namespace geokos::impl
