#pragma once

#include <geokos/core/options.hpp>
#include <geokos/surface/detail/overlap_batch.hpp>
#include <geokos/surface/detail/self_search.hpp>
#include <geokos/surface/surface.hpp>

// Shapes are closed, so touching counts. Rows list triangles in ascending order. Each function runs on `exec`
// only, and may return before it has finished.

namespace geokos {

/// A rank-1 View of `Box`, `Sphere` or `Triangle`.
template <class View>
concept ShapeArray =
    ArrayOfRank<View, 1> && requires(typename View::value_type shape) { impl::get_box(shape); };

/// The triangles that overlap each shape. That is exact for a box or a triangle, and by `distance` for a
/// sphere.
template <ExecutionSpace Exec, class T, class Space, ShapeArray Shapes>
Rows<int, Space> overlapping_triangles(Exec const& exec, Surface<T, Space> const& surface,
                                       Shapes const& shapes,
                                       std::type_identity_t<QueryOptions<Space>> const& options = {}) {
  using namespace impl;
  require_accessible<Exec, Surface<T, Space>, Shapes>();
  CallScratch<Space> scratch(options.workspace);
  int const count = check_query_count(static_cast<Index>(shapes.extent(0)));
  return collect_sorted_rows<Space>(
      Batch{"geokos::overlapping_triangles", exec,
            sort_queries(exec, scratch.arena, count, ShapeCenter<Shapes>{shapes}),
            OverlapQuery<ShapeSearch<Shapes>>{{surface.impl_data(), shapes}}});
}

/// Marks the cells of a grid that the surface cuts or touches. Cell (i, j, k) lies between the grid's points
/// (i, j, k) and (i + 1, j + 1, k + 1), so each extent of `marks` is one less than the grid's.
template <ExecutionSpace Exec, class T, class Space, Grid G, ArrayOfRank<3> Output>
void cut_cells(Exec const& exec, Surface<T, Space> const& surface, G const& grid, Output const& marks) {
  using namespace impl;
  require_accessible<Exec, Surface<T, Space>, Output>();
  if constexpr (requires { typename G::memory_space; }) require_accessible<Exec, G>();
  GridCells<G> const cells{grid};
  require_extents(marks, cells, "the cells of the grid along it are");
  Batch const batch{"geokos::cut_cells", exec, GridOrder(cells), CutCellQuery<G>{surface.impl_data(), grid}};
  batch.run(ArrayOutput<Output>{marks});
}

/// For each triangle of `first`, the triangles of `second` that it intersects.
template <ExecutionSpace Exec, class T, class U, class Space>
Rows<int, Space> intersecting_triangles(Exec const& exec, Surface<T, Space> const& first,
                                        Surface<U, Space> const& second) {
  return impl::search_from_triangles(exec, first, impl::PairSearch{second.impl_data(), first.impl_data()});
}

/// For each triangle, the others that it intersects in more than their shared corners and edge. Each pair is
/// in both rows. A triangle of zero area is not paired with those that it shares a corner with.
template <ExecutionSpace Exec, class T, class Space>
Rows<int, Space> intersecting_triangles(Exec const& exec, Surface<T, Space> const& surface) {
  using namespace impl;
  require_accessible<Exec, Surface<T, Space>>();
  auto scratch = make_scratch_arena<Exec>();
  return collect_sorted_rows<Space>(
      make_self_batch<PairOrder::both>("geokos::intersecting_triangles", exec, surface.impl_data().mesh,
                                       surface.triangle_count(), ProperIntersection{}, scratch));
}

}  // namespace geokos
