#pragma once

#include <geokos/bvh/detail/obb.hpp>
#include <geokos/surface/detail/triangle_bvh.hpp>

// The bounds of all triangles of a fan contain its hub, so they cannot separate those triangles.

namespace geokos::impl {

/// A vertex that all triangles of a subtree share.
struct alignas(8) FanHub {
  static constexpr int none = -1;

  int vertex = none;
  float radius = 0;  ///< a lower bound on its distance to their opposite edges, in BVH space
};

/// The hub of each inner node of a BVH.
struct FanHubs {
  ArrayView<FanHub> hubs;

  KOKKOS_FORCEINLINE_FUNCTION FanHub& operator[](NodeRef inner) const {
    return hubs(inner.first_child() / 2);
  }
};

KOKKOS_FORCEINLINE_FUNCTION int find_common_vertex(SortedTriangle const* triangles, ItemRange items) {
  TriangleIndices common = triangles[items.first].corners;
  int vertex = common.x;
  for (int i = 1; i < items.count && vertex != FanHub::none; ++i) {
    auto const [a, b, c] = fetch(triangles[items.first + i]).corners;
    for (int k = 0; k < 3; ++k)
      common[k] = common[k] == a || common[k] == b || common[k] == c ? common[k] : +FanHub::none;
    vertex = max(max(common.x, common.y), common.z);
  }
  return vertex;
}

/// A lower bound on the distance from a corner of a triangle to the opposite edge.
KOKKOS_FORCEINLINE_FUNCTION float bound_opposite_distance(SortedTriangles const& mesh, int sorted_index,
                                                          int vertex) {
  TriangleIndices const corners = mesh.triangles[sorted_index].get_oriented();
  int const k = corners.x == vertex ? 0 : corners.y == vertex ? 1 : 2;
  RoundedTriangle const& points = mesh.rounded[sorted_index];
  Vec3f const start = points[(k + 1) % 3] - points[k], edge = points[(k + 2) % 3] - points[(k + 1) % 3];
  float const t = clamp(-dot(start, edge) / (squared_norm(edge) + tiny_square), 0.0F, 1.0F);
  return fast_sqrt(squared_norm(start + edge * t)) - 2 * mesh.precomputed[sorted_index].error_bound;
}

template <ExecutionSpace Exec, class MemorySpace>
GEOKOS_LAUNCHER FanHubs find_fan_hubs(Exec const& exec, TriangleBvh<Obb> const& mesh,
                                      Arena<MemorySpace>& arena) {
  FanHubs const hubs{arena.template allocate_array<FanHub>(exec, mesh.node_count / 2)};
  Kokkos::parallel_for(
      "geokos::Surface::find_hubs", make_range(exec, max(mesh.node_count - root_node, 0)),
      KOKKOS_LAMBDA(int i) {
        BvhNode<Aabb> const& node = mesh.aabbs.nodes[root_node + i];
        if (node.ref.is_leaf()) return;
        ItemRange const items = get_items(mesh.aabbs.nodes, root_node + i);
        FanHub hub{find_common_vertex(mesh.triangles, items), huge_length};
        for (int k = 0; k < items.count && hub.vertex != FanHub::none; ++k)
          hub.radius = min(hub.radius, bound_opposite_distance(mesh, items.first + k, hub.vertex));
        hubs[node.ref] = hub;
      });
  return hubs;
}

}  // namespace geokos::impl
