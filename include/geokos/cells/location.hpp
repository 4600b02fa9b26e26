#pragma once

#include <Kokkos_Array.hpp>

#include <geokos/math/transform.hpp>

namespace geokos {

/// Where a point is in a `CellMesh`.
template <Real T>
struct Location {
  int cell = -1;  ///< zero-based, or -1 for none

  /// The reference coordinates (r, s, t) of `Cell`, or NaN. In a tetrahedron, the barycentric weights are
  /// (1 - r - s - t, r, s, t). In a planar mesh, t is 0. In a polyhedron, or a polygon of more than 4 nodes,
  /// they map the cell's bounding box to the unit cube.
  Vec3<T> coordinates = Vec3<T>::filled(impl::not_a_number<T>);

  KOKKOS_INLINE_FUNCTION bool found() const { return cell >= 0; }
};

/// The location of a point, or of the mesh's nearest point to it.
template <Real T>
struct NearestLocation : Location<T> {
  T distance = impl::infinity<T>;  ///< 0 exactly when the point is in the mesh
};

/// Where a segment ended or hit the boundary. It is not `found()` if the segment started outside the mesh.
template <Real T>
struct TraceEnd : Location<T> {
  Vec3<T> point = Vec3<T>::filled(impl::not_a_number<T>);  ///< a trace from `cell` can resume there
  T fraction = impl::not_a_number<T>;                      ///< of the segment traveled

  int face = -1;     ///< the face of `cell` that stopped it, as in `face_nodes`; or the edge of a planar cell
  int tag = 0;       ///< of that face
  Vec3<T> normal{};  ///< of that face, outward and of unit length

  /// The composition of the periodic transforms that were applied. It maps the point of the input segment at
  /// `fraction` to `point`. A velocity v becomes `transform.rotation * v`.
  RigidTransform<T> transform{};

  KOKKOS_INLINE_FUNCTION bool hit_boundary() const { return face >= 0; }
};

/// The nodes of a cell, and their interpolation weights at a location, which sum to 1 within rounding. Of a
/// cell with more than 8 nodes, it lists those that have a weight at that location.
template <Real T>
struct NodeWeights {
  int count = 0;  ///< 0 for a location that was not found
  Kokkos::Array<int, 8> nodes{};
  Kokkos::Array<T, 8> weights{};
};

}  // namespace geokos
