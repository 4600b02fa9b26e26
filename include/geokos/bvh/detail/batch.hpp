#pragma once

#include <geokos/bvh/detail/query_order.hpp>
#include <geokos/core/detail/output.hpp>

// The batch driver: every batch search is a `QueryOrder`, a `BatchQuery` and a `BatchOutput`. No member of
// these concepts is optional, so a missing or renamed one fails to compile.

namespace geokos::impl {

enum class Packets {
  none,           ///< single-query traversal
  simd,           ///< SIMD packets on a CPU; the threads of a GPU traverse independently
  simd_if_dense,  ///< the same, or single-query traversal, as `Batch::traversal` says
  all_if_dense,   ///< the same, and the threads of a warp form a packet too
};

struct LaunchOptions {
  Registers registers;
  Packets packets;
};

/// `query(lanes, keys, active_mask, emit)` runs the queries of one packet, and calls `emit(lane, result)` for
/// each result of each lane in `active_mask`. `prefetch(key)` is called one packet ahead.
template <class Query, class Key>
concept BatchQuery =
    requires(Query const query, PerLane<OneLane, Key> keys, void (&emit)(int, typename Query::Result)) {
      { Query::launch } -> std::convertible_to<LaunchOptions>;
      query.prefetch(keys[0]);
      query(OneLane{}, keys, Mask{}, emit);
    };

template <class Output, class OutputIndex>
using CursorOf = decltype(std::declval<Output const&>().open(std::declval<OutputIndex>()));

/// Receives the results of one query through a cursor: `open`, then `add` for each result, then `close`.
template <class Output, class OutputIndex, class Result>
concept BatchOutput = requires(Output const output, CursorOf<Output, OutputIndex> cursor, Result result) {
  output.add(cursor, result);
  output.close(cursor);
};

/// Calls `callback(index, result)`.
template <class Callback>
struct CallbackOutput {
  Callback callback;

  KOKKOS_FORCEINLINE_FUNCTION auto open(auto index) const { return index; }
  KOKKOS_FORCEINLINE_FUNCTION void add(auto index, auto const& result) const { callback(index, result); }
  KOKKOS_FORCEINLINE_FUNCTION void close(auto) const {}
};

/// Stores the one result of each query in an `OutputArray`.
template <class Array>
struct ArrayOutput {
  Array array;

  KOKKOS_FORCEINLINE_FUNCTION auto open(auto index) const { return index; }
  KOKKOS_FORCEINLINE_FUNCTION void add(auto index, auto const& result) const {
    store_result(array, index, result);
  }
  KOKKOS_FORCEINLINE_FUNCTION void close(auto) const {}
};

template <class Order, class Query, class Output>
struct BatchKernel {
  Order order;
  Query query;
  Output output;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes lanes, Index first) const {
    PerLane<Lanes, typename Order::Key> keys{};
    PerLane<Lanes, decltype(output.open(order.get_output_index(keys[0])))> cursors{};
    Mask active_mask = 0;
    for (int lane = 0; lane < Lanes::per_thread; ++lane) {
      typename Order::Key next{};
      if (Lanes::per_thread > 1 && order.find_key(first + Lanes::per_thread + lane, next))
        query.prefetch(next);
      if (!order.find_key(first + lane, keys[lane])) continue;
      cursors[lane] = output.open(order.get_output_index(keys[lane]));
      active_mask |= Mask{1} << lane;
    }
    query(lanes, keys, active_mask, [&](int lane, typename Query::Result const& result) GEOKOS_INLINE_LAMBDA {
      output.add(cursors[lane], result);
    });
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA { output.close(cursors[lane]); });
  }
};

/// Ordered queries, which can run more than once.
template <ExecutionSpace Exec, QueryOrder Order, BatchQuery<typename Order::Key> Query>
struct Batch {
  using OutputIndex = decltype(std::declval<Order>().get_output_index({}));

  char const* label;
  Exec const& exec;
  Order order;
  Query query;
  Traversal traversal = Traversal::packet;

  template <BatchOutput<OutputIndex, typename Query::Result> Output>
  void run(Output const& output) const {
    constexpr LaunchOptions launch = Query::launch;
    BatchKernel<Order, Query, Output> const kernel{order, query, output};
    if constexpr (launch.packets == Packets::none || launch.packets == Packets::simd) {
      using Lanes = std::conditional_t<launch.packets == Packets::none, OneLane, ThreadLanes<Exec>>;
      launch_packets<launch.registers, Lanes>(label, exec, order.size(), kernel);
    } else {
      using Lanes =
          std::conditional_t<launch.packets == Packets::all_if_dense, PacketLanes<Exec>, ThreadLanes<Exec>>;
      launch_traversal<launch.registers, Lanes>(label, exec, order.size(), traversal, kernel);
    }
  }
};

template <class Exec, class Order, class Query, class... Mode>
Batch(char const*, Exec, Order, Query, Mode...) -> Batch<Exec, Order, Query>;

/// Returns `count`, for a batch whose queries have 32-bit keys. Throws `Errc::too_large`.
inline int check_query_count(Index count) {
  return check_limit("search", "queries in one call", count, max_sorted_query_count);
}

}  // namespace geokos::impl
