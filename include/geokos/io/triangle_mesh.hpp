#pragma once

#include <filesystem>
#include <vector>

#include <geokos/math/vec3.hpp>

namespace geokos::io {

/// A triangle surface, with its vertices and faces in file order.
struct TriangleMesh {
  std::vector<Vec3d> vertices;
  std::vector<Vec3<int>> triangles;  ///< zero-based vertex indices
};

/// A triangle surface with the arguments of `Surface::tag_triangles`.
struct TaggedTriangleMesh : TriangleMesh {
  std::vector<int> tags;   ///< of each triangle: the physical tag of its group
  std::vector<int> faces;  ///< of each triangle: the index of its source face in `Mesh::elements[2]`
};

/// Reads an .stl, .obj or .ply file, or any file of `read_mesh` that has no volume cells, and triangulates
/// its polygons. Throws `Error` with the file name and the line number or byte offset if parsing fails.
TriangleMesh read_surface(std::filesystem::path const& path);

}  // namespace geokos::io
