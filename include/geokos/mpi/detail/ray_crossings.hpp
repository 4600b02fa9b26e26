#pragma once

#include <geokos/mpi/detail/distributor.hpp>
#include <geokos/mpi/detail/top_level_bvh.hpp>
#include <geokos/surface/detail/crossings.hpp>

// Crossings are additive over any split of the triangles, so each rank on a ray counts its own.

namespace geokos::impl {

/// The direction of each point's ray, the same on all ranks: +axis from `split` on, and otherwise -axis.
struct RayRule {
  int axis;
  double split;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION Mask get_positive_mask(Packet<Lanes> const& packet) const {
    Mask mask = 0;
    for (int lane = 0; lane < Lanes::per_thread; ++lane)
      mask |= Mask{packet.points[lane][axis] >= split} << lane;
    return mask;
  }
};

struct RayCount {
  int crossings = 0;
  int touching = 0;  ///< nonzero if the ray starts on a triangle
};

template <class Bound>
struct RayRouter {
  TopLevelBvh<Bound> top;
  BvhTransform to_bvh;
  RayRule rule;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Packet<Lanes> const& packet, PacketSender<Lanes> send) const {
    auto const origins = get_ray_origins(packet, to_bvh);
    AxisRays const positive(origins.point, {rule.axis, 1}), negative(origins.point, {rule.axis, -1});
    Mask const mask = rule.get_positive_mask(packet);
    auto const test = [&](Aabb const& box) GEOKOS_INLINE_LAMBDA {
      return ((positive.intersect(box) & mask) | (negative.intersect(box) & ~mask)) & packet.active;
    };
    for_each_rank(top, top.aabbs, test, send);
  }
};

template <class Bound>
struct CrossingKernel {
  TriangleBvh<Bound> bvh;
  BvhTransform to_bvh;
  RayRule rule;
  ArrayView<RayCount> counts;  ///< by source index

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(PointList const& list, Packet<Lanes> const& packet,
                                              int first) const {
    auto const origins = get_ray_origins(packet, to_bvh);
    Mask const positive_mask = rule.get_positive_mask(packet);
    for (int sign = -1; sign <= 1; sign += 2) {
      Mask const active_mask = (sign > 0 ? positive_mask : ~positive_mask) & packet.active;
      if (!packet.lanes.any(active_mask)) continue;
      auto const found = count_crossings(bvh, packet, origins, active_mask, {rule.axis, sign});
      for_each_lane<Lanes>(active_mask, [&](int lane) {
        counts(list.get_source(first + lane)) = {found.count[lane], int{has_lane(found.touching, lane)}};
      });
    }
  }
};

/// The crossings of this rank's `bvh`, for each finite point of a list.
template <class Call, class Bound>
ArrayView<RayCount> count_local_crossings(Call const& call, TriangleBvh<Bound> const& bvh,
                                          BvhTransform const& to_bvh, RayRule rule, PointList const& list,
                                          Traversal traversal) {
  auto const counts = allocate_scratch<RayCount>(call, list.size());
  launch_over_list("geokos::mpi::crossings", call, list, traversal,
                   CrossingKernel<Bound>{bvh, to_bvh, rule, counts});
  return counts;
}

/// The crossings of the `bvh` of all ranks, for each point of a list. `triangle_count` selects the traversal.
template <class Call, class Bound>
GEOKOS_LAUNCHER ArrayView<RayCount> count_global_crossings(Call const& call, TriangleBvh<Bound> const& bvh,
                                                           RayRouter<Bound> const& router,
                                                           PointList const& list, int triangle_count) {
  auto const totals = allocate_scratch<RayCount>(call, list.size());
  auto const scope = call.scratch.open_scope();
  auto const distributor = route_points(call, list, router);
  PointList const received = sort_points(call, send_values(call, distributor, list.points));
  auto const counts = count_local_crossings(call, bvh, router.to_bvh, router.rule, received,
                                            choose_traversal(call.exec, received.size(), triangle_count));
  auto const replies = send_replies(call, distributor, counts);
  Kokkos::parallel_for(
      "geokos::mpi::crossings::add", make_range(call.exec, list.size()), KOKKOS_LAMBDA(int i) {
        RayCount sum;
        replies.for_each(
            i, [&](RayCount part) { sum = {sum.crossings + part.crossings, sum.touching | part.touching}; });
        totals(i) = sum;
      });
  return totals;
}

}  // namespace geokos::impl
