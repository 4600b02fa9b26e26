#pragma once

#include <geokos/math/accurate.hpp>
#include <geokos/shapes/closest_on_triangle.hpp>
#include <geokos/shapes/detail/bilinear_patch.hpp>

namespace geokos::impl {

/// An edge in the plane z = 0, a triangle or a patch, by its `size` of 2, 3 or 4. A triangle repeats its last
/// corner. An edge gets a third corner along z, so that it has the plane predicates of a triangle.
struct PieceShape : BilinearPatch {
  int size;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_centroid() const {
    return a + ((b - a) + (size > 2 ? c - a : Vec3d{}) + (size > 3 ? d - a : Vec3d{})) / size;
  }

  /// The vector area, or the rotated edge, with lengths multiplied by `factor`.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_area(double factor) const {
    return size == 2 ? cross((b - a) * factor, Vec3d{0, 0, 1})
                     : cross((c - a) * factor, (d - b) * factor) / 2;
  }

  /// The unit normal of the mean plane.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_normal() const {
    return normalized(cross_accurate(normalize_exponent(c - a), normalize_exponent(d - b)));
  }

  /// The closest point to a point `p` near the piece.
  GEOKOS_OUT_OF_LINE_FUNCTION PatchPoint project(Vec3d p) const {
    if (size == 4) return project_onto_patch(p, *this);
    double const factor = get_scale(b - a, c - a, p - a).factor;
    return {find_closest_on_triangle(p, a, b, size == 2 ? b : c, factor).point, get_normal()};
  }
};

template <class GetCorner>
KOKKOS_FORCEINLINE_FUNCTION PieceShape make_piece_shape(int size, GetCorner const& get_corner) {
  Vec3d const a = get_corner(0);
  Vec3d const b = get_corner(1);
  Vec3d const c = size > 2 ? get_corner(2) : Vec3d{a.x, a.y, max_norm(b - a)};
  return {{a, b, c, size > 3 ? get_corner(3) : c}, size};
}

}  // namespace geokos::impl
