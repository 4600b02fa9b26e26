#pragma once

#include <algorithm>
#include <numeric>
#include <tuple>

#include <geokos/surface/detail/curve/index.hpp>

namespace geokos::impl::planar {

/// Lines whose equal ends share a node.
struct WeldedLines {
  std::vector<Vec3d> positions;  ///< of the nodes, in lexicographic order
  std::vector<Edge> edges;       ///< the nodes of each line
};

inline WeldedLines weld_lines(std::vector<Line> const& lines) {
  std::vector<std::tuple<double, double, int>> ends;
  ends.reserve(2 * lines.size());
  for (Line const& line : lines) {
    for (Vec3d const p : {line.start, line.end}) ends.emplace_back(p.x, p.y, static_cast<int>(ends.size()));
  }
  std::ranges::stable_sort(ends);
  WeldedLines welded{{}, std::vector<Edge>(lines.size())};
  for (auto const& [x, y, end] : ends) {
    if (welded.positions.empty() || welded.positions.back() != Vec3d{x, y, 0})
      welded.positions.push_back({x, y, 0});
    Edge& edge = welded.edges[end / 2];
    (end % 2 == 0 ? edge.from : edge.to) = static_cast<int>(welded.positions.size()) - 1;
  }
  return welded;
}

/// The parts of a curve touch where they are within this fraction of their coordinates.
template <Real T>
inline constexpr double contact_tolerance = 8 * roundoff<T>;

/// A node in the interior of a segment.
struct TJunction {
  int segment;
  double offset;  ///< from the start of the segment
  int node;

  friend auto operator<=>(TJunction const&, TJunction const&) = default;
};

/// The contacts between the segments of a curve.
struct Contacts {
  std::vector<int> targets;          ///< the node that replaces each node
  std::vector<TJunction> junctions;  ///< sorted
};

/// Finds the nodes that touch another node or a segment, to the relative `tolerance`. A target is never
/// replaced itself, so no node moves by more than the tolerance.
inline Contacts find_contacts(WeldedLines const& welded, LineIndex const& index, double tolerance) {
  Contacts contacts;
  std::vector<std::pair<int, int>> node_pairs;
  for (int segment = 0; segment < std::ssize(welded.edges); ++segment) {
    Edge const edge = welded.edges[segment];
    if (edge.from == edge.to) continue;
    Line const line{welded.positions[edge.from], welded.positions[edge.to]};
    double const length = norm(line.get_direction());
    Vec3d const tangent = normalized(line.get_direction());
    double const at_start = tolerance * max_norm(line.start);
    double const at_end = tolerance * max_norm(line.end);
    auto const test_node = [&](int node) {
      Vec3d const p = welded.positions[node];
      if (max_norm(p - line.start) <= at_start) {
        if (node != edge.from) node_pairs.emplace_back(max(node, edge.from), min(node, edge.from));
      } else if (max_norm(p - line.end) <= at_end) {
        if (node != edge.to) node_pairs.emplace_back(max(node, edge.to), min(node, edge.to));
      } else if (double const offset = dot(p - line.start, tangent); offset > 0 && offset < length) {
        double const limit = at_start + (at_end - at_start) * (offset / length);
        if (abs(cross(tangent, p - line.start).z) <= limit || orient(line, p) == 0)
          contacts.junctions.push_back({segment, offset, node});
      }
    };
    index.for_each_near(line, max(at_start, at_end), [&](int other) {
      test_node(welded.edges[other].from);
      test_node(welded.edges[other].to);
    });
  }
  auto& targets = contacts.targets;
  targets.resize(welded.positions.size());
  std::iota(targets.begin(), targets.end(), 0);
  std::ranges::sort(node_pairs);
  for (auto const& [high, low] : node_pairs) {
    if (targets[high] == high && targets[low] == low) targets[high] = low;
  }
  std::ranges::sort(contacts.junctions);
  return contacts;
}

}  // namespace geokos::impl::planar
