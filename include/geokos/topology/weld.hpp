#pragma once

#include <geokos/topology/connectivity.hpp>
#include <geokos/topology/detail/representatives.hpp>

namespace geokos {

template <Real T, class MemorySpace>
struct WeldedVertices {
  Kokkos::View<T* [3], MemorySpace> vertices;  ///< the distinct positions, in order of first occurrence
  Kokkos::View<int*, MemorySpace> new_index;   ///< the zero-based index in `vertices` of each input vertex
};

namespace impl {

/// The scalar is a template parameter, because nvcc miscompiles a launcher with `ScalarOf` in its signature.
template <Real T, ExecutionSpace Exec, PointArray Points>
GEOKOS_LAUNCHER WeldedVertices<T, typename Exec::memory_space> weld_vertices(Exec const& exec,
                                                                             Points const& points) {
  using Result = WeldedVertices<T, typename Exec::memory_space>;
  auto arena = make_scratch_arena<Exec>();
  auto const arrays = copy_and_weld(exec, points, arena);
  auto const positions = arrays.first;
  auto const representatives = arrays.second;
  auto const range = make_range(exec, positions.extent_int(0));
  auto const new_index = make_view<decltype(Result::new_index)>("geokos::weld::new_index", positions.size(),
                                                                exec, Kokkos::WithoutInitializing);
  int distinct_count = 0;
  Kokkos::parallel_scan(
      "geokos::weld::scan", range,
      KOKKOS_LAMBDA(int i, int& next, bool is_final) {
        if (is_final) new_index(i) = next;
        next += int{representatives(i) == i};
      },
      distinct_count);
  auto const distinct = make_view<decltype(Result::vertices)>("geokos::weld::vertices", distinct_count, exec,
                                                              Kokkos::WithoutInitializing);
  Kokkos::parallel_for(
      "geokos::weld::compact", range, KOKKOS_LAMBDA(int i) {
        if (representatives(i) == i) return store(distinct, new_index(i), vec3_cast<T>(positions(i)));
        new_index(i) = new_index(representatives(i));
      });
  exec.fence("geokos::weld");
  return {distinct, new_index};
}

template <ExecutionSpace Exec, class View, class NewIndex>
GEOKOS_LAUNCHER void reindex_elements(Exec const& exec, View const& elements, NewIndex const& new_index,
                                      int base) {
  Kokkos::parallel_for(
      "geokos::weld::reindex", make_range(exec, static_cast<Index>(elements.extent(0))),
      KOKKOS_LAMBDA(Index e) {
        for (int k = 0; k < elements.extent_int(1); ++k)
          elements(e, k) = new_index(elements(e, k) - base) + base;
      });
}

}  // namespace impl

/// Merges exactly equal vertices, with +0 equal to -0, and fences `exec`. Throws `Errc::non_finite_vertex`.
template <ExecutionSpace Exec, PointArray Points>
auto weld(Exec const& exec, Points const& vertices) {
  return impl::weld_vertices<ScalarOf<Points>>(exec, vertices);
}

/// Welds the vertices, and updates the indices in `elements` in place.
template <ExecutionSpace Exec, PointArray Points, IndexArray View>
auto weld(Exec const& exec, Points const& vertices, View const& elements, IndexBase base = IndexBase::zero) {
  int const first = static_cast<int>(base);
  impl::require_in_range(exec, "connectivity", elements, first, first + impl::Index(vertices.extent(0)),
                         "vertices");
  auto welded = geokos::weld(exec, vertices);
  impl::reindex_elements(exec, elements, welded.new_index, first);
  return welded;
}

}  // namespace geokos
