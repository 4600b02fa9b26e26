#pragma once

#include <geokos/parallel/detail/lanes.hpp>

// Each launcher calls `body(lanes, first)` over at least `slot_count` slots. The lanes of a thread are the
// slots `first`, `first + 1`, and so on.

namespace geokos::impl {

/// Packets tile the slots in aligned blocks of this size, which is the widest packet of any backend.
inline constexpr int packet_block = 64;

/// The register budget of a GPU kernel. Few registers raise occupancy, which hides a traversal's latency.
enum class Registers { few = 1, many = 2 };

/// SIMD lanes on a CPU, and independent threads on a GPU.
template <ExecutionSpace Exec>
using ThreadLanes = std::conditional_t<runs_on_host<Exec>, SimdLanes<>, OneLane>;

/// SIMD lanes on a CPU, and the threads of a warp on a GPU.
template <ExecutionSpace Exec>
using PacketLanes = std::conditional_t<runs_on_host<Exec>, SimdLanes<>, WarpLanes>;

template <class Lanes, class Body>
struct PacketKernel {
  Body body;
  Index first_thread = 0;

  GEOKOS_TRAVERSAL_FUNCTION void operator()(Index thread) const {
    body(Lanes{}, (first_thread + thread) * Lanes::per_thread);
  }
};

/// For work of uniform cost, in which the lanes are independent.
template <ExecutionSpace Exec, class Body>
void for_each_lane_group(std::string const& label, Exec const& exec, Index slot_count, Body const& body) {
  using Lanes = ThreadLanes<Exec>;
  Kokkos::parallel_for(label, make_range(exec, ceil_div(slot_count, Lanes::per_thread)),
                       PacketKernel<Lanes, Body>{body});
}

/// A range for work of varying cost. Small GPU blocks balance the load, as do small chunks on a CPU.
template <Registers Budget, ExecutionSpace Exec>
auto make_dynamic_range(Exec const& exec, int count) {
  if constexpr (runs_on_host<Exec>) {
    using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>, Kokkos::Schedule<Kokkos::Dynamic>>;
    return Policy(exec, 0, count, Kokkos::ChunkSize(clamp(count / (16 * exec.concurrency()), 1, 256)));
  } else {
    using Bounds = Kokkos::LaunchBounds<packet_block, GpuTuning::occupancy / static_cast<int>(Budget)>;
    return Kokkos::RangePolicy<Exec, Kokkos::IndexType<int>, Bounds>(exec, 0, count);
  }
}

/// For traversals, in packets of `Lanes`.
template <Registers Budget, class Lanes, ExecutionSpace Exec, class Body>
void launch_packets(char const* label, Exec const& exec, Index slot_count, Body const& body) {
  constexpr int granularity = std::same_as<Lanes, WarpLanes> ? packet_block : Lanes::per_thread;
  Index const thread_count = ceil_div(slot_count, granularity) * (granularity / Lanes::per_thread);
  if constexpr (runs_on_host<Exec>) {
    // Waking the other threads would take longer than one traversal.
    if (thread_count == 1) {
      fence_before_inline_work(exec, label);
      return PacketKernel<Lanes, Body>{body}(0);
    }
  }
  constexpr Index max_launch_size = 1 << 30;  // A 32-bit index saves GPU registers.
  for (Index first = 0; first < thread_count; first += max_launch_size) {
    auto const count = static_cast<int>(min(thread_count - first, max_launch_size));
    Kokkos::parallel_for(label, make_dynamic_range<Budget>(exec, count),
                         PacketKernel<Lanes, Body>{body, first});
  }
}

/// How the queries of a kernel traverse a BVH. Packets gain only if nearby slots hold nearby queries.
enum class Traversal { single_query, packet };

template <ExecutionSpace Exec>
Traversal choose_traversal(Exec const&, Index query_count, int triangle_count) {
  bool const is_dense = TuningFor<Exec>::are_queries_dense(query_count, triangle_count);
  return is_dense ? Traversal::packet : Traversal::single_query;
}

/// Launches packets of `Lanes`, or single queries.
template <Registers Budget, class Lanes, ExecutionSpace Exec, class Body>
void launch_traversal(char const* label, Exec const& exec, Index slot_count, Traversal traversal,
                      Body const& body) {
  if (traversal == Traversal::packet) return launch_packets<Budget, Lanes>(label, exec, slot_count, body);
  launch_packets<Budget, OneLane>(label, exec, slot_count, body);
}

}  // namespace geokos::impl
