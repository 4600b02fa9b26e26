#pragma once

#include <geokos/bvh/detail/csr_output.hpp>
#include <geokos/cloud/point_cloud.hpp>
#include <geokos/core/options.hpp>

namespace geokos::impl {

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION int convert_result(As<int>, Neighbor<T> neighbor) {
  return neighbor.index;
}

/// A `BatchQuery` on a cloud. If `Points` is not a point array, the queries are the cloud's own points, and a
/// key is a sorted index. `Search` is `NearestSearch` or `RadiusSearch`.
template <Real T, class Points, class Search>
struct CloudBatchQuery {
  using Result = Neighbor<T>;
  static constexpr LaunchOptions launch = Search::launch;

  CloudData cloud;
  Points points;
  Search search;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] int key) const {
    if constexpr (PointArray<Points>) prefetch_point(points, key);
  }

  template <class Lanes, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes lanes, PerLane<Lanes, int> const& keys, Mask active_mask,
                                              Emit const& emit) const {
    Packet<Lanes> packet{lanes};
    PerLane<Lanes, int> excluded{};
    PerLane<Lanes, double> radii{};
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      if constexpr (PointArray<Points>) {
        excluded[lane] = -1;
        packet.set(lane, cloud.periodic.wrap(widen(load(points, keys[lane]))));
      } else {
        excluded[lane] = cloud.points[keys[lane]].index;
        packet.set(lane, cloud.positions[keys[lane]]);
      }
      radii[lane] =
          extend_to_reported<T>(search.get_radius(PointArray<Points> ? keys[lane] : excluded[lane]));
    });
    with_cloud_search(cloud, packet, excluded, [&](auto&& cloud_search) GEOKOS_INLINE_LAMBDA {
      search(cloud_search, radii, [&](int lane, int index, double distance) GEOKOS_INLINE_LAMBDA {
        emit(lane, Result{index, T(distance)});
      });
    });
  }
};

template <int Size>
struct NearestSearch {
  static constexpr LaunchOptions launch{Size == 1 ? Registers::few : Registers::many, Packets::simd_if_dense};

  int k;
  double max_distance;

  KOKKOS_FORCEINLINE_FUNCTION double get_radius(int) const { return max_distance; }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(auto& search, auto const&, auto const& visit) const {
    search.template find_nearest<Size>(k, max_distance, visit);
  }
};

template <CloudMode Mode, class Radii>
struct RadiusSearch {
  static constexpr LaunchOptions launch{Registers::few, Packets::simd};

  Radii radii;

  KOKKOS_FORCEINLINE_FUNCTION double get_radius([[maybe_unused]] int row) const {
    if constexpr (Arithmetic<Radii>) {
      return static_cast<double>(radii);
    } else {
      return widen(radii(row));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(auto& search, auto const& lane_radii, auto const& visit) const {
    search.template find_within<Mode>(lane_radii, visit);
  }
};

/// The number of queries, once their array is checked.
template <ExecutionSpace Exec, class Cloud, class Points>
int count_queries(Exec const&, Cloud const& cloud, [[maybe_unused]] Points const& points) {
  require_accessible<Exec, Cloud>();
  if constexpr (PointArray<Points>) {
    require_accessible<Exec, Points>();
    return check_query_count(count_points("points", points));
  } else {
    return cloud.size();
  }
}

/// Orders the queries, and returns `action(batch)`.
template <ExecutionSpace Exec, class T, class Space, class Points, class Search, class Action>
auto with_cloud_batch(char const* label, Exec const& exec, PointCloud<T, Space> const& cloud,
                      Points const& points, Search const& search, Workspace<Space>* workspace,
                      Action const& action) {
  int const count = count_queries(exec, cloud, points);
  CloudData const& data = cloud.impl_data();
  CloudBatchQuery<T, Points, Search> const query{data, points, search};
  Traversal const traversal =
      count < 4 * square(std::cbrt(data.count)) ? Traversal::single_query : Traversal::packet;
  if constexpr (PointArray<Points>) {
    CallScratch<Space> scratch(workspace);
    auto const order = sort_queries(exec, scratch.arena, count, WrappedPoints<Points>{points, data.periodic});
    return action(Batch{label, exec, order, query, traversal});
  } else {
    return action(Batch{label, exec, LeafOrder<SortedPoint>{{count}, data.points}, query, traversal});
  }
}

template <ExecutionSpace Exec, class T, class Space, class Points, class Action>
auto with_nearest_batch(char const* label, Exec const& exec, PointCloud<T, Space> const& cloud,
                        Points const& points, int k, DistanceOptions<Space> const& options,
                        Action const& action) {
  if (k < 0) throw_error(Errc::invalid_argument, "k is ", k, ", but must not be negative");
  auto const run = [&](auto const& search) {
    return with_cloud_batch(label, exec, cloud, points, search, options.workspace, action);
  };
  double const max_distance = extend_to_reported<T>(require_positive(options.max_distance));
  k = min(k, cloud.size());
  return k == 1 ? run(NearestSearch<1>{k, max_distance})
                : run(NearestSearch<neighbors_per_pass>{k, max_distance});
}

/// Throws for the first radius that is negative or NaN. It fences `exec`.
template <ExecutionSpace Exec, class Radii>
GEOKOS_LAUNCHER void validate_radii(Exec const& exec, Radii const& radii) {
  auto const error = find_first(
      "geokos::validate_radii", exec, static_cast<int>(radii.extent(0)), KOKKOS_LAMBDA(int i, Index& first) {
        if (!(radii(i) >= 0)) first = min<Index>(first, i);
      });
  if (error) {
    throw_error(Errc::invalid_argument, format_label("radii", radii.label()), ": radius ", *error,
                " is negative or NaN; expected at least 0");
  }
}

template <CloudMode Mode, ExecutionSpace Exec, class T, class Space, class Points, class Radii, class Action>
auto with_radius_batch(char const* label, Exec const& exec, PointCloud<T, Space> const& cloud,
                       Points const& points, Radii const& radii, QueryOptions<Space> const& options,
                       Action const& action) {
  if constexpr (Arithmetic<Radii>) {
    if (!(radii >= 0)) throw_error(Errc::invalid_argument, "radius is ", radii, ", but must not be negative");
  } else {
    require_accessible<Exec, Radii>();
    require_count("radii", radii, count_queries(exec, cloud, points), "the queries");
    validate_radii(exec, radii);
  }
  using Stored = std::conditional_t<Arithmetic<Radii>, double, Radii>;
  return with_cloud_batch(label, exec, cloud, points, RadiusSearch<Mode, Stored>{Stored(radii)},
                          options.workspace, action);
}

/// Fills a row of the neighbor tables, and pads it.
template <Real T, class Indices, class Distances = NoOutput>
struct TableOutput {
  Indices indices;
  Distances distances{};

  struct Cursor {
    int row, column;
  };

  KOKKOS_FORCEINLINE_FUNCTION Cursor open(int row) const { return {row, 0}; }

  KOKKOS_FORCEINLINE_FUNCTION void add(Cursor& cursor, Neighbor<T> neighbor) const {
    if constexpr (!std::same_as<Distances, NoOutput>)
      distances(cursor.row, cursor.column) = static_cast<typename Distances::value_type>(neighbor.distance);
    indices(cursor.row, cursor.column++) = neighbor.index;
  }

  KOKKOS_FORCEINLINE_FUNCTION void close(Cursor cursor) const {
    while (cursor.column < indices.extent_int(1)) add(cursor, {});
  }
};

}  // namespace geokos::impl
