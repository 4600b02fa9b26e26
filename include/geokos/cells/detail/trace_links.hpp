#pragma once

#include <geokos/cells/detail/trace_start.hpp>

// Finds where a trace continues after a face that has no neighbor.

namespace geokos::impl {

/// Keeps the piece that is nearest to `target`, of the faces that it is given.
class NearestPiece {
 public:
  KOKKOS_INLINE_FUNCTION NearestPiece(TraceMesh const& mesh, Vec3d target, double max_distance)
      : mesh_(mesh), target_(target), distance_(max_distance) {}

  KOKKOS_INLINE_FUNCTION bool is_found() const { return cell_ >= 0; }
  KOKKOS_INLINE_FUNCTION double get_distance() const { return distance_; }
  KOKKOS_INLINE_FUNCTION Vec3d get_target() const { return target_; }

  GEOKOS_OUT_OF_LINE_FUNCTION void add_face(int cell, int face) {
    for (int index = 0; index < mesh_.get_piece_count(cell, face); ++index) {
      FacePiece const piece = mesh_.get_piece(cell, face, index);
      if (piece.size == 0) continue;
      PieceShape const shape = mesh_.get_shape(piece);
      double const distance = norm(shape.project(target_).point - target_);
      if (!(distance < distance_ || (distance == distance_ && cell < cell_)) ||
          max_norm(shape.get_normal()) == 0)
        continue;
      distance_ = distance;
      cell_ = cell;
      face_ = face;
      shape_ = shape;
    }
  }

  /// The closest point of that piece to `p`, with the normal on the side of `outward`. Its cell is -1 for
  /// none.
  GEOKOS_OUT_OF_LINE_FUNCTION FacePoint find_closest_point(Vec3d p, Vec3d outward) const {
    if (cell_ < 0) return {};
    PatchPoint const closest = shape_.project(p);
    return {cell_, face_, closest.point, dot(closest.normal, outward) < 0 ? -closest.normal : closest.normal,
            shape_.get_centroid()};
  }

 private:
  TraceMesh const& mesh_;
  Vec3d target_;
  double distance_;
  int cell_ = -1;
  int face_ = -1;
  PieceShape shape_{};
};

/// How far a face may be from a side of the periodic box. It covers coordinates with 6 significant digits.
KOKKOS_INLINE_FUNCTION double get_side_tolerance(PeriodicBox const& box, int axis, double unit_roundoff) {
  return 0x1p-16 * box.periods()[axis] + 128 * unit_roundoff * abs(box.low[axis]);
}

/// 2 axis + 1 if a face lies on the high side of a periodic axis, 2 axis on the low side, and otherwise -1.
GEOKOS_OUT_OF_LINE_FUNCTION inline int find_box_side(TraceMesh const& mesh, int cell, int face,
                                                     double unit_roundoff) {
  PeriodicBox const& box = mesh.data.periodic;
  Box<double> bounds;
  for (int index = 0; index < mesh.get_piece_count(cell, face); ++index) {
    FacePiece const piece = mesh.get_piece(cell, face, index);
    for (int k = 0; k < piece.size; ++k) bounds.include(mesh.data.cells.get_position(piece.nodes[k]));
  }
  Vec3d extent = bounds.extent();
  if (mesh.data.cells.is_planar()) extent.z = infinity<double>;
  for (int axis = 0; axis < 3; ++axis) {
    // A wall of a thin cell next to the side is within the tolerance too, but is not parallel to the side.
    if (box.periods()[axis] == 0 || extent[axis] >= min(extent[(axis + 1) % 3], extent[(axis + 2) % 3]))
      continue;
    double const tolerance = get_side_tolerance(box, axis, unit_roundoff);
    if (max(abs(bounds.low[axis] - box.low[axis]), abs(bounds.high[axis] - box.low[axis])) <= tolerance)
      return 2 * axis;
    if (max(abs(bounds.low[axis] - box.high[axis]), abs(bounds.high[axis] - box.high[axis])) <= tolerance)
      return 2 * axis + 1;
  }
  return -1;
}

/// A set of boundary faces. A negative member matches every face.
struct BoundarySelector {
  int tag = -1;
  int box_side = -1;
  double unit_roundoff = 0;  ///< for `find_box_side`
};

/// Adds the selected boundary faces that could be nearest.
GEOKOS_OUT_OF_LINE_FUNCTION inline void search_boundary(TraceMesh const& mesh,
                                                        BoundarySelector const& selector,
                                                        NearestPiece& nearest) {
  CellData const& data = mesh.data;
  Vec3d const target = nearest.get_target();
  Vec3f const rounded = data.to_bvh.round_point(target, max_coordinate);
  float const error_bound = get_error_bound(norm(rounded) + 2);
  auto const is_in_radius = [&](float squared_distance) {
    double const radius = min(nearest.get_distance() * data.to_bvh.inverse_unit, 4 * max_coordinate);
    return not_greater(squared_distance, square(float(radius * (1 + safety_margin)) + error_bound));
  };
  traverse_nearest_first(
      OneLane{}, data.bvh, [&](Aabb const& box) { return box.squared_distance(rounded); }, is_in_radius,
      for_each_item([&](int sorted_index) {
        int const cell = data.seeds.entries[sorted_index].cell;
        Box<double> const box = mesh.get_box(cell);
        if (max_norm(component_max(component_max(box.low - target, target - box.high), Vec3d{})) >
            nearest.get_distance())
          return;
        int const face_total = mesh.get_face_count(cell);
        for (int face = 0; face < face_total; ++face) {
          int const tag = CellRecords::encode_tag(mesh.get_neighbor(cell, face));
          if (tag < 0 || (selector.tag >= 0 && tag != selector.tag) ||
              data.links.find_links(cell, face).count > 0)
            continue;
          if (selector.box_side < 0 ||
              find_box_side(mesh, cell, face, selector.unit_roundoff) == selector.box_side)
            nearest.add_face(cell, face);
        }
      }));
}

/// How far the image of a point of a periodic face may be from the other patch. Two meshes of one curved
/// surface differ by a part of the size of their faces.
KOKKOS_INLINE_FUNCTION double get_pair_tolerance(TraceMesh const& mesh, int cell) {
  return max_norm(mesh.get_box(cell).extent()) / 8;
}

/// The other side of a non-conforming or periodic face.
struct LinkedPoint {
  FacePoint entry{};  ///< its cell is -1 if the face is a wall
  RigidTransform<double> transform{};
};

GEOKOS_OUT_OF_LINE_FUNCTION inline LinkedPoint find_linked_point(TraceMesh const& mesh, FacePoint const& exit,
                                                                 double unit_roundoff) {
  CellData const& data = mesh.data;
  FaceLinkRange const links = data.links.find_links(exit.cell, exit.face);
  LinkedPoint linked;
  BoundarySelector selector{-1, -1, unit_roundoff};
  double max_distance = infinity<double>;
  if (links.count == 0) {
    int const tag = CellRecords::encode_tag(mesh.get_neighbor(exit.cell, exit.face));
    if (PeriodicLink const* const link = data.links.find_periodic_link(tag); link != nullptr) {
      linked.transform = link->transform;
      selector.tag = link->other_tag;
      max_distance = 8 * get_pair_tolerance(mesh, exit.cell);
    } else {
      int const side =
          data.periodic.repeats() ? find_box_side(mesh, exit.cell, exit.face, unit_roundoff) : -1;
      if (side < 0) return {};
      int const axis = side / 2;
      linked.transform.translation[axis] = (side % 2 == 0 ? 1 : -1) * data.periodic.periods()[axis];
      selector.box_side = side ^ 1;
      max_distance = 4 * get_side_tolerance(data.periodic, axis, unit_roundoff);
    }
  }
  // Where a baffle meets the face, a point of the face's interior selects the same side of that baffle.
  Vec3d const to_centroid = exit.piece_centroid - exit.point;
  double const inset = clamp(16 * unit_roundoff * max_norm(exit.point) / max_norm(to_centroid), 0x1p-24, 1.0);
  NearestPiece nearest(mesh, linked.transform(exit.point + inset * to_centroid), max_distance);
  for (int i = 0; i < links.count; ++i)
    nearest.add_face(links.first[i].other_cell, links.first[i].other_face);
  if (links.count == 0) search_boundary(mesh, selector, nearest);
  linked.entry =
      nearest.find_closest_point(linked.transform(exit.point), -(linked.transform.rotation * exit.normal));
  return linked;
}

}  // namespace geokos::impl
