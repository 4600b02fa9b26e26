#pragma once

#include <geokos/io/mesh.hpp>

namespace geokos::cli {

/// The faces of the groups that `--group` names: triangles, or the segments of a planar mesh.
struct FaceSelection {
  io::TriangleMesh surface;   ///< has all nodes of the mesh
  std::vector<int> segments;  ///< two node indices for each
  std::vector<int> tags;      ///< of each triangle or segment: the tag of its group
  std::vector<int> faces;     ///< of each triangle or segment: its index among the elements of its dimension
};

/// Selects among the groups of `dimension`, 1 or 2. A name matches that of a group, or else its tag, or else
/// the `type` or `inGroups` of an OpenFOAM patch. A face in several groups gets the tag of the first.
FaceSelection select_faces(std::string const& path, io::Mesh const& mesh, int dimension,
                           std::vector<std::string> const& names);

}  // namespace geokos::cli
