#pragma once

#include <geokos/core/detail/arena.hpp>
#include <geokos/core/detail/copy.hpp>
#include <geokos/math/orientation.hpp>
#include <geokos/topology/detail/orientation_repair.hpp>
#include <geokos/topology/surface_report.hpp>

namespace geokos::impl {

/// Welded polygons in CSR form, on the host.
struct HostPolygons {
  std::vector<Index> offsets;
  std::vector<int> corners;

  int size() const { return static_cast<int>(offsets.size()) - 1; }
  std::span<int const> operator[](int face) const {
    return {corners.data() + offsets[face], corners.data() + offsets[face + 1]};
  }
};

template <ExecutionSpace Exec, class Faces, class MemorySpace>
GEOKOS_LAUNCHER HostPolygons copy_welded_faces(Exec const& exec, Faces const& faces,
                                               ArrayView<int> representatives, Arena<MemorySpace>& arena) {
  auto const offsets = arena.template allocate_array<Index>(exec, faces.size() + 1);
  Index corner_count = 0;
  Kokkos::parallel_scan(
      "geokos::check_surface::scan", make_range(exec, faces.size() + 1),
      KOKKOS_LAMBDA(Index face, Index & next, bool is_final) {
        if (is_final) offsets(face) = next;
        if (face < faces.size()) next += faces.corners(face);
      },
      corner_count);
  auto const corners = arena.template allocate_array<int>(exec, corner_count);
  Kokkos::parallel_for(
      "geokos::check_surface::copy", make_range(exec, faces.size()), KOKKOS_LAMBDA(Index face) {
        for (int k = 0; k < faces.corners(face); ++k)
          corners(offsets(face) + k) = representatives(faces(face, k));
      });
  return {copy_to_host(exec, offsets), copy_to_host(exec, corners)};
}

/// Finds the zero-area faces and the flipped ones, from a fan triangulation of each.
inline void analyze_faces(std::vector<Vec3d> const& vertices, HostPolygons const& faces,
                          SurfaceReport& report) {
  std::vector<TriangleIndices> triangles;
  std::vector<int> source_faces;
  double extent = 0;
  for (int face = 0; face < faces.size(); ++face) {
    auto const corners = faces[face];
    Vec3d const first = vertices[corners[0]];
    Vec3d other = first;
    bool has_zero_area = true;
    for (std::size_t k = 1; k < corners.size(); ++k) {
      Vec3d const corner = vertices[corners[k]];
      has_zero_area = has_zero_area && is_collinear(corner, first, other);
      if (corner != first) other = corner;
      extent = max(extent, max_norm(corner - first));
      if (k > 1) triangles.push_back({corners[0], corners[k - 1], corners[k]});
    }
    source_faces.resize(triangles.size(), face);
    if (has_zero_area) report.zero_area_faces.push_back(face);
  }
  auto const repair = repair_orientation(vertices, triangles, get_scale(extent).factor);
  report.is_orientable = !repair.conflict;
  auto& flipped = report.flipped_faces;
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    if (repair.flipped[i] != 0 && (flipped.empty() || flipped.back() != source_faces[i]))
      flipped.push_back(source_faces[i]);
  }
}

/// Classifies the edges and counts the components. It reads `report.flipped_faces`.
inline void analyze_edges(HostPolygons const& faces, SurfaceReport& report) {
  std::vector<EdgeUse> all_uses;
  all_uses.reserve(faces.corners.size());
  for (int face = 0; face < faces.size(); ++face) append_edge_uses(faces[face], face, all_uses);
  std::vector<bool> is_flipped(faces.size()), has_edge(faces.size());
  for (int const face : report.flipped_faces) is_flipped[face] = true;
  UnionFind components(faces.size());
  EdgeTable(std::move(all_uses)).for_each_edge([&](std::span<EdgeUse const> uses) {
    int balance = 0;
    for (EdgeUse const& use : uses) {
      balance += use.is_reversed == is_flipped[use.face] ? 1 : -1;
      has_edge[use.face] = true;
      components.unite(uses[0].face, use.face);
    }
    if (balance != 0) report.is_closed = false;
    if (uses.size() == 1) report.boundary_edges.push_back({uses[0].from, uses[0].to});
    if (uses.size() > 2) report.non_manifold_edges.push_back({uses[0].from, uses[0].to});
  });
  for (int face = 0; face < faces.size(); ++face)
    report.components += int{has_edge[face] && components.find_root(face).index == face};
}

inline std::vector<int> find_repeated_faces(HostPolygons faces) {
  for (int face = 0; face < faces.size(); ++face)
    std::sort(faces.corners.begin() + faces.offsets[face], faces.corners.begin() + faces.offsets[face + 1]);
  auto const is_less = [&](int a, int b) { return std::ranges::lexicographical_compare(faces[a], faces[b]); };
  std::vector<int> order(faces.size()), repeated;
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), is_less);
  for (std::size_t i = 1; i < order.size(); ++i) {
    if (!is_less(order[i - 1], order[i])) repeated.push_back(order[i]);
  }
  std::sort(repeated.begin(), repeated.end());
  return repeated;
}

}  // namespace geokos::impl
