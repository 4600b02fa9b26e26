#pragma once

#include <geokos/bvh/detail/aabb.hpp>
#include <geokos/core/detail/fetch.hpp>
#include <geokos/parallel/detail/hilbert_curve.hpp>

namespace geokos::impl {

/// The contents of a node: two adjacent child nodes, or a leaf of consecutive items.
class NodeRef {
  static constexpr int size_bits = 3;

 public:
  static constexpr int max_leaf_size = 1 << size_bits;
  static constexpr int max_items = 1 << (31 - size_bits);

  NodeRef() = default;
  KOKKOS_FORCEINLINE_FUNCTION static NodeRef to_children(int first) { return NodeRef(first); }
  KOKKOS_FORCEINLINE_FUNCTION static NodeRef to_items(int first, int count) {
    return NodeRef(~(first << size_bits | (count - 1)));
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_leaf() const { return bits_ < 0; }
  KOKKOS_FORCEINLINE_FUNCTION int first_child() const { return bits_; }
  KOKKOS_FORCEINLINE_FUNCTION int first_item() const { return ~bits_ >> size_bits; }
  KOKKOS_FORCEINLINE_FUNCTION int end_item() const {
    return first_item() + (~bits_ & (max_leaf_size - 1)) + 1;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION explicit NodeRef(int bits) : bits_(bits) {}

  int bits_;
};

template <class Bound>
struct alignas(16) BvhNode {
  Bound bound;
  NodeRef ref;
};

/// Node 0 is unused, so that siblings share an aligned pair of cache lines.
inline constexpr int root_node = 1;

/// Each level splits on a later bit of the item's code followed by its sorted index, so no BVH is deeper.
inline constexpr int max_bvh_depth = HilbertCurve::max_digits * HilbertCurve::digit_bits + 31;

/// A binary bounding volume hierarchy (BVH) over items that are stored in leaf order. It does not own its
/// nodes.
template <class Bound>
struct Bvh {
  BvhNode<Bound> const* nodes = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION bool is_empty() const { return nodes == nullptr; }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_children(NodeRef ref) const {
    BvhNode<Bound> const* const children = nodes + max(ref.first_child(), 0);
    prefetch(children);
    if constexpr (sizeof(BvhNode<Bound>) > 32) prefetch(children + 1);
  }
};

/// An AABB tree, and an OBB tree with the same topology. `Bound` is `Obb` or extends it.
template <class Bound>
struct BvhPair {
  Bvh<Aabb> aabbs;
  Bvh<Bound> obbs;
  int node_count = 0;
};

}  // namespace geokos::impl
