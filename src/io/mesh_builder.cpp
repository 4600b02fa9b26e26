#include <numeric>

#include "mesh_builder.hpp"
#include "mesh_edit.hpp"

namespace geokos::io::impl {

ElementType MeshBuilder::check_type(int gmsh_type) {
  auto const type = find_gmsh_type(gmsh_type);
  if (!type) file_.throw_error("element type ", gmsh_type, " is not supported");
  if (type->node_count != type->corner_count) {
    if (!options_.linearize) file_.throw_error("element type ", gmsh_type, linearize_hint);
    has_unused_nodes_ = true;
  }
  return *type;
}

void MeshBuilder::reserve_elements(ElementType type, std::size_t count) {
  ElementList& list = mesh_.elements[type.dimension];
  reserve_more(list.offsets, count);
  reserve_more(list.nodes, count * type.corner_count);
  reserve_more(list.tags, count);
}

void MeshBuilder::add_node_tag(std::uint64_t tag) {
  if (tag_count_ == INT32_MAX) file_.throw_error("there are too many nodes");
  if (tag >= node_table_.size() && tag < table_limit_)
    node_table_.resize(std::min<std::size_t>(2 * tag + 1, table_limit_), -1);
  int& node = tag < table_limit_ ? node_table_[tag] : sparse_nodes_.try_emplace(tag, -1).first->second;
  if (node >= 0) file_.throw_error("two nodes have the tag ", tag);
  node = tag_count_++;
}

int MeshBuilder::find_sparse_node(std::uint64_t tag) const {
  auto const found = sparse_nodes_.find(tag);
  return found == sparse_nodes_.end() ? -1 : found->second;
}

void MeshBuilder::throw_missing_node(std::uint64_t tag) const {
  file_.throw_error("an element references node ", tag, ", which is not in $Nodes");
}

void MeshBuilder::add_binary_elements(ElementType type, char const* records, std::size_t count, int tag) {
  auto const load_tag = [&](std::size_t k) {
    return decode<std::uint64_t>(records + 8 * k, std::endian::native);
  };
  ElementList& list = mesh_.elements[type.dimension];
  // Growing the arrays by one chunk at a time keeps their initialization in the cache.
  constexpr std::size_t chunk_size = 1024;
  for (std::size_t remaining = count; remaining > 0; remaining -= std::min(remaining, chunk_size)) {
    std::size_t element = list.size();
    std::size_t const end = element + std::min(remaining, chunk_size);
    std::size_t offset = list.nodes.size();
    list.nodes.resize(offset + (end - element) * type.corner_count);
    list.offsets.resize(end + 1);
    list.tags.resize(end, tag);
    TagRange range{load_tag(0), {type.dimension, static_cast<int>(element)}, 0};
    for (; element < end; ++element, ++range.count, records += 8 * (1 + type.node_count)) {
      if (load_tag(0) - range.first_tag != static_cast<std::uint64_t>(range.count))
        add_tag_range(
            std::exchange(range, TagRange{load_tag(0), {type.dimension, static_cast<int>(element)}, 0}));
      for (std::size_t k = 1; k <= type.corner_count; ++k) list.nodes[offset++] = require_node(load_tag(k));
      list.offsets[element + 1] = static_cast<std::int64_t>(offset);
    }
    add_tag_range(range);
  }
}

void MeshBuilder::sort_element_tags() {
  if (std::exchange(sorted_range_count_, tag_ranges_.size()) == tag_ranges_.size()) return;
  std::ranges::sort(tag_ranges_, {}, &TagRange::first_tag);
  for (std::size_t i = 1; i < tag_ranges_.size(); ++i) {
    TagRange const& previous = tag_ranges_[i - 1];
    if (std::cmp_less(tag_ranges_[i].first_tag - previous.first_tag, previous.count))
      file_.throw_error("two elements have the tag ", tag_ranges_[i].first_tag);
  }
}

std::optional<ElementRef> MeshBuilder::find_element(std::uint64_t tag) const {
  auto const next = std::ranges::upper_bound(tag_ranges_, tag, {}, &TagRange::first_tag);
  if (next == tag_ranges_.begin()) return std::nullopt;
  TagRange const& range = *std::prev(next);
  std::uint64_t const offset = tag - range.first_tag;
  if (std::cmp_greater_equal(offset, range.count)) return std::nullopt;
  return ElementRef{range.first.dimension, range.first.index + static_cast<int>(offset)};
}

bool MeshBuilder::merge_duplicate(int dimension, std::span<int const> nodes, int tag) {
  ElementList& list = mesh_.elements[dimension];
  if (list.size() == 0 || list.tags.back() == tag) return false;
  // A group may list the element with reversed orientation.
  auto const last = list[list.size() - 1];
  if (!std::is_permutation(nodes.begin(), nodes.end(), last.begin(), last.end())) return false;
  list.duplicates.push_back(static_cast<int>(list.size()) - 1);
  return true;
}

void MeshBuilder::add_to_group(int dimension, int tag, std::size_t count) {
  auto& members = get_group(dimension, tag).elements;
  auto const end = static_cast<int>(mesh_.elements[dimension].size());
  int const first = std::max(end - static_cast<int>(count), members.empty() ? 0 : members.back() + 1);
  reserve_more(members, count);
  members.resize(members.size() + std::max(end - first, 0));
  std::iota(members.end() - std::max(end - first, 0), members.end(), first);
}

PhysicalGroup& MeshBuilder::get_group(int dimension, int tag) {
  PhysicalGroup& found = groups_[{dimension, tag}];
  found.dimension = dimension;
  found.tag = tag;
  return found;
}

Mesh MeshBuilder::finish() && {
  for (auto& entry : groups_) mesh_.groups.push_back(std::move(entry.second));
  // A data section may precede a second $Nodes or $Elements section.
  extend_fields(mesh_);
  for (int dimension = 0; dimension < 4 && !ghosts_.empty(); ++dimension) {
    std::vector<bool> is_ghost(mesh_.elements[dimension].size());
    for (ElementRef const ghost : ghosts_) {
      if (ghost.dimension == dimension) is_ghost[ghost.index] = true;
    }
    remove_elements(mesh_, dimension, is_ghost);
  }
  remove_undefined_fields(mesh_);
  if (has_unused_nodes_ || !ghosts_.empty()) remove_unused_nodes(mesh_);
  return std::move(mesh_);
}

}  // namespace geokos::io::impl
