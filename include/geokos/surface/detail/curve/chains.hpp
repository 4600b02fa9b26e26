#pragma once

#include <array>

#include <geokos/surface/detail/curve/snapping.hpp>

// Half-edge 2e runs along edge e, and half-edge 2e + 1 against it.

namespace geokos::impl::planar {

inline int get_origin(std::vector<Edge> const& edges, int half_edge) {
  return half_edge % 2 == 0 ? edges[half_edge / 2].from : edges[half_edge / 2].to;
}

inline int get_half_edge_sign(int half_edge) {
  return half_edge % 2 == 0 ? 1 : -1;
}

/// A maximal path whose inner nodes have two edges each.
struct Chain {
  std::vector<int> half_edges;
  int from = 0, to = 0;
  int from_degree = 0, to_degree = 0;

  bool is_loop() const { return from_degree == 2; }
};

/// Partitions the edges into chains. An edge from a node to itself is in none.
inline std::vector<Chain> find_chains(std::vector<Edge> const& edges, std::size_t node_count) {
  int const half_edge_count = 2 * static_cast<int>(edges.size());
  std::vector<bool> is_done(edges.size());
  std::vector<int> degrees(node_count);
  std::vector<std::array<int, 2>> outgoing(node_count);
  for (int half_edge = 0; half_edge < half_edge_count; ++half_edge) {
    int const node = get_origin(edges, half_edge);
    is_done[half_edge / 2] = node == get_origin(edges, half_edge ^ 1);
    if (!is_done[half_edge / 2]) outgoing[node][degrees[node]++ % 2] = half_edge;
  }
  std::vector<Chain> chains;
  for (bool const starts_loops : {false, true}) {
    for (int first = 0; first < half_edge_count; ++first) {
      int const from = get_origin(edges, first);
      if (is_done[first / 2] || (degrees[from] == 2) != starts_loops) continue;
      Chain chain{.half_edges = {}, .from = from, .from_degree = degrees[from]};
      for (int next = first; !is_done[next / 2];) {
        is_done[next / 2] = true;
        chain.half_edges.push_back(next);
        chain.to = get_origin(edges, next ^ 1);
        chain.to_degree = degrees[chain.to];
        if (chain.to_degree == 2) next = outgoing[chain.to][outgoing[chain.to][0] == (next ^ 1) ? 1 : 0];
      }
      chains.push_back(std::move(chain));
    }
  }
  return chains;
}

/// Sets `directions` to +1 or -1 for the edges of `chain`, so that all run in the direction in which most of
/// its length does. `get_signed_length(edge)` is negative for an edge that counts as reversed.
template <class GetSignedLength>
void orient_chain(Chain const& chain, GetSignedLength const& get_signed_length,
                  std::vector<int>& directions) {
  double vote = 0;
  for (int const half_edge : chain.half_edges)
    vote += get_half_edge_sign(half_edge) * get_signed_length(half_edge / 2);
  for (int const half_edge : chain.half_edges)
    directions[half_edge / 2] = get_half_edge_sign(half_edge) * (vote < 0 ? -1 : 1);
}

/// The segments of a curve, with the flipped ones repaired.
struct OrientedSegments {
  std::vector<int> directions;  ///< -1 if flipped, and otherwise +1
  std::vector<int> loops;       ///< the loop that the vertex indices alone put each segment in, or -1
  int loop_count = 0;
};

/// A loop that is closed by its vertex indices is oriented alone, whatever touches it. The other segments
/// are connected through their welded nodes.
inline OrientedSegments orient_segments(std::vector<Edge> const& segments, std::size_t vertex_count,
                                        WeldedLines const& welded) {
  OrientedSegments oriented{std::vector<int>(segments.size(), 1), std::vector<int>(segments.size(), -1)};
  auto const get_length = [&](int segment) {
    return norm(welded.positions[welded.edges[segment].to] - welded.positions[welded.edges[segment].from]);
  };
  std::vector<Edge> remaining = welded.edges;
  for (Chain const& chain : find_chains(segments, vertex_count)) {
    if (!chain.is_loop()) continue;
    orient_chain(chain, get_length, oriented.directions);
    for (int const half_edge : chain.half_edges) {
      oriented.loops[half_edge / 2] = oriented.loop_count;
      remaining[half_edge / 2] = {0, 0};
    }
    ++oriented.loop_count;
  }
  for (Chain const& chain : find_chains(remaining, welded.positions.size()))
    orient_chain(chain, get_length, oriented.directions);
  return oriented;
}

/// The nodes at which the oriented segments do not cancel.
inline std::vector<CurveEnd> find_ends(WeldedLines const& welded, std::vector<int> const& directions) {
  std::vector<int> excess(welded.positions.size());
  for (std::size_t i = 0; i < directions.size(); ++i) {
    excess[welded.edges[i].to] += directions[i];
    excess[welded.edges[i].from] -= directions[i];
  }
  std::vector<CurveEnd> ends;
  for (std::size_t node = 0; node < excess.size(); ++node) {
    if (excess[node] != 0) ends.push_back({welded.positions[node], excess[node]});
  }
  return ends;
}

}  // namespace geokos::impl::planar
