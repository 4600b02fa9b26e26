#include <cmath>
#include <functional>

#include "mesh_assembler.hpp"
#include "mesh_edit.hpp"
#include "text_reader.hpp"
#include "volume_cells.hpp"
#include "vtk_groups.hpp"

namespace geokos::io::impl {

std::size_t MeshAssembler::PointHash::operator()(Vec3d point) const {
  std::hash<double> const hash;
  return (hash(point.x) * 31 + hash(point.y)) * 31 + hash(point.z);
}

void MeshAssembler::add_part(MeshPart part) {
  for (std::size_t node = 0; node < part.mesh.nodes.size(); ++node) {
    if (!is_finite(part.mesh.nodes[node]))
      throw_error(Errc::file_format, file_name_, ": a coordinate of node ", node, " is not finite");
  }
  has_unused_nodes_ = has_unused_nodes_ || part.has_unused_nodes;
  parse_group_names(part.constant_names);
  if (!part.group_name.empty()) add_to_group(part);
  if (!has_nodes()) {
    mesh_ = std::move(part.mesh);
    return;
  }
  if (!part.mesh.nodes.empty()) merge_nodes(part.mesh);
  append_elements(part.mesh);
}

void MeshAssembler::merge_nodes(Mesh& part) {
  if (mesh_.nodes.size() + part.nodes.size() >= INT32_MAX)
    throw_error(Errc::too_large, file_name_, ": there are too many nodes");
  for (; indexed_node_count_ < mesh_.nodes.size(); ++indexed_node_count_)
    node_indices_.try_emplace(mesh_.nodes[indexed_node_count_], static_cast<int>(indexed_node_count_));
  merged_indices_.resize(part.nodes.size());
  for (std::size_t node = 0; node < part.nodes.size(); ++node) {
    auto const found = node_indices_.find(part.nodes[node]);
    merged_indices_[node] =
        found == node_indices_.end() ? static_cast<int>(mesh_.nodes.size()) : found->second;
    if (found == node_indices_.end()) mesh_.nodes.push_back(part.nodes[node]);
  }
  for (MeshField const& source : part.node_fields) {
    MeshField& field = find_or_add_field(mesh_.node_fields, source, mesh_.nodes.size());
    std::size_t const tuple_size = source.component_count;
    for (std::size_t i = 0; i < source.values.size(); ++i) {
      double& value = field.values[merged_indices_[i / tuple_size] * tuple_size + i % tuple_size];
      if (std::isnan(value)) value = source.values[i];
    }
  }
}

void MeshAssembler::append_elements(Mesh& part) {
  if (!merged_indices_.empty()) {
    for (ElementList& list : part.elements) {
      for (int& node : list.nodes) node = merged_indices_[node];
    }
    for (int& node : part.polyhedra.faces.nodes) node = merged_indices_[node];
  }
  for (std::size_t face = 0; face < part.polyhedra.owner.size(); ++face) {
    mesh_.polyhedra.faces.append(part.polyhedra.faces[face]);
    mesh_.polyhedra.owner.push_back(part.polyhedra.owner[face] + static_cast<int>(mesh_.elements[3].size()));
  }
  for (int dimension = 0; dimension < 4; ++dimension) {
    ElementList& list = mesh_.elements[dimension];
    ElementList const& source = part.elements[dimension];
    std::size_t const first = list.size();
    if (first + source.size() >= INT32_MAX)
      throw_error(Errc::too_large, file_name_, ": there are too many cells");
    for (std::size_t i = 0; i < source.size(); ++i) list.append(source[i], source.tags[i]);
    for (MeshField const& source_field : source.fields) {
      MeshField& field = find_or_add_field(list.fields, source_field, list.size());
      std::ranges::copy(source_field.values, field.values.data() + first * field.component_count);
    }
  }
}

/// Returns the field with the name of `model`, extended with NaN to `item_count` tuples.
MeshField& MeshAssembler::find_or_add_field(std::vector<MeshField>& fields, MeshField const& model,
                                            std::size_t item_count) const {
  auto field = std::ranges::find(fields, model.name, &MeshField::name);
  if (field == fields.end()) field = fields.insert(field, {model.name, model.component_count, {}, true});
  if (field->component_count != model.component_count) {
    throw_error(Errc::file_format, file_name_, ": the field ", quote_text(model.name), " has both ",
                field->component_count, " and ", model.component_count, " components");
  }
  field->is_integer = field->is_integer && model.is_integer;
  field->values.resize(item_count * model.component_count, NAN);
  return *field;
}

PhysicalGroup& MeshAssembler::get_group(int dimension, int tag) {
  return groups_.try_emplace({dimension, tag}, PhysicalGroup{dimension, tag, {}, {}}).first->second;
}

void MeshAssembler::add_to_group(MeshPart& part) {
  for (int dimension = 0; dimension < 4; ++dimension) {
    if (part.mesh.elements[dimension].size() == 0) continue;
    int& tag = tags_by_name_[{dimension, part.group_name}];
    if (tag == 0) {
      tag = std::max(part.group_tag, 1);
      while (groups_.contains({dimension, tag})) tag = tag % INT32_MAX + 1;
      get_group(dimension, tag).name = part.group_name;
    }
    std::ranges::fill(part.mesh.elements[dimension].tags, tag);
  }
}

void MeshAssembler::parse_group_names(std::vector<std::string> const& constant_names) {
  for (std::string_view name : constant_names) {
    if (!name.starts_with(group_array_prefix)) continue;
    name.remove_prefix(group_array_prefix.size());
    std::size_t const tag_end = name.find(':', 2);
    int tag = 0;
    if (tag_end != std::string_view::npos && name[0] >= '0' && name[0] <= '3' && name[1] == ':' &&
        from_text(name.substr(2, tag_end - 2), tag))
      get_group(name[0] - '0', tag).name = name.substr(tag_end + 1);
  }
}

void MeshAssembler::extract_groups(int dimension) {
  ElementList& list = mesh_.elements[dimension];
  // meshio and Gmsh use the last two names.
  for (char const* const name : {tag_array_name, "gmsh:physical", "CellEntityIds"}) {
    auto const field = std::ranges::find(list.fields, name, &MeshField::name);
    if (field == list.fields.end() || field->component_count != 1) continue;
    for (std::size_t i = 0; i < list.size(); ++i) {
      if (field->values[i] >= 1 && field->values[i] <= INT32_MAX)
        list.tags[i] = static_cast<int>(field->values[i]);
    }
    if (field->name == tag_array_name) list.fields.erase(field);
    break;
  }
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (list.tags[i] != 0) get_group(dimension, list.tags[i]).elements.push_back(static_cast<int>(i));
  }
  for (auto& [key, group] : groups_) {
    auto const mask =
        std::ranges::find(list.fields, format_group_array_name(group.dimension, group.tag), &MeshField::name);
    if (mask == list.fields.end()) continue;
    if (group.dimension == dimension) {
      group.elements.clear();
      for (std::size_t i = 0; i < list.size(); ++i) {
        if (mask->values[i] == 1) group.elements.push_back(static_cast<int>(i));
      }
    }
    list.fields.erase(mask);
  }
}

Mesh MeshAssembler::finish() && {
  extend_fields(mesh_);
  for (int dimension = 0; dimension < 4; ++dimension) extract_groups(dimension);
  mesh_.groups.reserve(groups_.size());
  for (auto& [key, group] : groups_) mesh_.groups.push_back(std::move(group));
  remove_undefined_fields(mesh_);
  orient_wedges(mesh_);
  connect_polyhedra(file_name_, mesh_);
  if (has_unused_nodes_) remove_unused_nodes(mesh_);
  return std::move(mesh_);
}

}  // namespace geokos::io::impl
