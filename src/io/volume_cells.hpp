#pragma once

#include <geokos/io/mesh.hpp>

namespace geokos::io::impl {

/// VTK 9.7 reversed the node order of a wedge, and a file does not say which order it has. This reverses all
/// wedges if the volume of most has the opposite sign of that of most other cells, or is negative without
/// any.
void orient_wedges(Mesh& mesh);

/// Converts `mesh.polyhedra` from the form of `MeshPart` to that of `Mesh`. The faces of a cell may have any
/// orientation. Throws `Errc::file_format` for a cell without faces, and for a face of more than two cells.
void connect_polyhedra(std::string const& file_name, Mesh& mesh);

}  // namespace geokos::io::impl
