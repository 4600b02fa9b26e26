#pragma once

#include <geokos/cells/detail/cell_envelope.hpp>

namespace geokos::impl {

/// A part of a face as a map from the unit square: a bilinear quadrilateral, a triangle whose last corner is
/// repeated, or an edge of a planar cell, extruded along z.
struct FacePatch {
  Vec3d origin;
  Vec3d along_u;  ///< This and the next two are multiplied by `factor`.
  Vec3d along_v;
  Vec3d twist;
  double factor;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_offset(double u, double v) const {
    return u * (along_u + v * twist) + v * along_v;
  }

  /// It points out of a cell that is not inverted, and its length is the density of the area.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_normal(double u, double v) const {
    return cross(along_u + v * twist, along_v + u * twist);
  }

  /// The normal is linear in u and v, so it is longest at a corner.
  KOKKOS_INLINE_FUNCTION double get_max_density() const {
    double density = 0;
    for (int corner = 0; corner < 4; ++corner)
      density = max(density, norm(get_normal(corner & 1, corner >> 1)));
    return density;
  }

  /// Whether a point is beyond the reflex corner of a concave quadrilateral, where the map folds over.
  KOKKOS_INLINE_FUNCTION bool is_in_fold(double u, double v) const {
    Vec3d const mean_normal = get_normal(0.5, 0.5);
    for (int corner = 0; corner < 4; ++corner) {
      double const corner_u = corner & 1;
      double const corner_v = corner >> 1;
      Vec3d const tip = get_offset(corner_u, corner_v);
      Vec3d const first = get_offset(1 - corner_u, corner_v) - tip;
      Vec3d const second = get_offset(corner_u, 1 - corner_v) - tip;
      Vec3d const offset = get_offset(u, v) - tip;
      Vec3d const normal = cross(first, second);
      if (dot(get_normal(corner_u, corner_v), mean_normal) < 0 && dot(cross(first, offset), normal) > 0 &&
          dot(cross(offset, second), normal) > 0)
        return true;
    }
    return false;
  }
};

template <class Face>
KOKKOS_FORCEINLINE_FUNCTION int count_patches([[maybe_unused]] Face const& face) {
  if constexpr (std::same_as<Face, PolyhedronFace>) {
    return face.get_triangle_count();
  } else {
    return 1;
  }
}

template <CellTopology Topology>
KOKKOS_INLINE_FUNCTION FacePatch make_face_patch(Topology const& cells, SampleItem item, double factor) {
  auto const corners = [&] {
    if constexpr (std::same_as<Topology, PolyhedronTopology>) {
      return cells.get_face(item.cell, item.face).get_triangle(item.part);
    } else {
      return cells.get_face(item.cell, item.face);
    }
  }();
  Vec3d const origin = cells.get_position(corners[0]);
  auto const get_offset = [&](int corner) { return (cells.get_position(corners[corner]) - origin) * factor; };
  if constexpr (Topology::dimension == 2) {
    return FacePatch{origin, get_offset(1), Vec3d::unit_z(), {}, factor};
  } else {
    Vec3d const last = get_offset(corners.size() - 1);
    return FacePatch{origin, get_offset(1), last, (get_offset(2) - last) - get_offset(1), factor};
  }
}

/// -1 for a cell of negative volume, and otherwise 1.
template <CellTopology Topology>
KOKKOS_INLINE_FUNCTION int get_volume_sign(Topology const& cells, int cell, double factor) {
  Vec3d const apex = cells.get_position(cells.get_face(cell, 0)[0]);
  double flux = 0;
  for (int face = 0; face < cells.get_face_count(cell); ++face) {
    for (int part = 0; part < count_patches(cells.get_face(cell, face)); ++part) {
      FacePatch const patch = make_face_patch(cells, {cell, face, part}, factor);
      flux += dot(patch.get_normal(0.5, 0.5), (patch.origin - apex) * factor + patch.get_offset(0.5, 0.5));
    }
  }
  return flux < 0 ? -1 : 1;
}

}  // namespace geokos::impl
