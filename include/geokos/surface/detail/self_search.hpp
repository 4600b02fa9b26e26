#pragma once

#include <geokos/bvh/detail/batch.hpp>
#include <geokos/surface/detail/triangle_contact.hpp>
#include <geokos/surface/detail/triangle_packet.hpp>

// The search of a surface against itself. Its `Criterion` selects the pairs of triangles:
//
// - `bound_tolerance(box)` is an upper bound on the tolerance of the triangles in an AABB, in BVH space.
// - `accepts(vertices, first, second)` is the test in double.

namespace geokos::impl {

/// The criterion of `intersecting_triangles`.
struct ProperIntersection {
  template <class AnyBox>
  KOKKOS_FORCEINLINE_FUNCTION decltype(AnyBox::low.x) bound_tolerance(AnyBox const&) const {
    return decltype(AnyBox::low.x){};
  }

  GEOKOS_OUT_OF_LINE_FUNCTION static bool accepts(Vec3d const* vertices, TriangleIndices first,
                                                  TriangleIndices second) {
    AlignedTriangles const pair = align_triangles(vertices, first, second);
    return may_touch(pair, 0) && intersect_properly(pair);
  }
};

/// Whether each pair is found from its lower sorted index only, or from both.
enum class PairOrder { ascending, both };

/// A `BatchQuery` over consecutive sorted indices, whose results are input indices.
template <class Criterion, PairOrder Order>
struct SelfSearch {
  using Result = int;
  static constexpr LaunchOptions launch{Registers::many, Packets::all_if_dense};

  TriangleBvh<Obb> mesh;
  FanHubs hubs;
  Criterion criterion;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int) const {}

  template <class Lanes, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes lanes, PerLane<Lanes, int> const& keys, Mask active_mask,
                                              Emit const& emit) const {
    find_pairs(lanes, keys, active_mask, emit, [](int, Mask, PairEstimate const&) {});
  }

  /// Also calls `visit_nearby(other, mask, estimate)` for each sorted index that the lanes in `mask` test.
  /// Those include all pairs that share an edge.
  template <class Lanes, class Emit, class VisitNearby>
  KOKKOS_FORCEINLINE_FUNCTION void find_pairs(Lanes lanes, PerLane<Lanes, int> const& keys, Mask active_mask,
                                              Emit const& emit, VisitNearby const& visit_nearby) const {
    using Float = typename Lanes::Float;
    if (!lanes.any(active_mask)) return;
    TrianglePacket<Lanes> const packet(mesh, keys);
    bool const has_loose_lane = lanes.any(active_mask & packet.find_loose());
    Float const own_tolerance = criterion.bound_tolerance(packet.get_box());
    auto const get_tolerance = [&](Box<float> const& box) GEOKOS_INLINE_LAMBDA {
      return lane_max(own_tolerance, splat<Float>(criterion.bound_tolerance(box)));
    };

    auto const test_node = [&](BvhNode<Aabb> const& stored) GEOKOS_INLINE_LAMBDA {
      BvhNode<Aabb> const& node = fetch(stored);
      Float const tolerance = get_tolerance(node.bound.to_box());
      Mask mask = active_mask & packet.may_touch(node.bound.to_box(), tolerance);
      if (!lanes.any(mask)) return false;
      BvhNode<Obb> const& obb = mesh.obbs.nodes[&stored - mesh.aabbs.nodes];
      if (has_loose_lane || node.bound.is_loose) mask &= packet.may_touch(fetch(obb).bound, tolerance);
      if (!node.ref.is_leaf() && hubs[node.ref].vertex != FanHub::none)
        mask &= packet.may_touch(fetch(obb).bound, hubs[node.ref], tolerance);
      return lanes.any(mask);
    };

    auto const test_triangle = [&](int other) GEOKOS_INLINE_LAMBDA {
      Box<float> const box = get_rounded_box(mesh.rounded[other]);
      Float const tolerance = get_tolerance(box);
      Mask const mask = active_mask & select_lanes<Lanes>(other - keys[0]) & packet.may_touch(box, tolerance);
      if (!lanes.any(mask)) return;
      PairEstimate const estimate = packet.estimate_pair(mesh, other, tolerance);
      visit_nearby(other, mask, estimate);
      for_each_lane<Lanes>(mask & estimate.may_touch, [&](int lane) GEOKOS_INLINE_LAMBDA {
        if (criterion.accepts(mesh.vertices, mesh.triangles[keys[lane]].corners,
                              mesh.triangles[other].corners))
          emit(lane, static_cast<int>(mesh.triangles[other].index));
      });
    };

    int const first_item = Order == PairOrder::ascending ? lanes.read(keys, 0) : 0;
    for_each_subtree_from(mesh.aabbs, first_item, [&](int top) GEOKOS_INLINE_LAMBDA {
      traverse(mesh.aabbs, test_node, for_each_item(test_triangle), top);
    });
  }

 private:
  /// The lanes that pair with the triangle at `offset` from this thread's first.
  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION static Mask select_lanes(int offset) {
    auto const get_lanes_below = [](int end) { return (Mask{1} << clamp(end, 0, +Lanes::per_thread)) - 1; };
    return get_lanes_below(offset) | (Order == PairOrder::both ? ~get_lanes_below(offset + 1) : 0);
  }
};

/// A batch that pairs each triangle with the others that `criterion` accepts. It keeps an array in `scratch`.
template <PairOrder Order, ExecutionSpace Exec, class Criterion, class MemorySpace>
auto make_self_batch(char const* label, Exec const& exec, TriangleBvh<Obb> const& mesh, int triangle_count,
                     Criterion const& criterion, Arena<MemorySpace>& scratch) {
  SelfSearch<Criterion, Order> const search{mesh, find_fan_hubs(exec, mesh, scratch), criterion};
  return Batch{label, exec, LeafOrder<SortedTriangle>{{triangle_count}, mesh.triangles}, search};
}

}  // namespace geokos::impl
