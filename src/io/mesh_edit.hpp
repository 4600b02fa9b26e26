#pragma once

#include <geokos/io/mesh.hpp>

namespace geokos::io::impl {

/// The end of the error message for an element of higher order.
inline constexpr char const* linearize_hint =
    " is of higher order; pass --linearize, or set ReadOptions::linearize, to keep only the corner nodes";

/// Removes the elements that `is_removed` marks, with their field values and group entries.
/// `mesh` must have no polyhedra and no periodic faces.
void remove_elements(Mesh& mesh, int dimension, std::vector<bool> const& is_removed);

/// Appends NaN to each field that has fewer tuples than there are nodes or elements.
void extend_fields(Mesh& mesh);

/// Removes the fields that are NaN on all elements of a dimension below that of the cells. A file has these
/// if its format stores each field for all elements.
void remove_undefined_fields(Mesh& mesh);

/// Removes the nodes that no element references, with their field values and periodic pairs.
void remove_unused_nodes(Mesh& mesh);

}  // namespace geokos::io::impl
