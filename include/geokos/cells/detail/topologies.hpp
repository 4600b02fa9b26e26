#pragma once

#include <geokos/cells/detail/polygon_topology.hpp>
#include <geokos/cells/detail/polyhedron_topology.hpp>
#include <geokos/cells/detail/standard_topology.hpp>

namespace geokos::impl {

/// What a traversal needs from a mesh.
///
/// - `get_face` lists node indices, with `size()` and `operator[]`. They are counterclockwise from outside,
///   unless the cell is inverted. In 2-D it is an edge, with a counterclockwise cell on its left, and z is 0.
/// - A face of more than 3 nodes is a bilinear patch if `has_bilinear_faces`, and else a `PolyhedronFace`.
/// - `get_neighbor` is a cell index, or `encode_tag(tag)` on the boundary.
/// - `probe` is the step of a walk. `contains` is exact, and includes the cell's boundary.
/// - `get_coordinates` takes a point in or on the cell.
/// - `prefetch_cell` is called with each stage in turn, and may read what earlier stages prefetched.
template <class Topology>
concept CellTopology = requires(Topology const topology, int cell, int face, int stage, Vec3d p) {
  requires std::derived_from<Topology, CellArrays>;
  { Topology::dimension } -> std::convertible_to<int>;
  { Topology::has_bilinear_faces } -> std::convertible_to<bool>;
  { Topology::has_reference_cells } -> std::convertible_to<bool>;
  { Topology::prefetch_stage_count } -> std::convertible_to<int>;
  { topology.get_face_count(cell) } -> std::same_as<int>;
  { topology.get_face(cell, face)[0] } -> std::same_as<int>;
  { topology.get_neighbor(cell, face) } -> std::same_as<int&>;
  { topology.probe(cell, p) } -> std::same_as<PointInCellResult>;
  { topology.contains(cell, p) } -> std::same_as<bool>;
  { topology.get_coordinates(cell, p) } -> std::same_as<Vec3d>;
  { topology.get_box(cell) } -> std::same_as<Box<double>>;
  { topology.get_centroid(cell) } -> std::same_as<Vec3d>;
  { topology.get_weights(Location<double>{}) } -> std::same_as<NodeWeights<double>>;
  topology.prefetch_cell(cell, stage);
};

static_assert(CellTopology<TetrahedronTopology> && CellTopology<MixedTopology> &&
              CellTopology<PolygonTopology> && CellTopology<PolyhedronTopology>);

/// Returns `action(topology)` with the `CellTopology` of the cells, in a kernel.
template <class Action>
KOKKOS_FORCEINLINE_FUNCTION auto dispatch_topology(CellArrays const& cells, Action const& action) {
  if (cells.topology == TopologyKind::tetrahedra) return action(TetrahedronTopology(cells));
  if (cells.topology == TopologyKind::mixed) return action(MixedTopology(cells));
  if (cells.topology == TopologyKind::polygons) return action(PolygonTopology(cells));
  return action(PolyhedronTopology(cells));
}

/// The same on the host, for an `action` that launches a kernel.
template <class Action>
auto dispatch_topology_on_host(CellArrays const& cells, Action const& action) {
  if (cells.topology == TopologyKind::tetrahedra) return action(TetrahedronTopology(cells));
  if (cells.topology == TopologyKind::mixed) return action(MixedTopology(cells));
  if (cells.topology == TopologyKind::polygons) return action(PolygonTopology(cells));
  return action(PolyhedronTopology(cells));
}

/// A normal of a face that points out of a cell that is not inverted. It is the vector area, or in 2-D the
/// rotated edge, with lengths multiplied by `factor`.
template <class Face>
KOKKOS_INLINE_FUNCTION Vec3d get_face_normal(CellArrays const& cells, Face const& face, Vec3d factor) {
  Vec3d const origin = cells.get_position(face[0]);
  Vec3d previous = (cells.get_position(face[1]) - origin) * factor;
  if (face.size() == 2) return {previous.y, -previous.x, 0};
  Vec3d sum{};
  for (int corner = 2; corner < face.size(); ++corner) {
    Vec3d const next = (cells.get_position(face[corner]) - origin) * factor;
    sum += cross(previous, next) / 2;
    previous = next;
  }
  return sum;
}

}  // namespace geokos::impl
