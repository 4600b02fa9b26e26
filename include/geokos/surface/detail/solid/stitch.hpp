#pragma once

#include <map>
#include <numeric>

#include <geokos/surface/detail/solid/host_mesh.hpp>
#include <geokos/surface/detail/solid/point_tree.hpp>
#include <geokos/topology/detail/loops.hpp>
#include <geokos/topology/detail/orientation_repair.hpp>

// Stitching makes edges match where a surface has T-junctions or cracks. It moves no triangle: it replaces
// each edge by a path, and the slivers between the two close the gap.

namespace geokos::impl {

using EdgeUses = std::span<EdgeUse const>;

/// The number of times that the faces of an edge traverse it forward, less backward, each with its
/// `get_weight(face)`.
template <class GetWeight>
int sum_uses(EdgeUses uses, GetWeight const& get_weight) {
  int sum = 0;
  for (EdgeUse const& use : uses) sum += use.is_reversed ? -get_weight(use.face) : get_weight(use.face);
  return sum;
}

/// Merges nearby vertices, and finds the remaining ones along edges.
class VertexSnapper {
 public:
  /// Two vertices merge if each is within the other's radius. A vertex with a negative radius takes no part.
  VertexSnapper(HostMesh const& mesh, std::vector<double> radii)
      : mesh_(mesh), radii_(std::move(radii)), clusters_(radii_.size()), tree_(list_vertices()) {
    auto const items = list_vertices();
    remaining_visits_ = (1 << 20) + 256 * std::ssize(items);
    for (PointTree::Item const item : items) {
      for_each_near(item.point, item.point, radii_[item.index], [&](PointTree::Item other) {
        if (max_norm(other.point - item.point) <= min(radii_[item.index], radii_[other.index]))
          clusters_.unite(item.index, other.index);
      });
    }
  }

  /// Whether the radii hold so many vertices that the searches have stopped.
  bool is_saturated() const { return remaining_visits_ <= 0; }

  int snap(int vertex) { return clusters_.find_root(vertex).index; }

  /// The snapped ends of an edge and, in order between them, the snapped vertices within `radius` of it.
  std::vector<int> find_path(Edge edge, double radius) {
    int const from = snap(edge.from);
    int const to = snap(edge.to);
    Vec3d const start = mesh_.vertices[from];
    Vec3d const step = mesh_.vertices[to] - start;
    std::vector<std::pair<double, int>> stops;
    auto const add_stop = [&](PointTree::Item item) {
      double const t = dot(item.point - start, step) / squared_norm(step);
      if (t > 0 && t < 1 && item.index != to && max_norm(item.point - start - t * step) <= radius &&
          snap(item.index) == item.index)
        stops.emplace_back(t, item.index);
    };
    if (radius >= 0 && from != to) for_each_near(start, mesh_.vertices[to], radius, add_stop);
    if (stops.empty() && Edge{from, to} == edge) return {};
    std::sort(stops.begin(), stops.end());
    std::vector<int> path{from};
    for (auto const& stop : stops) path.push_back(stop.second);
    if (to != from) path.push_back(to);
    return path;
  }

 private:
  template <class Visit>
  void for_each_near(Vec3d from, Vec3d to, double radius, Visit const& visit) {
    if (is_saturated()) return;
    tree_.for_each_near(from, to, radius, [&](PointTree::Item item) {
      --remaining_visits_;
      visit(item);
    });
  }

  std::vector<PointTree::Item> list_vertices() const {
    std::vector<PointTree::Item> items;
    for (int vertex = 0; vertex < std::ssize(radii_); ++vertex) {
      if (radii_[vertex] >= 0) items.push_back({mesh_.vertices[vertex], vertex});
    }
    return items;
  }

  HostMesh const& mesh_;
  std::vector<double> radii_;
  UnionFind clusters_;
  PointTree tree_;
  Index remaining_visits_ = 0;
};

/// The edges that one round of stitching has replaced.
class Seams {
 public:
  Seams() = default;

  /// Replaces the edges of `table` by their paths. `get_radius(uses)` is negative for an edge that must not
  /// be split.
  template <class GetRadius>
  Seams(EdgeTable<EdgeUse>& table, VertexSnapper& snapper, GetRadius const& get_radius) {
    std::vector<EdgeUse> stitched;
    stitched.reserve(table.entries.size());
    table.for_each_edge([&](EdgeUses uses) {
      std::vector<int> path = snapper.find_path(uses[0], get_radius(uses));
      if (path.empty()) {
        stitched.insert(stitched.end(), uses.begin(), uses.end());
        return;
      }
      for (std::size_t i = 1; i < path.size(); ++i) {
        Edge const edge{min(path[i - 1], path[i]), max(path[i - 1], path[i])};
        for (EdgeUse const& use : uses)
          stitched.push_back({edge, use.face, use.is_reversed != (path[i - 1] > path[i])});
      }
      seams_.push_back({{uses.begin(), uses.end()}, std::move(path)});
    });
    if (!seams_.empty()) table = EdgeTable(std::move(stitched));
  }

  /// Calls `visit(triangle, weight, label)` with the triangles that turn the boundary of the weighted faces
  /// into that of their paths. Those of faces with the same label are combined.
  template <class Visit>
  void for_each_sliver(std::vector<int> const& weights, std::vector<int> const& labels,
                       Visit const& visit) const {
    std::vector<TriangleIndices> slivers;
    for (auto const& [uses, path] : seams_) {
      std::map<int, int> sums;  // by label
      for (EdgeUse const& use : uses)
        sums[labels[use.face]] += use.is_reversed ? -weights[use.face] : weights[use.face];
      std::vector<Edge> ring{{uses[0].from, path.front()}};
      for (std::size_t i = 0; i < path.size(); ++i)
        ring.push_back({path[i], i + 1 < path.size() ? path[i + 1] : uses[0].to});
      ring.push_back({uses[0].to, uses[0].from});
      std::erase_if(ring, [](Edge edge) { return edge.from == edge.to; });
      slivers.clear();
      triangulate_loop(ring.data(), ring.size(), slivers);
      for (auto const [label, weight] : sums) {
        if (weight == 0) continue;
        for (TriangleIndices const sliver : slivers) visit(sliver, weight, label);
      }
    }
  }

  bool is_empty() const { return seams_.empty(); }

  /// The largest distance from a sliver to its edge.
  double measure_width(HostMesh const& mesh) const {
    double width = 0;
    for (auto const& [uses, path] : seams_) {
      Vec3d const from = mesh.vertices[uses[0].from];
      Vec3d const step = mesh.vertices[uses[0].to] - from;
      for (int const vertex : path) {
        Vec3d const offset = mesh.vertices[vertex] - from;
        width =
            max(width, norm(offset - step * std::clamp(dot(offset, step) / squared_norm(step), 0.0, 1.0)));
      }
    }
    return width;
  }

  /// Whether most edges of the paths are shared with another face in `table`.
  bool are_matched(EdgeTable<EdgeUse> const& table) const {
    Index balance = 0;
    for (Seam const& seam : seams_) {
      for (std::size_t i = 1; i < seam.path.size(); ++i) {
        Edge const edge{min(seam.path[i - 1], seam.path[i]), max(seam.path[i - 1], seam.path[i])};
        auto const first = std::lower_bound(table.entries.begin(), table.entries.end(), edge);
        balance += first + 1 != table.entries.end() && first[1] == edge ? 1 : -1;
      }
    }
    return balance > 0;
  }

  /// Each face, with each vertex of its paths.
  EdgeTable<Edge> list_path_vertices() const {
    std::vector<Edge> pairs;
    for (auto const& [uses, path] : seams_) {
      for (EdgeUse const& use : uses) {
        for (int const vertex : path) pairs.push_back({use.face, vertex});
      }
    }
    return EdgeTable(std::move(pairs));
  }

 private:
  struct Seam {
    std::vector<EdgeUse> uses;
    std::vector<int> path;
  };

  std::vector<Seam> seams_;
};

/// The edges of a mesh after both rounds of stitching.
struct StitchedEdges {
  EdgeTable<EdgeUse> table;
  bool has_snapped = false;                           ///< whether the triangles of the mesh have changed
  Seams t_junctions;                                  ///< within the tolerance
  Seams cracks;                                       ///< wider than the tolerance
  std::optional<std::vector<TrianglePair>> contacts;  ///< before stitching
};

/// Welds, within the tolerance, the vertices of the edges that are unmatched or whose faces touch others, and
/// splits those edges at them. Where two parts touch, an edge can match one of the other part by chance.
inline void stitch_t_junctions(HostMesh& mesh, StitchedEdges& edges,
                               std::vector<TrianglePair> const& contacts) {
  std::vector<bool> has_contact(mesh.triangles.size());
  for (auto const [first, second] : contacts) {
    has_contact[first] = true;
    has_contact[second] = true;
  }
  auto const get_radius = [&](EdgeUses uses) {
    bool const is_settled = !has_contact[uses[0].face] && sum_uses(uses, [](int) { return 1; }) == 0;
    return is_settled ? -1 : mesh.get_tolerance(uses[0].face);
  };
  std::vector<double> radii(mesh.vertices.size(), -1);
  edges.table.for_each_edge([&](EdgeUses uses) {
    double const radius = get_radius(uses);
    for (int const vertex : {uses[0].from, uses[0].to}) radii[vertex] = max(radii[vertex], radius);
  });
  if (*std::max_element(radii.begin(), radii.end()) < 0) return;
  VertexSnapper snapper(mesh, std::move(radii));
  for (TriangleIndices& triangle : mesh.triangles) {
    TriangleIndices const snapped{snapper.snap(triangle.x), snapper.snap(triangle.y),
                                  snapper.snap(triangle.z)};
    edges.has_snapped |= std::exchange(triangle, snapped) != snapped;
  }
  if (edges.has_snapped) edges.table = build_edge_table(mesh.triangles);
  edges.t_junctions = Seams(edges.table, snapper, get_radius);
}

/// Joins boundary edges across gaps that are narrow beside the edges and the heights of their triangles. It
/// joins none if they mostly find no partner, as in a random soup.
inline void stitch_cracks(HostMesh const& mesh, StitchedEdges& edges) {
  auto const get_radius = [&](EdgeUses uses) {
    if (uses.size() != 1) return -1.0;
    auto const corners = mesh.get_corners(uses[0].face);
    Vec3d const step = mesh.vertices[uses[0].to] - mesh.vertices[uses[0].from];
    double height = 0;
    for (int k = 0; k < 3; ++k)
      height = max(height, norm(cross(corners[k] - mesh.vertices[uses[0].from], normalized(step))));
    return min(norm(step), height) / 4;
  };
  std::vector<double> radii(mesh.vertices.size(), -1);
  bool is_closed = true;
  edges.table.for_each_edge([&](EdgeUses uses) {
    double const radius = get_radius(uses);
    if (radius < 0) return;
    is_closed = false;
    for (int const vertex : {uses[0].from, uses[0].to})
      radii[vertex] = radii[vertex] < 0 ? radius : min(radii[vertex], radius);
  });
  if (is_closed) return;
  VertexSnapper snapper(mesh, std::move(radii));
  EdgeTable<EdgeUse> table = edges.table;
  Seams cracks(table, snapper, get_radius);
  if (snapper.is_saturated() || !cracks.are_matched(table)) return;
  edges.table = std::move(table);
  edges.cracks = std::move(cracks);
}

/// `list_contacts()` returns those of the mesh. A soup does not need them, and may have very many.
template <class ListContacts>
StitchedEdges stitch_edges(HostMesh& mesh, ListContacts const& list_contacts) {
  StitchedEdges edges{build_edge_table(mesh.triangles), false, {}, {}, {}};
  bool has_neighbors = false;
  edges.table.for_each_edge([&](EdgeUses uses) { has_neighbors |= uses.size() == 2; });
  if (has_neighbors) edges.contacts = list_contacts();
  stitch_t_junctions(mesh, edges, edges.contacts.value_or(std::vector<TrianglePair>{}));
  stitch_cracks(mesh, edges);
  return edges;
}

}  // namespace geokos::impl
