#include "mesh_edit.hpp"
#include "text_reader.hpp"
#include "vtk_part.hpp"

namespace geokos::io::impl {

VtkPartBuilder::VtkPartBuilder(std::string file_name, ReadOptions const& options, std::int64_t node_count,
                               std::int64_t cell_count)
    : file_name_(std::move(file_name)), options_(options), node_count_(node_count) {
  if (std::max(node_count, cell_count) >= INT32_MAX)
    throw_error(Errc::too_large, file_name_, ": ", node_count, " nodes and ", cell_count,
                " cells are too many");
}

void VtkPartBuilder::throw_invalid_node(std::int64_t node) const {
  throw_error(Errc::file_format, file_name_, ": cell ", cell_index, " references node ", node,
              ", but there are ", node_count_);
}

void VtkPartBuilder::check_node_count(int type, std::size_t min_count, std::size_t max_count) const {
  if (nodes_.size() < min_count || nodes_.size() > max_count) {
    throw_error(Errc::file_format, file_name_, ": cell ", cell_index, " has ", nodes_.size(),
                " nodes, which is invalid for the VTK cell type ", type);
  }
}

void VtkPartBuilder::add_element(int dimension, std::span<int const> nodes) {
  part.mesh.elements[dimension].append(nodes);
  source_cells[dimension].push_back(static_cast<int>(cell_index));
}

void VtkPartBuilder::add_linear_cell(int type, int dimension, std::size_t node_count) {
  check_node_count(type, node_count, node_count);
  // A pixel and a voxel list their nodes with x varying fastest.
  if (type == 8 || type == 11) std::swap(nodes_[2], nodes_[3]);
  if (type == 11) std::swap(nodes_[6], nodes_[7]);
  add_element(dimension, nodes_);
}

void VtkPartBuilder::add_corners(int type, int dimension, std::size_t corner_count) {
  check_node_count(type, std::max<std::size_t>(corner_count, dimension + 1), SIZE_MAX);
  // A Lagrange or Bezier cell may be of first order.
  if (nodes_.size() > corner_count) {
    if (!options_.linearize)
      throw_error(Errc::file_format, file_name_, ": cell ", cell_index, " of the VTK type ", type,
                  linearize_hint);
    part.has_unused_nodes = true;
  }
  add_element(dimension, std::span(nodes_).first(corner_count));
}

/// Splits a set of points, a polyline or a triangle strip.
void VtkPartBuilder::add_sequence(int type, int dimension) {
  std::size_t const size = dimension + 1;
  check_node_count(type, size, SIZE_MAX);
  for (std::size_t first = 0; first + size <= nodes_.size(); ++first) {
    if (dimension == 2 && first % 2 == 1) {
      add_element(dimension, std::array{nodes_[first + 1], nodes_[first], nodes_[first + 2]});
    } else {
      add_element(dimension, std::span(nodes_).subspan(first, size));
    }
  }
}

bool VtkPartBuilder::add_cell(int type) {
  // The types are those of vtkCellType.h, which the file formats store.
  // clang-format off
  switch (type) {
    case 1: case 2: add_sequence(type, 0); break;
    case 3: case 4: add_sequence(type, 1); break;
    case 6: add_sequence(type, 2); break;
    case 5: add_linear_cell(type, 2, 3); break;
    case 7: add_corners(type, 2, nodes_.size()); break;
    case 8: case 9: add_linear_cell(type, 2, 4); break;
    case 10: add_linear_cell(type, 3, 4); break;
    case 11: case 12: add_linear_cell(type, 3, 8); break;
    case 13: add_linear_cell(type, 3, 6); break;
    case 14: add_corners(type, 3, 5); break;  // Gmsh 4 uses this type for every order.
    // Higher orders: segments, triangles, quadrilaterals, polygons, tetrahedra, hexahedra, wedges, pyramids.
    case 21: case 35: case 68: case 75: add_corners(type, 1, 2); break;
    case 22: case 34: case 69: case 76: add_corners(type, 2, 3); break;
    case 23: case 28: case 30: case 70: case 77: add_corners(type, 2, 4); break;
    case 36: add_corners(type, 2, nodes_.size() / 2); break;
    case 24: case 71: case 78: add_corners(type, 3, 4); break;
    case 25: case 29: case 33: case 72: case 79: add_corners(type, 3, 8); break;
    case 26: case 31: case 32: case 73: case 80: add_corners(type, 3, 6); break;
    case 27: case 37: case 74: case 81: add_corners(type, 3, 5); break;
    // Pentagonal prisms, hexagonal prisms, general polyhedra.
    case 15: case 16: case 42:
      check_node_count(type, type == 42 ? 4 : 2 * type - 20, type == 42 ? SIZE_MAX : 2 * type - 20);
      add_element(3, {});
      return false;
    default:
      throw_error(Errc::file_format, file_name_, ": cell ", cell_index, " has the VTK type ", type,
                  ", which is not supported");
  }
  // clang-format on
  return true;
}

void VtkPartBuilder::add_polyhedron_face() {
  if (nodes_.size() < 3)
    throw_error(Errc::file_format, file_name_, ": a face of cell ", cell_index, " has ", nodes_.size(),
                " nodes; expected at least 3");
  part.mesh.polyhedra.faces.append(nodes_);
  part.mesh.polyhedra.owner.push_back(static_cast<int>(part.mesh.elements[3].size()) - 1);
}

void apply_exodus_id(MeshPart& part) {
  for (ElementList& list : part.mesh.elements) {
    auto const ids = std::ranges::find(list.fields, "ObjectId", &MeshField::name);
    if (ids == list.fields.end()) continue;
    part.group_tag = static_cast<int>(ids->values[0]);
    list.fields.erase(ids);
  }
  if (part.group_name.starts_with("Unnamed "))
    part.group_name =
        (part.group_name.starts_with("Unnamed block") ? "block_" : "set_") + std::to_string(part.group_tag);
}

}  // namespace geokos::io::impl
