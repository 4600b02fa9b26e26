#pragma once

#include <array>

#include <geokos/mpi/detail/group_by_key.hpp>
#include <geokos/topology/detail/loops.hpp>

// Vertices are matched across ranks by exact coordinates, which is also how one rank welds them.

namespace geokos::impl {

struct VertexKey {
  Vec3d point;

  std::array<double, 3> key() const { return {point.x, point.y, point.z}; }
  std::uint64_t hash() const { return hash_point(point); }
};

/// An edge between two positions. Its key does not depend on its direction.
struct DirectedEdge {
  VertexKey from, to;

  int direction() const { return from.key() < to.key() ? 1 : -1; }
  std::array<std::array<double, 3>, 2> key() const {
    return {std::min(from.key(), to.key()), std::max(from.key(), to.key())};
  }
  std::uint64_t hash() const { return mix_bits(from.hash() + to.hash()); }
};

inline std::vector<DirectedEdge> make_directed_edges(std::vector<Edge> const& edges,
                                                     std::vector<Vec3d> const& vertices) {
  std::vector<DirectedEdge> directed;
  directed.reserve(edges.size());
  for (Edge const edge : edges) directed.push_back({{vertices[edge.from]}, {vertices[edge.to]}});
  return directed;
}

/// One rank's part of the boundary of the whole surface.
struct DistributedBoundary {
  std::vector<Edge> edges;
  bool has_duplicates;  ///< on any rank, as where two neighbors have opposite orientations
};

/// Cancels the boundary `edges` of this rank's triangles against those of the other ranks.
inline DistributedBoundary cancel_shared_edges(Communicator& communicator, std::vector<Edge> const& edges,
                                               std::vector<Vec3d> const& vertices) {
  bool has_duplicates = false;
  auto const directed = make_directed_edges(edges, vertices);
  auto const is_kept = group_by_key<std::uint8_t>(communicator, directed, [&](auto const& group) {
    int balance = 0;
    for (std::size_t k = 0; k < group.size(); ++k) balance += group[k].direction();
    has_duplicates = has_duplicates || std::abs(balance) > 1;
    for (std::size_t k = 0; k < group.size(); ++k) {
      group.result(k) = group[k].direction() * balance > 0;
      balance -= group.result(k) * group[k].direction();
    }
  });
  DistributedBoundary boundary{{}, communicator.any(has_duplicates)};
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (is_kept[i] != 0) boundary.edges.push_back(edges[i]);
  }
  return boundary;
}

inline std::vector<VertexKey> get_endpoints(std::vector<DirectedEdge> const& edges) {
  std::vector<VertexKey> endpoints;
  for (DirectedEdge const& edge : edges) endpoints.insert(endpoints.end(), {edge.from, edge.to});
  return endpoints;
}

/// Appends to `caps` the corners of triangles that span each loop of `input`, and each open chain with its
/// chord. Returns the chords, which add up to `input` with the boundary of those triangles.
inline std::vector<DirectedEdge> span_chains(std::vector<DirectedEdge> const& input,
                                             std::vector<Vec3d>& caps) {
  constexpr int hub = 0;  // a virtual vertex that closes the chains, and at which their loops start
  std::vector<VertexKey> const endpoints = get_endpoints(input);
  std::vector<VertexKey> vertices(1);
  std::vector<Edge> edges(input.size());
  for_each_group(endpoints, [&](std::span<int const> copies) {
    int const vertex = static_cast<int>(vertices.size());
    vertices.push_back(endpoints[copies[0]]);
    int balance = 0;
    for (int const end : copies) {
      (end % 2 == 0 ? edges[end / 2].from : edges[end / 2].to) = vertex;
      balance += end % 2 == 0 ? 1 : -1;
    }
    edges.insert(edges.end(), std::abs(balance), balance > 0 ? Edge{hub, vertex} : Edge{vertex, hub});
  });
  std::sort(edges.begin(), edges.end());

  std::vector<Edge> const loops = find_loops(edges).edges;
  std::vector<TriangleIndices> triangles;
  std::vector<DirectedEdge> chords;
  for (std::size_t begin = 0, end = 0; begin < loops.size(); begin = ++end) {
    while (loops[end].to != loops[begin].from) ++end;
    if (loops[begin].from == hub)
      chords.push_back({vertices[loops[++begin].from], vertices[loops[end].from]});
    triangulate_loop(&loops[begin], end + 1 - begin, triangles);
  }
  for (auto const [a, b, c] : triangles)
    caps.insert(caps.end(), {vertices[a].point, vertices[b].point, vertices[c].point});
  return chords;
}

/// Triangles, as three corners each, that have the same boundary as a surface.
struct DistributedCaps {
  std::vector<Vec3d> local;       ///< those near this rank's triangles
  std::vector<Vec3d> replicated;  ///< a few large ones, which are near most points, so every rank holds them
};

/// Each rank spans its own chains. While many chords remain, adjacent ranks exchange and span them again.
inline DistributedCaps span_boundary(Communicator& communicator, std::vector<DirectedEdge> const& boundary) {
  DistributedCaps caps;
  std::vector<DirectedEdge> chords = span_chains(boundary, caps.local);
  for (std::uint64_t round = 1; communicator.sum(std::ssize(chords)) > 64 + 2 * communicator.size();
       ++round) {
    // Random priorities select one rank with a chord at each vertex. Fixed ones could take a round per rank.
    auto const select_rank = [&](int a, int b) {
      return mix_bits(round << 32 | unsigned(a)) < mix_bits(round << 32 | unsigned(b)) ? a : b;
    };
    auto const ranks = group_by_key<int>(communicator, get_endpoints(chords), [&](auto const& group) {
      int rank = group.get_sender(0);
      for (std::size_t k = 1; k < group.size(); ++k) rank = select_rank(rank, group.get_sender(k));
      for (std::size_t k = 0; k < group.size(); ++k) group.result(k) = rank;
    });
    auto const get_rank = [&](std::size_t i) { return select_rank(ranks[2 * i], ranks[2 * i + 1]); };
    chords = span_chains(HostDistributor(communicator, chords.size(), get_rank).send(chords), caps.local);
  }
  span_chains(communicator.concatenate(chords), caps.replicated);
  return caps;
}

}  // namespace geokos::impl
