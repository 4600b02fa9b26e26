#pragma once

#include <string_view>

#include <geokos/io/mesh.hpp>
#include <geokos/io/point_list.hpp>

// Each parses the `bytes` of a file. `name` is the file name for error messages.

namespace geokos::io::impl {

/// Whether the extension of `path` selects a reader of `read_mesh`.
bool has_mesh_extension(std::filesystem::path const& path);

Mesh parse_gmsh(std::string const& name, std::string_view bytes, ReadOptions const& options);
std::vector<Vec3d> parse_npy(std::string const& name, std::string_view bytes,
                             PointListOptions const& options);
std::vector<Vec3d> parse_table(std::string const& name, std::string_view bytes,
                               PointListOptions const& options);
TriangleMesh parse_obj(std::string const& name, std::string_view bytes);
Mesh parse_obj_mesh(std::string const& name, std::string_view bytes);
TriangleMesh parse_ply(std::string const& name, std::string_view bytes);
TriangleMesh parse_stl(std::string const& name, std::string_view bytes);
/// Each solid is a group of faces, unless it is an unnamed solid of a text file, or the only one of a binary
/// file.
Mesh parse_stl_mesh(std::string const& name, std::string_view bytes);

}  // namespace geokos::io::impl
