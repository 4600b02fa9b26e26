#pragma once

#include <geokos/io/mesh.hpp>

// A `path` is a case directory, or a .foam file in one.

namespace geokos::io::impl::foam {

/// Reads the mesh and the fields of the latest time. `path` may also be a polyMesh directory.
Mesh read_case(std::filesystem::path const& path, ReadOptions const& options);

/// Throws the `Error` of `write_case` if the case cannot be created, or already has a mesh.
void check_case_output(std::filesystem::path const& path);

/// Writes constant/polyMesh, the fields as time 0, and the files of system/ that are missing.
void write_case(std::filesystem::path const& path, Mesh const& mesh);

inline std::filesystem::path get_case_directory(std::filesystem::path const& path) {
  if (std::error_code error; std::filesystem::is_directory(path, error)) return path;
  return path.has_parent_path() ? path.parent_path() : ".";
}

}  // namespace geokos::io::impl::foam
