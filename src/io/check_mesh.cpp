#include <cmath>
#include <set>
#include <utility>

#include "gmsh_types.hpp"
#include "text_reader.hpp"
#include "writers.hpp"

namespace geokos::io::impl {
namespace {

void check_index_range(std::span<int const> indices, int min_index, std::size_t count,
                       std::string_view name) {
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (indices[i] < min_index || std::cmp_greater_equal(indices[i], count))
      throw_error(Errc::index_out_of_range, name, '[', i, "] is ", indices[i], "; expected an index below ",
                  count);
  }
}

void check_mesh_fields(std::vector<MeshField> const& fields, std::size_t item_count, char const* items) {
  std::set<std::string_view> names;
  for (MeshField const& field : fields) {
    if (field.component_count < 1 || field.values.size() != item_count * field.component_count) {
      throw_error(Errc::wrong_extent, "the field ", quote_text(field.name), " has ", field.values.size(),
                  " values for ", item_count, ' ', items, " and ", field.component_count, " components");
    }
    if (!names.insert(field.name).second)
      throw_error(Errc::invalid_argument, "two fields are named ", quote_text(field.name));
  }
}

/// With `is_polyhedral`, the elements need no nodes.
void check_element_list(ElementList const& list, int dimension, std::size_t node_count, bool is_polyhedral) {
  if (list.offsets.empty() || list.offsets[0] != 0 || list.offsets.back() != std::ssize(list.nodes) ||
      !std::ranges::is_sorted(list.offsets)) {
    throw_error(Errc::wrong_extent, "the offsets of dimension ", dimension,
                " are invalid; expected non-decreasing values from 0 to nodes.size() = ", list.nodes.size());
  }
  std::size_t valid_size = SIZE_MAX;
  for (std::size_t i = 0; i < list.size(); ++i) {
    std::size_t const size = list[i].size();
    if (size != std::exchange(valid_size, size) && !is_polyhedral &&
        (dimension == 2 ? size < 3 : find_gmsh_type(dimension, size) == 0))
      throw_error(Errc::wrong_extent, "cell ", i, " has ", size, " nodes, which is invalid in dimension ",
                  dimension);
    check_cell_nodes(i, list[i], node_count);
  }
}

}  // namespace

void check_cell_nodes(std::size_t cell, std::span<int const> nodes, std::size_t node_count) {
  for (int const node : nodes) {
    if (node < 0 || std::cmp_greater_equal(node, node_count))
      throw_error(Errc::index_out_of_range, "cell ", cell, " references node ", node, ", but there are ",
                  node_count);
  }
}

void check_elements(Mesh const& mesh, int dimension) {
  check_element_list(mesh.elements[dimension], dimension, mesh.nodes.size(),
                     dimension == 3 && mesh.has_polyhedra());
  if (dimension != 3) return;
  Polyhedra const& polyhedra = mesh.polyhedra;
  check_element_list(polyhedra.faces, 2, mesh.nodes.size(), false);
  std::size_t const face_count = polyhedra.faces.size();
  if (polyhedra.owner.size() != face_count || polyhedra.neighbor.size() != face_count) {
    throw_error(Errc::wrong_extent, "polyhedra has ", polyhedra.owner.size(), " owners and ",
                polyhedra.neighbor.size(), " neighbors for ", face_count, " faces");
  }
  check_index_range(polyhedra.owner, 0, mesh.elements[3].size(), "polyhedra.owner");
  check_index_range(polyhedra.neighbor, -1, mesh.elements[3].size(), "polyhedra.neighbor");
}

void check_mesh(Mesh const& mesh) {
  check_mesh_fields(mesh.node_fields, mesh.nodes.size(), "nodes");
  for (int dimension = 0; dimension < 4; ++dimension) {
    check_elements(mesh, dimension);
    check_mesh_fields(mesh.elements[dimension].fields, mesh.elements[dimension].size(), "elements");
  }
  for (PhysicalGroup const& group : mesh.groups) {
    if (group.dimension < 0 || group.dimension > 3)
      throw_error(Errc::invalid_argument, "group ", group.tag, " has the dimension ", group.dimension,
                  "; expected 0 to 3");
    check_index_range(group.elements, 0, mesh.elements[group.dimension].size(),
                      "group " + std::to_string(group.tag) + ": elements");
  }
}

std::vector<MeshField> concatenate_fields(Mesh const& mesh) {
  std::size_t total_count = 0;
  for (ElementList const& list : mesh.elements) total_count += list.size();
  std::vector<MeshField> fields;
  std::size_t first_element = 0;
  for (int dimension = 3; dimension >= 0; --dimension) {
    for (MeshField const& part : mesh.elements[dimension].fields) {
      auto field = std::ranges::find(fields, part.name, &MeshField::name);
      if (field == fields.end()) {
        field = fields.insert(field, {part.name, part.component_count, {}, true});
        field->values.resize(total_count * part.component_count, NAN);
      }
      if (field->component_count != part.component_count) {
        throw_error(Errc::wrong_extent, "the field ", quote_text(part.name), " has both ",
                    field->component_count, " and ", part.component_count, " components");
      }
      field->is_integer = field->is_integer && part.is_integer;
      std::ranges::copy(part.values, field->values.data() + first_element * part.component_count);
    }
    first_element += mesh.elements[dimension].size();
  }
  return fields;
}

}  // namespace geokos::io::impl
