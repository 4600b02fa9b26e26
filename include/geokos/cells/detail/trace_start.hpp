#pragma once

#include <geokos/cells/detail/trace_crossings.hpp>

// Assigns the start of a segment to a cell, and finds points near a face from which a trace can start.

namespace geokos::impl {

/// Perturbs the start toward the centroid of `cell`.
GEOKOS_OUT_OF_LINE_FUNCTION inline void perturb_toward_centroid(TraceMesh const& mesh, int cell,
                                                                PerturbedSegment& segment) {
  Vec3d const centroid = mesh.get_centroid(cell);
  double const step = max_norm(centroid) + max_norm(mesh.get_box(cell).extent()) + min_normal<double>;
  for (Vec3d& guide : segment.guides) guide = centroid;
  for (int axis = 0; axis < 3; ++axis)
    segment.guides[axis + 1][axis] -= sign(centroid[axis]) < 0 ? -step : step;
}

/// Finds a perturbation that moves the start into `cell`, and returns the first exit. That is `undecided` if
/// there is no such perturbation: the start is outside the cell, or the cell has no interior there.
GEOKOS_OUT_OF_LINE_FUNCTION inline CellExit start_in_cell(TraceMesh const& mesh, int cell,
                                                          PerturbedSegment& segment) {
  CellExit exit;
  auto const try_perturbation = [&] {
    for (int k = 0; k <= int{mesh.has_bilinear_faces()} && exit.face == CellExit::undecided; ++k) {
      segment.prefers_diagonal_bd = k == 1;
      exit = find_paired_crossing(mesh, segment, cell, get_segment_start());
    }
  };
  perturb_toward_centroid(mesh, cell, segment);
  try_perturbation();
  if (exit.face != CellExit::undecided) return exit;
  // In a concave cell, the interior is on one side of each triangle that contains the start.
  mesh.for_each_piece(cell, [&](int, int, FacePiece const& piece) {
    PieceShape const shape = mesh.get_shape(piece);
    Vec3d const corners[] = {shape.a, shape.b, shape.c, shape.d};
    for (int k = 0; k < (shape.size == 4 ? 4 : 1) && exit.face == CellExit::undecided; ++k) {
      for (int i = 0; i < 3; ++i) segment.guides[i] = corners[(k + i) % 4];
      Vec3d const* const triangle = segment.guides;
      if (!make_bounding_box(triangle[0], triangle[1], triangle[2]).contains(segment.from) ||
          orient3d(triangle[0], triangle[1], triangle[2], segment.from) != 0)
        continue;
      double const step = max_norm(triangle[0]) + max_norm(triangle[1] - triangle[0]);
      for (int axis = 0; axis < 3; ++axis) {
        if (orient2d(drop_axis(triangle[0], axis), drop_axis(triangle[1], axis),
                     drop_axis(triangle[2], axis)) == 0)
          continue;
        for (int side = -1; side <= 1 && exit.face == CellExit::undecided; side += 2) {
          segment.guides[3] = triangle[0];
          segment.guides[3][axis] += side * step;
          try_perturbation();
        }
        break;
      }
    }
  });
  return exit;
}

/// Whether a cell has a quadrilateral face whose patch folds over itself.
KOKKOS_INLINE_FUNCTION bool has_concave_patch(TraceMesh const& mesh, int cell) {
  if (!mesh.has_bilinear_faces()) return false;
  MixedTopology const topology(mesh.data.cells);
  bool is_concave = false;
  for (int face = 0; face < topology.get_face_count(cell); ++face) {
    auto const nodes = topology.get_face(cell, face);
    Vec3d const origin = topology.get_position(nodes[0]);
    Vec3d const b = topology.get_position(nodes[1]) - origin;
    Vec3d const c = topology.get_position(nodes[2]) - origin;
    Vec3d const d = topology.get_position(nodes[3]) - origin;
    is_concave |= nodes.size() == 4 &&
                  !(dot(cross(b, c), cross(c, d)) > 0 && dot(cross(b, d), cross(c - b, d - b)) > 0);
  }
  return is_concave;
}

/// Whether both `locate` and a trace regard `p` as a point of `cell`.
GEOKOS_OUT_OF_LINE_FUNCTION inline bool can_start_in_cell(TraceMesh const& mesh, int cell, Vec3d p) {
  if (!mesh.contains(cell, p)) return false;
  // They can disagree only in the fold of a patch, and between a split face and its triangles.
  if (!mesh.data.links.has_split_faces && !has_concave_patch(mesh, cell)) return true;
  PerturbedSegment segment{p, mesh.get_centroid(cell)};
  return start_in_cell(mesh, cell, segment).face != CellExit::undecided;
}

/// Whether the thickness of a cell is within the rounding of its nodes, which may have inverted it.
GEOKOS_OUT_OF_LINE_FUNCTION inline bool is_sliver(TraceMesh const& mesh, int cell, double unit_roundoff) {
  Vec3d const centroid = mesh.get_centroid(cell);
  Vec3d const extent = mesh.get_box(cell).extent();
  double const factor = get_scale(extent).factor;
  Vec3d const error = 16 * unit_roundoff * (component_abs(centroid) + extent);
  double volume = 0;
  double error_bound = 0;
  mesh.for_each_piece(cell, [&](int, int, FacePiece const& piece) {
    PieceShape const shape = mesh.get_shape(piece);
    Vec3d const area = cross((shape.c - shape.a) * factor, (shape.d - shape.b) * factor);
    volume += abs(dot(area, shape.get_centroid() - centroid));
    error_bound += dot(component_abs(area), error);
  });
  return volume <= error_bound;
}

/// A breadth-first search of the cells around one, through interior faces only, so it crosses no baffle.
class LocalCellSearch {
 public:
  KOKKOS_INLINE_FUNCTION explicit LocalCellSearch(int first_cell) { cells_[0] = first_cell; }

  /// The cell at `index` in the order of the search, or -1. The search enters the cells for which `test` is
  /// true.
  template <class Test>
  KOKKOS_INLINE_FUNCTION int get_cell(TraceMesh const& mesh, int index, Test const& test) {
    for (; index >= count_ && expanded_count_ < count_; ++expanded_count_) {
      mesh.for_each_piece(cells_[expanded_count_], [&](int, int, FacePiece const& piece) {
        bool is_new = piece.neighbor >= 0 && count_ < capacity;
        for (int i = 0; i < count_ && is_new; ++i) is_new = cells_[i] != piece.neighbor;
        if (is_new && test(piece.neighbor)) cells_[count_++] = piece.neighbor;
      });
    }
    return index < count_ ? cells_[index] : -1;
  }

 private:
  static constexpr int capacity = 64;

  int cells_[capacity];
  int count_ = 1;
  int expanded_count_ = 0;
};

/// `cell` or a cell near it, if one contains `p`; or -1.
GEOKOS_OUT_OF_LINE_FUNCTION inline int find_containing_cell(TraceMesh const& mesh, int cell, Vec3d p) {
  auto const is_near = [&](int other) {
    Box<double> const box = mesh.get_box(other);
    double const margin = max_norm(box.extent()) / 64;
    return Box<double>{box.low - margin, box.high + margin}.contains(p);
  };
  LocalCellSearch search(cell);
  for (int index = 1; cell >= 0 && !mesh.contains(cell, p); ++index)
    cell = search.get_cell(mesh, index, is_near);
  return cell;
}

/// The lowest index above `last_cell` of a cell whose box contains `p`, or -1.
GEOKOS_OUT_OF_LINE_FUNCTION inline int find_next_candidate(TraceMesh const& mesh, Vec3d p, int last_cell) {
  Vec3f const rounded = mesh.data.to_bvh.round_point(p);
  int lowest = INT32_MAX;
  traverse(
      mesh.data.bvh, [&](BvhNode<Aabb> const& node) { return node.bound.to_box().contains(rounded); },
      for_each_item([&](int sorted_index) {
        int const cell = mesh.data.seeds.entries[sorted_index].cell;
        if (cell > last_cell && cell < lowest && mesh.get_box(cell).contains(p)) lowest = cell;
      }));
  return lowest == INT32_MAX ? -1 : lowest;
}

struct SegmentStart {
  int cell = -1;
  CellExit exit{};
};

/// Perturbs the start into `cell`, which contains it, or into a cell that is connected to it at that point.
/// If `cell` is -1, it searches the whole mesh. A sliver is the last choice, since it may lie beyond a wall.
GEOKOS_OUT_OF_LINE_FUNCTION inline SegmentStart resolve_start(TraceMesh const& mesh, int cell,
                                                              double unit_roundoff,
                                                              PerturbedSegment& segment) {
  Vec3d const p = segment.from;
  LocalCellSearch search(cell);
  for (int pass = cell >= 0 ? 0 : 2; pass < 4; ++pass) {
    int candidate = -1;
    for (int index = 0;; ++index) {
      candidate = pass < 2 ? search.get_cell(
                                 mesh, index, [&](int other) { return mesh.contains(other, p); })
                           : find_next_candidate(mesh, p, candidate);
      if (candidate < 0) break;
      if (is_sliver(mesh, candidate, unit_roundoff) != (pass % 2 == 1)) continue;
      CellExit const exit = start_in_cell(mesh, candidate, segment);
      if (exit.face != CellExit::undecided) return {candidate, exit};
    }
  }
  return {};
}

/// A point of a face of `cell`, to rounding.
struct FacePoint {
  int cell = -1;
  int face = -1;
  Vec3d point{};
  Vec3d normal{};  ///< outward and of unit length
  Vec3d piece_centroid{};
};

struct CellPoint {
  int cell = -1;
  Vec3d point{};
};

/// Rounds `p` to float if that is the type with `unit_roundoff`.
KOKKOS_FORCEINLINE_FUNCTION Vec3d round_to_precision(Vec3d p, double unit_roundoff) {
  return unit_roundoff > roundoff<double> ? widen(vec3_cast<float>(p)) : p;
}

/// How far rounding may move a point of a face along its normal. `size` is that of the cell.
KOKKOS_INLINE_FUNCTION double get_resolution(FacePoint const& on_face, double size, double unit_roundoff) {
  return unit_roundoff * dot(component_abs(on_face.normal), component_abs(on_face.point)) +
         roundoff<double> * (max_norm(on_face.point) + size) + min_normal<double>;
}

/// A representable point on the inner side of a face, near `on_face.point` and at least `min_depth` from it.
/// It is in the face's cell, unless that is flat or inverted. Its cell is -1 if the mesh has no such point.
GEOKOS_OUT_OF_LINE_FUNCTION inline CellPoint move_inside(TraceMesh const& mesh, FacePoint const& on_face,
                                                         double min_depth, double unit_roundoff) {
  Vec3d const p = on_face.point;
  Vec3d const to_cell_centroid = mesh.get_centroid(on_face.cell) - p;
  Vec3d const to_piece_centroid = on_face.piece_centroid - p;
  double const size = max_norm(mesh.get_box(on_face.cell).extent());
  double const resolution = get_resolution(on_face, size, unit_roundoff);
  double const height = -dot(on_face.normal, to_cell_centroid);
  bool const is_thick = height > 16 * resolution;
  auto const advance = [](Vec3d offset, double distance) {
    return offset * min(distance / max_norm(offset), 1.0);
  };
  double const max_depth = max(size, 64 * resolution);
  double depth = min(min_depth, (is_thick ? height : size) / 2);
  while (depth <= max_depth) {
    for (int k = 0; k < (depth > 0 ? 4 : 1); ++k) {
      // Near an edge of the face, the normal alone may lead out of the cell.
      Vec3d offset = -depth * on_face.normal;
      if (k == 1) offset = advance(to_cell_centroid, 4 * depth);
      if (k > 1) offset += advance(to_piece_centroid, (k == 2 ? 4 : 256) * depth);
      if (depth <= min_depth && k == 1) continue;
      Vec3d const candidate = round_to_precision(p + offset, unit_roundoff);
      if (is_thick && can_start_in_cell(mesh, on_face.cell, candidate)) return {on_face.cell, candidate};
      if (k < 2 || depth < (is_thick ? 256 : 4) * resolution) continue;
      int const cell = find_containing_cell(mesh, on_face.cell, candidate);
      if (cell >= 0 && can_start_in_cell(mesh, cell, candidate)) return {cell, candidate};
    }
    depth = max(2 * depth, resolution);
  }
  return {};
}

}  // namespace geokos::impl
