#pragma once

#include <span>

#include <geokos/core/points.hpp>
#include <geokos/surface/detail/curve/predicates.hpp>
#include <geokos/surface/detail/curve/snapping.hpp>
#include <geokos/topology/detail/union_find.hpp>

namespace geokos::impl::planar {

/// The exact planar graph of some segments: each is split wherever another meets it, and overlapping ones
/// share their edges. Every line and edge runs in ascending lexicographic order. The nodes are the ends of
/// the lines in that order, and then the crossings.
class Arrangement {
 public:
  /// `index` is that of `lines`, none of which is a point.
  Arrangement(std::vector<Line> const& lines, LineIndex const& index)
      : index_(index), welded_(weld_lines(lines)) {
    for (Edge& ends : welded_.edges) ends = {min(ends.from, ends.to), max(ends.from, ends.to)};
    std::vector<Split> splits;
    for (int line = 0; line < std::ssize(lines); ++line) {
      index.for_each_near(lines[line], 0, [&](int other) {
        if (other > line) intersect(line, other, splits);
      });
    }
    std::ranges::sort(
        splits, [&](Split a, Split b) { return a.line != b.line ? a.line < b.line : compare(a, b) < 0; });
    link_edges(splits);
  }

  std::vector<Edge> const& get_edges() const { return edges_; }

  Line get_line(int line) const {
    return {welded_.positions[welded_.edges[line].from], welded_.positions[welded_.edges[line].to]};
  }

  /// The lowest line that contains an edge.
  int get_line_index(int edge) const { return lowest_lines_[edge]; }

  /// The edges of a line, in order.
  std::span<int const> get_edges_of(int line) const {
    return {line_edges_.data() + offsets_[line], line_edges_.data() + offsets_[line + 1]};
  }

  /// A coordinate of a node, rounded up.
  double get_coordinate(int node, int axis) const {
    if (node < std::ssize(welded_.positions)) return welded_.positions[node][axis];
    auto const [first, second] = crossings_[node - welded_.positions.size()];
    return round_crossing_up(get_line(first), get_line(second), axis);
  }

  Vec3d get_position(int node) const { return {get_coordinate(node, 0), get_coordinate(node, 1), 0}; }

  /// The first half-edge that a ray along -x from just above p hits, with p to its left, or -1.
  int find_half_edge_left_of(Vec3d p) const {
    auto const get_upward = [&](int line) {
      return get_line(line).get_direction().y > 0 ? get_line(line) : get_line(line).reverse();
    };
    auto const is_nearer = [&](Line const& line, Line const& other) {
      int const order = compare_crossings(make_axis_line(1, p.y), line, other);
      return (order != 0 ? order : orient_directions(line, other)) > 0;
    };
    Vec3f const origin = index_.to_bvh.round_point(p);
    int nearest = -1;
    index_.search_nearest(
        [&](Aabb const& box) {
          bool const is_hit = box.get_gap(origin.y, 1) <= 0 && box.sides[0][0] <= origin.x;
          return is_hit ? max(origin.x - box.sides[1][0], 0.0F) : infinity<float>;
        },
        [&](int line, float& radius) {
          Line const upward = get_upward(line);
          if (p.y < upward.start.y || p.y >= upward.end.y || orient(upward, p) >= 0) return;
          if (nearest >= 0 && !is_nearer(upward, get_upward(nearest))) return;
          nearest = line;
          radius = origin.x - index_.to_bvh.round_point(get_line(line).start).x;
        });
    if (nearest < 0) return -1;
    bool const ascends = get_line(nearest).get_direction().y > 0;
    auto const is_before = [&](int edge) { return (get_coordinate(edges_[edge].to, 1) <= p.y) == ascends; };
    auto const candidates = get_edges_of(nearest);
    return 2 * *std::ranges::partition_point(candidates, is_before) + int{ascends};
  }

 private:
  /// A node in the interior of a line.
  struct Split {
    int line, node;
    int crossing_line;  ///< -1 if the node is the end of a line
  };

  void intersect(int line, int other, std::vector<Split>& splits) {
    // Splits `first` at the ends of `second` that lie in it, and tells if its line separates those ends.
    auto const separates = [&](int first, int second) {
      Edge const ends = welded_.edges[first];
      int product = 1;
      for (int const node : {welded_.edges[second].from, welded_.edges[second].to}) {
        bool const is_shared = node == ends.from || node == ends.to;
        int const side = is_shared ? 0 : orient(get_line(first), welded_.positions[node]);
        if (side == 0 && ends.from < node && node < ends.to) splits.push_back({first, node, -1});
        product *= side;
      }
      return product < 0;
    };
    if (welded_.edges[line].to < welded_.edges[other].from ||
        welded_.edges[other].to < welded_.edges[line].from)
      return;
    bool const separates_other = separates(line, other);
    if (!separates(other, line) || !separates_other) return;
    int const node = check_limit("Curve", "vertices and crossings",
                                 std::ssize(welded_.positions) + std::ssize(crossings_), NodeRef::max_items);
    crossings_.emplace_back(line, other);
    splits.push_back({line, node, other});
    splits.push_back({other, node, line});
  }

  /// The order of two splits along their line.
  int compare(Split a, Split b) const {
    if (a.node == b.node) return 0;
    if (a.crossing_line < 0 && b.crossing_line < 0) return a.node < b.node ? -1 : 1;
    Line const line = get_line(a.line);
    if (a.crossing_line >= 0 && b.crossing_line >= 0)
      return compare_crossings(line, get_line(a.crossing_line), get_line(b.crossing_line));
    Line const crossing = get_line(max(a.crossing_line, b.crossing_line));
    int const vertex_order =
        orient(crossing, welded_.positions[min(a.node, b.node)]) * orient(crossing, line.end);
    return a.crossing_line < 0 ? vertex_order : -vertex_order;
  }

  /// Merges the nodes that coincide, and then the edges between the same nodes.
  void link_edges(std::vector<Split> const& splits) {
    UnionFind nodes(welded_.positions.size() + crossings_.size());
    for (std::size_t i = 1; i < splits.size(); ++i) {
      if (splits[i - 1].line == splits[i].line && compare(splits[i - 1], splits[i]) == 0)
        nodes.unite(splits[i - 1].node, splits[i].node);
    }
    std::vector<std::array<int, 4>> pieces;  // from, to, line, and the index in `line_edges_`
    auto split = splits.begin();
    for (int line = 0; line < std::ssize(welded_.edges); ++line) {
      int from = welded_.edges[line].from;
      auto const extend_to = [&](int to) {
        if (to != from) pieces.push_back({from, to, line, static_cast<int>(pieces.size())});
        from = to;
      };
      for (; split != splits.end() && split->line == line; ++split)
        extend_to(nodes.find_root(split->node).index);
      extend_to(welded_.edges[line].to);
      offsets_.push_back(check_limit("Curve", "split segments", std::ssize(pieces), NodeRef::max_items));
    }
    std::ranges::stable_sort(pieces);
    line_edges_.resize(pieces.size());
    for (auto const& [from, to, line, slot] : pieces) {
      if (edges_.empty() || !(edges_.back() == Edge{from, to})) {
        edges_.push_back({from, to});
        lowest_lines_.push_back(line);
      }
      line_edges_[slot] = static_cast<int>(edges_.size()) - 1;
    }
  }

  LineIndex const& index_;
  WeldedLines welded_;
  std::vector<std::pair<int, int>> crossings_;  ///< two lines through each
  std::vector<Edge> edges_;
  std::vector<int> lowest_lines_;
  std::vector<int> offsets_{0}, line_edges_;
};

}  // namespace geokos::impl::planar
