#include <set>

#include "gmsh_sections.hpp"
#include "readers.hpp"

// The formats are those of the Gmsh reference manual, "MSH file format" and "MSH file format version 2".

namespace geokos::io::impl {
namespace {

class GmshParser {
 public:
  GmshParser(std::string const& name, std::string_view bytes, ReadOptions const& options)
      : file_(name, bytes), mesh_(file_, options) {}

  Mesh parse() && {
    bool has_elements = false;
    while (file_.text.read_line()) {
      auto const header = file_.text.read_word();
      if (file_.version == 0 && !matches(header, "$meshformat") && !matches(header, "$comments"))
        file_.text.throw_unexpected("\"$MeshFormat\" at the start of a Gmsh file", header);
      if (!header.starts_with('$') || matches(header.substr(0, 4), "$end"))
        file_.throw_error("expected the start of a section, but found ", quote_text(header));
      has_elements = has_elements || matches(header, "$elements");
      parse_section(to_lower(header.substr(1)), "$End" + std::string(header.substr(1)));
    }
    if (!has_elements)
      file_.throw_error("there is no $Elements section; the file is truncated or not a mesh");
    return std::move(mesh_).finish();
  }

 private:
  void parse_section(std::string const& name, std::string const& end) {
    bool is_known = true;
    if (name == "meshformat") {
      parse_format();
    } else if (name == "physicalnames") {
      parse_names();
    } else if (name == "entities" || name == "partitionedentities") {
      parse_entities(name);
    } else if (name == "nodes" || name == "parametricnodes") {
      file_.version == 2 ? parse_nodes_v2(name) : parse_blocks("nodes", &GmshParser::parse_node_block);
    } else if (name == "elements") {
      file_.version == 2 ? parse_elements_v2() : parse_blocks("elements", &GmshParser::parse_element_block);
    } else if (name == "nodedata") {
      node_fields_.parse_section(file_, mesh_);
    } else if (name == "elementdata") {
      element_fields_.parse_section(file_, mesh_);
    } else if (name == "periodic") {
      parse_periodic_links(file_, mesh_);
    } else if (name == "ghostelements") {
      parse_ghost_elements(file_, mesh_);
    } else if (name == "polytopes") {
      file_.throw_error("$Polytopes is not supported; save a mesh of polygons or polyhedra as .vtu");
    } else {
      is_known = false;
    }
    if (is_known) file_.end_record();
    for (std::string const marker = to_lower(end);;) {
      if (!file_.text.read_line()) file_.throw_error("the file is truncated before ", quote_text(end));
      auto const line = file_.text.get_rest();
      // In an unknown section, binary data may precede the marker on its line.
      if (matches(is_known ? line : line.substr(line.size() - std::min(line.size(), marker.size())), marker))
        break;
      if (is_known)
        file_.throw_error("expected ", quote_text(end), ", but found ", quote_text(line),
                          "; a count is wrong");
    }
    file_.text.skip_line();
  }

  void parse_format() {
    TextReader& text = file_.read_text_line();
    auto const version = text.read_number<double>("the version");
    if (version != 4.1 && version != 4.2 && !(version >= 2 && version <= 2.2))
      file_.throw_error("MSH version ", version, " is not supported; save it with -format msh41 or msh22");
    file_.version = version < 4 ? 2 : version == 4.1 ? 41 : 42;
    bool const is_binary = text.read_number<int>("0 for text or 1 for binary") != 0;
    int const size = text.read_number<int>("the data size");
    if (!is_binary) return;
    if (size != 8) file_.throw_error("a data size of ", size, " is not supported, only 8; save it as text");
    char const* const one = file_.read_bytes(4);
    file_.byte_order = *one == 1 ? std::endian::little : std::endian::big;
    if (decode<std::int32_t>(one, *file_.byte_order) != 1)
      file_.throw_error("the endianness mark is corrupt");
  }

  void parse_names() {
    for (auto remaining = file_.read_text_line().read_number<std::uint64_t>("the number of names");
         remaining > 0; --remaining) {
      TextReader& text = file_.read_text_line();
      int const dimension = file_.check_dimension(text.read_number<int>("a dimension"));
      int const tag = to_group_tag(text.read_number<int>("a physical tag"));
      mesh_.get_group(dimension, tag).name = file_.read_name();
    }
  }

  void parse_entities(std::string_view section) {
    bool const are_partitioned = section == "partitionedentities";
    if (are_partitioned) {
      file_.read_size("the number of partitions");
      for (auto remaining = file_.read_count("ghost entities", 2, 8); remaining > 0; --remaining) {
        ghost_entities_.insert(file_.read_int("an entity tag"));
        file_.skip_numbers<std::int32_t>(1);
      }
    }
    std::array<std::size_t, 4> counts{};
    for (auto& entities : counts) entities = file_.read_count("entities", 5, 36);
    for (int dimension = 0; dimension < 4; ++dimension) {
      for (std::size_t i = 0; i < counts[dimension]; ++i) {
        auto& groups = entity_groups_[{dimension, file_.read_int("an entity tag")}];
        // A face between partitions carries the physical tags of its parent volume, not its own.
        bool const owns_tags = !are_partitioned || file_.read_int("a dimension") == dimension;
        if (are_partitioned) {
          file_.skip_numbers<std::int32_t>(1);
          file_.skip_numbers<std::int32_t>(file_.read_count("partitions", 1, 4));
        }
        file_.skip_numbers<double>(dimension == 0 ? 3 : 6);
        for (auto remaining = file_.read_count("physical tags", 1, 4); remaining > 0; --remaining) {
          if (int const tag = to_group_tag(file_.read_int("a physical tag")); owns_tags && tag != 0)
            groups.push_back(tag);
        }
        if (dimension == 0) continue;
        file_.skip_numbers<std::int32_t>(file_.read_count("bounding entities", 1, 4));
        if (file_.version == 42)
          file_.skip_numbers<std::int32_t>(2 * file_.read_count("embedded entities", 2, 8));
      }
    }
  }

  void parse_blocks(char const* items, std::size_t (GmshParser::*parse_block)()) {
    std::size_t const blocks = file_.read_count("blocks", 4, 20), total = file_.read_count(items, 2, 16);
    file_.skip_numbers<std::uint64_t>(2);
    std::size_t found = 0;
    for (std::size_t i = 0; i < blocks; ++i) found += (this->*parse_block)();
    if (found != total) file_.throw_error("the section declares ", total, ' ', items, ", but has ", found);
  }

  std::size_t parse_node_block() {
    int const dimension = file_.check_dimension(file_.read_int("a dimension"));
    file_.skip_numbers<std::int32_t>(1);
    int const parameters = file_.read_int("0 or 1") != 0 ? dimension : 0;
    std::size_t const nodes = file_.read_count("nodes", 4, 32);
    mesh_.reserve_nodes(nodes);
    for (std::size_t i = 0; i < nodes; ++i) mesh_.add_node_tag(file_.read_size("a node tag"));
    for (std::size_t i = 0; i < nodes; ++i) {
      file_.advance();
      parse_position();
      file_.skip_numbers<double>(parameters);
      file_.end_record();
    }
    return nodes;
  }

  std::size_t parse_element_block() {
    int const dimension = file_.read_int("a dimension");
    int const entity_tag = file_.read_int("an entity tag");
    auto const entity = entity_groups_.find({dimension, entity_tag});
    bool const is_declared = entity != entity_groups_.end();
    auto const groups = is_declared ? std::span<int const>(entity->second) : std::span<int const>();
    // The elements of a ghost entity are copies of those of another partition.
    bool const is_ghost = !is_declared && ghost_entities_.contains(entity_tag);
    ElementType const type = mesh_.check_type(file_.read_int("an element type"));
    std::size_t const elements = file_.read_count("elements", 1 + type.node_count, 8 + 8 * type.node_count);
    mesh_.reserve_elements(type, elements);
    int const first_tag = groups.empty() ? 0 : groups[0];
    if (file_.byte_order == std::endian::native && !is_ghost) {
      mesh_.add_binary_elements(type, file_.read_bytes(elements * 8 * (1 + type.node_count)), elements,
                                first_tag);
    } else {
      for (std::size_t i = 0; i < elements; ++i) {
        std::uint64_t const element_tag = file_.read_size("an element tag");
        auto const corners = parse_corners<std::uint64_t>(type);
        if (is_ghost) continue;
        mesh_.add_element(type.dimension, corners, first_tag);
        mesh_.add_element_tag(type.dimension, element_tag);
      }
    }
    if (is_ghost) mesh_.mark_unused_nodes();
    for (int const tag : groups) mesh_.add_to_group(type.dimension, tag, elements);
    return elements;
  }

  void parse_nodes_v2(std::string_view section) {
    bool const are_parametric = section == "parametricnodes";
    std::size_t const nodes = file_.read_text_count("nodes", 4, 28);
    mesh_.reserve_nodes(nodes);
    for (std::size_t i = 0; i < nodes; ++i) {
      mesh_.add_node_tag(file_.advance().read<std::uint32_t, std::uint64_t>("a node tag"));
      parse_position();
      if (are_parametric) {
        int const dimension = file_.check_dimension(file_.read_int("a dimension"));
        file_.skip_numbers<std::int32_t>(1);
        file_.skip_numbers<double>(dimension % 3);
      }
      file_.end_record();
    }
  }

  void parse_elements_v2() {
    // In a binary file, a run of elements shares one type and tag count.
    ElementType type{};
    int gmsh_type = 0;
    int run = 0;
    int tags = 0;
    for (std::size_t remaining = file_.read_text_count("elements", 4, 8); remaining > 0; --remaining, --run) {
      std::uint64_t element_tag = file_.byte_order ? 0 : file_.read_size("an element tag");
      if (run == 0) {
        int const previous_type = std::exchange(gmsh_type, file_.read<std::int32_t>("an element type"));
        if (gmsh_type != previous_type || type.node_count == 0) type = mesh_.check_type(gmsh_type);
        run = file_.byte_order ? file_.read_int("a count") : 1;
        tags = file_.read<std::int32_t>("the number of tags");
        if (run < 1 || std::cmp_greater(run, remaining) || tags < 0)
          file_.throw_error("invalid element or tag count");
      }
      if (file_.byte_order) element_tag = file_.read<std::uint32_t>("an element tag");
      int const tag = tags > 0 ? to_group_tag(file_.read<std::int32_t>("a physical tag")) : 0;
      for (int k = 1; k < tags; ++k) file_.read<std::int32_t>("a tag");
      auto const corners = parse_corners<std::uint32_t>(type);
      if (!mesh_.merge_duplicate(type.dimension, corners, tag))
        mesh_.add_element(type.dimension, corners, tag);
      mesh_.add_element_tag(type.dimension, element_tag);
      if (tag != 0) mesh_.add_to_group(type.dimension, tag, 1);
    }
  }

  void parse_position() {
    auto const read_coordinate = [&] { return file_.read<double>("a coordinate"); };
    Vec3d const position{read_coordinate(), read_coordinate(), read_coordinate()};
    file_.require_finite(position);
    mesh_.add_node(position);
  }

  template <class Stored>
  std::span<int const> parse_corners(ElementType type) {
    for (std::size_t k = 0; k < type.node_count; ++k) {
      int const node = mesh_.require_node(file_.read<Stored, std::uint64_t>("a node tag"));
      if (k < type.corner_count) corners_[k] = node;
    }
    file_.end_record();
    return {corners_.data(), type.corner_count};
  }

  /// A negative tag means that the group contains the entity with reversed orientation.
  int to_group_tag(int tag) const {
    if (tag == INT32_MIN) file_.throw_error("the physical tag ", tag, " is out of range");
    return std::abs(tag);
  }

  GmshReader file_;
  MeshBuilder mesh_;
  GmshFieldParser node_fields_{GmshFieldParser::Location::nodes};
  GmshFieldParser element_fields_{GmshFieldParser::Location::elements};
  std::map<std::pair<int, int>, std::vector<int>> entity_groups_;
  std::set<int> ghost_entities_;
  std::array<int, 8> corners_{};
};

}  // namespace

Mesh parse_gmsh(std::string const& name, std::string_view bytes, ReadOptions const& options) {
  return GmshParser(name, bytes, options).parse();
}

}  // namespace geokos::io::impl
