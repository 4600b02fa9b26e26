#pragma once

#include <geokos/topology/detail/edge_table.hpp>

namespace geokos::impl {

/// A boundary as consecutive closed loops, and triangles that have exactly that boundary.
struct Loops {
  std::vector<Edge> edges;
  std::vector<TriangleIndices> caps;
};

/// Triangulates a loop by repeatedly removing every second vertex. Unlike a fan, this gives few large
/// triangles, and only small ones near the boundary.
inline void triangulate_loop(Edge const* loop, std::size_t size, std::vector<TriangleIndices>& caps) {
  for (std::size_t step = 1; step < size; step *= 2) {
    for (std::size_t i = 0; i + step < size; i += 2 * step) {
      TriangleIndices const cap{loop[i].from, loop[i + step].from,
                                loop[i + 2 * step < size ? i + 2 * step : 0].from};
      if (!is_collapsed(cap)) caps.push_back(cap);
    }
  }
}

/// The in-degree of each vertex of `boundary` must equal its out-degree. Loops start at the lowest unused
/// edge.
inline Loops find_loops(std::vector<Edge> const& boundary) {
  EdgeTable const table(boundary);
  auto const& edges = table.entries;
  Loops loops;
  loops.edges.reserve(edges.size());
  std::vector<int> used_counts(edges.size());  // of each vertex's outgoing edges, at the index of the first
  for (int start = 0, i = 0; i < std::ssize(edges); ++i) {
    if (edges[i].from != edges[start].from) start = i;
    if (i < start + used_counts[start]) continue;
    std::size_t const begin = loops.edges.size();
    for (int first = start;; first = table.find_first_from(loops.edges.back().to)) {
      loops.edges.push_back(edges[first + used_counts[first]++]);
      if (loops.edges.back().to == edges[start].from) break;
    }
    triangulate_loop(&loops.edges[begin], loops.edges.size() - begin, loops.caps);
  }
  return loops;
}

}  // namespace geokos::impl
