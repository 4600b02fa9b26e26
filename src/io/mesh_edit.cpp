#include <cmath>

#include "mesh_edit.hpp"

namespace geokos::io::impl {
namespace {

/// Returns the new index of each item, or -1 for a removed one.
std::vector<int> renumber_items(std::vector<bool> const& is_removed) {
  std::vector<int> new_indices(is_removed.size());
  int count = 0;
  for (std::size_t i = 0; i < is_removed.size(); ++i) new_indices[i] = is_removed[i] ? -1 : count++;
  return new_indices;
}

template <class T>
void remove_tuples(std::vector<T>& values, std::size_t tuple_size, std::vector<bool> const& is_removed) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!is_removed[i / tuple_size]) values[count++] = values[i];
  }
  values.resize(count);
}

void renumber_entries(std::vector<int>& indices, std::vector<int> const& new_indices) {
  for (int& index : indices) index = new_indices[index];
  std::erase(indices, -1);
}

}  // namespace

void remove_elements(Mesh& mesh, int dimension, std::vector<bool> const& is_removed) {
  ElementList& list = mesh.elements[dimension];
  ElementList kept;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (!is_removed[i]) kept.append(list[i], list.tags[i]);
  }
  kept.fields = std::move(list.fields);
  kept.duplicates = std::move(list.duplicates);
  list = std::move(kept);
  for (MeshField& field : list.fields) remove_tuples(field.values, field.component_count, is_removed);
  auto const new_indices = renumber_items(is_removed);
  renumber_entries(list.duplicates, new_indices);
  for (PhysicalGroup& group : mesh.groups) {
    if (group.dimension == dimension) renumber_entries(group.elements, new_indices);
  }
}

void extend_fields(Mesh& mesh) {
  for (MeshField& field : mesh.node_fields)
    field.values.resize(mesh.nodes.size() * field.component_count, NAN);
  for (ElementList& list : mesh.elements) {
    for (MeshField& field : list.fields) field.values.resize(list.size() * field.component_count, NAN);
  }
}

void remove_undefined_fields(Mesh& mesh) {
  for (int dimension = 0; dimension < 4; ++dimension) {
    if (dimension == mesh.dimension()) continue;
    std::erase_if(mesh.elements[dimension].fields, [](MeshField const& field) {
      return std::ranges::all_of(field.values, [](double value) { return std::isnan(value); });
    });
  }
}

void remove_unused_nodes(Mesh& mesh) {
  std::array const node_lists{&mesh.elements[0].nodes, &mesh.elements[1].nodes, &mesh.elements[2].nodes,
                              &mesh.elements[3].nodes, &mesh.polyhedra.faces.nodes};
  std::vector<bool> is_removed(mesh.nodes.size(), true);
  for (auto const* nodes : node_lists) {
    for (int const node : *nodes) is_removed[node] = false;
  }
  auto const new_indices = renumber_items(is_removed);
  for (auto* nodes : node_lists) renumber_entries(*nodes, new_indices);
  remove_tuples(mesh.nodes, 1, is_removed);
  for (MeshField& field : mesh.node_fields) remove_tuples(field.values, field.component_count, is_removed);
  for (PeriodicLink& link : mesh.periodic_links) {
    std::erase_if(link.nodes, [&](auto const& pair) { return is_removed[pair[0]] || is_removed[pair[1]]; });
    for (auto& pair : link.nodes) pair = {new_indices[pair[0]], new_indices[pair[1]]};
  }
}

}  // namespace geokos::io::impl
