#pragma once

#include <map>
#include <unordered_map>

#include <geokos/io/mesh.hpp>

#include "gmsh_types.hpp"
#include "record_reader.hpp"

namespace geokos::io::impl {

struct ElementRef {
  int dimension;
  int index;
};

/// Builds a `Mesh` from Gmsh's tagged nodes and elements. Errors are reported at the reader's position.
class MeshBuilder {
 public:
  MeshBuilder(RecordReader const& file, ReadOptions const& options)
      : file_(file), options_(options), table_limit_(file.text.get_unread().size() / 4) {}

  /// Rejects an unknown type, and one of higher order unless `ReadOptions::linearize` is set.
  ElementType check_type(int gmsh_type);

  void reserve_nodes(std::size_t count) { reserve_more(mesh_.nodes, count); }
  void reserve_elements(ElementType type, std::size_t count);

  /// Tags and positions are each added in node order.
  void add_node_tag(std::uint64_t tag);
  void add_node(Vec3d position) { mesh_.nodes.push_back(position); }

  /// Returns -1 if no node has `tag`.
  int find_node(std::uint64_t tag) const {
    return tag < node_table_.size() ? node_table_[tag] : find_sparse_node(tag);
  }

  int require_node(std::uint64_t tag) const {
    int const node = find_node(tag);
    if (node < 0) throw_missing_node(tag);
    return node;
  }

  /// Adds `count` elements with their element tags, from MSH 4 records in the native byte order.
  void add_binary_elements(ElementType type, char const* records, std::size_t count, int tag);

  void add_element(int dimension, std::span<int const> nodes, int tag) {
    mesh_.elements[dimension].append(nodes, tag);
  }

  /// Gives the last element of `dimension` a tag, by which later sections reference it.
  void add_element_tag(int dimension, std::uint64_t tag) {
    add_tag_range({tag, {dimension, static_cast<int>(mesh_.elements[dimension].size()) - 1}, 1});
  }

  /// Must precede `find_element`. Rejects a tag that two elements have.
  void sort_element_tags();

  std::optional<ElementRef> find_element(std::uint64_t tag) const;

  /// Marks an element that `finish` removes.
  void mark_ghost(ElementRef element) { ghosts_.push_back(element); }

  /// Makes `finish` remove the nodes that no element references.
  void mark_unused_nodes() { has_unused_nodes_ = true; }

  /// Whether `nodes` duplicates the last element for another group. If so, it records the duplicate.
  bool merge_duplicate(int dimension, std::span<int const> nodes, int tag);

  /// Adds the last `count` elements to a group.
  void add_to_group(int dimension, int tag, std::size_t count);

  PhysicalGroup& get_group(int dimension, int tag);

  Mesh& get_mesh() { return mesh_; }

  Mesh finish() &&;

 private:
  /// Consecutive elements that have consecutive tags.
  struct TagRange {
    std::uint64_t first_tag;
    ElementRef first;
    int count;
  };

  void add_tag_range(TagRange range) {
    if (!tag_ranges_.empty()) {
      TagRange& last = tag_ranges_.back();
      if (last.first.dimension == range.first.dimension &&
          last.first.index + last.count == range.first.index &&
          range.first_tag - last.first_tag == static_cast<std::uint64_t>(last.count)) {
        last.count += range.count;
        return;
      }
    }
    tag_ranges_.push_back(range);
  }

  int find_sparse_node(std::uint64_t tag) const;
  [[noreturn]] void throw_missing_node(std::uint64_t tag) const;

  RecordReader const& file_;
  ReadOptions const& options_;
  Mesh mesh_;
  std::map<std::pair<int, int>, PhysicalGroup> groups_;
  // Tags are usually small. Those that would make the table larger than the file go into the hash map.
  std::size_t table_limit_;
  std::vector<int> node_table_;
  std::unordered_map<std::uint64_t, int> sparse_nodes_;
  int tag_count_ = 0;
  std::vector<TagRange> tag_ranges_;
  std::size_t sorted_range_count_ = 0;
  std::vector<ElementRef> ghosts_;
  bool has_unused_nodes_ = false;
};

}  // namespace geokos::io::impl
