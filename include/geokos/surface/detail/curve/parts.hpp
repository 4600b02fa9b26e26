#pragma once

#include <geokos/surface/detail/curve/caps.hpp>
#include <geokos/topology/detail/union_find.hpp>

namespace geokos::impl::planar {

/// The lines of a curve that is closed by its caps, grouped into parts. A part is a loop, or lines that are
/// connected through their ends. Lines that only cross stay in separate parts.
struct CurveParts {
  std::vector<Line> lines;    ///< none is a point; in segment order, and then the caps
  std::vector<int> segments;  ///< of each line, or -1 for a cap
  std::vector<int> directions;
  std::vector<int> parts;
};

/// Snaps the segments to their contacts, and caps the open chains.
inline CurveParts find_parts(WeldedLines welded, OrientedSegments const& oriented, Contacts const& contacts,
                             Box<double> const& box, double tolerance, MakeLineIndex const& make_index) {
  CurveParts result;
  std::vector<Edge> edges;
  std::vector<Edge> graph;  // `graph` has a placeholder for each edge of a loop.
  std::vector<int> loop_at_node(welded.positions.size(), -1);
  auto junction = contacts.junctions.begin();
  for (int segment = 0; segment < std::ssize(welded.edges); ++segment) {
    int from = contacts.targets[welded.edges[segment].from];
    int const loop = oriented.loops[segment];
    auto const extend_to = [&](int node) {
      int const to = contacts.targets[node];
      if (to == from) return;
      if (loop >= 0) loop_at_node[from] = loop_at_node[to] = loop;
      edges.push_back({from, to});
      graph.push_back(loop >= 0 ? Edge{0, 0} : edges.back());
      result.segments.push_back(segment);
      result.directions.push_back(oriented.directions[segment]);
      from = to;
    };
    for (; junction != contacts.junctions.end() && junction->segment == segment; ++junction)
      extend_to(junction->node);
    extend_to(welded.edges[segment].to);
  }

  auto& positions = welded.positions;
  auto const chains = find_chains(graph, positions.size());
  auto const is_attached = [&](int node) { return loop_at_node[node] >= 0; };
  for (Edge const cap :
       CapFinder(positions, box, tolerance).find_caps(graph, chains, is_attached, make_index)) {
    edges.push_back(cap);
    graph.push_back(cap);
    result.segments.push_back(-1);
    result.directions.push_back(0);
  }
  result.lines.reserve(edges.size());
  for (Edge const edge : edges) result.lines.push_back({positions[edge.from], positions[edge.to]});

  // The items are the loops, and then the nodes.
  int const loop_count = oriented.loop_count;
  UnionFind parts(loop_count + positions.size());
  for (Edge const edge : graph) parts.unite(loop_count + edge.from, loop_count + edge.to);
  auto const get_signed_length = [&](int i) {
    return result.directions[i] * norm(result.lines[i].get_direction());
  };
  for (Chain const& chain : find_chains(graph, positions.size())) {
    orient_chain(chain, get_signed_length, result.directions);
    if (chain.from_degree == 1 && is_attached(chain.from))
      parts.unite(loop_count + chain.from, loop_at_node[chain.from]);
    if (chain.to_degree == 1 && is_attached(chain.to))
      parts.unite(loop_count + chain.to, loop_at_node[chain.to]);
  }
  for (std::size_t i = 0; i < edges.size(); ++i) {
    int const item = graph[i] == edges[i] ? loop_count + edges[i].from : oriented.loops[result.segments[i]];
    result.parts.push_back(parts.find_root(item).index);
  }
  return result;
}

}  // namespace geokos::impl::planar
