#pragma once

#include <geokos/bvh/detail/bvh.hpp>
#include <geokos/bvh/detail/error_bounds.hpp>
#include <geokos/parallel/detail/lanes.hpp>

// A traversal calls `visit_leaf(first, end)` with the sorted indices of the items in each leaf that it
// reaches. It descends in an inner loop, so that independent GPU threads reconverge at their leaves.

namespace geokos::impl {

/// Adapts `visit(item)` to a `visit_leaf`.
template <class Visit>
struct ForEachItem {
  Visit visit;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int first, int end) const {
    for (int item = first; item < end; ++item) visit(item);
  }
};

template <class Visit>
KOKKOS_FORCEINLINE_FUNCTION ForEachItem<Visit> for_each_item(Visit const& visit) {
  return {visit};
}

/// Depth-first traversal of the subtree at node `top`, which descends where `test(node)` is true.
///
/// With `LeafBatch` above 1, it lists up to that many leaves before it visits them, so that a GPU thread that
/// is far from its next leaf does not stall the warp at each one. `test` then gets a copy of the node, and
/// must not depend on the visits.
template <int LeafBatch = 1, class Bound, class Test, class VisitLeaf>
KOKKOS_FORCEINLINE_FUNCTION void traverse(Bvh<Bound> bvh, Test const& test, VisitLeaf const& visit_leaf,
                                          int top = root_node) {
  if (bvh.is_empty() || !test(bvh.nodes[top])) return;
  NodeRef stack[max_bvh_depth], leaves[LeafBatch];
  int depth = 0, leaf_count = 0;
  NodeRef ref = bvh.nodes[top].ref;
  bool has_node = true;

  auto const test_child = [&](int index, NodeRef& child) GEOKOS_INLINE_LAMBDA {
    if constexpr (LeafBatch == 1) {
      child = bvh.nodes[index].ref;
      return test(bvh.nodes[index]);
    } else {
      BvhNode<Bound> const& node = fetch(bvh.nodes[index]);
      child = node.ref;
      bool const passes = test(node);
      if (passes && child.is_leaf()) leaves[leaf_count++] = child;
      return passes && !child.is_leaf();
    }
  };
  do {
    while (has_node && !ref.is_leaf() && (LeafBatch == 1 || leaf_count + 2 <= LeafBatch)) {
      NodeRef left, right;
      bool const go_left = test_child(ref.first_child(), left);
      bool const go_right = test_child(ref.first_child() + 1, right);
      if (go_left && go_right) stack[depth++] = right;
      ref = go_left ? left : right;
      if (go_left || go_right) continue;
      has_node = depth > 0;
      if (has_node) ref = stack[--depth];
    }
    if (has_node && ref.is_leaf()) {
      leaves[leaf_count++] = ref;
      has_node = depth > 0;
      if (has_node) ref = stack[--depth];
    }
    while (leaf_count > 0) {
      NodeRef const leaf = leaves[--leaf_count];
      visit_leaf(leaf.first_item(), leaf.end_item());
    }
  } while (has_node);
}

/// Calls `visit(node)` for the disjoint subtrees that hold the leaf of `item` and all later leaves.
template <class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_subtree_from(Bvh<Aabb> bvh, int item, Visit const& visit) {
  for (int node = root_node, top = 0; top != node;) {
    NodeRef const ref = bvh.nodes[node].ref;
    if (item == 0 || ref.is_leaf()) {
      top = node;
    } else if (int const left_count = bvh.nodes[ref.first_child()].bound.item_count; item < left_count) {
      node = ref.first_child();
      top = node + 1;
    } else {
      node = ref.first_child() + 1;
      item -= left_count;
      continue;
    }
    visit(top);
  }
}

/// Packet traversal, nearer child first. `measure(bound)` gives each lane's distance to a node, and
/// `test_radius(distance)` the lanes whose search radius includes it. `visit_leaf` may shrink the radii.
template <class Lanes, class Bound, class Measure, class TestRadius, class VisitLeaf>
KOKKOS_FORCEINLINE_FUNCTION void traverse_nearest_first(Lanes lanes, Bvh<Bound> bvh, Measure const& measure,
                                                        TestRadius const& test_radius,
                                                        VisitLeaf const& visit_leaf) {
  using Float = typename Lanes::Float;
  if (bvh.is_empty()) return;
  struct alignas(2 * sizeof(float)) alignas(Float) Entry {
    Float distance;
    NodeRef ref;
  } stack[max_bvh_depth];
  int depth = 0;
  NodeRef ref = bvh.nodes[root_node].ref;
  auto const pop = [&]() GEOKOS_INLINE_LAMBDA {
    while (depth > 0) {
      Entry const next = stack[--depth];
      ref = next.ref;
      if (lanes.any(test_radius(next.distance))) return true;
    }
    return false;
  };
  // The first descent pushes a node at each level, and the first finite radius excludes most of them. A GPU's
  // threads cull those together; otherwise each would stall the warp later.
  bool is_culled = !Tuning::culls_stack;
  auto const cull_stack = [&]() GEOKOS_INLINE_LAMBDA {
    if (is_culled || lanes.any(test_radius(splat<Float>(unbounded_squared_radius)))) return;
    int const count = depth;
    depth = 0;
    is_culled = true;
    for (int i = 0; i < count; i += 4) {
      Entry const four[] = {stack[i], stack[min(i + 1, count - 1)], stack[min(i + 2, count - 1)],
                            stack[min(i + 3, count - 1)]};
      for (int k = 0; k < 4; ++k) {
        if (i + k < count && lanes.any(test_radius(four[k].distance))) stack[depth++] = four[k];
      }
    }
  };
  do {
    while (!ref.is_leaf()) {
      BvhNode<Bound> const& left_child = fetch(bvh.nodes[ref.first_child()]);
      BvhNode<Bound> const& right_child = fetch(bvh.nodes[ref.first_child() + 1]);
      NodeRef const left_ref = left_child.ref, right_ref = right_child.ref;
      if constexpr (Lanes::per_thread > 1 || sizeof(BvhNode<Bound>) <= 32) {  // A single query loses on OBBs.
        bvh.prefetch_children(left_ref);
        bvh.prefetch_children(right_ref);
      }
      Float const left = measure(left_child.bound), right = measure(right_child.bound);
      Mask const left_mask = test_radius(left), right_mask = test_radius(right);
      bool const go_left = lanes.any(left_mask), go_right = lanes.any(right_mask);
      if (go_left && go_right) {
        Mask const voters = left_mask | right_mask;
        bool const left_first = 2 * lanes.count(voters & not_greater(left, right)) > lanes.count(voters);
        stack[depth++] = {left_first ? right : left, left_first ? right_ref : left_ref};
        ref = left_first ? left_ref : right_ref;
      } else if (go_left || go_right) {
        ref = go_left ? left_ref : right_ref;
      } else if (!pop()) {
        return;
      }
    }
    visit_leaf(ref.first_item(), ref.end_item());
    cull_stack();
  } while (pop());
}

}  // namespace geokos::impl
