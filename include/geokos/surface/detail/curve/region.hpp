#pragma once

#include <iterator>

#include <geokos/surface/detail/curve/shells.hpp>

// The region of a curve is the union of its shells, less its cavities. A cavity is a shell that lies in
// another, which is no cavity, and runs against it.

namespace geokos::impl::planar {

/// Decides which faces of an arrangement are in the region.
class RegionClassifier {
 public:
  RegionClassifier(Arrangement const& arrangement, Shells shells)
      : shells_(std::move(shells)),
        faces_(arrangement, list_edges(arrangement)),
        states_(faces_.size()),
        covers_(faces_.size()),
        containers_(shells_.orientations.size()),
        is_cavity_(shells_.orientations.size()) {
    // Whatever is left of a component's lowest node is in an earlier component.
    for (Faces::Component const& component : faces_.components) {
      int const half_edge =
          arrangement.find_half_edge_left_of(arrangement.get_position(component.lowest_node));
      if (half_edge >= 0) states_[component.outer] = states_[faces_.get_face(half_edge)];
      find_cavities(cover_faces(component), states_[component.outer]);
      for (int face = component.outer + 1; face < component.end; ++face)
        states_[face] = classify_face(covers_[face], states_[component.outer]);
    }
  }

  bool is_inside_left_of(int half_edge) const { return states_[faces_.get_face(half_edge)].is_inside; }

 private:
  using ShellSet = std::vector<int>;  ///< ascending

  struct FaceState {
    bool is_inside = false;
    int innermost_shell = -1;
  };

  static std::vector<PartEdge> list_edges(Arrangement const& arrangement) {
    std::vector<PartEdge> edges(arrangement.get_edges().size());
    for (int edge = 0; edge < std::ssize(edges); ++edge) edges[edge].edge = edge;
    return edges;
  }

  /// Finds the shells of a component that cover each of its faces and that contain each of its shells.
  /// Returns its shells.
  std::vector<int> cover_faces(Faces::Component const& component) {
    std::vector<int> shells;
    for (int face = component.outer + 1; face < component.end; ++face) {
      int const entry = faces_.get_entry(face);
      auto const crossed =
          std::ranges::equal_range(shells_.boundaries, entry / 2, {}, &std::pair<int, int>::first);
      ShellSet toggled;
      for (auto const& boundary : crossed) toggled.push_back(boundary.second);
      std::ranges::set_symmetric_difference(covers_[faces_.get_face(entry ^ 1)], toggled,
                                            std::back_inserter(covers_[face]));
      for (int const shell : covers_[face]) {
        if (containers_[shell].empty()) {
          containers_[shell] = covers_[face];
          shells.push_back(shell);
        }
        std::erase_if(containers_[shell],
                      [&](int other) { return !std::ranges::binary_search(covers_[face], other); });
      }
    }
    return shells;
  }

  bool is_strictly_within(int inner, int outer) const {
    return containers_[inner].size() > containers_[outer].size() &&
           std::ranges::binary_search(containers_[inner], outer);
  }

  /// The most deeply nested of the `shells` that satisfy `predicate`, or else the one around the component.
  template <class Predicate>
  int find_innermost(ShellSet const& shells, FaceState surrounding, Predicate const& predicate) const {
    int innermost = -1;
    for (int const shell : shells) {
      if (predicate(shell) && (innermost < 0 || containers_[shell].size() > containers_[innermost].size()))
        innermost = shell;
    }
    return innermost >= 0 ? innermost : surrounding.innermost_shell;
  }

  void find_cavities(std::vector<int> shells, FaceState surrounding) {
    std::ranges::sort(shells, {}, [&](int shell) { return containers_[shell].size(); });
    for (int const shell : shells) {
      int const parent = find_innermost(containers_[shell], surrounding,
                                        [&](int other) { return is_strictly_within(shell, other); });
      is_cavity_[shell] = parent >= 0 && !is_cavity_[parent] &&
                          shells_.orientations[shell] * shells_.orientations[parent] < 0;
    }
  }

  /// A cavity empties the shells that contain it, and not those that only overlap it.
  FaceState classify_face(ShellSet const& cover, FaceState surrounding) const {
    auto const is_cavity = [&](int shell) -> bool { return is_cavity_[shell]; };
    auto const fills_face = [&](int shell) {
      return !is_cavity(shell) && std::ranges::none_of(cover, [&](int other) {
        return is_cavity(other) && is_strictly_within(other, shell);
      });
    };
    return {std::ranges::any_of(cover, fills_face) ||
                (surrounding.is_inside && std::ranges::none_of(cover, is_cavity)),
            find_innermost(cover, surrounding, [](int) { return true; })};
  }

  Shells shells_;
  Faces faces_;
  std::vector<FaceState> states_;
  std::vector<ShellSet> covers_;      ///< of each face
  std::vector<ShellSet> containers_;  ///< of each shell, itself included
  std::vector<bool> is_cavity_;
};

/// Edges, with their rounded ends.
struct EdgeList {
  std::vector<Line> ends;
  std::vector<CurveEdge> edges;
};

struct RegionBoundary {
  EdgeList walls;  ///< in segment order; one with the outside on both sides has a weight of 0
  EdgeList caps;
};

/// `index` is that of `curve.lines`.
inline RegionBoundary find_region_boundary(CurveParts const& curve, LineIndex const& index) {
  Arrangement const arrangement(curve.lines, index);
  RegionClassifier const region(arrangement, find_shells(arrangement, curve));
  RegionBoundary boundary;
  for (int line = 0; line < std::ssize(curve.lines); ++line) {
    int const segment = curve.segments[line];
    bool const ascends = arrangement.get_line(line) == curve.lines[line];
    for (int const edge : arrangement.get_edges_of(line)) {
      bool const left = region.is_inside_left_of(2 * edge);
      bool const right = region.is_inside_left_of(2 * edge + 1);
      if (arrangement.get_line_index(edge) != line || (left == right && (left || segment < 0))) continue;
      Edge const nodes = arrangement.get_edges()[edge];
      Line const ends{arrangement.get_position(nodes.from), arrangement.get_position(nodes.to)};
      EdgeList& list = segment < 0 ? boundary.caps : boundary.walls;
      list.ends.push_back(ascends ? ends : ends.reverse());
      list.edges.push_back({curve.lines[line], segment, (int{left} - int{right}) * (ascends ? 1 : -1)});
    }
  }
  return boundary;
}

}  // namespace geokos::impl::planar
