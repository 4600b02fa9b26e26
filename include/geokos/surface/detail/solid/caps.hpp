#pragma once

#include <geokos/surface/detail/solid/patches.hpp>

// Closes the boundary loops that lie in one plane, or in the faces of the bounding box.

namespace geokos::impl {

/// A patch with a coefficient of +1 or -1.
struct SignedPatch {
  int patch, sign;
};

/// A sum of patches, with its boundary closed as far as the rule allows.
struct ClosedChain {
  std::vector<TriangleIndices> caps;  ///< oriented as the patches are
  std::vector<Edge> holes;            ///< the boundary that remains
  Box<double> box;
  double area = 0;
  double volume = 0;  ///< negative if it faces inward, and 0 if it is flat to within the tolerance
};

inline double sum_cone_volumes(HostMesh const& mesh, std::vector<TriangleIndices> const& triangles,
                               Vec3d apex) {
  double volume = 0;
  for (auto const [a, b, c] : triangles)
    volume += dot(mesh.vertices[a] - apex,
                  cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a])) /
              6;
  return volume;
}

/// The area of the triangles that span the holes.
inline double measure_holes(HostMesh const& mesh, std::vector<Edge> const& holes) {
  double area = 0;
  for (auto const [a, b, c] : find_loops(holes).caps)
    area += triangle_area(mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]);
  return area;
}

inline double get_plane_tolerance(HostMesh const& mesh, Box<double> const& box) {
  return max(4 * mesh.get_tolerance(box), planarity_tolerance * max_norm(box.extent()));
}

inline bool is_planar(HostMesh const& mesh, std::span<Edge const> loop) {
  Vec3d const origin = mesh.vertices[loop[0].from];
  auto const maximize = [&](auto const& map) {
    Vec3d longest{};
    for (Edge const edge : loop) {
      if (Vec3d const image = map(mesh.vertices[edge.from] - origin); max_norm(image) > max_norm(longest))
        longest = image;
    }
    return longest;
  };
  Vec3d const chord = maximize([](Vec3d offset) { return offset; });
  Vec3d const normal = normalized(maximize([&](Vec3d offset) { return cross_accurate(chord, offset); }));
  return norm(maximize([&](Vec3d offset) { return dot(offset, normal) * normal; })) <=
         get_plane_tolerance(mesh, make_bounding_box(origin, origin + chord));
}

/// Caps in the faces of the mesh's box. Face 2 * axis + side has the corners whose bit `axis` is `side`, and
/// the corners are the last eight vertices of the mesh.
class BoxCaps {
 public:
  explicit BoxCaps(HostMesh const& mesh) : mesh_(mesh), tolerance_(get_plane_tolerance(mesh, mesh.box)) {}

  bool is_empty() const { return touched_faces_ == 0; }

  /// Returns false, and adds nothing, unless every edge of the loop lies in a face.
  bool add_loop(std::span<Edge const> loop) {
    auto const get_faces = [&](Edge edge) { return find_faces(edge.from) & find_faces(edge.to); };
    if (std::any_of(loop.begin(), loop.end(), [&](Edge edge) { return get_faces(edge) == 0; })) return false;
    int previous = countr_zero_builtin(get_faces(loop.back()));
    for (Edge const edge : loop) {
      int const face = countr_zero_builtin(get_faces(edge));
      touched_faces_ |= get_faces(edge);
      outlines_[face].push_back({edge.to, edge.from});
      if (face / 2 != previous / 2) {  // The loop crosses an edge of the box.
        auto const [low, axis, direction] = get_box_edge(face, previous);
        outlines_[face].push_back({edge.from, get_vertex(low | 1 << axis)});
        outlines_[previous].push_back({get_vertex(low | 1 << axis), edge.from});
        jumps_[low][axis] += direction;
      }
      previous = face;
    }
    return true;
  }

  /// The loops divide the faces of the box into two regions. This caps the one behind the surface, unless
  /// only the other one lies within faces that the loops touch, as for a symmetry cut of a model that is
  /// inside out.
  std::vector<TriangleIndices> make_caps(double open_volume, Vec3d apex) const {
    Vec3d const size = mesh_.box.extent();
    double const fraction =
        (open_volume + sum_cone_volumes(mesh_, cover_faces(0), apex)) / (size.x * size.y * size.z);
    double const margin = 6 * tolerance_ / min(min(size.x, size.y), size.z);
    int const positive = static_cast<int>(std::floor(1 + margin - fraction));
    int const negative = static_cast<int>(std::ceil(-1 - margin - fraction));
    return cover_faces(covers_untouched(positive) && !covers_untouched(negative) ? negative : positive);
  }

 private:
  struct BoxEdge {
    int low, axis;
    int direction;  ///< +1 if the outline of the first face, counterclockwise from outside, ascends along it
  };

  static BoxEdge get_box_edge(int face, int other) {
    int const i = face / 2;
    int const j = other / 2;
    return {(face % 2) << i | (other % 2) << j, 3 - i - j,
            (j == (i + 1) % 3) == (face % 2 == other % 2) ? 1 : -1};
  }

  int get_vertex(int corner) const { return static_cast<int>(mesh_.vertices.size()) - 8 + corner; }

  unsigned find_faces(int vertex) const {
    unsigned faces = 0;
    for (int axis = 0; axis < 3; ++axis) {
      double const below = mesh_.vertices[vertex][axis] - mesh_.box.low[axis];
      double const above = mesh_.box.high[axis] - mesh_.vertices[vertex][axis];
      if (min(below, above) <= min(tolerance_, (below + above) / 4))
        faces |= 1U << (2 * axis + int{above < below});
    }
    return faces;
  }

  /// The number of times that the caps cover a corner, if they cover corner 0 `base` times.
  int get_coverage(int corner, int base) const {
    for (int axis = 0; axis < 3; ++axis)
      base += (corner >> axis & 1) * jumps_[corner & ((1 << axis) - 1)][axis];
    return base;
  }

  bool covers_untouched(int base) const {
    for (int face = 0; face < 6; ++face) {
      if ((touched_faces_ >> face & 1) == 0 && get_coverage((face % 2) << face / 2, base) != 0) return true;
    }
    return false;
  }

  std::vector<TriangleIndices> cover_faces(int base) const {
    std::vector<TriangleIndices> caps;
    for (int face = 0; face < 6; ++face) {
      std::vector<Edge> outline = outlines_[face];
      for (int other = 0; other < 6; ++other) {
        if (other / 2 == face / 2) continue;
        auto const [low, axis, direction] = get_box_edge(face, other);
        int const count = direction * get_coverage(low, base);
        int const from = get_vertex(low);
        int const to = get_vertex(low | 1 << axis);
        outline.insert(outline.end(), static_cast<std::size_t>(std::abs(count)),
                       count > 0 ? Edge{from, to} : Edge{to, from});
      }
      for (TriangleIndices const cap : find_loops(outline).caps) caps.push_back(cap);
    }
    return caps;
  }

  HostMesh const& mesh_;
  double tolerance_;
  unsigned touched_faces_ = 0;
  std::vector<Edge> outlines_[6];
  int jumps_[8][3]{};  ///< the change in coverage from a corner to the next along each axis
};

/// The edges that remain once opposite ones cancel.
inline std::vector<Edge> cancel_edges(std::vector<Edge> const& edges) {
  std::vector<EdgeUse> uses;
  uses.reserve(edges.size());
  for (auto const [from, to] : edges) uses.push_back({{min(from, to), max(from, to)}, 0, from > to});
  std::vector<Edge> remaining;
  EdgeTable(std::move(uses)).for_each_edge([&](EdgeUses same) {
    int const count = sum_uses(same, [](int) { return 1; });
    int const from = same[0].from;
    int const to = same[0].to;
    remaining.insert(remaining.end(), static_cast<std::size_t>(std::abs(count)),
                     count > 0 ? Edge{from, to} : Edge{to, from});
  });
  return remaining;
}

inline void cap_loops(HostMesh const& mesh, std::vector<Edge> const& boundary, Vec3d apex,
                      ClosedChain& chain) {
  std::vector<Edge> const edges = find_loops(cancel_edges(boundary)).edges;
  BoxCaps box_caps(mesh);
  for (std::size_t begin = 0, end = 0; begin < edges.size(); begin = end) {
    while (edges[end++].to != edges[begin].from) continue;
    std::span<Edge const> const loop(&edges[begin], end - begin);
    if (is_planar(mesh, loop)) {
      triangulate_loop(loop.data(), loop.size(), chain.caps);
    } else if (!box_caps.add_loop(loop)) {
      chain.holes.insert(chain.holes.end(), loop.begin(), loop.end());
    }
  }
  for (TriangleIndices& cap : chain.caps) cap = reverse_triangle(cap);
  if (!box_caps.is_empty()) {
    for (auto const cap : box_caps.make_caps(chain.volume + sum_cone_volumes(mesh, chain.caps, apex), apex))
      chain.caps.push_back(cap);
  }
  chain.volume += sum_cone_volumes(mesh, chain.caps, apex);
  for (auto const [a, b, c] : chain.caps)
    chain.box.include(make_bounding_box(mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]));
}

/// The junctions of the patches must cancel.
inline ClosedChain close_chain(HostMesh const& mesh, Patches const& patches,
                               std::span<SignedPatch const> terms) {
  ClosedChain chain;
  std::vector<Edge> boundary;
  Vec3d moment{};
  for (auto const [index, sign] : terms) {
    Patch const& patch = patches.patches[index];
    chain.box.include(patch.box);
    chain.area += patch.area;
    moment += patch.area_moment;
    for (Edge const edge : patch.boundary) boundary.push_back(sign > 0 ? edge : Edge{edge.to, edge.from});
  }
  if (chain.area == 0) return chain;
  Vec3d const centroid = moment / chain.area;
  for (auto const [index, sign] : terms) chain.volume += sign * patches.patches[index].get_volume(centroid);
  if (!boundary.empty()) cap_loops(mesh, boundary, centroid, chain);
  if (abs(chain.volume) <= chain.area * mesh.get_tolerance(chain.box) / 2) chain.volume = 0;
  return chain;
}

}  // namespace geokos::impl
