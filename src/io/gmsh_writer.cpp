#include <set>

#include "file.hpp"
#include "gmsh_types.hpp"
#include "group_sets.hpp"
#include "text_reader.hpp"
#include "text_writer.hpp"
#include "writers.hpp"

// The output is MSH 4.1 as text.

namespace geokos::io::impl {
namespace {

std::string quote_gmsh_name(std::string const& name) {
  if (name.find_first_of(std::string_view("\"\r\n\0", 4)) != std::string::npos)
    throw_error(Errc::invalid_argument, "the name ", quote_text(name),
                " has a quote or a line break, which is not valid in a Gmsh file");
  return '"' + name + '"';
}

void write_gmsh_names(TextWriter& text, Mesh const& mesh) {
  auto const has_name = [](PhysicalGroup const& group) { return !group.name.empty(); };
  auto const name_count = std::ranges::count_if(mesh.groups, has_name);
  if (name_count == 0) return;
  text.write_line("$PhysicalNames");
  text.write_line(name_count);
  for (PhysicalGroup const& group : mesh.groups) {
    if (has_name(group)) text.write_line(group.dimension, group.tag, quote_gmsh_name(group.name));
  }
  text.write_line("$EndPhysicalNames");
}

/// Gmsh assigns groups to entities, so each set of groups is one entity. Its tag is the set's index plus 1.
using EntitySets = std::array<GroupSets, 4>;

void write_gmsh_entities(TextWriter& text, EntitySets const& entities) {
  std::array<std::set<int>, 4> used_sets;
  bool has_groups = false;
  for (int dimension = 0; dimension < 4; ++dimension) {
    for (int const set : entities[dimension].set_indices) used_sets[dimension].insert(set);
    has_groups = has_groups || entities[dimension].tag_sets.size() > 1;
  }
  text.write_line("$Entities");
  text.write_line(used_sets[0].size(), used_sets[1].size(), used_sets[2].size(), used_sets[3].size());
  for (int dimension = 0; dimension < 4; ++dimension) {
    for (int const set : used_sets[dimension]) {
      std::vector<int> tags = entities[dimension].tag_sets[set];
      // meshio rejects a file in which only some entities have a physical tag.
      if (tags.empty() && has_groups) tags.push_back(0);
      text.append(set + 1, dimension == 0 ? "0 0 0" : "0 0 0 0 0 0", tags.size());
      for (int const tag : tags) {
        if (tag < 0)
          throw_error(Errc::invalid_argument, "the tag ", tag,
                      " is negative, which is not valid in a Gmsh file");
        text.append(tag);
      }
      if (dimension > 0) text.append(0);
      text.write_line();
    }
  }
  text.write_line("$EndEntities");
}

/// Consecutive elements of one entity and one type.
struct ElementBlock {
  int dimension;
  int entity;
  int type;
  std::size_t first;
  std::size_t count;
};

/// The blocks are in the order of `concatenate_fields`.
std::vector<ElementBlock> find_element_blocks(Mesh const& mesh, EntitySets const& entities) {
  std::vector<ElementBlock> blocks;
  for (int dimension = 3; dimension >= 0; --dimension) {
    ElementList const& list = mesh.elements[dimension];
    std::vector<int> const& sets = entities[dimension].set_indices;
    for (std::size_t i = 0; i < list.size(); ++i) {
      if (i == 0 || sets[i] != sets[i - 1] || list[i].size() != list[i - 1].size())
        blocks.push_back({dimension, sets[i] + 1, find_gmsh_type(dimension, list[i].size()), i, 0});
      if (blocks.back().type == 0)
        throw_error(Errc::invalid_argument, "face ", i, " has ", list[i].size(),
                    " nodes, but a Gmsh file allows at most 4; write a .vtu file");
      ++blocks.back().count;
    }
  }
  return blocks;
}

/// All nodes are in one block, which belongs to the entity of `owner`.
void write_gmsh_nodes(TextWriter& text, std::vector<Vec3d> const& nodes, ElementBlock const& owner) {
  text.write_line("$Nodes");
  text.write_line(1, nodes.size(), 1, nodes.size());
  text.write_line(owner.dimension, owner.entity, 0, nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) text.write_line(i + 1);
  for (Vec3d const& node : nodes) text.write_line(node);
  text.write_line("$EndNodes");
}

void write_gmsh_elements(TextWriter& text, Mesh const& mesh, std::vector<ElementBlock> const& blocks) {
  std::size_t total_count = 0;
  for (ElementBlock const& block : blocks) total_count += block.count;
  text.write_line("$Elements");
  text.write_line(blocks.size(), total_count, 1, total_count);
  std::size_t element_tag = 0;
  for (ElementBlock const& block : blocks) {
    text.write_line(block.dimension, block.entity, block.type, block.count);
    for (std::size_t i = block.first; i < block.first + block.count; ++i) {
      text.append(++element_tag);
      for (int const node : mesh.elements[block.dimension][i]) text.append(node + 1);
      text.write_line();
    }
  }
  text.write_line("$EndElements");
}

void write_gmsh_field(TextWriter& text, std::string const& section, MeshField const& field) {
  // The tags are the name; the time; and the time step, the component count and the entry count.
  text.write_line('$' + section + "\n1\n" + quote_gmsh_name(field.name) + "\n1\n0\n3\n0");
  text.write_line(field.component_count);
  text.write_line(field.size());
  std::size_t const tuple_size = field.component_count;
  for (std::size_t i = 0; i < field.size(); ++i) {
    text.append(i + 1);
    for (double const value : std::span(field.values).subspan(i * tuple_size, tuple_size)) text.append(value);
    text.write_line();
  }
  text.write_line("$End" + section);
}

}  // namespace

void write_gmsh(std::filesystem::path const& path, Mesh const& mesh) {
  if (mesh.has_polyhedra())
    throw_error(Errc::invalid_argument, path.string(),
                ": general polyhedra cannot be written to a Gmsh file; write a .vtu file");
  EntitySets entities;
  for (int dimension = 0; dimension < 4; ++dimension) entities[dimension] = find_group_sets(mesh, dimension);
  auto const blocks = find_element_blocks(mesh, entities);
  write_file(path, [&](std::ostream& stream) {
    TextWriter text(stream);
    text.write_line("$MeshFormat\n4.1 0 8\n$EndMeshFormat");
    write_gmsh_names(text, mesh);
    write_gmsh_entities(text, entities);
    write_gmsh_nodes(text, mesh.nodes, blocks.empty() ? ElementBlock{3, 1, 0, 0, 0} : blocks[0]);
    write_gmsh_elements(text, mesh, blocks);
    for (MeshField const& field : mesh.node_fields) write_gmsh_field(text, "NodeData", field);
    for (MeshField const& field : concatenate_fields(mesh)) write_gmsh_field(text, "ElementData", field);
  });
}

}  // namespace geokos::io::impl
