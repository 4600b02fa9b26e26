#pragma once

#include <geokos/cells/detail/trace_links.hpp>

namespace geokos::impl {

enum class TraceStatus { running, ended, hit_wall, not_found };

/// The progress of one trace, and the steps that `filter_cell` does not decide.
///
/// A trace consists of legs. Each follows one straight segment from cell to neighboring cell, by pairing the
/// crossings of each cell. A new leg starts after a periodic or non-conforming face.
class TraceState {
 public:
  PerturbedSegment segment;  ///< of the current leg
  TraceStatus status = TraceStatus::running;
  int cell;
  int previous_cell = -1;  ///< -1 at the start of a leg
  CellExit exit{};         ///< from `previous_cell`
  double fraction = 0;     ///< of the input segment
  RigidTransform<double> transform{};
  FacePoint wall{};  ///< for `hit_wall`

  /// `unit_roundoff` is that of the mesh's scalar type.
  KOKKOS_FORCEINLINE_FUNCTION TraceState(Vec3d from, Vec3d to, int hint, double unit_roundoff)
      : segment{from, to}, cell(hint), unit_roundoff_(unit_roundoff), start_cell_(hint), hint_(hint) {}

  KOKKOS_FORCEINLINE_FUNCTION double get_fraction(double t) const {
    return min(leg_fraction_ + (1 - leg_fraction_) * t, 1.0);
  }

  KOKKOS_FORCEINLINE_FUNCTION void enter_neighbor(CellExit const& crossing, int neighbor) {
    exit = crossing;
    previous_cell = cell;
    cell = neighbor;
    fraction = get_fraction(crossing.t);
  }

  /// Takes one step, and returns the cell that it passed through up to `fraction`. `filtered` is the result
  /// of `filter_cell`: a boundary face, or `undecided`.
  GEOKOS_OUT_OF_LINE_FUNCTION int step_exactly(CellData const& data, CellExit filtered) {
    TraceMesh const mesh{data};
    CellExit crossing = filtered.face >= 0 ? confirm_exit(mesh, filtered) : filtered;
    if (crossing.face == CellExit::undecided)
      crossing = previous_cell < 0 ? start_leg(mesh) : continue_leg(mesh);
    int const visited_cell = cell;
    if (crossing.face == CellExit::none) {
      status = TraceStatus::ended;
      fraction = 1;
    } else if (crossing.face >= 0) {
      FacePiece const piece = mesh.get_piece(cell, crossing.face, crossing.piece);
      if (piece.neighbor >= 0) {
        enter_neighbor(crossing, piece.neighbor);
      } else {
        PieceShape const shape = mesh.get_shape(piece);
        fraction = get_fraction(crossing.t);
        leave_boundary_face(mesh,
                            {cell, crossing.face, segment.from + crossing.t * (segment.to - segment.from),
                             get_exit_normal(segment, shape, crossing.facing), shape.get_centroid()});
      }
    }
    return visited_cell;
  }

 private:
  /// Returns the first exit. That is `undecided` after a change of `cell` that the filter should see first.
  KOKKOS_INLINE_FUNCTION CellExit start_leg(TraceMesh const& mesh) {
    bool const has_hint = mesh.data.cells.is_valid(hint_);
    bool const is_in_hint = has_hint && mesh.contains(hint_, segment.from);
    if (!is_in_hint && !is_located_) {
      is_located_ = true;
      cell = mesh.locate_cell(segment.from, hint_);
      start_cell_ = cell;
      // `locate` does not know split faces, which may enlarge a cell.
      if (cell < 0 && !mesh.data.links.has_split_faces) status = TraceStatus::not_found;
      return {};
    }
    // The start may be on a baffle. Then the hint, and not the rule of `locate`, selects the side.
    int const near_cell = is_in_hint ? hint_
                          : has_hint ? find_containing_cell(mesh, hint_, segment.from)
                                     : -1;
    SegmentStart const start =
        resolve_start(mesh, near_cell >= 0 ? near_cell : cell, unit_roundoff_, segment);
    is_perturbed_ = true;
    cell = start.cell;
    start_cell_ = cell;
    if (cell < 0) status = TraceStatus::not_found;
    return start.exit;
  }

  /// Adds the `facing`, which the filter leaves out.
  KOKKOS_INLINE_FUNCTION CellExit confirm_exit(TraceMesh const& mesh, CellExit filtered) const {
    PieceShape const shape = mesh.get_shape(mesh.get_piece(cell, filtered.face, filtered.piece));
    if (shape.size < 4) return filtered;
    PieceCrossings const crossings =
        filter_patch(SegmentFrame(segment.from, segment.to), shape.a, shape.b, shape.c, shape.d);
    filtered.facing = crossings.facing;
    return crossings.is_decided && crossings.count == 1 ? filtered : CellExit{};
  }

  KOKKOS_INLINE_FUNCTION CellExit continue_leg(TraceMesh const& mesh) {
    // A start that the filter accepted is on no face of its cell, so any perturbation serves.
    if (!is_perturbed_) perturb_toward_centroid(mesh, start_cell_, segment);
    is_perturbed_ = true;
    CellExit const entry = find_entry(mesh, segment, cell, previous_cell, exit);
    if (entry.face < 0 || is_cycle(entry)) {
      status = TraceStatus::not_found;
      return {};
    }
    CellExit const crossing = find_paired_crossing(mesh, segment, cell, entry);
    return crossing.face == CellExit::undecided ? restart_in_overlapping_cell(mesh) : crossing;
  }

  /// Brent's cycle detection. The pairing is symmetric, so only invalid connectivity can make a leg cyclic.
  KOKKOS_INLINE_FUNCTION bool is_cycle(CellExit const& entry) {
    if (cell == marked_cell_ && entry.face == marked_entry_.face && entry.piece == marked_entry_.piece &&
        entry.facing == marked_entry_.facing)
      return true;
    ++exact_step_count_;
    if ((exact_step_count_ & (exact_step_count_ - 1)) == 0) {
      marked_cell_ = cell;
      marked_entry_ = entry;
    }
    return false;
  }

  /// Inverted cells fold a mesh, and a fold has led the leg back to its start. An odd number of cells contain
  /// a point inside the boundary, and folds join them in pairs, so the leg from one of them does not return.
  KOKKOS_INLINE_FUNCTION CellExit restart_in_overlapping_cell(TraceMesh const& mesh) {
    marked_cell_ = -1;
    exact_step_count_ = 0;
    while ((last_candidate_ = find_next_candidate(mesh, segment.from, last_candidate_)) >= 0) {
      CellExit const crossing = find_paired_crossing(mesh, segment, last_candidate_, get_segment_start());
      if (crossing.face == CellExit::undecided) continue;
      cell = last_candidate_;
      return crossing;
    }
    // The number is even, so the start is in a fold that overhangs the boundary, beyond a wall.
    NearestPiece nearest(mesh, segment.from, infinity<double>);
    search_boundary(mesh, {}, nearest);
    Vec3d const on_wall = nearest.find_closest_point(segment.from, {}).point;
    Vec3d const overhang = segment.from - on_wall;
    bool const is_on_wall = max_norm(overhang) <= 64 * roundoff<double> * max_norm(on_wall);
    fraction = leg_fraction_;
    stop_at_wall(mesh,
                 nearest.find_closest_point(segment.from, is_on_wall ? segment.to - segment.from : overhang));
    return {};
  }

  KOKKOS_INLINE_FUNCTION void leave_boundary_face(TraceMesh const& mesh, FacePoint const& on_face) {
    LinkedPoint const linked = find_linked_point(mesh, on_face, unit_roundoff_);
    if (linked.entry.cell < 0 || !start_linked_leg(mesh, on_face, linked)) stop_at_wall(mesh, on_face);
  }

  /// Returns false if the other side has no point to start from.
  KOKKOS_INLINE_FUNCTION bool start_linked_leg(TraceMesh const& mesh, FacePoint const& on_face,
                                               LinkedPoint const& linked) {
    Vec3d const to = round_to_precision(linked.transform(segment.to), unit_roundoff_);
    FacePoint entry = linked.entry;
    double const remaining = norm(to - entry.point);
    double const depth = get_restart_depth(mesh, linked, on_face.point, remaining);
    // An end in the gap between the two faces is in no cell, so it moves to the nearest point of one.
    bool const ends_in_gap = stall_count_ > 2 && remaining <= 16 * depth;
    if (ends_in_gap) {
      NearestPiece nearest(mesh, to, infinity<double>);
      nearest.add_face(entry.cell, entry.face);
      entry = nearest.find_closest_point(to, entry.normal);
    }
    CellPoint const start =
        move_inside(mesh, entry, ends_in_gap ? 0 : depth, ends_in_gap ? unit_roundoff_ : roundoff<double>);
    if (start.cell < 0) return false;
    transform = linked.transform * transform;
    segment.from = start.point;
    segment.to = ends_in_gap ? start.point : to;
    cell = start.cell;
    start_cell_ = cell;
    hint_ = cell;
    previous_cell = -1;
    leg_fraction_ = fraction;
    is_perturbed_ = false;
    last_candidate_ = -1;
    marked_cell_ = -1;
    exact_step_count_ = 0;
    return true;
  }

  /// Linked faces coincide only to rounding. A segment that runs in the gap between them would alternate
  /// between the two sides, so each leg that follows a short one starts deeper than the gap is wide.
  KOKKOS_INLINE_FUNCTION double get_restart_depth(TraceMesh const& mesh, LinkedPoint const& linked,
                                                  Vec3d exit_point, double remaining) {
    constexpr int max_constant_depth_count = 1024;
    FacePoint const& entry = linked.entry;
    double const height = abs(dot(entry.normal, mesh.get_centroid(entry.cell) - entry.point));
    bool const is_stalled = remaining >= min_remaining_ - min(remaining / 8, height / 2);
    min_remaining_ = min(min_remaining_, remaining);
    stall_count_ = is_stalled ? stall_count_ + 1 : 0;
    double const gap = abs(dot(entry.normal, linked.transform(exit_point) - entry.point)) +
                       2 * get_resolution(entry, remaining, unit_roundoff_);
    restart_depth_ =
        !is_stalled
            ? 0
            : max(stall_count_ > max_constant_depth_count ? 2 * restart_depth_ : restart_depth_, 4 * gap);
    return restart_depth_;
  }

  /// Sets `segment.to` to the point from which the next trace starts.
  KOKKOS_INLINE_FUNCTION void stop_at_wall(TraceMesh const& mesh, FacePoint const& on_face) {
    wall = on_face;
    status = on_face.cell >= 0 ? TraceStatus::hit_wall : TraceStatus::not_found;
    if (on_face.cell < 0) return;
    // Reflection does not change a velocity that is parallel to the wall, so the same step would stop again.
    Vec3d const rest = segment.to - on_face.point;
    double const resolution = get_resolution(on_face, max_norm(rest), unit_roundoff_);
    bool const is_grazing = dot(rest, on_face.normal) < 16 * resolution;
    CellPoint const inside = move_inside(mesh, on_face, is_grazing ? 4 * resolution : 0, unit_roundoff_);
    // In a gap that is narrower than the spacing of representable points, the particle stays at its start.
    cell = inside.cell >= 0 ? on_face.cell : start_cell_;
    segment.to = inside.cell >= 0 ? inside.point : segment.from;
  }

  double unit_roundoff_;
  double leg_fraction_ = 0;  ///< the fraction of the input segment at the start of the leg
  int start_cell_;
  int hint_;
  bool is_located_ = false;
  bool is_perturbed_ = false;
  int last_candidate_ = -1;

  int exact_step_count_ = 0;
  int marked_cell_ = -1;
  CellExit marked_entry_{};

  int stall_count_ = 0;
  double min_remaining_ = infinity<double>;
  double restart_depth_ = 0;
};

}  // namespace geokos::impl
