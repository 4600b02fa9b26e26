#pragma once

#include <geokos/surface/detail/self_search.hpp>
#include <geokos/topology/detail/concurrent_union_find.hpp>

namespace geokos::impl {

/// The kernel of `is_embedded_component`. It unites the triangles that share an edge, and sets `*has_defect`
/// at an intersection or at an edge of more than two triangles.
struct EmbeddingCheck {
  SelfSearch<ProperIntersection, PairOrder::ascending> search;
  int triangle_count;
  ConcurrentUnionFind components;
  int* has_defect;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes lanes, Index first) const {
    if (lanes.any(static_cast<Mask>(load_relaxed(has_defect)))) return;
    SortedTriangle const* const triangles = search.mesh.triangles;
    PerLane<Lanes, int> keys;
    Mask active_mask = 0, collapsed_mask = 0;
    for (int lane = 0; lane < Lanes::per_thread; ++lane) {
      keys[lane] = static_cast<int>(min<Index>(first + lane, triangle_count - 1));
      active_mask |= Mask{first + lane < triangle_count} << lane;
      collapsed_mask |= Mask{is_collapsed(triangles[keys[lane]].corners)} << lane;
    }

    // The unions wait for the end of the search, so that the threads of a warp make them together.
    PerLane<Lanes, int> neighbors[3]{};
    Mask has_neighbor[3]{}, defect_mask = 0;
    auto const record_neighbor = [&](int other, Mask mask,
                                     PairEstimate const& estimate) GEOKOS_INLINE_LAMBDA {
      if (is_collapsed(triangles[other].corners)) return;
      for (int edge = 0; edge < 3; ++edge) {
        Mask const on_edge =
            mask & ~collapsed_mask & estimate.shares_corner[edge] & estimate.shares_corner[(edge + 1) % 3];
        defect_mask |= has_neighbor[edge] & on_edge;
        has_neighbor[edge] |= on_edge;
        for (int lane = 0; lane < Lanes::per_thread; ++lane)
          neighbors[edge][lane] = (on_edge & Mask{1} << lane) != 0 ? other : neighbors[edge][lane];
      }
    };
    search.find_pairs(lanes, keys, active_mask, [&](int, int) { defect_mask = 1; }, record_neighbor);

    if (defect_mask != 0) store_relaxed(has_defect, 1);
    for (int edge = 0; edge < 3; ++edge) {
      for_each_lane<Lanes>(has_neighbor[edge], [&](int lane) GEOKOS_INLINE_LAMBDA {
        components.unite(keys[lane], neighbors[edge][lane]);
      });
    }
  }
};

}  // namespace geokos::impl
