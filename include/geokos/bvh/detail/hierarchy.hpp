#pragma once

#include <geokos/bvh/detail/bvh.hpp>
#include <geokos/parallel/detail/spatial_order.hpp>

// The topology of a BVH: a linear BVH (LBVH) over Hilbert codes.

namespace geokos::impl {

/// Consecutive items in sorted order.
struct ItemRange {
  int first, count;
};

/// The items of the subtree at `node`.
KOKKOS_FORCEINLINE_FUNCTION ItemRange get_items(BvhNode<Aabb> const* nodes, int node) {
  NodeRef leftmost = nodes[node].ref;
  while (!leftmost.is_leaf()) leftmost = nodes[leftmost.first_child()].ref;
  return {leftmost.first_item(), nodes[node].bound.item_count};
}

/// The radix tree of the sorted codes. Inner node i has item i at one end of its range, and is computed
/// independently of the others (Karras, 2012).
class RadixTree {
 public:
  explicit RadixTree(SpatialOrder order) : order_(std::move(order)) {}

  /// Whether node i has too many items for a leaf. Only the direction in which it extends can pass the test.
  KOKKOS_FORCEINLINE_FUNCTION bool is_split(int i) const {
    auto const get_excess = [&](int direction) GEOKOS_INLINE_LAMBDA {
      return get_prefix(i, i + direction * NodeRef::max_leaf_size) - get_prefix(i, i - direction);
    };
    return max(get_excess(1), get_excess(-1)) > 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<ItemRange, 2> get_children(int i) const {
    int const direction = get_prefix(i, i + 1) > get_prefix(i, i - 1) ? 1 : -1;
    int const end = i + direction * count_steps(i, direction, get_prefix(i, i - direction));
    int const last_left = i + direction * count_steps(i, direction, get_prefix(i, end)) + min(direction, 0);
    return {{{min(i, end), last_left + 1 - min(i, end)}, {last_left + 1, max(i, end) - last_left}}};
  }

 private:
  /// The length of the common prefix of two codes, each followed by its index; -1 if j is out of range.
  KOKKOS_FORCEINLINE_FUNCTION int get_prefix(int i, int j) const {
    if (j < 0 || j >= order_.count) return -1;
    for (int digit = 0; digit < HilbertCurve::max_digits && digit < order_.digit_count; ++digit) {
      auto const difference = static_cast<unsigned>(order_.codes[digit](i) ^ order_.codes[digit](j));
      if (difference != 0) return 32 * digit + countl_zero_builtin(difference);
    }
    return 32 * HilbertCurve::max_digits + countl_zero_builtin(static_cast<unsigned>(i ^ j));
  }

  /// The number of items from i in `direction` that share more than `prefix` bits with it.
  KOKKOS_FORCEINLINE_FUNCTION int count_steps(int i, int direction, int prefix) const {
    int step = NodeRef::max_leaf_size;
    while (get_prefix(i, i + direction * step) > prefix) step *= 2;
    int steps = 0;
    for (step /= 2; step > 0; step /= 2)
      steps += get_prefix(i, i + direction * (steps + step)) > prefix ? step : 0;
    return steps;
  }

  SpatialOrder order_;
};

/// The node count for one or more items. Sets `ranks(i)` to split radix node i's rank, or to -1 if not split.
template <ExecutionSpace Exec>
GEOKOS_PRECOMPILED GEOKOS_LAUNCHER int count_nodes(Exec const& exec, SpatialOrder const& order,
                                                   ArrayView<int> ranks) {
  RadixTree const radix(order);
  int split_count = 0;
  Kokkos::parallel_scan(
      "geokos::Bvh::count", make_range(exec, order.count - 1),
      KOKKOS_LAMBDA(int i, int& sum, bool is_final) {
        int const is_split = int{radix.is_split(i)};
        if (is_final) ranks(i) = sum | (is_split - 1);
        sum += is_split;
      },
      split_count);
  return 2 + 2 * split_count;
}

/// Sets the references and the item counts of the nodes, from the `ranks` of `count_nodes`.
template <ExecutionSpace Exec>
GEOKOS_PRECOMPILED GEOKOS_LAUNCHER void link_nodes(Exec const& exec, SpatialOrder const& order,
                                                   ArrayView<int> ranks, BvhNode<Aabb>* nodes) {
  RadixTree const radix(order);
  int const count = order.count;
  Kokkos::parallel_for(
      "geokos::Bvh::link", make_range(exec, max(count - 1, 1)), KOKKOS_LAMBDA(int i) {
        auto const set_node = [&](int node, ItemRange items, int radix_node) {
          nodes[node].bound = {{}, items.count, 0};
          nodes[node].ref = items.count <= NodeRef::max_leaf_size
                                ? NodeRef::to_items(items.first, items.count)
                                : NodeRef::to_children(2 + 2 * ranks(radix_node));
        };
        if (i == 0) set_node(root_node, {0, count}, 0);
        if (count <= NodeRef::max_leaf_size || ranks(i) < 0) return;
        auto const children = radix.get_children(i);
        set_node(2 + 2 * ranks(i), children[0], children[1].first - 1);
        set_node(3 + 2 * ranks(i), children[1], children[1].first);
      });
}

}  // namespace geokos::impl
