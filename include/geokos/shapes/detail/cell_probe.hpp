#pragma once

#include <geokos/shapes/detail/cell_map.hpp>

// The fast point-in-cell test. Only `inside` is certain; other results guide the cell walk. If the returned
// face is on the boundary, the walk retries with its bit set in `boundary_face_mask`, to move along it.

namespace geokos::impl {

struct PointInCellResult {
  static constexpr int inside = -1, undecided = -2;

  int face;  ///< the face beyond which the point seems to be, or one of the above
  Vec3d coordinates{};
};

/// The bit of a face in a `boundary_face_mask`. Faces may share one, because the mask only guides a walk.
KOKKOS_FORCEINLINE_FUNCTION unsigned get_face_bit(int face) {
  return 1U << (face & 31);
}

/// Whether Newton's method returns a face as soon as the point is likely beyond it, or with a wider margin.
enum class FaceTest { exit_early, conservative };

/// Determinants in a larger box could overflow.
inline constexpr double max_box_volume = 0x1p1000;

/// The volume of the AABB that these offsets span. The rounding error of their determinants is a small
/// multiple of u times this. The last term covers underflow.
template <class... More>
KOKKOS_FORCEINLINE_FUNCTION double get_box_volume(Vec3d first, More... more) {
  Vec3d size = component_abs(first);
  ((size = component_max(size, component_abs(more))), ...);
  return size.x * size.y * size.z + min_normal<double> / roundoff<double> * (1 + size.x + size.y + size.z);
}

KOKKOS_FORCEINLINE_FUNCTION PointInCellResult test_point_in_cell(Vec3d p, Tetrahedron<double> const& cell,
                                                                 unsigned boundary_face_mask) {
  constexpr double min_relative_volume = 0x1p-26;
  auto const& n = cell.nodes;
  Vec3d const u = n[1] - n[0], v = n[2] - n[0], w = n[3] - n[0], target = p - n[0];
  CramerSolver<double> const solve(u, v, w);
  double const volume = abs(solve.determinant), box_volume = get_box_volume(u, v, w, target);
  Vec3d const scaled = solve.adjugate * target * (solve.determinant < 0 ? -1.0 : 1.0);
  auto const [face, depth] = find_nearest_face(CellKind::tetrahedron, scaled, boundary_face_mask, volume);
  double const error_bound = 256 * roundoff<double> * box_volume;
  if (depth < -error_bound) return {face};
  if (!(boundary_face_mask == 0 && depth > error_bound && volume > min_relative_volume * box_volume &&
        box_volume < max_box_volume))
    return {PointInCellResult::undecided};
  // One refinement step makes the coordinates map back to p within rounding, in a sliver too.
  Vec3d const at = scaled * (1 / volume);
  return {PointInCellResult::inside, at + solve(target - (at.x * u + at.y * v + at.z * w))};
}

/// By Newton's method. `target` is the point minus the cell's first node. `inside` is certain only if the
/// Jacobian has a constant sign: otherwise, `map` also covers points beyond the faces, once with each sign.
KOKKOS_FORCEINLINE_FUNCTION PointInCellResult test_point_in_cell(Vec3d target, CellKind kind,
                                                                 CellMap<double> const& map,
                                                                 unsigned boundary_face_mask, FaceTest test) {
  constexpr double margin = 0x1p-20, step_tolerance = 0x1p-27, min_relative_volume = 0x1p-23;
  auto at = get_reference_center<double>(kind);
  for (int iteration = 0; iteration < 10; ++iteration) {
    CramerSolver<double> const solve(map.d_dr(at), map.d_ds(at), map.d_dt(at));
    Vec3d const step = solve(target - map(at));
    at += step;
    double const length = max_norm(step);
    auto const [face, depth] = find_nearest_face(kind, at, boundary_face_mask);
    if (depth < -margin - (test == FaceTest::exit_early ? min(length, 1.0) / 4 : 4.0) * length) return {face};
    if (length > step_tolerance) continue;
    double const box_volume = get_box_volume(map.r, map.s, map.t, map.rs, map.rt, map.st, map.rst);
    bool const is_inside = boundary_face_mask == 0 && depth > margin &&
                           abs(solve.determinant) > min_relative_volume * box_volume &&
                           box_volume < max_box_volume && is_finite(at);
    return {is_inside ? PointInCellResult::inside : PointInCellResult::undecided, at};
  }
  return {PointInCellResult::undecided};
}

}  // namespace geokos::impl
