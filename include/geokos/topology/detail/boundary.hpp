#pragma once

#include <geokos/core/detail/copy.hpp>
#include <geokos/parallel/detail/slices.hpp>
#include <geokos/topology/detail/edge_cancellation_cache.hpp>
#include <geokos/topology/detail/edge_table.hpp>
#include <geokos/topology/detail/hash_table.hpp>

namespace geokos::impl {

/// All half-edges of some triangles, at the indices 3 * triangle + corner.
template <class Triangles>
struct HalfEdges {
  Triangles triangles;
  int count;

  KOKKOS_FORCEINLINE_FUNCTION Edge operator()(int i) const { return get_edge(triangles(i / 3), i % 3); }
  int size() const { return count; }
};

/// The half-edges of the triangles. Where `Exec` gains from it, most opposite pairs are canceled first, and
/// the rest are stored in `storage`.
template <ExecutionSpace Exec, class Triangles>
auto list_half_edges(Exec const& exec, Triangles const& triangles, int count, ArrayView<Edge> storage) {
  if constexpr (TuningFor<Exec>::cancels_edges) {
    int size = 0;
    Slices(exec, count, 2048).for_each("geokos::boundary::cancel", [&](int, Index begin, Index end) {
      EdgeCancellationCache cache;
      cache.cancel_edges(triangles, begin, end, storage, size);
    });
    return ArrayView<Edge const>(storage.data(), size);
  } else {
    return HalfEdges<Triangles>{triangles, 3 * count};
  }
}

/// The oriented boundary of `triangles(0)` to `triangles(count - 1)`: the half-edges that remain after
/// opposite pairs cancel, sorted, with their multiplicities. It is fastest for triangles in spatial order.
template <ExecutionSpace Exec, class Triangles, class MemorySpace>
GEOKOS_LAUNCHER std::vector<Edge> find_boundary(Exec const& exec, Triangles const& triangles, int count,
                                                int vertex_count, Arena<MemorySpace>& arena) {
  int const reserved_size = count / 4;  // Most boundaries fit in this, and need no further allocation.
  Index const max_slot_count = HashTable::get_size_for(3 * Index{count});
  auto const scope = arena.open_scope();
  auto const [slots, balances, reserved, storage] = arena.template allocate_arrays<int, int, Edge, Edge>(
      exec, max_slot_count, max_slot_count, reserved_size, TuningFor<Exec>::cancels_edges ? 3 * count : 0);
  auto const half_edges = list_half_edges(exec, triangles, count, storage);
  auto const edge_count = static_cast<int>(half_edges.size());
  HashTable const table(ArrayView<int>(slots.data(), HashTable::get_size_for(edge_count)), edge_count);
  // For each slot, the net count of the other half-edges, in the direction of the one that it stores.
  auto const others = balances;
  auto const all_slots = make_range(exec, Index{table.size});
  Kokkos::parallel_for(
      "geokos::boundary::clear", all_slots, KOKKOS_LAMBDA(Index slot) {
        table.slots(slot) = HashTable::empty_slot;
        others(slot) = 0;
      });

  std::uint32_t const spacing = UINT32_MAX / static_cast<std::uint32_t>(max(vertex_count, 1));
  Kokkos::parallel_for(
      "geokos::boundary::match", make_range(exec, edge_count), KOKKOS_LAMBDA(int i) {
        Edge const edge = half_edges(i);
        if (edge.from == edge.to) return;
        auto const low = static_cast<std::uint32_t>(min(edge.from, edge.to));
        auto const high = static_cast<std::uint32_t>(max(edge.from, edge.to));
        int direction = 0;
        auto const slot =
            table.find_or_add(i, low * spacing, mix_bits(std::uint64_t{low} << 32 | high), [&](int stored) {
              Edge const other = half_edges(stored);
              direction = int{other == edge} - int{other == Edge{edge.to, edge.from}};
              return direction != 0;
            });
        if (direction != 0) Kokkos::atomic_add(&others(slot), direction);
      });

  int size = 0;
  Kokkos::parallel_reduce(
      "geokos::boundary::count", all_slots,
      KOKKOS_LAMBDA(Index slot, int& sum) {
        sum += Kokkos::abs(int{table.slots(slot) != HashTable::empty_slot} + others(slot));
      },
      size);
  if (size == 0) return {};

  auto const boundary = size <= reserved_size ? reserved : arena.template allocate_array<Edge>(exec, size);
  Kokkos::parallel_scan(
      "geokos::boundary::gather", all_slots, KOKKOS_LAMBDA(Index slot, int& next, bool is_final) {
        int const balance = int{table.slots(slot) != HashTable::empty_slot} + others(slot);
        for (int copy = 0; copy < Kokkos::abs(balance); ++copy, ++next) {
          if (!is_final) continue;
          Edge const edge = half_edges(table.get_representative(slot));
          boundary(next) = balance > 0 ? edge : Edge{edge.to, edge.from};
        }
      });
  return EdgeTable(copy_to_host(exec, boundary.data(), static_cast<std::size_t>(size))).entries;
}

}  // namespace geokos::impl
