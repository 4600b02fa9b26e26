#pragma once

#include <geokos/bvh/detail/batch.hpp>
#include <geokos/core/options.hpp>
#include <geokos/surface/surface.hpp>

namespace geokos::impl {

/// An array with an element for each point of a point array or a grid.
template <class Output, class Points, class Result>
concept OutputFor = OutputArray < Output,
        Result, Grid<Points> ? 3 : 1 > ;

/// Runs one of the queries of point_queries.hpp at the points of a point array or a grid.
template <class Points, class Query>
struct PointBatchQuery {
  using Result = typename Query::Result;
  using Key = std::conditional_t<Grid<Points>, GridOrder::Key, Index>;
  static constexpr LaunchOptions launch{Registers::few, Packets::all_if_dense};

  SurfaceData surface;
  Points points;
  Query query;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] Key key) const {
    if constexpr (!Grid<Points>) prefetch_point(points, key);
  }

  template <class Lanes, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes lanes, PerLane<Lanes, Key> const& keys, Mask active_mask,
                                              Emit const& emit) const {
    Packet<Lanes> packet{lanes};
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      packet.set(lane, surface.pose.to_body(widen(load_point(points, keys[lane]))));
    });
    query(surface, packet, [&](int lane, Result const& result) GEOKOS_INLINE_LAMBDA {
      if (has_lane(active_mask, lane)) emit(lane, result);
    });
  }
};

/// Checks the arguments, orders the points, and stores the result of `query` at each.
template <ExecutionSpace Exec, class T, class Space, class Points, class Query, class Output>
void launch_point_batch(char const* label, Exec const& exec, Surface<T, Space> const& surface,
                        Points const& points, Query const& query, Workspace<Space>* workspace,
                        Output const& output) {
  require_accessible<Exec, Surface<T, Space>, Output>();
  if constexpr (requires { typename Points::memory_space; }) require_accessible<Exec, Points>();
  if constexpr (Query::is_signed) surface.require_orientable();
  auto const run = [&](auto const& order) {
    SurfaceData const data = DependsOnInsideRule<Query> ? surface.impl_solid_data() : surface.impl_data();
    Batch const batch{label, exec, order, PointBatchQuery<Points, Query>{data, points, query},
                      choose_traversal(exec, order.size(), surface.triangle_count())};
    batch.run(ArrayOutput<Output>{output});
  };
  if constexpr (Grid<Points>) {
    require_extents(output, points, "the grid's is");
    run(GridOrder(points));
  } else {
    Index const count = count_points("points", points);
    require_count("output", output, count);
    for (Index begin = 0; begin < count; begin += max_sorted_query_count) {
      CallScratch<Space> scratch(workspace);
      auto const size = static_cast<int>(min<Index>(count - begin, max_sorted_query_count));
      auto const sorted = sort_queries(exec, scratch.arena, size, PointLoader<Points>{points, begin});
      run(ArrayOrder<Index>{size, sorted.permutation, begin});
    }
  }
}

/// `launch_point_batch`, with the kernel for the surface's inside rule.
template <ExecutionSpace Exec, class T, class Space, class Points, class Query, class Output>
GEOKOS_PRECOMPILED void run_point_batch(char const* label, Exec const& exec, Surface<T, Space> const& surface,
                                        Points const& points, Query const& query, Workspace<Space>* workspace,
                                        Output const& output) {
  if constexpr (DependsOnInsideRule<Query>) {
    if (surface.inside_rule() == InsideRule::side)
      return launch_point_batch(label, exec, surface, points, to_side_query(query), workspace, output);
  }
  launch_point_batch(label, exec, surface, points, query, workspace, output);
}

}  // namespace geokos::impl
