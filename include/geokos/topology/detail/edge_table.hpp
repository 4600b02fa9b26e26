#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include <geokos/core/points.hpp>
#include <geokos/topology/detail/triangle_indices.hpp>

namespace geokos::impl {

/// One face's use of an undirected edge, which runs from its lower vertex index to its higher one.
struct EdgeUse : Edge {
  int face;
  bool is_reversed;  ///< whether the face traverses it from `to` to `from`
};

/// Appends the edges of a polygon. Collapsed edges and collapsed triangles have no uses.
inline void append_edge_uses(std::span<int const> corners, int face, std::vector<EdgeUse>& uses) {
  if (corners.size() == 3 && is_collapsed({corners[0], corners[1], corners[2]})) return;
  int from = corners.back();
  for (int const to : corners) {
    if (from != to) uses.push_back({{min(from, to), max(from, to)}, face, from > to});
    from = to;
  }
}

/// Edges in ascending order, in CSR form on the host, built by a counting sort on `from`. A row holds 2^shift
/// consecutive vertices, so that the cost depends on the number of entries and not on the vertex indices.
template <std::derived_from<Edge> Entry>
class EdgeTable {
 public:
  std::vector<Entry> entries;

  explicit EdgeTable(std::vector<Entry> input) {
    int const count = check_limit("surface", "half-edges", std::ssize(input), INT32_MAX);
    int const max_vertex = count == 0 ? 0 : std::max_element(input.begin(), input.end())->from;
    while (max_vertex >> shift_ > count) ++shift_;
    offsets_.resize(get_row(max_vertex) + 2);
    for (Edge const& edge : input) ++offsets_[get_row(edge.from) + 1];
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    if (std::is_sorted(input.begin(), input.end())) {
      entries = std::move(input);
      return;
    }
    entries.resize(input.size());
    std::vector<int> cursors = offsets_;
    for (Entry const& entry : input) entries[cursors[get_row(entry.from)]++] = entry;
    for (std::size_t row = 0; row + 1 < offsets_.size(); ++row)
      std::sort(entries.begin() + offsets_[row], entries.begin() + offsets_[row + 1]);
  }

  /// The index of the first entry that starts at `vertex`, which must have one.
  int find_first_from(int vertex) const {
    int const* const row = &offsets_[get_row(vertex)];
    auto const first = entries.begin();
    return static_cast<int>(std::lower_bound(first + row[0], first + row[1], Edge{vertex, 0}) - first);
  }

  /// Calls `visit(span)` with the entries of each distinct edge, in ascending order of the edges.
  template <class Visit>
  void for_each_edge(Visit const& visit) const {
    for (auto begin = entries.begin(), end = begin; begin != entries.end(); begin = end) {
      while (end != entries.end() && *end == *begin) ++end;
      visit(std::span<Entry const>(begin, end));
    }
  }

 private:
  std::size_t get_row(int vertex) const { return static_cast<std::size_t>(vertex >> shift_); }

  int shift_ = 0;
  std::vector<int> offsets_;
};

}  // namespace geokos::impl
