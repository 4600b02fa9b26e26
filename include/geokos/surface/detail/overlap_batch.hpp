#pragma once

#include <geokos/bvh/detail/csr_output.hpp>
#include <geokos/surface/detail/overlap_search.hpp>

namespace geokos::impl {

/// A `BatchQuery` that calls `search(key, emit)` for one lane at a time.
template <class Search>
struct OverlapQuery {
  using Result = int;
  static constexpr LaunchOptions launch{Registers::many, Packets::simd};

  Search search;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int) const {}

  template <class Lanes, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes, PerLane<Lanes, int> const& keys, Mask active_mask,
                                              Emit const& emit) const {
    for_each_lane<Lanes>(active_mask,
                         [&](int lane) { search(keys[lane], [&](int triangle) { emit(lane, triangle); }); });
  }
};

template <class Shapes>
struct ShapeCenter {
  Shapes shapes;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(int i) const { return get_box(shapes(i)).center(); }
};

template <class Shapes>
struct ShapeSearch {
  SurfaceData surface;
  Shapes shapes;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, auto const& emit) const {
    find_overlaps(surface, shapes(i), emit);
  }
};

/// The queries are the triangles of `source`.
struct PairSearch {
  SurfaceData surface, source;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int sorted_index, auto const& emit) const {
    find_overlaps(surface, get_world_triangle(source, source.mesh.triangles[sorted_index].corners), emit);
  }
};

/// Runs `search` for each triangle of `source`.
template <ExecutionSpace Exec, class Source, class Search>
auto search_from_triangles(Exec const& exec, Source const& source, Search const& search) {
  require_accessible<Exec, Source>();
  LeafOrder<SortedTriangle> const order{{source.triangle_count()}, source.impl_data().mesh.triangles};
  return collect_sorted_rows<typename Source::memory_space>(
      Batch{"geokos::intersecting_triangles", exec, order, OverlapQuery<Search>{search}});
}

template <Grid G>
struct CutCellQuery {
  using Result = bool;
  static constexpr LaunchOptions launch{Registers::many, Packets::simd};

  SurfaceData surface;
  G grid;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(Vec3<int>) const {}

  template <class Lanes, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes, PerLane<Lanes, Vec3<int>> const& keys, Mask active_mask,
                                              Emit const& emit) const {
    PerLane<Lanes, Box<double>> boxes;
    Box<double> packet_box;
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      boxes[lane] =
          make_bounding_box(widen(load_point(grid, keys[lane])), widen(load_point(grid, keys[lane] + 1)));
      packet_box.include(boxes[lane]);
    });
    // Most cells are far from the surface, and one traversal shows that for all lanes.
    bool const is_near =
        Lanes::per_thread == 1 ||
        for_each_candidate(surface, packet_box, [](SortedTriangle const&) { return Visit::stop; });
    for_each_lane<Lanes>(active_mask,
                         [&](int lane) { emit(lane, is_near && has_overlap(surface, boxes[lane])); });
  }
};

}  // namespace geokos::impl
