#pragma once

#include <array>
#include <optional>

#include <geokos/math/accurate.hpp>
#include <geokos/math/norm.hpp>
#include <geokos/topology/detail/edge_table.hpp>
#include <geokos/topology/detail/union_find.hpp>

// A component is a set of triangles connected through edges that exactly two of them share. The repair runs
// on the host, and only for a surface whose boundary shows inconsistently oriented neighbors.

namespace geokos::impl {

inline EdgeTable<EdgeUse> build_edge_table(std::vector<TriangleIndices> const& triangles) {
  std::vector<EdgeUse> uses;
  uses.reserve(3 * triangles.size());
  for (int face = 0; auto const [a, b, c] : triangles) append_edge_uses(std::array{a, b, c}, face++, uses);
  return EdgeTable(std::move(uses));
}

inline int get_opposite_vertex(std::vector<TriangleIndices> const& triangles, EdgeUse const& use) {
  auto const [a, b, c] = triangles[use.face];
  return a ^ b ^ c ^ use.from ^ use.to;
}

/// Unites the triangles of an edge, if it has exactly two. Returns false if no orientation suits both.
inline bool unite_neighbors(std::vector<TriangleIndices> const& triangles, std::span<EdgeUse const> uses,
                            UnionFind& components) {
  // Two copies of one triangle are not neighbors: flipping one would cancel both.
  if (uses.size() != 2 || get_opposite_vertex(triangles, uses[0]) == get_opposite_vertex(triangles, uses[1]))
    return true;
  return components.unite(uses[0].face, uses[1].face, uses[0].is_reversed == uses[1].is_reversed);
}

/// Twice the area of the triangle, after its edges are multiplied by `scale`.
KOKKOS_INLINE_FUNCTION double get_area_weight(Vec3d a, Vec3d b, Vec3d c, double scale) {
  Vec3d const normal = cross_accurate((b - a) * scale, (c - a) * scale);
  return sqrt(fused_dot(normal, normal));
}

inline double get_area_weight(std::vector<Vec3d> const& vertices, TriangleIndices triangle, double scale) {
  return get_area_weight(vertices[triangle.x], vertices[triangle.y], vertices[triangle.z], scale);
}

struct OrientationRepair {
  std::vector<std::uint8_t> flipped;           ///< for each triangle; all zero if there is a conflict
  std::optional<std::array<int, 2>> conflict;  ///< two neighbors in a non-orientable component
  std::vector<int> roots{};  ///< of the component of each triangle; empty if there is a conflict
};

/// Flips, in each component, the triangles that are opposite to the majority by area. In a tie, the
/// component's first triangle keeps its orientation. `triangles` are welded.
inline OrientationRepair repair_orientation(std::vector<Vec3d> const& vertices,
                                            std::vector<TriangleIndices> const& triangles,
                                            double inverse_unit) {
  OrientationRepair repair{std::vector<std::uint8_t>(triangles.size()), {}};
  UnionFind components(triangles.size());
  build_edge_table(triangles).for_each_edge([&](std::span<EdgeUse const> uses) {
    if (!repair.conflict && !unite_neighbors(triangles, uses, components))
      repair.conflict = {min(uses[0].face, uses[1].face), max(uses[0].face, uses[1].face)};
  });
  if (repair.conflict) return repair;

  std::vector<std::array<double, 2>> areas(triangles.size());  // by root, and then by parity
  for (int i = 0; i < std::ssize(triangles); ++i) {
    auto const [root, is_opposite] = components.find_root(i);
    areas[root][int{is_opposite}] += get_area_weight(vertices, triangles[i], inverse_unit);
  }
  for (int i = 0; i < std::ssize(triangles); ++i) {
    auto const [root, is_opposite] = components.find_root(i);
    repair.roots.push_back(root);
    repair.flipped[i] = is_opposite != (areas[root][1] > areas[root][0]);
  }
  return repair;
}

}  // namespace geokos::impl
