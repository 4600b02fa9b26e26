#pragma once

#include <Kokkos_Swap.hpp>

#include <geokos/cells/detail/random_stream.hpp>
#include <geokos/cells/detail/topologies.hpp>

namespace geokos::impl {

/// A cell, one of its faces, and a part of that face: a corner for a `CellEnvelope`, or a `FacePatch`.
struct SampleItem {
  int cell;
  int face;
  int part;
};

/// A simple region that contains a cell, from which rejection sampling draws. A simplex is its own envelope.
/// Any other cell gets a box along its largest face, which is tight also if the cell is thin and slanted.
struct CellEnvelope {
  Vec3d origin;
  Vec3d edges[3];  ///< the third is zero in 2-D
  bool is_simplex;

  /// The volume or the area, with lengths multiplied by `factor`.
  KOKKOS_INLINE_FUNCTION double get_measure(int dimension, double factor) const {
    Vec3d const normal = cross(edges[0] * factor, edges[1] * factor);
    if (dimension == 2) return abs(normal.z) / (is_simplex ? 2 : 1);
    return abs(dot(normal, edges[2] * factor)) / (is_simplex ? 6 : 1);
  }

  KOKKOS_INLINE_FUNCTION Vec3d draw_point(int dimension, RandomStream& random) const {
    Vec3d at{};
    for (int axis = 0; axis < dimension; ++axis) at[axis] = random.draw_fraction();
    if (is_simplex) {
      // The gaps between sorted uniform values are uniform in the simplex.
      if (at.x < at.y) Kokkos::kokkos_swap(at.x, at.y);
      if (at.y < at.z) Kokkos::kokkos_swap(at.y, at.z);
      if (at.x < at.y) Kokkos::kokkos_swap(at.x, at.y);
      at = {at.x - at.y, at.y - at.z, at.z};
    }
    return origin + (at.x * edges[0] + at.y * edges[1] + at.z * edges[2]);
  }
};

template <CellTopology Topology>
KOKKOS_INLINE_FUNCTION bool is_simplex(Topology const& cells, int cell) {
  if (cells.get_face_count(cell) != Topology::dimension + 1) return false;
  for (int face = 0; face <= Topology::dimension; ++face) {
    if (cells.get_face(cell, face).size() != Topology::dimension) return false;
  }
  return true;
}

template <class Face>
KOKKOS_FORCEINLINE_FUNCTION Vec3d get_face_edge(CellArrays const& cells, Face const& face, int corner) {
  return cells.get_position(face[corner + 1 < face.size() ? corner + 1 : 0]) -
         cells.get_position(face[corner]);
}

/// The largest face of a cell, and its longest edge. The choice is stored, because kernels that round
/// differently could break a tie differently.
template <CellTopology Topology>
KOKKOS_INLINE_FUNCTION SampleItem choose_envelope_frame(Topology const& cells, int cell, double factor) {
  SampleItem item{cell, 0, 0};
  double max_area = 0;
  for (int face = 0; face < cells.get_face_count(cell); ++face) {
    double const area =
        squared_norm(get_face_normal(cells, cells.get_face(cell, face), Vec3d::filled(factor)));
    if (area > max_area) item.face = face;
    max_area = max(max_area, area);
  }
  auto const base = cells.get_face(cell, item.face);
  double max_length = 0;
  for (int corner = 0; corner < base.size(); ++corner) {
    double const length = squared_norm(get_face_edge(cells, base, corner) * factor);
    if (length > max_length) item.part = corner;
    max_length = max(max_length, length);
  }
  return item;
}

template <CellTopology Topology>
KOKKOS_INLINE_FUNCTION CellEnvelope make_cell_envelope(Topology const& cells, SampleItem item,
                                                       double factor) {
  constexpr int dimension = Topology::dimension;
  auto const base = cells.get_face(item.cell, item.face);
  CellEnvelope envelope{cells.get_position(base[0]), {}, is_simplex(cells, item.cell)};
  if (envelope.is_simplex) {
    for (int k = 1; k < dimension; ++k) envelope.edges[k - 1] = cells.get_position(base[k]) - envelope.origin;
    cells.for_each_node(item.cell, [&](int node) {
      if (node != base[0] && node != base[1] && node != base[dimension - 1])
        envelope.edges[dimension - 1] = cells.get_position(node) - envelope.origin;
    });
    return envelope;
  }
  Vec3d const normal =
      dimension == 2 ? Vec3d::unit_z() : normalized(get_face_normal(cells, base, Vec3d::filled(factor)));
  Vec3d const first_axis = normalized(get_face_edge(cells, base, item.part));
  Vec3d const second_axis = normalized(cross(normal, first_axis));
  Mat3d const axes = Mat3d::from_rows(first_axis, second_axis, cross(first_axis, second_axis));
  Box<double> box;
  cells.for_each_node(item.cell,
                      [&](int node) { box.include(axes * (cells.get_position(node) - envelope.origin)); });
  for (int axis = 0; axis < dimension; ++axis) envelope.edges[axis] = box.extent()[axis] * axes.rows[axis];
  envelope.origin += transpose(axes) * box.low;
  return envelope;
}

}  // namespace geokos::impl
