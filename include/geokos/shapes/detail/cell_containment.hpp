#pragma once

#include <geokos/shapes/closest_on_tetrahedron.hpp>
#include <geokos/shapes/detail/any_cell.hpp>
#include <geokos/shapes/detail/axis_crossing.hpp>

// A cell is the region that its faces enclose. Neighbors share faces, so no point falls between two cells.

namespace geokos::impl {

GEOKOS_OUT_OF_LINE_FUNCTION inline bool is_in_hull(Vec3d p, CellFace const& corners) {
  auto const& [a, b, c, d] = corners;
  return make_bounding_box(a, b, c, d).contains(p) && is_in_tetrahedron(p, a, b, c, d);
}

/// A bilinear face cuts the tetrahedron of its corners in two. For a point of that tetrahedron, this is +1 in
/// the part that has the diagonal ac, -1 in the part that has bd, and 0 if rounding could hide which. The
/// face is where the barycentric weights have w_a w_c = w_b w_d. `tolerance` multiplies the error bound.
KOKKOS_INLINE_FUNCTION int orient_patch(Vec3d p, CellFace const& face, double tolerance = 1) {
  Vec3d const extent = make_bounding_box(face.a, face.b, face.c, face.d).extent();
  Vec3d const factor{get_scale(extent.x).factor, get_scale(extent.y).factor, get_scale(extent.z).factor};
  Vec3d const a = (face.a - p) * factor, b = (face.b - p) * factor;
  Vec3d const c = (face.c - p) * factor, d = (face.d - p) * factor;
  auto const volume = [](Vec3d u, Vec3d v, Vec3d w) { return abs(fused_dot(fused_cross(u, v), w)); };
  double const w_a = volume(b, c, d), w_b = volume(a, c, d), w_c = volume(a, b, d), w_d = volume(a, b, c);
  constexpr double error_bound = 512 * roundoff<double>;  // of a weight, since no component exceeds 2
  double const difference = fma(w_a, w_c, -(w_b * w_d));
  return abs(difference) > 2 * tolerance * error_bound * (w_a + w_b + w_c + w_d + error_bound)
             ? sign(difference)
             : 0;
}

/// Whether p is in or on a cell of either orientation. It is exact, except that a point within rounding of a
/// warped face counts as on it.
GEOKOS_OUT_OF_LINE_FUNCTION inline bool is_in_cell(Vec3d p, AnyCell const& cell) {
  if (!cell.box().contains(p)) return false;
  auto const& n = cell.nodes;
  if (cell.kind == CellKind::tetrahedron) return is_in_hull(p, {n[0], n[1], n[2], n[3]});
  int winding = 0;
  for (int index = 0; index < face_count(cell.kind); ++index) {
    CellFace face = cell.face(index);
    if (is_in_hull(p, face)) {
      int const side = orient_patch(p, face);
      if (side == 0) return true;
      // The two triangles about the other diagonal have p on the same side as the face does.
      if (side > 0) face = {face.b, face.c, face.d, face.a};
    }
    for (int half = 0; half < 2; ++half)
      winding += get_z_crossing(p, face.a, half == 0 ? face.b : face.c, half == 0 ? face.c : face.d);
  }
  return winding != 0;
}

}  // namespace geokos::impl
