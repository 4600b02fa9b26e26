#pragma once

#include <algorithm>
#include <span>

#include <geokos/bvh/detail/fit_bounds.hpp>
#include <geokos/mpi/detail/collective.hpp>

// Every rank holds the top-level BVH: a tree over a few bounds per rank, which selects the ranks to query.

namespace geokos::impl {

/// In place of the OBB, for a top-level BVH that needs only AABBs.
struct NoBound {};

/// The bounds of some of one rank's elements.
template <class Bound>
struct RankBound {
  Bound obb;
  Box<float> aabb;
  int rank;
};

struct RankLeaf {
  int rank, node;
};

/// Each leaf is one `RankBound`. Those of a rank fill a subtree, so a traversal visits them consecutively.
template <class Bound>
struct TopLevelBvh : BvhPair<Bound> {
  RankLeaf const* leaves = nullptr;
};

/// More bounds save messages, and cost memory on every rank.
inline int get_bounds_per_rank(Communicator const& communicator) {
  return clamp(65536 / communicator.size(), 8, 64);
}

/// Up to `max_count` nodes that cover a BVH, found by repeatedly splitting the one with the most items.
template <class Call, class Bound>
GEOKOS_LAUNCHER std::vector<RankBound<Bound>> find_rank_bounds(Call const& call, BvhPair<Bound> bvhs,
                                                               int max_count) {
  if (bvhs.aabbs.is_empty()) return {};
  auto const scope = call.scratch.open_scope();
  auto const bounds = allocate_scratch<RankBound<Bound>>(call, max_count);
  auto const cut = allocate_scratch<int>(call, max_count);
  int const rank = call.communicator.rank();
  int count = 0;
  Kokkos::parallel_reduce(
      "geokos::mpi::find_rank_bounds", make_range(call.exec, 1),
      KOKKOS_LAMBDA(int, int& size) {
        BvhNode<Aabb> const* const nodes = bvhs.aabbs.nodes;
        cut(0) = root_node;
        for (size = 1; size < max_count; ++size) {
          int largest = 0;
          for (int i = 1; i < size; ++i) {
            if (nodes[cut(i)].bound.item_count > nodes[cut(largest)].bound.item_count) largest = i;
          }
          NodeRef const ref = nodes[cut(largest)].ref;
          if (ref.is_leaf()) break;
          cut(largest) = ref.first_child();
          cut(size) = ref.first_child() + 1;
        }
        for (int i = 0; i < size; ++i) {
          Bound const obb = bvhs.obbs.is_empty() ? Bound{} : bvhs.obbs.nodes[cut(i)].bound;
          bounds(i) = {obb, nodes[cut(i)].bound.to_box(), rank};
        }
      },
      count);
  return copy_to_host(call.exec, bounds.data(), static_cast<std::size_t>(count));
}

/// Bounds in an array, as `Bound::enclose` takes them.
template <class Bound>
struct BoundList {
  Bound const* bounds;
  std::size_t count;

  template <class Visit>
  KOKKOS_INLINE_FUNCTION void operator()(Visit& visit) const {
    for (std::size_t i = 0; i < count; ++i) visit(bounds[i]);
  }
};

/// Builds the nodes on the host by median splits: first of the ranks, and then of the bounds of each.
template <class Bound>
struct TopLevelBvhBuilder {
  /// Consecutive entries of `input`.
  struct Range {
    int first, count;
    Box<float> box;
  };

  std::vector<RankBound<Bound>> const& input;
  std::vector<BvhNode<Aabb>> aabbs = decltype(aabbs)(root_node + 1);
  std::vector<BvhNode<Bound>> obbs = decltype(obbs)(root_node + 1);
  std::vector<RankLeaf> leaves = decltype(leaves)(input.size());

  /// Returns the OBBs that the parent should enclose. Several small ones give a tighter fit than one.
  std::vector<Bound> build(int node, std::span<Range> ranges) {
    Box<float> box;
    for (Range const& range : ranges) box.include(range.box);
    int const first = ranges[0].first, children = static_cast<int>(aabbs.size());
    std::vector<Range> entries;
    if (ranges.size() == 1) {
      for (int i = first; i < first + ranges[0].count; ++i) entries.push_back({i, 1, input[i].aabb});
      ranges = entries;
    }
    if (ranges.size() == 1) {
      leaves[first] = {input[first].rank, node};
      return {set_node(node, input[first].obb, box, NodeRef::to_items(first, 1))};
    }
    int const axis = find_largest_axis(box.extent());
    std::size_t const half = ranges.size() / 2;
    std::nth_element(
        ranges.begin(), ranges.begin() + std::ptrdiff_t(half), ranges.end(),
        [&](auto const& a, auto const& b) { return a.box.center()[axis] < b.box.center()[axis]; });
    aabbs.resize(children + 2);
    obbs.resize(children + 2);
    std::vector<Bound> parts = build(children, ranges.first(half));
    for (Bound const& part : build(children + 1, ranges.subspan(half))) parts.push_back(part);
    Bound obb{};
    if constexpr (!std::same_as<Bound, NoBound>) {
      Moments moments;
      for (Bound const& part : parts) moments.add(box, part.frame, part.half);
      auto const [x, y, z] = compute_principal_axes(moments.get_covariance());
      obb = Bound::enclose(BoundList<Bound>{parts.data(), parts.size()}, box, Frame::from_axes(x, y, z));
    }
    set_node(node, obb, box, NodeRef::to_children(children));
    return parts.size() < 16 ? parts : std::vector<Bound>{obb};
  }

  Bound set_node(int node, Bound const& obb, Box<float> const& box, NodeRef ref) {
    aabbs[node].bound.set(box, box.extent());
    aabbs[node].ref = ref;
    obbs[node] = {obb, ref};
    return obb;
  }
};

/// `bounds` are sorted by rank. The nodes of the result are in `storage`.
template <ExecutionSpace Exec, class Bound, class MemorySpace>
TopLevelBvh<Bound> build_top_level_bvh(Exec const& exec, std::vector<RankBound<Bound>> const& bounds,
                                       Arena<MemorySpace>& storage) {
  if (bounds.empty()) return {};
  std::vector<typename TopLevelBvhBuilder<Bound>::Range> ranks;
  for (int i = 0; i < std::ssize(bounds); ++i) {
    if (i == 0 || bounds[i].rank != bounds[i - 1].rank) ranks.push_back({i, 0, {}});
    ++ranks.back().count;
    ranks.back().box.include(bounds[i].aabb);
  }
  TopLevelBvhBuilder<Bound> host{bounds};
  host.build(root_node, ranks);
  auto const [aabbs, obbs, leaves] =
      storage.template allocate_arrays<BvhNode<Aabb>, BvhNode<Bound>, RankLeaf>(
          exec, std::ssize(host.aabbs), std::ssize(host.obbs), std::ssize(host.leaves));
  copy_from_host(exec, host.aabbs, aabbs.data());
  copy_from_host(exec, host.obbs, obbs.data());
  copy_from_host(exec, host.leaves, leaves.data());
  return {{{aabbs.data()}, {obbs.data()}}, leaves.data()};
}

/// Calls `visit(mask, rank)` once for each rank, with the lanes that pass the test of any of its bounds.
/// `test(bound)` returns the lanes that pass at a node of `bvh`, which is `top.aabbs` or `top.obbs`.
template <class Obbs, class Bound, class Test, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_rank(TopLevelBvh<Obbs> const& top, Bvh<Bound> bvh, Test const& test,
                                               Visit const& visit) {
  int rank = -1;
  Mask mask = 0;
  auto const test_node = [&](BvhNode<Bound> const& node)
                             GEOKOS_INLINE_LAMBDA { return test(node.bound) != 0; };
  traverse(bvh, test_node, [&](int item, int) GEOKOS_INLINE_LAMBDA {
    RankLeaf const leaf = top.leaves[item];
    if (leaf.rank != rank) visit(mask, rank);
    mask = (leaf.rank == rank ? mask : 0) | test(bvh.nodes[leaf.node].bound);
    rank = leaf.rank;
  });
  visit(mask, rank);
}

}  // namespace geokos::impl
