#pragma once

#include <geokos/cloud/detail/cloud_batch.hpp>

// Each function runs on `exec` only, and may return before it has finished. It throws `Error` before it
// writes anything. A query that is not finite has no neighbors.

namespace geokos {

/// Instead of the query points: each point of the cloud, among the others.
struct Itself {};
inline constexpr Itself itself;

template <class T>
concept CloudQueries = PointArray<T> || std::same_as<T, Itself>;

/// One radius for all queries, or a rank-1 View with one for each, whose check fences. A negative or NaN
/// radius is an error.
template <class T>
concept Radius = Arithmetic<T> || (ArrayOfRank<T, 1> && Real<typename T::non_const_value_type>);

/// A rank-2 View of signed integers, with a row of neighbors for each query.
template <class View>
concept NeighborTable = ArrayOfRank<View, 2> && std::signed_integral<typename View::value_type> &&
                        (sizeof(typename View::value_type) >= sizeof(int));

/// The k nearest points to each query, nearest first and with ties to the lowest index, where k is the width
/// of `indices`. A table of `distances` is optional. A row with fewer than k is padded with -1 and infinity.
template <ExecutionSpace Exec, class T, class Space, CloudQueries Queries, NeighborTable Indices,
          ArrayOfRank<2>... Distances>
void nearest_neighbors(Exec const& exec, PointCloud<T, Space> const& cloud, Queries const& points,
                       std::type_identity_t<DistanceOptions<Space>> const& options, Indices const& indices,
                       Distances const&... distances) {
  impl::require_accessible<Exec, Indices, Distances...>();
  auto const rows = static_cast<std::size_t>(impl::count_queries(exec, cloud, points));
  auto const require_shape = [&](char const* role, auto const& table) {
    if (table.extent(0) == rows && table.extent(1) == indices.extent(1)) return;
    impl::throw_error(Errc::wrong_extent, impl::format_label(role, table.label()), " is ", table.extent(0),
                      " by ", table.extent(1), ", but must be ", rows, " by ", indices.extent(1));
  };
  require_shape("indices", indices);
  (require_shape("distances", distances), ...);
  impl::with_nearest_batch("geokos::nearest_neighbors", exec, cloud, points, indices.extent_int(1), options,
                           [&](auto const& batch) {
                             batch.run(impl::TableOutput<T, Indices, Distances...>{indices, distances...});
                           });
}

template <ExecutionSpace Exec, class T, class Space, CloudQueries Queries, NeighborTable Indices,
          ArrayOfRank<2>... Distances>
void nearest_neighbors(Exec const& exec, PointCloud<T, Space> const& cloud, Queries const& points,
                       Indices const& indices, Distances const&... distances) {
  geokos::nearest_neighbors(exec, cloud, points, DistanceOptions<Space>{}, indices, distances...);
}

/// The same indices, in CSR form. It searches twice, so a table is faster.
template <ExecutionSpace Exec, class T, class Space, CloudQueries Queries>
Rows<int, Space> nearest_neighbors(Exec const& exec, PointCloud<T, Space> const& cloud, Queries const& points,
                                   int k, std::type_identity_t<DistanceOptions<Space>> const& options = {}) {
  return impl::with_nearest_batch("geokos::nearest_neighbors", exec, cloud, points, k, options,
                                  [](auto const& batch) { return impl::collect_rows<int, Space>(batch); });
}

/// Calls `callback(query, neighbor)` in a kernel, for the k nearest points to each query. One thread makes
/// all the calls for a query, nearest first.
template <ExecutionSpace Exec, class T, class Space, CloudQueries Queries, class Callback>
void for_each_nearest(Exec const& exec, PointCloud<T, Space> const& cloud, Queries const& points, int k,
                      Callback const& callback,
                      std::type_identity_t<DistanceOptions<Space>> const& options = {}) {
  impl::with_nearest_batch("geokos::for_each_nearest", exec, cloud, points, k, options,
                           [&](auto const& batch) { batch.run(impl::CallbackOutput<Callback>{callback}); });
}

/// The points that are at most `radius` from each query, in ascending order of index.
template <ExecutionSpace Exec, class T, class Space, CloudQueries Queries, Radius Radii>
Rows<int, Space> neighbors_within(Exec const& exec, PointCloud<T, Space> const& cloud, Queries const& points,
                                  Radii const& radius,
                                  std::type_identity_t<QueryOptions<Space>> const& options = {}) {
  return impl::with_radius_batch<impl::CloudMode::within_indices>(
      "geokos::neighbors_within", exec, cloud, points, radius, options,
      [](auto const& batch) { return impl::collect_sorted_rows<Space>(batch); });
}

/// Calls `callback(query, neighbor)` in a kernel, for each of those points, and stores nothing. One thread
/// makes all the calls for a query, in no particular order.
template <ExecutionSpace Exec, class T, class Space, CloudQueries Queries, Radius Radii, class Callback>
void for_each_within(Exec const& exec, PointCloud<T, Space> const& cloud, Queries const& points,
                     Radii const& radius, Callback const& callback,
                     std::type_identity_t<QueryOptions<Space>> const& options = {}) {
  impl::with_radius_batch<impl::CloudMode::within_distances>(
      "geokos::for_each_within", exec, cloud, points, radius, options,
      [&](auto const& batch) { batch.run(impl::CallbackOutput<Callback>{callback}); });
}

}  // namespace geokos
