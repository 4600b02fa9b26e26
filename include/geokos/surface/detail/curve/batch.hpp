#pragma once

#include <geokos/core/options.hpp>
#include <geokos/surface/curve.hpp>
#include <geokos/surface/rays.hpp>

namespace geokos::impl::planar {

/// Stores the result of each query. A rank-2 array is a point array or, for a grid, its only layer.
template <class Array>
struct PlanarOutput : ArrayOutput<Array> {
  template <class Result>
  KOKKOS_FORCEINLINE_FUNCTION void add(Index i, Result const& result) const {
    if constexpr (Array::rank() == 2) {
      auto const point = convert_result(As<Vec2<typename Array::value_type>>{}, result);
      for (int axis = 0; axis < 2; ++axis) this->array(i, axis) = point[axis];
    } else {
      store_result(this->array, i, result);
    }
  }

  template <class Result>
  KOKKOS_FORCEINLINE_FUNCTION void add(Vec3<int> index, Result const& result) const {
    if constexpr (Array::rank() == 2) {
      this->array(index.x, index.y) = convert_result(As<typename Array::value_type>{}, result);
    } else {
      store_result(this->array, index, result);
    }
  }
};

/// An array with an element for each point of a planar point array or a grid.
template <class Output, class Points, class Result>
concept PlanarOutputFor =
    ((Grid<Points> ? ArrayOfRank<Output, 2> || ArrayOfRank<Output, 3> : ArrayOfRank<Output, 1>) &&
     ResultConvertibleTo<Result, typename Output::value_type>) ||
    (!Grid<Points> && ArrayOfRank<Output, 2> && std::same_as<Result, CurvePoint<double>> &&
     Real<typename Output::value_type>);

/// Point `begin + key` of an array, or a point of a grid, at z = 0.
template <PlanarQueryPoints Points>
struct PlanarLoader {
  using Key = std::conditional_t<Grid<Points>, GridOrder::Key, Index>;

  Points points;
  Index begin = 0;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(Key key) const {
    if constexpr (Grid<Points>) {
      return lift(drop_axis(load_point(points, key), 2));
    } else {
      return lift(load_planar(points, begin + key));
    }
  }
};

/// Runs one of the queries of point_queries.hpp.
template <class Points, class Query>
struct PlanarPointBatchQuery {
  using Result = typename Query::Result;
  using Key = typename PlanarLoader<Points>::Key;
  static constexpr LaunchOptions launch{Registers::few, Packets::all_if_dense};

  CurveData curve;
  PlanarLoader<Points> get_point;
  Query query;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] Key key) const {
    if constexpr (!Grid<Points>) prefetch_planar(get_point.points, key);
  }

  template <class Lanes, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes lanes, PerLane<Lanes, Key> const& keys, Mask active_mask,
                                              Emit const& emit) const {
    Packet<Lanes> packet{lanes};
    for_each_lane<Lanes>(active_mask,
                         [&](int lane) GEOKOS_INLINE_LAMBDA { packet.set(lane, get_point(keys[lane])); });
    query(curve, packet, [&](int lane, Result const& result) GEOKOS_INLINE_LAMBDA {
      if (has_lane(active_mask, lane)) emit(lane, result);
    });
  }
};

/// Checks the arguments, orders the points, and stores the result of `query` at each.
template <ExecutionSpace Exec, class T, class Space, class Points, class Query, class Output>
void run_planar_batch(char const* label, Exec const& exec, Curve<T, Space> const& curve, Points const& points,
                      Query const& query, Workspace<Space>* workspace, Output const& output) {
  require_accessible<Exec, Curve<T, Space>, Output>();
  if constexpr (requires { typename Points::memory_space; }) require_accessible<Exec, Points>();
  if (Query::is_signed && curve.inside_rule() == InsideRule::none)
    throw_error(Errc::invalid_argument, label, ": the curve was built with InsideRule::none");
  auto const run = [&](auto const& order) {
    Batch const batch{label, exec, order,
                      PlanarPointBatchQuery<Points, Query>{curve.impl_data(), {points}, query},
                      choose_traversal(exec, order.size(), curve.segment_count())};
    batch.run(PlanarOutput<Output>{{output}});
  };
  if constexpr (Grid<Points>) {
    require_extents(output, points, "the grid's is");
    run(GridOrder(points));
  } else {
    Index const count = count_planar("points", points);
    count_planar("output", output);
    require_row_count("output", output, count);
    for (Index begin = 0; begin < count; begin += max_sorted_query_count) {
      CallScratch<Space> scratch(workspace);
      auto const size = static_cast<int>(min<Index>(count - begin, max_sorted_query_count));
      auto const sorted = sort_queries(exec, scratch.arena, size, PlanarLoader<Points>{points, begin});
      run(ArrayOrder<Index>{size, sorted.permutation, begin});
    }
  }
}

/// The rays or the segments of two planar point arrays, at z = 0. `Path` is `Ray` or `Segment`.
template <class Path, class First, class Second>
struct PlanarPaths {
  First first;
  Second second;

  KOKKOS_FORCEINLINE_FUNCTION Path operator()(int i) const {
    return {lift(load_planar(first, i)), lift(load_planar(second, i))};
  }
};

template <Hits Mode, class Paths>
struct PlanarRayBatchQuery {
  using Result = std::conditional_t<Mode == Hits::any, bool, CurveHit<double>>;
  static constexpr LaunchOptions launch{Registers::few, Packets::simd};

  CurveData curve;
  Paths paths;
  HitRange range;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int key) const {
    prefetch_planar(paths.first, key);
    prefetch_planar(paths.second, key);
  }

  template <class Lanes, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes lanes, PerLane<Lanes, int> const& keys, Mask active_mask,
                                              Emit const& emit) const {
    PerLane<Lanes, RaySegment> rays{};
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      rays[lane] = make_ray_segment(paths(keys[lane]), range, Pose{});
    });
    if constexpr (Mode == Hits::all) {
      find_all_edge_hits(lanes, curve, rays, active_mask, emit);
    } else {
      auto const hits = find_next_hits<Mode>(lanes, curve, rays, active_mask);
      for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
        if constexpr (Mode == Hits::any) {
          emit(lane, hits[lane].found());
        } else {
          emit(lane, hits[lane].to_curve_hit(curve));
        }
      });
    }
  }
};

/// Checks the arguments, and orders the rays in `scratch`. `Input` is `Rays` or `Segments`.
template <Hits Mode, ExecutionSpace Exec, class T, class Space, class Input, class... Output>
auto make_planar_ray_batch(char const* label, Exec const& exec, CallScratch<Space>& scratch,
                           Curve<T, Space> const& curve, Input const& input, HitRange range,
                           Output const&... output) {
  auto const& [first, second] = input;
  using First = std::remove_cvref_t<decltype(first)>;
  using Second = std::remove_cvref_t<decltype(second)>;
  constexpr bool are_rays = requires { input.directions; };
  using Paths = PlanarPaths<std::conditional_t<are_rays, Ray<double>, Segment<double>>, First, Second>;
  require_accessible<Exec, Curve<T, Space>, First, Second, Output...>();
  int const count = check_query_count(count_planar(are_rays ? "origins" : "starts", first));
  count_planar(are_rays ? "directions" : "ends", second);
  require_row_count(are_rays ? "directions" : "ends", second, count);
  (require_row_count("output", output, count), ...);
  require_valid_range(range);
  SurfaceData frame;
  frame.box = curve.impl_data().box;
  frame.to_bvh = curve.impl_data().to_bvh;
  // With a thickness, the box has a defined entry and exit along z.
  frame.box.low.z = -frame.to_bvh.unit;
  frame.box.high.z = frame.to_bvh.unit;
  Paths const paths{first, second};
  return Batch{label, exec, order_rays(exec, scratch.arena, count, RaySortPoint<Paths>{frame, paths, range}),
               PlanarRayBatchQuery<Mode, Paths>{curve.impl_data(), paths, range}};
}

}  // namespace geokos::impl::planar
