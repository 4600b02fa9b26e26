#include <cmath>
#include <list>
#include <map>

#include "vtk_cells.hpp"
#include "vtk_groups.hpp"
#include "writers.hpp"

namespace geokos::io::impl {
namespace {

/// Collects the arrays of a whole mesh, and owns those that the mesh does not store.
class MeshArrays {
 public:
  explicit MeshArrays(Mesh const& mesh) : element_fields_(concatenate_fields(mesh)) {
    for (MeshField const& field : mesh.node_fields) on_points.push_back(convert_field(field));
    for (MeshField const& field : element_fields_) on_cells.push_back(convert_field(field));
    add_groups(mesh);
  }

  std::vector<VtkArray> on_points;
  std::vector<VtkArray> on_cells;
  std::vector<VtkArray> constants;

 private:
  VtkArray convert_field(MeshField const& field) {
    auto const is_integer = [](double value) {
      return std::abs(value) < 0x1p63 && value == std::trunc(value);
    };
    if (!field.is_integer || !std::ranges::all_of(field.values, is_integer))
      return {field.name, field.values, field.component_count};
    return {field.name, integers_.emplace_back(field.values.begin(), field.values.end()),
            field.component_count};
  }

  void add_groups(Mesh const& mesh) {
    std::array<std::size_t, 4> first_cells{};
    std::map<std::pair<int, int>, std::size_t> tag_counts;
    for (int dimension = 3; dimension >= 0; --dimension) {
      first_cells[dimension] = tags_.size();
      for (std::size_t i = 0; i < mesh.elements[dimension].size(); ++i) {
        tags_.push_back(get_tag(mesh.elements[dimension], i));
        if (tags_.back() != 0) ++tag_counts[{dimension, tags_.back()}];
      }
    }
    if (!tag_counts.empty() || !mesh.groups.empty()) on_cells.emplace_back(tag_array_name, tags_);
    for (PhysicalGroup const& group : mesh.groups) {
      std::string const name = format_group_array_name(group.dimension, group.tag);
      constants.emplace_back(name + ':' + group.name, std::span(&group.tag, 1));
      std::size_t const first_cell = first_cells[group.dimension];
      auto const has_tag = [&](int element) { return tags_[first_cell + element] == group.tag; };
      if (tag_counts[{group.dimension, group.tag}] == group.elements.size() &&
          std::ranges::all_of(group.elements, has_tag))
        continue;
      auto& mask = masks_.emplace_back(tags_.size());
      for (int const element : group.elements) mask[first_cell + element] = 1;
      on_cells.emplace_back(name, mask);
    }
  }

  std::vector<MeshField> element_fields_;
  std::vector<int> tags_;
  std::list<std::vector<std::int64_t>> integers_;
  std::list<std::vector<std::uint8_t>> masks_;
};

}  // namespace

void write_whole_vtu(std::filesystem::path const& path, Mesh const& mesh) {
  VtkCells cells;
  for (int dimension = 3; dimension >= 0; --dimension) cells.add_elements(mesh, dimension);
  MeshArrays const arrays(mesh);
  cells.write(path, mesh.nodes, arrays.on_points, arrays.on_cells, arrays.constants);
}

}  // namespace geokos::io::impl
