#pragma once

#include <geokos/surface/detail/curve/faces.hpp>
#include <geokos/surface/detail/curve/parts.hpp>

// A shell is the area that one part of a curve encloses, whatever the other parts do.

namespace geokos::impl::planar {

struct Shells {
  /// +1 if the outline of a shell runs counterclockwise, -1 if clockwise, and 0 if it cancels.
  std::vector<int> orientations;
  std::vector<std::pair<int, int>> boundaries;  ///< an edge and a shell that it bounds, sorted
};

/// Each edge of each part, once.
inline std::vector<PartEdge> list_part_edges(Arrangement const& arrangement, CurveParts const& curve) {
  std::vector<PartEdge> all;
  std::vector<PartEdge> merged;
  for (int line = 0; line < std::ssize(curve.lines); ++line) {
    int const count = curve.directions[line] * (arrangement.get_line(line) == curve.lines[line] ? 1 : -1);
    for (int const edge : arrangement.get_edges_of(line)) all.push_back({curve.parts[line], edge, count});
  }
  std::ranges::stable_sort(all, {}, [](PartEdge const& item) { return std::pair(item.part, item.edge); });
  for (PartEdge const& item : all) {
    if (merged.empty() || merged.back().part != item.part || merged.back().edge != item.edge)
      merged.push_back({item.part, item.edge, 0});
    merged.back().net_count += item.net_count;
  }
  return merged;
}

/// A face next to the unbounded one is always in the shell. Any other is a hole if its winding number is
/// zero. Flipped lines leave only the parity of that number defined, and single inner walls not even that:
/// a hole is then a face whose lines all run against the outline.
inline Shells find_shells(Arrangement const& arrangement, CurveParts const& curve) {
  auto const edges = list_part_edges(arrangement, curve);
  Faces const faces(arrangement, edges);
  auto const get_count = [&](int half_edge) {
    return get_half_edge_sign(half_edge) * edges[half_edge / 2].net_count;
  };
  // Calls `visit(half_edge, neighbor)` where another face is across the half-edge.
  auto const for_each_neighbor = [&](int face, auto const& visit) {
    faces.for_each_half_edge(face, [&](int half_edge) {
      if (int const neighbor = faces.get_face(half_edge ^ 1); neighbor != face) visit(half_edge, neighbor);
    });
  };
  Shells shells;
  std::vector<int> windings(faces.size());
  std::vector<bool> is_filled(faces.size());
  for (Faces::Component const& component : faces.components) {
    double vote = 0;
    for_each_neighbor(component.outer, [&](int half_edge, int) {
      Edge const edge = arrangement.get_edges()[edges[half_edge / 2].edge];
      vote -= get_count(half_edge) *
              norm(arrangement.get_position(edge.to) - arrangement.get_position(edge.from));
    });
    bool has_winding = true;
    bool has_parity = true;
    for (int face = component.outer + 1; face < component.end; ++face) {
      windings[face] = windings[faces.get_face(faces.get_entry(face) ^ 1)] + get_count(faces.get_entry(face));
      for_each_neighbor(face, [&](int half_edge, int neighbor) {
        int const defect = neighbor < face ? windings[face] - windings[neighbor] - get_count(half_edge) : 0;
        has_winding &= defect == 0;
        has_parity &= defect % 2 == 0;
      });
    }
    for (int face = component.outer + 1; face < component.end; ++face) {
      bool is_outermost = false;
      bool is_double_sided = true;
      bool runs_against = true;
      for_each_neighbor(face, [&](int half_edge, int neighbor) {
        is_outermost |= neighbor == component.outer;
        is_double_sided &= get_count(half_edge) == 0;
        runs_against &= get_count(half_edge) * vote < 0;
      });
      bool const is_hole = has_winding  ? windings[face] == 0
                           : has_parity ? windings[face] % 2 == 0
                                        : runs_against;
      is_filled[face] = is_outermost || is_double_sided || !is_hole;
      for_each_neighbor(face, [&](int half_edge, int neighbor) {
        if (neighbor < face && is_filled[neighbor] != is_filled[face])
          shells.boundaries.emplace_back(edges[half_edge / 2].edge,
                                         static_cast<int>(shells.orientations.size()));
      });
    }
    shells.orientations.push_back(sign(vote));
  }
  std::ranges::stable_sort(shells.boundaries);
  return shells;
}

}  // namespace geokos::impl::planar
