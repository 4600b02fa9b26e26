#pragma once

#include <geokos/mpi/detail/distributor.hpp>
#include <geokos/mpi/detail/local_partition.hpp>
#include <geokos/surface/detail/winding.hpp>

// The contribution of the boundary of an open surface to the winding number: as an estimate over the caps, in
// which distant ranks count as dipoles and are not queried, or by the formula over all boundary edges.

namespace geokos::impl {

using CapEstimates = ArrayView<CapEstimate<float>>;

template <class Lanes>
KOKKOS_FORCEINLINE_FUNCTION CapEstimate<float> get_lane(CapEstimate<typename Lanes::Float> const& estimate,
                                                        int lane) {
  return {from_lanes<Lanes>(estimate.value)[lane], from_lanes<Lanes>(estimate.error)[lane],
          from_lanes<Lanes>(estimate.clearance)[lane]};
}

/// Estimates the ranks whose caps are far enough away, and sends the points to the others.
struct CapRouter {
  TopLevelBvh<DipoleObb> top;
  BvhTransform to_bvh;
  float tolerance;
  CapEstimates distant;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Packet<Lanes> const& packet, PacketSender<Lanes> send) const {
    auto const query = packet.to_bvh_space(to_bvh, cap_horizon);
    auto const add = [&](int item, auto&)
                         GEOKOS_INLINE_LAMBDA { send(packet.active, top.leaves[item].rank); };
    auto const sum = estimate_caps({top, {}}, packet.lanes, query, packet.active, tolerance, add);
    for_each_lane<Lanes>(packet.active,
                         [&](int lane) { distant(send.first + lane) = get_lane<Lanes>(sum, lane); });
  }
};

struct CapKernel {
  TriangleBvh<DipoleObb> caps;
  BvhTransform to_bvh;
  float tolerance;
  CapEstimates estimates;  ///< by source index

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(PointList const& list, Packet<Lanes> const& packet,
                                              int first) const {
    auto const query = packet.to_bvh_space(to_bvh, cap_horizon);
    auto const add = [&](int i, auto& sum)
                         GEOKOS_INLINE_LAMBDA { add_cap(fetch(caps.precomputed[i]), query, sum); };
    auto const sum = estimate_caps(caps, packet.lanes, query, packet.active, tolerance, add);
    for_each_lane<Lanes>(packet.active, [&](int lane) {
      estimates(list.get_source(first + lane)) = get_lane<Lanes>(sum, lane);
    });
  }
};

/// The winding number of the caps of all ranks, for each point of a list of finite points.
template <class Call>
GEOKOS_LAUNCHER CapEstimates estimate_global_caps(Call const& call, PartitionData const& data,
                                                  PointList const& list, float tolerance) {
  auto const estimate_locally = [&](TriangleBvh<DipoleObb> const& caps, PointList const& points) {
    auto estimates = allocate_scratch<CapEstimate<float>>(call, points.size());
    launch_over_list("geokos::mpi::caps", call, points, Traversal::packet,
                     CapKernel{caps, data.to_bvh, tolerance, estimates});
    return estimates;
  };
  CapEstimates const totals = estimate_locally(data.replicated_caps, {list.points});
  if (data.top_caps.obbs.is_empty()) return totals;
  auto const scope = call.scratch.open_scope();
  auto const distant = allocate_scratch<CapEstimate<float>>(call, list.size());
  auto const distributor =
      route_points(call, list, CapRouter{data.top_caps, data.to_bvh, tolerance, distant});
  PointList const received = sort_points(call, send_values(call, distributor, list.points));
  auto const replies = send_replies(call, distributor, estimate_locally(data.caps, received));
  Kokkos::parallel_for(
      "geokos::mpi::caps::add", make_range(call.exec, list.size()), KOKKOS_LAMBDA(int i) {
        CapEstimate<float> total = totals(i);
        auto const add = [&](CapEstimate<float> const& part) {
          total.value += part.value;
          total.error += part.error + roundoff<float> * abs(total.value);
          total.clearance = min(total.clearance, part.clearance);
        };
        add(distant(i));
        replies.for_each(i, add);
        totals(i) = total;
      });
  return totals;
}

/// Sends each point to all of `ranks`.
struct BroadcastRouter {
  ArrayView<int> ranks;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Packet<Lanes> const& packet, PacketSender<Lanes> send) const {
    for (int k = 0; k < ranks.extent_int(0); ++k) send(packet.active, ranks(k));
  }
};

/// Adds the `compute_boundary_term` of all ranks to the `winding` of each point.
template <class Call>
GEOKOS_LAUNCHER void add_boundary_terms(Call const& call, PartitionData const& data, PointList const& list,
                                        ArrayView<double> winding) {
  auto const scope = call.scratch.open_scope();
  auto const distributor = route_points(call, list, BroadcastRouter{data.boundary_ranks});
  auto const received = send_values(call, distributor, list.points);
  auto const terms = generate_array<double>(
      "geokos::mpi::boundary", call, received.extent_int(0), KOKKOS_LAMBDA(int i) {
        return compute_boundary_term(received(i), data.boundary.data(), data.boundary.extent_int(0),
                                     data.mesh.vertices);
      });
  auto const replies = send_replies(call, distributor, terms);
  Kokkos::parallel_for(
      "geokos::mpi::boundary::add", make_range(call.exec, list.size()), KOKKOS_LAMBDA(int i) {
        Index high = 0, low = 0;  // in fixed point, so that the order of the replies does not matter
        replies.for_each(i, [&](double term) {
          auto const leading = static_cast<Index>(term * 0x1p24);
          high += leading;
          low += static_cast<Index>((term * 0x1p24 - double(leading)) * 0x1p40);
        });
        winding(i) = (winding(i) + double(high) * 0x1p-24) + double(low) * 0x1p-64;
      });
}

}  // namespace geokos::impl
