#pragma once

#include <variant>

#include <geokos/io/mesh.hpp>

#include "commands.hpp"

namespace geokos::cli {

/// The triangles of an STL, OBJ or PLY file, or a mesh of volume or surface cells.
using Input = std::variant<io::TriangleMesh, io::Mesh>;

/// Whether `path` is an STL, OBJ or PLY file. Such a surface is a sheet in 3-D, even if it is flat.
bool is_surface_format(std::string const& path);

/// Reads a mesh with the fields that `file` selects. Rejects one without faces or cells, which is most likely
/// the wrong file, and one that lacks a named field.
io::Mesh read_mesh(MeshFile const& file);

/// The same, but only the triangles of a surface format.
Input read_input(MeshFile const& file);

/// Rejects a mesh that has no volume cells and is not planar.
void require_cells(MeshFile const& file, io::Mesh const& mesh);

/// Whether `input`, which was read from `file`, is a planar mesh rather than a surface or a volume mesh.
bool is_planar(MeshFile const& file, Input const& input);

/// Rejects an `output` that `io::write_mesh` could not write.
void check_mesh_output(std::string const& output);

}  // namespace geokos::cli
