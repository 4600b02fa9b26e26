#pragma once

#include <cstdint>

#include <geokos/core/detail/fetch.hpp>
#include <geokos/shapes/box.hpp>

namespace geokos::impl {

/// A node, padded to one memory sector of a GPU.
struct alignas(32) PaddedNode {
  static constexpr int unused = INT32_MAX;

  Vec3d position;
  int lowest_cell;  ///< of those that list the node, or `unused`
  int is_enclosed;  ///< nonzero if no other cell can contain the node
};

/// A face as one polyhedron sees it. In the reference coordinates of that cell, the face lies where
/// `normal . x >= inner`, and the whole cell where `normal . x <= outer`.
struct alignas(32) PolyhedronHalfFace {
  Vec3f normal;
  float inner;
  float outer;
  int neighbor;
  int first;        ///< the index in `records` of the face's nodes, which its triangles follow
  int signed_size;  ///< the number of nodes, negated in the cell that does not own the face
};

struct alignas(64) PolyhedronRecord {
  Box<double> box;
  int first_half_face;
  int face_count;
  int has_kernel;  ///< nonzero if every point that is below `inner` for all faces is inside
  int anchor_count;
  Vec3d centroid;
  int anchors[8];  ///< see `get_cone_weights`
};

enum class TopologyKind { tetrahedra, mixed, polygons, polyhedra };

/// The kernel-side arrays of the nodes and cells of a mesh. Each `CellTopology` defines the layout of
/// `records`.
struct CellArrays {
  PaddedNode* nodes = nullptr;
  int* records = nullptr;
  int* polygon_offsets = nullptr;
  PolyhedronRecord* polyhedra = nullptr;
  PolyhedronHalfFace* half_faces = nullptr;
  int count = 0;
  int node_count = 0;
  TopologyKind topology = TopologyKind::mixed;

  /// The negative value that a boundary face has instead of a neighbor. The function is its own inverse.
  KOKKOS_FORCEINLINE_FUNCTION static int encode_tag(int tag) { return ~tag; }

  KOKKOS_FORCEINLINE_FUNCTION bool is_valid(int cell) const { return cell >= 0 && cell < count; }
  KOKKOS_FORCEINLINE_FUNCTION bool is_planar() const { return topology == TopologyKind::polygons; }
  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_position(int node) const { return fetch(nodes[node]).position; }
};

/// The node indices of a face of at most `Capacity` nodes.
template <int Capacity>
struct SmallFace {
  int nodes[Capacity];
  int node_count = Capacity;

  KOKKOS_FORCEINLINE_FUNCTION int size() const { return node_count; }
  KOKKOS_FORCEINLINE_FUNCTION int operator[](int corner) const { return nodes[corner]; }
};

}  // namespace geokos::impl
