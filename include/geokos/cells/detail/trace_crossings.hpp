#pragma once

#include <geokos/cells/detail/trace_filter.hpp>
#include <geokos/cells/detail/trace_mesh.hpp>

// The exact crossings of a segment with the faces of a cell. The ray from the segment's end through its
// perturbed start meets no edge, so it crosses the closed boundary of a cell an odd number of times exactly
// if the end is in the cell. The end counts as infinitesimally nearer to the start, so a face that contains
// it is not crossed.

namespace geokos::impl {

/// A segment whose start is moved by e (guides[0] - from) + e^2 (guides[1] - from) + ..., for an
/// infinitesimal e. The guides are affinely independent.
struct PerturbedSegment {
  Vec3d from{};
  Vec3d to{};
  Vec3d guides[4]{};
  bool prefers_diagonal_bd = false;  ///< the triangulation of a patch that `from` is on, to rounding

  /// `orient3d(a, b, c, start)`. It is 0 only if a, b and c are collinear.
  GEOKOS_OUT_OF_LINE_FUNCTION int orient_start(Vec3d const& a, Vec3d const& b, Vec3d const& c) const {
    int side = 0;
    for (int k = -1; k < 4 && side == 0; ++k) side = orient3d(a, b, c, k < 0 ? from : guides[k]);
    return side;
  }
};

/// The t at which a segment meets the plane abc. Its end is not on the plane, and its start is not on the
/// side of its end.
GEOKOS_OUT_OF_LINE_FUNCTION inline double find_plane_crossing(PerturbedSegment const& segment, Vec3d const& a,
                                                              Vec3d const& b, Vec3d const& c) {
  Vec3d const normal = cross(b - a, c - a);
  double const from_height = abs(dot(normal, segment.from - a));
  double const sum = from_height + abs(dot(normal, segment.to - a));
  Vec3d const offset = component_abs(segment.from - a) + component_abs(segment.to - a);
  constexpr double min_relative_height = 0x1p-8;
  if (is_finite(sum) && sum > min_relative_height * permanent(b - a, c - a, offset) +
                                  min_normal<double> / roundoff<double> * (1 + max_norm(offset)))
    return from_height / sum;
  ScaledValue heights[2];
  for (int k = 0; k < 2; ++k)
    heights[k] = ExactDeterminant<double, 3, 4>::get_magnitude({a, b, c, k == 0 ? segment.from : segment.to});
  if (heights[0].mantissa == 0) return 0;
  return 1 /
         (1 + ldexp(heights[1].mantissa / heights[0].mantissa, heights[1].exponent - heights[0].exponent));
}

/// `line_side` is the side of each edge on which the line passes, or 0 if it misses the triangle.
KOKKOS_INLINE_FUNCTION PieceCrossings cross_plane(PerturbedSegment const& segment, int line_side,
                                                  Vec3d const& a, Vec3d const& b, Vec3d const& c) {
  PieceCrossings crossings;
  if (line_side == 0 || orient3d(a, b, c, segment.to) != -line_side) return crossings;
  crossings.facing = -line_side;
  crossings.is_behind = segment.orient_start(a, b, c) != line_side;
  crossings.count = int{!crossings.is_behind};
  if (!crossings.is_behind) crossings.t = find_plane_crossing(segment, a, b, c);
  return crossings;
}

/// For an edge or a triangle.
GEOKOS_OUT_OF_LINE_FUNCTION inline PieceCrossings cross_flat_piece(PerturbedSegment const& segment, int size,
                                                                   Vec3d const& a, Vec3d const& b,
                                                                   Vec3d const& c) {
  Vec3d const& end = segment.to;
  int side = 0;
  if (size == 2) {
    side = segment.orient_start(end, Vec3d{b.x, b.y, 0}, Vec3d{b.x, b.y, c.z});
    if (side != segment.orient_start(end, c, a)) return {};
  } else {
    side = segment.orient_start(end, a, b);
    if (side != segment.orient_start(end, b, c) || side != segment.orient_start(end, c, a)) return {};
  }
  return cross_plane(segment, side, a, b, c);
}

/// A patch in the frame of a segment, with x and y scaled to at most 4.
struct ScaledPatch : ProjectedPatch {
  KOKKOS_INLINE_FUNCTION ScaledPatch(SegmentFrame const& frame, BilinearPatch const& patch)
      : ProjectedPatch{} {
    Vec3d const origin = frame.origin;
    double const factor =
        get_scale(patch.a - origin, patch.b - origin, patch.c - origin, patch.d - origin).factor;
    auto const project = [&](Vec3d p) { return frame.project(p - origin) * Vec3d{factor, factor, 1}; };
    a = project(patch.a);
    b = project(patch.b);
    c = project(patch.c);
    d = project(patch.d);
  }

  GEOKOS_OUT_OF_LINE_FUNCTION PatchRoot solve_root(int facing) const {
    return ProjectedPatch::find_root(facing);
  }

  /// The t of a root. Where the line is nearly tangent, its crossing with the tangent plane may be far from
  /// the patch. Then this returns the t of the root's own point, whose residual is smaller.
  KOKKOS_INLINE_FUNCTION double get_crossing_t(PatchRoot const& root) const {
    Vec3d const point = get_point(root.u, root.v);
    Vec3d const u_tangent = get_u_tangent(root.v);
    Vec3d const v_tangent = get_v_tangent(root.u);
    Vec3d const normal = cross(u_tangent, v_tangent);
    double const u_step = get_edge_function(v_tangent, point) / root.rate;
    double const v_step = get_edge_function(point, u_tangent) / root.rate;
    double const plane_residual = abs(u_step * v_step * dot(normal, get_twist()));
    double const point_residual = abs(normal.x * point.x + normal.y * point.y);
    return plane_residual < point_residual ? root.height / root.rate : point.z;
  }

  /// Two crossings within the segment, if they are distinct beyond rounding. Neither end is between them.
  KOKKOS_INLINE_FUNCTION PieceCrossings find_crossing_pair() const {
    RulingQuadratic const in_u = get_u_quadratic();
    if (!(in_u.get_discriminant() > in_u.get_discriminant_error_bound(get_edge_error_bound(1)))) return {};
    PatchRoot const front = solve_root(1);
    PatchRoot const back = solve_root(-1);
    auto const is_on_patch = [](PatchRoot root) {
      return abs(root.u - 0.5) <= 0.5 && abs(root.v - 0.5) <= 0.5;
    };
    double const front_t = get_crossing_t(front);
    double const back_t = get_crossing_t(back);
    double const z_radius = max(max(abs(a.z), abs(b.z)), max(abs(c.z), abs(d.z)));
    bool const is_distinct = abs((front_t - back_t) * front.rate) > 0x1p-46 * z_radius;
    if (!(is_on_patch(front) && is_on_patch(back) && is_distinct && abs(front_t + back_t - 1) < 1)) return {};
    return {true,
            false,
            2,
            front_t < back_t ? 1 : -1,
            max(min(front_t, back_t), 0.0),
            min(max(front_t, back_t), 1.0)};
  }
};

/// A point outside the tetrahedron of a patch's corners is on the same side of the patch as of either
/// triangulation. Inside it, `orient_patch` selects the triangulation for which that holds, as for `locate`.
GEOKOS_OUT_OF_LINE_FUNCTION inline PieceCrossings cross_patch(PerturbedSegment const& segment,
                                                              SegmentFrame const& frame,
                                                              BilinearPatch const& patch) {
  // Signed counts of the crossings before the start and before the end, for the diagonals ac and bd.
  int start_counts[2] = {};
  int end_counts[2] = {};
  double min_t = 1;
  double max_t = 0;
  Vec3d const corners[] = {patch.a, patch.b, patch.c, patch.d};
  for (int k = 0; k < 4; ++k) {
    PieceCrossings const triangle =
        cross_flat_piece(segment, 3, corners[k], corners[(k + 1) % 4], corners[(k + 2) % 4]);
    if (triangle.facing == 0) continue;
    start_counts[k % 2] += triangle.is_behind ? triangle.facing : 0;
    end_counts[k % 2] += triangle.facing;
    min_t = min(min_t, triangle.t);
    max_t = max(max_t, triangle.t);
  }
  CellFace const face{patch.a, patch.b, patch.c, patch.d};
  int start_count = start_counts[0];
  if (start_counts[0] != start_counts[1]) {
    // The wider tolerance accepts every end of an earlier trace, and every point that `locate` finds.
    int const side = orient_patch(segment.from, face, 4);
    start_count = start_counts[int{side > 0 || (side == 0 && segment.prefers_diagonal_bd)}];
  }
  int end_count = end_counts[0];
  if (end_counts[0] != end_counts[1]) {
    int const side = orient_patch(segment.to, face);
    end_count = end_counts[int{side > 0 || (side == 0 && end_counts[1] == start_count)}];
    max_t = 1;
  }
  PieceCrossings crossings;
  crossings.is_behind = start_count % 2 != 0;
  if ((end_count - start_count) % 2 != 0) {
    crossings.count = 1;
    crossings.facing = end_count > start_count ? 1 : -1;
    ScaledPatch const scaled(frame, patch);
    crossings.t = clamp(scaled.get_crossing_t(scaled.solve_root(crossings.facing)), min_t, max_t);
  } else if (start_count == 0 && min_t <= max_t) {
    return ScaledPatch(frame, patch).find_crossing_pair();
  }
  return crossings;
}

GEOKOS_OUT_OF_LINE_FUNCTION inline PieceCrossings cross_piece(PerturbedSegment const& segment,
                                                              SegmentFrame const& frame,
                                                              PieceShape const& shape) {
  if (shape.size < 4) {
    PieceCrossings const filtered = shape.size == 2 ? filter_edge(frame, shape.a, shape.b)
                                                    : filter_triangle(frame, shape.a, shape.b, shape.c);
    return filtered.is_decided ? filtered : cross_flat_piece(segment, shape.size, shape.a, shape.b, shape.c);
  }
  // A start that is on the patch to rounding may need a crossing that the true line does not have.
  if (!is_in_hull(segment.from, {shape.a, shape.b, shape.c, shape.d})) {
    PieceCrossings const filtered = filter_patch(frame, shape.a, shape.b, shape.c, shape.d);
    if (filtered.is_decided) return filtered;
  }
  return cross_patch(segment, frame, shape);
}

/// The unit normal at a crossing, on the side of the segment's end.
GEOKOS_OUT_OF_LINE_FUNCTION inline Vec3d get_exit_normal(PerturbedSegment const& segment,
                                                         PieceShape const& shape, int facing) {
  if (shape.size < 4) return shape.get_normal() * orient3d(shape.a, shape.b, shape.c, segment.to);
  PatchRoot const root = ScaledPatch(SegmentFrame(segment.from, segment.to), shape).solve_root(facing);
  Vec3d const normal = cross(normalize_exponent(shape.get_u_tangent(clamp(root.v, 0.0, 1.0))),
                             normalize_exponent(shape.get_v_tangent(clamp(root.u, 0.0, 1.0))));
  return (max_norm(normal) > 0 ? normalized(normal) : shape.get_normal()) * facing;
}

/// A total order of the crossings of one cell, along the segment.
KOKKOS_FORCEINLINE_FUNCTION bool precedes(CellExit const& left, CellExit const& right) {
  if (left.t != right.t) return left.t < right.t;
  if (left.face != right.face) return left.face < right.face;
  return left.piece != right.piece ? left.piece < right.piece : left.facing < right.facing;
}

/// A point before all crossings of the segment.
KOKKOS_FORCEINLINE_FUNCTION CellExit get_segment_start() {
  return {CellExit::undecided, 0, 0, -1};
}

/// Consecutive crossings bound the parts of the segment that are in a cell. This returns the other bound of
/// the part at `entry`, which precedes it where the mesh is folded. Its face is `undecided` if that bound is
/// the segment's start, or if `entry` is the start and is outside the cell.
GEOKOS_OUT_OF_LINE_FUNCTION inline CellExit find_paired_crossing(TraceMesh const& mesh,
                                                                 PerturbedSegment const& segment, int cell,
                                                                 CellExit const& entry) {
  SegmentFrame const frame(segment.from, segment.to);
  bool is_inside_before = false;
  CellExit before = get_segment_start();
  CellExit after{CellExit::none, 0, 0, 2};
  mesh.for_each_piece(cell, [&](int face, int index, FacePiece const& piece) {
    PieceCrossings const crossings = cross_piece(segment, frame, mesh.get_shape(piece));
    is_inside_before ^= crossings.is_behind;
    for (int k = 0; k < crossings.count; ++k) {
      CellExit const crossing{face, index, k == 0 ? crossings.facing : -crossings.facing,
                              k == 0 ? crossings.t : crossings.second_t};
      if (precedes(crossing, entry)) {
        is_inside_before = !is_inside_before;
        if (precedes(before, crossing)) before = crossing;
      } else if (precedes(entry, crossing) && precedes(crossing, after)) {
        after = crossing;
      }
    }
  });
  after.t = min(after.t, 1.0);
  return is_inside_before == (entry.face < 0) ? after : before;
}

/// The crossing of `cell` that is the exit of its neighbor `previous_cell`.
GEOKOS_OUT_OF_LINE_FUNCTION inline CellExit find_entry(TraceMesh const& mesh, PerturbedSegment const& segment,
                                                       int cell, int previous_cell, CellExit const& exit) {
  HalfFace::Key const key = mesh.get_piece(previous_cell, exit.face, exit.piece).key();
  CellExit entry;
  mesh.for_each_piece(cell, [&](int face, int index, FacePiece const& piece) {
    if (piece.neighbor != previous_cell || !(piece.key() == key)) return;
    PieceCrossings const crossings =
        cross_piece(segment, SegmentFrame(segment.from, segment.to), mesh.get_shape(piece));
    if (crossings.count == 0) return;
    bool const is_second = crossings.count == 2 && crossings.facing != exit.facing;
    entry = {face, index, is_second ? -crossings.facing : crossings.facing,
             is_second ? crossings.second_t : crossings.t};
  });
  return entry;
}

}  // namespace geokos::impl
