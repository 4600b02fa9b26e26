#pragma once

#include <geokos/surface/detail/curve/arrangement.hpp>
#include <geokos/surface/detail/curve/chains.hpp>

namespace geokos::impl::planar {

/// An edge of an arrangement, in one of several independent subgraphs.
struct PartEdge {
  int part, edge;
  int net_count;  ///< the lines of the part that run along it, less those that run against it
};

/// The faces of each connected component of some subgraphs, as if it were alone in the plane. The
/// half-edges are those of the list of `PartEdge`, and each has its face to its left.
class Faces {
 public:
  /// The faces from `outer` up to `end`, in breadth-first order from the unbounded one.
  struct Component {
    int outer, end;
    int lowest_node;
  };

  std::vector<Component> components;  ///< by part, and then by lowest node

  Faces(Arrangement const& arrangement, std::vector<PartEdge> const& edges)
      : next_(2 * edges.size()), faces_(2 * edges.size(), -1) {
    // Forward half-edges point into (-90, 90] degrees, and so precede the backward ones around a node.
    std::vector<std::array<int, 3>> sorted(next_.size());  // part, origin, half-edge
    for (int half_edge = 0; half_edge < std::ssize(sorted); ++half_edge) {
      PartEdge const& edge = edges[half_edge / 2];
      sorted[half_edge] = {edge.part, get_origin(arrangement.get_edges(), 2 * edge.edge + half_edge % 2),
                           half_edge};
    }
    auto const get_line = [&](int half_edge) {
      return arrangement.get_line(arrangement.get_line_index(edges[half_edge / 2].edge));
    };
    std::ranges::stable_sort(sorted, [&](auto const& a, auto const& b) {
      std::array const first{a[0], a[1], a[2] % 2};
      std::array const second{b[0], b[1], b[2] % 2};
      return first != second ? first < second : orient_directions(get_line(a[2]), get_line(b[2])) > 0;
    });
    std::vector<std::size_t> last_at_node;
    for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
      while (end < sorted.size() && sorted[end][0] == sorted[first][0] && sorted[end][1] == sorted[first][1])
        ++end;
      for (std::size_t i = first; i < end; ++i)
        next_[sorted[i][2] ^ 1] = sorted[i > first ? i - 1 : end - 1][2];
      last_at_node.push_back(end - 1);
    }
    // At the lowest node of a component, the last half-edge has the unbounded face to its left.
    for (std::size_t const last : last_at_node) {
      if (faces_[sorted[last][2]] < 0) add_component(sorted[last][2], sorted[last][1]);
    }
  }

  int size() const { return static_cast<int>(entries_.size()); }
  int get_face(int half_edge) const { return faces_[half_edge]; }

  /// A half-edge of `face` whose twin is in an earlier face, unless `face` is unbounded.
  int get_entry(int face) const { return entries_[face]; }

  template <class Visit>
  void for_each_half_edge(int face, Visit const& visit) const {
    int const entry = entries_[face];
    visit(entry);
    for (int half_edge = next_[entry]; half_edge != entry; half_edge = next_[half_edge]) visit(half_edge);
  }

 private:
  void add_face(int entry) {
    entries_.push_back(entry);
    for_each_half_edge(size() - 1, [&](int half_edge) { faces_[half_edge] = size() - 1; });
  }

  void add_component(int outer_half_edge, int lowest_node) {
    int const outer = size();
    add_face(outer_half_edge);
    for (int face = outer; face < size(); ++face) {
      for_each_half_edge(face, [&](int half_edge) {
        if (faces_[half_edge ^ 1] < 0) add_face(half_edge ^ 1);
      });
    }
    components.push_back({outer, size(), lowest_node});
  }

  std::vector<int> next_, faces_, entries_;
};

}  // namespace geokos::impl::planar
