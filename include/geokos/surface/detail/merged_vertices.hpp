#pragma once

#include <geokos/topology/detail/representatives.hpp>
#include <geokos/topology/detail/triangle_indices.hpp>

namespace geokos::impl {

/// Whether `vertices` has equal coordinates for two vertices that `representatives` does not weld. It fences
/// `exec`. The scratch memory is proportional to the number of triangles, however many vertices are unused.
template <ExecutionSpace Exec, PointArray Points, class MemorySpace>
GEOKOS_LAUNCHER bool have_vertices_merged(Exec const& exec, Points const& vertices,
                                          ArrayView<int> representatives,
                                          ArrayView<TriangleIndices> triangles, Arena<MemorySpace>& scratch) {
  int const vertex_count = representatives.extent_int(0);
  int const corner_count = 3 * triangles.extent_int(0);
  bool const visits_corners = corner_count < vertex_count;
  int const count = min(vertex_count, corner_count);
  auto const scope = scratch.open_scope();
  HashTable const table(scratch.template allocate_array<int>(exec, get_weld_table_size<Exec>(count)),
                        vertex_count);
  Kokkos::parallel_for(
      "geokos::weld::clear", make_range(exec, Index{table.size}),
      KOKKOS_LAMBDA(Index i) { table.slots(i) = HashTable::empty_slot; });
  int merged_count = 0;
  Kokkos::parallel_reduce(
      "geokos::weld::find_merged", make_range(exec, count),
      KOKKOS_LAMBDA(int i, int& partial) {
        auto const get = [&](int vertex) { return widen(load(vertices, vertex)); };
        if (constexpr int distance = 16; Tuning::prefetches && !visits_corners && i < count - distance &&
                                         representatives(i + distance) == i + distance) {
          std::uint64_t const later_hash = hash_point(get(i + distance));
          table.prefetch_slot(static_cast<std::uint32_t>(later_hash >> 16), later_hash);
        }
        int const vertex = representatives(visits_corners ? triangles(i / 3)[i % 3] : i);
        if (!visits_corners && vertex != i) return;
        Vec3d const p = get(vertex);
        std::uint64_t const hash = hash_point(p);
        table.find_or_add(vertex, static_cast<std::uint32_t>(hash >> 16), hash, [&](int other) {
          bool const is_equal = get(other) == p;
          partial += int{is_equal && other != vertex};
          return is_equal;
        });
      },
      merged_count);
  return merged_count != 0;
}

}  // namespace geokos::impl
