#pragma once

#include <bit>

#include <geokos/surface/detail/curve/chains.hpp>

// Caps are the segments that close an open curve. They decide the sign, and never the distance.

namespace geokos::impl::planar {

/// Pairs the points greedily, the nearest two first, by the nearest-neighbor chain algorithm.
inline std::vector<Edge> pair_nearest_points(std::vector<Line> const& points, LineIndex const& index) {
  std::vector<bool> is_paired(points.size());
  auto const find_nearest_point = [&](int point) {
    Vec3f const origin = index.to_bvh.round_point(points[point].start);
    std::pair nearest{infinity<double>, -1};
    index.search_nearest([&](Aabb const& box) { return sqrt(box.squared_distance(origin)); },
                         [&](int other, float& radius) {
                           if (other == point || is_paired[other]) return;
                           double const distance = norm(points[other].start - points[point].start);
                           nearest = std::min(nearest, std::pair{distance, other});
                           radius = index.to_bvh.round_length_up(nearest.first) + get_error_bound(4.0F);
                         });
    return nearest.second;
  };
  std::vector<Edge> pairs;
  std::vector<int> stack;
  for (int first = 0; first < std::ssize(points); ++first) {
    if (!is_paired[first]) stack.push_back(first);
    while (!stack.empty()) {
      int const top = stack.back();
      int const nearest = find_nearest_point(top);
      if (nearest < 0) return pairs;
      if (stack.size() < 2 || nearest != stack[stack.size() - 2]) {
        stack.push_back(nearest);
        continue;
      }
      pairs.push_back({nearest, top});
      is_paired[nearest] = is_paired[top] = true;
      stack.resize(stack.size() - 2);
    }
  }
  return pairs;
}

/// Finds the caps of a graph. It appends the corners of the box that they pass through to `positions`.
class CapFinder {
 public:
  CapFinder(std::vector<Vec3d>& positions, Box<double> const& box, double tolerance)
      : positions_(positions),
        box_(box),
        tolerance_(tolerance * max(max_norm(box.low), max_norm(box.high))) {}

  /// An end is free unless `is_attached(node)`. A chain with two free ends on the box is closed along the
  /// box. Any other free end is joined to the nearest, unless that gap is longer than their chains.
  template <class IsAttached>
  std::vector<Edge> find_caps(std::vector<Edge> const& edges, std::vector<Chain> const& chains,
                              IsAttached const& is_attached, MakeLineIndex const& make_index) {
    std::vector<Line> points;
    std::vector<std::pair<int, double>> nodes_and_lengths;
    for (Chain const& chain : chains) {
      bool const is_from_free = chain.from_degree == 1 && !is_attached(chain.from);
      bool const is_to_free = chain.to_degree == 1 && !is_attached(chain.to);
      if (!is_from_free && !is_to_free) continue;
      auto const [length, area] = measure_chain(edges, chain);
      if (is_from_free && is_to_free && get_sides(chain.from) != 0 && get_sides(chain.to) != 0) {
        close_along_box(area > 0 ? Edge{chain.to, chain.from} : Edge{chain.from, chain.to}, area == 0);
        continue;
      }
      if (is_from_free) nodes_and_lengths.emplace_back(chain.from, length);
      if (is_to_free) nodes_and_lengths.emplace_back(chain.to, length);
    }
    if (nodes_and_lengths.empty()) return caps_;
    points.reserve(nodes_and_lengths.size());
    for (auto const& [node, length] : nodes_and_lengths)
      points.push_back({positions_[node], positions_[node]});
    for (Edge const pair : pair_nearest_points(points, make_index(points))) {
      auto const [from, from_length] = nodes_and_lengths[pair.from];
      auto const [to, to_length] = nodes_and_lengths[pair.to];
      if (norm(positions_[to] - positions_[from]) <= from_length + to_length) caps_.push_back({from, to});
    }
    return caps_;
  }

 private:
  /// The length of a chain, and a positive multiple of the signed area between it and its chord.
  std::pair<double, double> measure_chain(std::vector<Edge> const& edges, Chain const& chain) const {
    double const factor = get_scale(box_.extent()).factor;
    double length = 0;
    double area = 0;
    for (int const half_edge : chain.half_edges) {
      Vec3d const a = positions_[get_origin(edges, half_edge)];
      Vec3d const b = positions_[get_origin(edges, half_edge ^ 1)];
      length += norm(b - a);
      area += cross_accurate((a - positions_[chain.from]) * factor, (b - a) * factor).z;
    }
    return {length, abs(area) <= tolerance_ * factor * (length * factor) ? 0 : area};
  }

  /// Bit k is set if the node is on side k of the box: bottom, right, top, left.
  unsigned get_sides(int node) const {
    Vec3d const low = positions_[node] - box_.low;
    Vec3d const high = box_.high - positions_[node];
    return unsigned{low.y <= tolerance_} | unsigned{high.x <= tolerance_} << 1 |
           unsigned{high.y <= tolerance_} << 2 | unsigned{low.x <= tolerance_} << 3;
  }

  /// Joins the ends of `gap` counterclockwise along the box, or directly if they share a side.
  void close_along_box(Edge gap, bool is_straight) {
    unsigned const first_sides = get_sides(gap.from);
    unsigned const last_sides = get_sides(gap.to);
    if (!is_straight && (first_sides & last_sides) == 0) {
      for (int side = std::countr_zero(first_sides); (last_sides >> side & 1) == 0; side = (side + 1) % 4) {
        Vec3d const corner{side < 2 ? box_.high.x : box_.low.x, side % 3 != 0 ? box_.high.y : box_.low.y, 0};
        if (corner == positions_[gap.from]) continue;
        caps_.push_back({gap.from, static_cast<int>(positions_.size())});
        gap.from = caps_.back().to;
        positions_.push_back(corner);
      }
    }
    caps_.push_back(gap);
  }

  std::vector<Vec3d>& positions_;
  Box<double> box_;
  double tolerance_;
  std::vector<Edge> caps_;
};

}  // namespace geokos::impl::planar
