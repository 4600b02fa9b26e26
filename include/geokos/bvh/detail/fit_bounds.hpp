#pragma once

#include <geokos/bvh/detail/hierarchy.hpp>
#include <geokos/bvh/detail/principal_axes.hpp>
#include <geokos/bvh/detail/traversal.hpp>

// Bounds are fitted in tiers, from the smallest nodes up. The parts of a node are its items in the first
// tier, and otherwise its largest descendants from earlier tiers. That is tighter than merging two children
// at every level, and needs no atomics. `fit(lanes, first, active_mask, parts)` fits node `first + lane` for
// each lane.

namespace geokos::impl {

/// Fits the AABB and the OBB of a node. `shapes[sorted_index]` is an array of the vertices of an item.
template <class Bound, class Shapes>
struct FitNode {
  static constexpr int first_tier = 2 * NodeRef::max_leaf_size;

  BvhNode<Aabb>* aabbs;
  BvhNode<Bound>* obbs;
  Shapes shapes;

  template <class Lanes, class Parts>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes, int first, Mask active_mask, Parts const& parts) const {
    PerLane<Lanes, Box<float>> boxes;
    Covariances<Lanes> covariances;
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      Moments moments;
      parts(first + lane, [&](auto part) GEOKOS_INLINE_LAMBDA { add_part(moments, part); });
      boxes[lane] = moments.get_box();
      covariances.set(lane, moments.get_covariance());
    });
    auto const axes = covariances.get_axes();
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      int const node = first + lane;
      auto const for_each_part = [&](auto& visit) GEOKOS_INLINE_LAMBDA {
        parts(node, [&](auto part) GEOKOS_INLINE_LAMBDA { visit_part(visit, part); });
      };
      Bound const bound = Bound::enclose(for_each_part, boxes[lane], axes[lane]);
      obbs[node] = {bound, aabbs[node].ref};
      aabbs[node].bound.set(boxes[lane], 2 * bound.half);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_part(Moments& moments, ItemRange items) const {
    moments.start_at(shapes[items.first][0]);
    visit_part(moments, items);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_part(Moments& moments, int node) const {
    moments.add(aabbs[node].bound.to_box(), obbs[node].bound.frame, obbs[node].bound.half);
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void visit_part(Visit& visit, ItemRange items) const {
    for (int item = 0; item < items.count; ++item) visit(shapes[items.first + item]);
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void visit_part(Visit& visit, int node) const {
    visit(obbs[node].bound);
  }
};

/// Fits a node of a BVH without OBBs. `get_box(sorted_index)` is the box of an item.
template <class GetBox>
struct FitNode<Aabb, GetBox> {
  static constexpr int first_tier = NodeRef::max_leaf_size;

  BvhNode<Aabb>*aabbs, *no_obbs;
  GetBox get_box;

  template <class Lanes, class Parts>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes, int first, Mask active_mask, Parts const& parts) const {
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      Box<float> box;
      parts(first + lane, [&]<class Part>(Part part) GEOKOS_INLINE_LAMBDA {
        if constexpr (std::same_as<Part, ItemRange>) {
          for (int item = 0; item < part.count; ++item) box.include(get_box(part.first + item));
        } else {
          box.include(aabbs[part].bound.to_box());
        }
      });
      aabbs[first + lane].bound.set(box);
    });
  }
};

/// Fits the nodes whose item count is in (`fitted_count`, `max_count`].
template <class Fit, bool IsFirstTier>
struct FitTier {
  Fit fit;
  int node_count;
  Index fitted_count, max_count;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes lanes, Index slot) const {
    int const first = root_node + static_cast<int>(slot);
    Mask active_mask = 0;
    for (int lane = 0; lane < min(+Lanes::per_thread, node_count - first); ++lane) {
      int const count = fit.aabbs[first + lane].bound.item_count;
      active_mask |= (Mask{count > fitted_count} & Mask{count <= max_count}) << lane;
    }
    auto const parts = [&](int node, auto const& visit) GEOKOS_INLINE_LAMBDA { for_each_part(node, visit); };
    if (active_mask != 0) fit(lanes, first, active_mask, parts);
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_part(int node, Visit const& visit) const {
    BvhNode<Aabb> const* const nodes = fit.aabbs;
    if constexpr (IsFirstTier) {
      visit(get_items(nodes, node));
    } else {
      auto const is_unfitted = [&](BvhNode<Aabb> const& descendant) GEOKOS_INLINE_LAMBDA {
        if (descendant.bound.item_count <= fitted_count) visit(static_cast<int>(&descendant - nodes));
        return descendant.bound.item_count > fitted_count;
      };
      traverse(Bvh<Aabb>{nodes}, is_unfitted, [](int, int) {}, node);
    }
  }
};

template <ExecutionSpace Exec, class Fit>
void fit_bounds(Exec const& exec, int node_count, int item_count, Fit const& fit) {
  constexpr int growth = 8;
  for_each_lane_group("geokos::Bvh::fit_items", exec, node_count - root_node,
                      FitTier<Fit, true>{fit, node_count, 0, Fit::first_tier});
  for (Index fitted_count = Fit::first_tier; fitted_count < item_count; fitted_count *= growth) {
    for_each_lane_group("geokos::Bvh::fit_nodes", exec, node_count - root_node,
                        FitTier<Fit, false>{fit, node_count, fitted_count, fitted_count * growth});
  }
}

}  // namespace geokos::impl
