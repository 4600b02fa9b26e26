#include <cmath>
#include <set>

#include "gmsh_sections.hpp"

namespace geokos::io::impl {
namespace {

std::array<double, 16> parse_transform(GmshReader& file) {
  std::array<double, 16> transform{};
  for (double& entry : transform) entry = file.advance().read<double>("an entry of an affine map");
  return transform;
}

PeriodicLink parse_periodic_link(GmshReader& file, MeshBuilder const& mesh) {
  PeriodicLink link;
  link.dimension = file.check_dimension(file.read_int("a dimension"));
  file.skip_numbers<std::int32_t>(2);
  if (file.version == 2) {
    if (matches(file.advance().text.get_rest().substr(0, 6), "affine")) {
      file.text.read_word();
      link.transform = parse_transform(file);
    }
  } else if (auto const entry_count = file.read_size("a count"); entry_count == 16) {
    link.transform = parse_transform(file);
  } else if (entry_count != 0) {
    file.throw_error("an affine map has ", entry_count, " entries; expected 0 or 16");
  }
  for (auto remaining = file.read_count("node pairs", 2, 16); remaining > 0; --remaining) {
    int const image = mesh.find_node(file.read_size("a node tag"));
    int const source = mesh.find_node(file.read_size("a node tag"));
    if (image >= 0 && source >= 0) link.nodes.push_back({image, source});
  }
  return link;
}

}  // namespace

void parse_periodic_links(GmshReader& file, MeshBuilder& mesh) {
  // In MSH 2, this section is text even in a binary file.
  auto const byte_order = file.byte_order;
  if (file.version == 2) file.byte_order.reset();
  for (auto remaining = file.read_count("periodic links", 4, 28); remaining > 0; --remaining)
    mesh.get_mesh().periodic_links.push_back(parse_periodic_link(file, mesh));
  file.end_record();
  file.byte_order = byte_order;
}

void parse_ghost_elements(GmshReader& file, MeshBuilder& mesh) {
  // A file of all partitions lists its own elements here too. The partitions of a file are those whose ghosts
  // it lists.
  std::set<int> local_partitions;
  std::vector<std::pair<std::uint64_t, int>> tags_and_owners;
  if (file.version == 42) {
    std::size_t const block_count = file.read_count("blocks", 3, 16);
    file.skip_numbers<std::uint64_t>(1);
    for (std::size_t i = 0; i < block_count; ++i) {
      int const owner = file.read_int("a partition");
      local_partitions.insert(file.read_int("a partition"));
      for (auto remaining = file.read_count("ghost elements", 1, 8); remaining > 0; --remaining)
        tags_and_owners.emplace_back(file.read_size("an element tag"), owner);
    }
  } else {
    for (auto remaining = file.read_count("ghost elements", 3, 20); remaining > 0; --remaining) {
      std::uint64_t const tag = file.read_size("an element tag");
      tags_and_owners.emplace_back(tag, file.read_int("a partition"));
      for (auto count = file.read_count("partitions", 1, 4); count > 0; --count)
        local_partitions.insert(file.read_int("a partition"));
    }
  }
  mesh.sort_element_tags();
  for (auto const& [tag, owner] : tags_and_owners) {
    if (local_partitions.contains(owner)) continue;
    if (auto const element = mesh.find_element(tag)) mesh.mark_ghost(*element);
  }
}

GmshFieldParser::Header GmshFieldParser::parse_header(GmshReader& file) {
  constexpr int max_component_count = 1024;
  // The header is text even in a binary file.
  auto const byte_order = std::exchange(file.byte_order, std::nullopt);
  Header header;
  std::size_t const string_count = file.read_count("string tags", 1, 0);
  for (std::size_t i = 0; i < string_count; ++i) {
    file.advance();
    std::string name = file.read_name();
    if (i == 0) header.name = std::move(name);
  }
  if (header.name.empty()) header.name = "unnamed";
  if (std::size_t const real_count = file.read_count("real tags", 1, 0); real_count > 0) {
    header.time = file.advance().read<double>("the time");
    file.skip_numbers<double>(real_count - 1);
  }
  std::size_t const integer_count = file.read_count("integer tags", 1, 0);
  if (integer_count < 3)
    file.throw_error("a field has ", integer_count, " integer tags; expected at least 3");
  header.step = file.read_int("the time step");
  header.component_count = file.read_int("the number of components");
  if (header.component_count < 1 || header.component_count > max_component_count)
    file.throw_error("a field has ", header.component_count, " components; expected 1 to ",
                     max_component_count);
  std::uint64_t const entry_count = file.read_size("a count");
  if (integer_count > 3) {
    header.partition = file.read_int("a partition");
    file.skip_numbers<std::int32_t>(integer_count - 4);
  }
  file.end_record();
  file.byte_order = byte_order;
  std::size_t const value_count = header.component_count;
  header.entry_count = file.check_count(entry_count, "field entries", 1 + value_count, 4 + 8 * value_count);
  return header;
}

std::vector<MeshField>& GmshFieldParser::get_fields(Mesh& mesh, int dimension) const {
  return location_ == Location::nodes ? mesh.node_fields : mesh.elements[dimension].fields;
}

GmshFieldParser::FieldState& GmshFieldParser::begin_section(Header header, Mesh& mesh) {
  std::string const base_name = header.name;
  for (int suffix = 2;; ++suffix) {
    auto const [entry, is_new] = states_.try_emplace(header.name);
    FieldState& state = entry->second;
    Header const& last = state.last_header;
    bool const is_same_step = header.step == last.step && header.time == last.time;
    bool const is_repeated = is_same_step && header.partition == last.partition;
    if (!is_new && (is_repeated || header.component_count != last.component_count)) {
      // This is another field with the same name.
      header.name = base_name + '_' + std::to_string(suffix);
      continue;
    }
    for (int dimension = 0; dimension < 4 && !is_same_step; ++dimension) {
      if (state.indices[dimension] >= 0) get_fields(mesh, dimension)[state.indices[dimension]].values.clear();
    }
    state.last_header = std::move(header);
    return state;
  }
}

void GmshFieldParser::parse_section(GmshReader& file, MeshBuilder& builder) {
  Mesh& mesh = builder.get_mesh();
  bool const is_on_nodes = location_ == Location::nodes;
  if (mesh.nodes.empty())
    file.throw_error("a field precedes $Nodes; save the view in one file with its mesh");
  if (!is_on_nodes) builder.sort_element_tags();
  FieldState& state = begin_section(parse_header(file), mesh);
  Header const& header = state.last_header;
  std::vector<double> tuple(header.component_count);
  auto const parse_entry = [&](std::uint64_t tag) {
    for (double& value : tuple) value = file.read<double>("a field value");
    file.end_record();
    auto const [dimension, index] = is_on_nodes ? ElementRef{0, builder.find_node(tag)}
                                                : builder.find_element(tag).value_or(ElementRef{0, -1});
    if (index < 0) return;
    std::vector<MeshField>& fields = get_fields(mesh, dimension);
    if (state.indices[dimension] < 0) {
      state.indices[dimension] = static_cast<int>(fields.size());
      fields.push_back({header.name, header.component_count});
    }
    std::vector<double>& values = fields[state.indices[dimension]].values;
    values.resize((is_on_nodes ? mesh.nodes.size() : mesh.elements[dimension].size()) * tuple.size(), NAN);
    std::ranges::copy(tuple, values.data() + index * tuple.size());
  };
  if (file.version != 42) {
    // Gmsh 4 writes the tag -1 for a node that it does not save.
    for (std::size_t i = 0; i < header.entry_count; ++i)
      parse_entry(static_cast<std::uint64_t>(file.advance().read<std::uint32_t, std::int64_t>("a tag")));
    return;
  }
  // MSH 4.2 stores blocks of tags followed by their values.
  std::size_t const block_count = file.read_count("blocks", 1, 8);
  file.skip_numbers<std::uint64_t>(3);
  std::vector<std::uint64_t> tags;
  for (std::size_t block = 0; block < block_count; ++block) {
    tags.resize(file.read_count("field entries", 1 + tuple.size(), 8 + 8 * tuple.size()));
    for (std::uint64_t& tag : tags) tag = file.read_size("a tag");
    for (std::uint64_t const tag : tags) {
      file.advance();
      parse_entry(tag);
    }
  }
}

}  // namespace geokos::io::impl
