#pragma once

#include <geokos/bvh/detail/bvh_transform.hpp>
#include <geokos/bvh/detail/fit_bounds.hpp>

namespace geokos::impl {

/// Sums of the edge lengths of AABBs, in the mesh's units. Leaves grow as their items drift apart.
struct BvhSize {
  double leaves = 0, root = 0;
};

/// Samples a few thousand nodes, and fences `exec`.
template <ExecutionSpace Exec>
GEOKOS_LAUNCHER BvhSize measure_bvh(Exec const& exec, Bvh<Aabb> bvh, int node_count, double unit) {
  int const stride = node_count / 8192 | 1;
  BvhSize size;
  Kokkos::parallel_reduce(
      "geokos::Bvh::measure", make_range(exec, ceil_div(node_count - root_node, stride)),
      KOKKOS_LAMBDA(int i, double& leaves, double& root) {
        BvhNode<Aabb> const& node = bvh.nodes[root_node + i * stride];
        Vec3f const extent = component_max(node.bound.to_box().extent(), Vec3f{});
        double const length = widen(extent.x + extent.y + extent.z) * unit;
        if (node.ref.is_leaf()) leaves += length;
        if (i == 0) root += length;
      },
      Kokkos::Sum<double>(size.leaves), Kokkos::Sum<double>(size.root));
  return size;
}

/// Owns the nodes of a BVH. With `Aabb` as the bound it has AABBs only, and otherwise OBBs too.
template <class Bound, class MemorySpace>
class BvhStorage {
 public:
  explicit BvhStorage(char const* label) : label_(label) {}

  /// Builds the topology over one or more sorted items; `refit` sets the bounds. If it throws, nothing
  /// changes.
  template <ExecutionSpace Exec>
  void build(Exec const& exec, SpatialOrder const& order, Arena<MemorySpace>& scratch) {
    auto const scope = scratch.open_scope();
    auto const ranks = scratch.template allocate_array<int>(exec, order.count);
    int const node_count = count_nodes(exec, order, ranks);
    Arena<MemorySpace> memory(label_);
    auto const [aabbs, obbs] = memory.template allocate_arrays<BvhNode<Aabb>, BvhNode<Bound>>(
        exec, node_count, std::same_as<Bound, Aabb> ? 0 : node_count);
    link_nodes(exec, order, ranks, aabbs.data());
    state_ = {std::move(memory), aabbs.data(), obbs.data(), node_count, order.count};
  }

  /// Fits the bounds to `shapes`, which are in the space of `to_bvh`. `FitNode` describes them.
  template <ExecutionSpace Exec, class Shapes>
  void refit(Exec const& exec, BvhTransform const& to_bvh, Shapes const& shapes) {
    // The reference size is measured before the first update, so that a static mesh never pays for it.
    if (state_.unit != 0 && !state_.built_size) state_.built_size = measure(exec);
    state_.unit = to_bvh.unit;
    fit_bounds(exec, state_.node_count, state_.item_count,
               FitNode<Bound, Shapes>{state_.aabbs, state_.obbs, shapes});
  }

  /// Whether refits have degraded the BVH. It fences `exec`. Leaves should shrink with the root, but a root
  /// that one outlier stretches does not justify larger leaves.
  template <ExecutionSpace Exec>
  bool needs_rebuild(Exec const& exec) const {
    BvhSize const size = measure(exec), built = state_.built_size.value_or(size);
    return size.leaves > 1.6 * built.leaves * (size.root < built.root ? size.root / built.root : 1.0);
  }

  BvhPair<Bound> get_bvhs() const { return {{state_.aabbs}, {state_.obbs}, state_.node_count}; }
  std::size_t bytes() const { return state_.memory.bytes(); }

 private:
  template <ExecutionSpace Exec>
  BvhSize measure(Exec const& exec) const {
    return measure_bvh(exec, {state_.aabbs}, state_.node_count, state_.unit);
  }

  struct State {
    Arena<MemorySpace> memory{};
    BvhNode<Aabb>* aabbs = nullptr;
    BvhNode<Bound>* obbs = nullptr;
    int node_count = 0, item_count = 0;
    double unit = 0;  ///< of the bounds; 0 until they are fitted
    std::optional<BvhSize> built_size{};
  };

  char const* label_;
  State state_;
};

}  // namespace geokos::impl
