#pragma once

#include <geokos/core/detail/validate_vertices.hpp>
#include <geokos/topology/detail/hash_table.hpp>

namespace geokos::impl {

template <ExecutionSpace Exec>
std::uint32_t get_weld_table_size(int count) {
  return HashTable::get_size_for(TuningFor<Exec>::get_weld_capacity(count));
}

/// Sets `representatives(i)` to the lowest index of a vertex that compares equal to vertex i. `slots` is
/// scratch of `get_weld_table_size` integers.
template <ExecutionSpace Exec>
GEOKOS_PRECOMPILED GEOKOS_LAUNCHER void find_representatives(Exec const& exec,
                                                             ArrayView<Vec3d const> vertices,
                                                             ArrayView<int> slots,
                                                             ArrayView<int> representatives) {
  int const count = vertices.extent_int(0);
  HashTable const table(slots, count);
  Kokkos::parallel_for(
      "geokos::weld::clear", make_range(exec, Index{table.size}),
      KOKKOS_LAMBDA(Index i) { slots(i) = HashTable::empty_slot; });
  Kokkos::parallel_for(
      "geokos::weld::group", make_range(exec, count), KOKKOS_LAMBDA(int i) {
        if (constexpr int distance = 16; Tuning::prefetches && i < count - distance) {
          std::uint64_t const later_hash = hash_point(vertices(i + distance));
          table.prefetch_slot(static_cast<std::uint32_t>(later_hash >> 16), later_hash);
        }
        Vec3d const p = vertices(i);
        std::uint64_t const hash = hash_point(p);
        auto const slot = table.find_or_add(i, static_cast<std::uint32_t>(hash >> 16), hash,
                                            [&](int other) { return vertices(other) == p; });
        table.keep_lowest(slot, i);
        representatives(i) = static_cast<int>(slot);  // The lowest index is known only after this kernel.
      });
  Kokkos::parallel_for(
      "geokos::weld::resolve", make_range(exec, count), KOKKOS_LAMBDA(int i) {
        representatives(i) = table.get_representative(static_cast<std::uint32_t>(representatives(i)));
      });
}

/// Returns a validated copy of `points` and the representative of each, both allocated in `arena`.
template <ExecutionSpace Exec, PointArray Points, class MemorySpace>
auto copy_and_weld(Exec const& exec, Points const& points, Arena<MemorySpace>& arena) {
  require_accessible<Exec, Points>();
  int const count = check_limit("weld", "vertices", count_points("vertices", points), INT32_MAX - 1);
  auto const [vertices, slots, representatives] =
      arena.template allocate_arrays<Vec3d, int, int>(exec, count, get_weld_table_size<Exec>(count), count);
  copy_valid_vertices(exec, points, vertices.data());
  find_representatives(exec, vertices, slots, representatives);
  return std::pair{vertices, representatives};
}

}  // namespace geokos::impl
