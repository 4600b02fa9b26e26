#include <algorithm>

#include <geokos/io/to_view.hpp>

#include "distance_field.hpp"

namespace geokos::cli {
namespace {

/// The box of the nodes that the cells use.
Box<double> compute_cell_bounds(io::Mesh const& mesh) {
  Box<double> box;
  for (int const node : mesh.cells().nodes) box.include(mesh.nodes[node]);
  return box;
}

/// +1 for a counterclockwise polygon, and -1 for a clockwise one.
int get_orientation(io::Mesh const& mesh, std::span<int const> nodes) {
  auto const get_corner = [&](std::size_t k) { return mesh.nodes[nodes[k % nodes.size()]]; };
  // A simple polygon is convex at its lowest corner.
  auto const get_key = [&](int node) { return std::pair(mesh.nodes[node].x, mesh.nodes[node].y); };
  auto const lowest = static_cast<std::size_t>(std::ranges::min_element(nodes, {}, get_key) - nodes.begin());
  auto const find_distinct_corner = [&](std::size_t step) {
    std::size_t k = (lowest + step) % nodes.size();
    while (k != lowest && get_key(nodes[k]) == get_key(nodes[lowest])) k = (k + step) % nodes.size();
    return get_corner(k);
  };
  Vec3d const previous = find_distinct_corner(nodes.size() - 1);
  return impl::planar::orient({previous, get_corner(lowest)}, find_distinct_corner(1)) >= 0 ? 1 : -1;
}

/// The pairs of nodes at the edges that do not cancel between cells, each with its cell to the left.
std::vector<int> find_boundary_edges(io::Mesh const& mesh) {
  std::vector<std::array<int, 3>> edges;  // the lower node, the higher node, and the direction
  for (std::size_t cell = 0; cell < mesh.cells().size(); ++cell) {
    auto const nodes = mesh.cells()[cell];
    int const orientation = get_orientation(mesh, nodes);
    for (std::size_t k = 0; k < nodes.size(); ++k) {
      int const from = nodes[k], to = nodes[(k + 1) % nodes.size()];
      if (from != to)
        edges.push_back({std::min(from, to), std::max(from, to), from < to ? orientation : -orientation});
    }
  }
  std::ranges::sort(edges);
  std::vector<int> boundary;
  for (std::size_t i = 0; i < edges.size();) {
    int const low = edges[i][0], high = edges[i][1];
    int count = 0;
    for (; i < edges.size() && edges[i][0] == low && edges[i][1] == high; ++i) count += edges[i][2];
    for (; count != 0; count -= count > 0 ? 1 : -1)
      boundary.insert(boundary.end(), {count > 0 ? low : high, count > 0 ? high : low});
  }
  return boundary;
}

}  // namespace

BuiltCurve build_curve(io::Mesh const& mesh, std::vector<int> const& segments,
                       SurfaceOptions const& options) {
  Kokkos::DefaultExecutionSpace const exec;
  auto const nodes = io::to_view(exec, mesh.nodes, "nodes");
  auto const indices = io::to_view(exec, segments, "segments");
  Kokkos::View<int* [2], Kokkos::LayoutRight> const pairs(indices.data(), indices.size() / 2);
  Box<double> const box = compute_cell_bounds(mesh);
  Kokkos::Timer const timer;
  return {Curve(exec, Kokkos::subview(nodes, Kokkos::ALL, std::pair(0, 2)), pairs, options), box,
          timer.seconds()};
}

BuiltCurve build_curve(io::Mesh const& mesh, SurfaceOptions const& options) {
  Kokkos::Timer const timer;
  BuiltCurve built = build_curve(mesh, find_boundary_edges(mesh), options);
  built.build_seconds = timer.seconds();
  return built;
}

}  // namespace geokos::cli
