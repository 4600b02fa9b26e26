#pragma once

#include <geokos/io/mesh.hpp>

namespace geokos::io::impl {

/// meshio stores each node variable separately, as the large-model layout does, in a file that has the other
/// layout. VTK then returns uninitialized values and no error. For such a file, this returns the variables at
/// the last time step. For any other, it returns none.
std::vector<MeshField> read_undeclared_node_fields(std::string const& path);

}  // namespace geokos::io::impl
