#pragma once

#include <bit>
#include <numeric>

#include <geokos/bvh/detail/packet.hpp>
#include <geokos/bvh/detail/query_order.hpp>
#include <geokos/mpi/detail/collective.hpp>

// One round of a query: each point is sent to the ranks that a router selects, and each of those replies.

namespace geokos::impl {

/// Spatially coherent points in scratch memory, taken from a longer or unordered source list.
struct PointList {
  ArrayView<Vec3d> points;
  ArrayView<int> sources{};  ///< the index of each point in the source list; empty for the identity

  KOKKOS_FORCEINLINE_FUNCTION int size() const { return points.extent_int(0); }
  KOKKOS_FORCEINLINE_FUNCTION int get_source(int i) const {
    return sources.data() != nullptr ? sources(i) : i;
  }
};

/// Calls `body(list, packet, first)` for each packet of a list. Lane k holds point `first + k`.
template <class Body>
struct PointListKernel {
  PointList list;
  Body body;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes lanes, Index first) const {
    Packet<Lanes> packet{lanes};
    for (int lane = 0; lane < Lanes::per_thread; ++lane) {
      if (first + lane < list.size()) packet.set(lane, list.points(first + lane));
    }
    body(list, packet, static_cast<int>(first));
  }
};

template <class Call, class Body>
void launch_over_list(char const* label, Call const& call, PointList const& list, Traversal traversal,
                      Body const& body) {
  using Lanes = PacketLanes<typename Call::execution_space>;
  launch_traversal<Registers::few, Lanes>(label, call.exec, list.size(), traversal,
                                          PointListKernel<Body>{list, body});
}

/// The points of an array, along a space-filling curve.
template <class Call, PointArray Points>
GEOKOS_LAUNCHER PointList sort_points(Call const& call, Points const& input) {
  int const count = check_count(count_points("points", input));
  PointList const list{allocate_scratch<Vec3d>(call, count), allocate_scratch<int>(call, count)};
  auto const scope = call.scratch.open_scope();
  PointLoader<Points> const get_point{input};
  auto const order = sort_queries(call.exec, call.scratch, count, get_point);
  Kokkos::parallel_for(
      "geokos::mpi::sort_points", make_range(call.exec, count), KOKKOS_LAMBDA(int i) {
        if (order.find_key(i, list.sources(i))) list.points(i) = get_point(list.sources(i));
      });
  return list;
}

/// The points `get_point(i)` for which `is_selected(i)` is true, in their order.
template <class Call, class GetPoint>
GEOKOS_LAUNCHER PointList select_points(Call const& call, GetPoint const& get_point,
                                        ArrayView<bool> is_selected) {
  int count = 0;
  Kokkos::parallel_reduce(
      "geokos::mpi::count_points", make_range(call.exec, is_selected.extent_int(0)),
      KOKKOS_LAMBDA(int i, int& sum) { sum += int{is_selected(i)}; }, count);
  PointList const list{allocate_scratch<Vec3d>(call, count), allocate_scratch<int>(call, count)};
  Kokkos::parallel_scan(
      "geokos::mpi::select_points", make_range(call.exec, count > 0 ? is_selected.extent_int(0) : 0),
      KOKKOS_LAMBDA(int i, int& next, bool is_final) {
        if (is_final && is_selected(i)) {
          list.points(next) = get_point(i);
          list.sources(next) = i;
        }
        next += int{is_selected(i)};
      });
  return list;
}

/// The (rank, point) pairs of a round. `count` keeps growing once the arrays are full.
struct SendList {
  ArrayView<Index> count;
  ArrayView<int> ranks, points;
};

/// Appends the points of one packet to a send list.
template <class Lanes>
struct PacketSender {
  SendList const& list;
  int first;  ///< the index of the point in lane 0

  /// Sends the point in each lane of `mask` to rank `get_rank(point_index)`.
  template <class GetRank>
  KOKKOS_FORCEINLINE_FUNCTION void add(Mask mask, GetRank const& get_rank) const {
    if (mask == 0) return;
    Index next = Kokkos::atomic_fetch_add(list.count.data(), Index{popcount_builtin(mask)});
    if (next + popcount_builtin(mask) > list.ranks.extent_int(0)) return;
    for_each_lane<Lanes>(mask, [&](int lane) {
      list.ranks(next) = get_rank(first + lane);
      list.points(next++) = first + lane;
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Mask mask, int rank) const {
    add(mask, [&](int) { return rank; });
  }
};

template <class Router>
struct RouteKernel {
  Router router;
  SendList send_list;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(PointList const&, Packet<Lanes> const& packet,
                                              int first) const {
    router(packet, PacketSender<Lanes>{send_list, first});
  }
};

/// Which points are sent to which ranks.
struct Distributor {
  ExchangePattern pattern;
  ArrayView<int> points;       ///< the point of each send buffer entry; the entries are grouped by rank
  ArrayView<int> heads, next;  ///< a linked list of entries for each point
};

/// The replies for each point, in no fixed order.
template <class T>
struct Replies {
  ArrayView<int> heads, next;
  ArrayView<T> values;

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(int point, Visit const& visit) const {
    for (int k = heads(point); k >= 0; k = next(k)) visit(values(k));
  }
};

/// Sorts the first `count` pairs of a send list by rank, and exchanges the counts.
template <class Call>
GEOKOS_LAUNCHER Distributor make_distributor(Call const& call, SendList const& list, int count,
                                             int point_count) {
  int const rank_count = call.communicator.size();
  RadixSort<typename Call::execution_space> sort(call.exec, count, std::bit_width(unsigned(rank_count)));
  SortArrays pairs{list.ranks, allocate_scratch<int>(call, count), list.points,
                   allocate_scratch<int>(call, count), allocate_scratch<int>(call, sort.get_scratch_size())};
  if (count > 0) sort(pairs);
  auto const heads =
      generate_array<int>("geokos::mpi::clear_lists", call, point_count, KOKKOS_LAMBDA(int) { return -1; });
  auto const next = allocate_scratch<int>(call, count), ends = allocate_scratch<int>(call, rank_count);
  Kokkos::parallel_for(
      "geokos::mpi::link_entries", make_range(call.exec, count + 1), KOKKOS_LAMBDA(int k) {
        int const end_rank = k < count ? pairs.keys(k) : rank_count;
        for (int rank = k > 0 ? pairs.keys(k - 1) : 0; rank < end_rank; ++rank) ends(rank) = k;
        if (k < count) next(k) = Kokkos::atomic_exchange(&heads(pairs.values(k)), k);
      });
  std::vector<int> counts = copy_to_host(call.exec, ends);
  std::adjacent_difference(counts.begin(), counts.end(), counts.begin());
  return {call.communicator.exchange_counts(counts), pairs.values, heads, next};
}

/// Runs `router(packet, sender)` over a list, twice if the first send list overflows.
template <class Call, class Router>
GEOKOS_LAUNCHER Distributor route_points(Call const& call, PointList const& list, Router const& router) {
  for (int capacity = 2 * min(list.size(), INT_MAX / 2);;) {
    SendList const send_list{generate_array<Index>(
                                 "geokos::mpi::clear_count", call, 1, KOKKOS_LAMBDA(int) { return 0; }),
                             allocate_scratch<int>(call, capacity), allocate_scratch<int>(call, capacity)};
    for_each_lane_group("geokos::mpi::route", call.exec, list.size(),
                        PointListKernel<RouteKernel<Router>>{list, {router, send_list}});
    int const count = check_count(copy_to_host(call.exec, send_list.count)[0]);
    if (count <= capacity) return make_distributor(call, send_list, count, list.size());
    capacity = count;
  }
}

/// Sends `values(i)` to each rank that point i is routed to, and returns the received values.
template <class Call, class T>
GEOKOS_LAUNCHER ArrayView<T> send_values(Call const& call, Distributor const& distributor,
                                         ArrayView<T> values) {
  auto const points = distributor.points;
  auto const packed = generate_array<T>(
      "geokos::mpi::pack", call, distributor.pattern.send_count(),
      KOKKOS_LAMBDA(int k) { return values(points(k)); });
  return exchange_array(call, distributor.pattern, packed);
}

/// Takes a result for each received point.
template <class Call, class T>
Replies<T> send_replies(Call const& call, Distributor const& distributor, ArrayView<T> results) {
  return {distributor.heads, distributor.next,
          exchange_array(call, distributor.pattern.get_reverse(), results)};
}

}  // namespace geokos::impl
