#pragma once

#include <cstddef>
#include <optional>

namespace geokos::io::impl {

/// The corners are the first nodes of an element, and are in the node order of `Cell`.
struct ElementType {
  int dimension;
  std::size_t corner_count;
  std::size_t node_count;
};

/// Returns nothing for an unknown type, and for one that is not a segment, a face or a cell of fixed size.
std::optional<ElementType> find_gmsh_type(int gmsh_type);

/// Returns the first-order Gmsh type, or 0 if there is none.
int find_gmsh_type(int dimension, std::size_t corner_count);

}  // namespace geokos::io::impl
