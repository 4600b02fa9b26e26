#pragma once

#include <array>
#include <vector>

namespace geokos {

/// The defects of a surface, after vertices with equal coordinates are welded. The lists are on the host,
/// ascending and zero-based. A welded vertex is identified by its lowest index.
struct SurfaceReport {
  std::vector<std::array<int, 2>> boundary_edges;      ///< with one face
  std::vector<std::array<int, 2>> non_manifold_edges;  ///< with more than two
  std::vector<int> flipped_faces;    ///< those that a `Surface` would flip; empty if it is not orientable
  std::vector<int> repeated_faces;   ///< with the corners of an earlier face, in any order
  std::vector<int> zero_area_faces;  ///< whose corners are exactly collinear
  int repeated_vertices = 0;
  int components = 0;  ///< sets of faces that are connected through edges
  bool is_orientable = true;
  bool is_closed = true;  ///< whether all edges cancel after the flips, so that it has a volume

  /// Whether each edge has two faces.
  bool is_watertight() const { return boundary_edges.empty() && non_manifold_edges.empty(); }
};

}  // namespace geokos
