#pragma once

#include <geokos/io/mesh.hpp>

// The writers of `write_mesh`. Each requires a mesh that `check_mesh` accepts.

namespace geokos::io::impl {

/// Throws unless each of `nodes` is from 0 to `node_count - 1`.
void check_cell_nodes(std::size_t cell, std::span<int const> nodes, std::size_t node_count);

/// Throws unless each element of `dimension` has a valid node count, and its indices are in range.
void check_elements(Mesh const& mesh, int dimension);

/// Checks the elements of every dimension, the fields and the groups.
void check_mesh(Mesh const& mesh);

/// `ElementList::tags` is optional in a mesh that a program has built.
inline int get_tag(ElementList const& list, std::size_t element) {
  return element < list.tags.size() ? list.tags[element] : 0;
}

/// Returns each element field over all elements, from dimension 3 down to 0. A missing value is NaN.
std::vector<MeshField> concatenate_fields(Mesh const& mesh);

void write_gmsh(std::filesystem::path const& path, Mesh const& mesh);
void write_obj(std::filesystem::path const& path, Mesh const& mesh);
void write_ply(std::filesystem::path const& path, Mesh const& mesh);
void write_stl(std::filesystem::path const& path, Mesh const& mesh);
void write_whole_vtu(std::filesystem::path const& path, Mesh const& mesh);

}  // namespace geokos::io::impl
