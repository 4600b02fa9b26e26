#pragma once

#include <geokos/mpi/detail/inside.hpp>
#include <geokos/mpi/detail/nearest.hpp>
#include <geokos/mpi/detail/ownership.hpp>
#include <geokos/mpi/surface_point.hpp>
#include <geokos/surface/detail/point_batch.hpp>

namespace geokos::impl {

/// `ClosestPointQuery`, with the global index of the triangle.
struct GlobalClosestPointQuery {
  using Result = mpi::SurfacePoint<double>;
  static constexpr bool is_signed = false;

  double max_distance;
  ArrayView<Index> global_indices;

  template <class Lanes, class Callback>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(SurfaceData const& surface, Packet<Lanes> const& packet,
                                              Callback const& callback) const {
    ClosestPointQuery{max_distance}(
        surface, packet, [&](int lane, SurfacePoint<double> const& local) GEOKOS_INLINE_LAMBDA {
          Index const triangle = local.found() ? global_indices(local.triangle) : -1;
          callback(lane, Result{local.point, local.distance, local.barycentric, triangle, local.feature});
        });
  }
};

// Each `query_ranks` runs one kind of query on all ranks, and returns a function from list index to result.

struct SignedDistances {
  ArrayView<double> distances;
  ArrayView<bool> inside;  ///< empty if the query is unsigned

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int i) const {
    return inside.size() > 0 && inside(i) ? -distances(i) : distances(i);
  }
};

template <class Call, bool IsSigned>
SignedDistances query_ranks(Call const& call, PartitionData const& data, PointList const& list,
                            NearestQuery<double, IsSigned> query) {
  SignedDistances result{
      find_global_nearest<DistanceResult>(call, data, {}, list, query.max_distance).distances, {}};
  if constexpr (IsSigned) result.inside = classify_globally(call, data, list, result.distances);
  return result;
}

struct ClosestPoints : GlobalNearest<ClosestPointResult> {
  KOKKOS_FORCEINLINE_FUNCTION mpi::SurfacePoint<double> operator()(int i) const {
    return {results(i).point, distances(i), results(i).barycentric, results(i).triangle, results(i).feature};
  }
};

template <class Call>
ClosestPoints query_ranks(Call const& call, PartitionData const& data, PointList const& list,
                          GlobalClosestPointQuery const& query) {
  return {
      find_global_nearest<ClosestPointResult>(call, data, query.global_indices, list, query.max_distance)};
}

template <class Call>
ArrayView<bool> query_ranks(Call const& call, PartitionData const& data, PointList const& list,
                            ContainsQuery) {
  return classify_globally(call, data, list, {});
}

template <class Call>
ArrayView<double> query_ranks(Call const& call, PartitionData const& data, PointList const& list,
                              WindingNumberQuery) {
  return compute_global_winding(call, data, list);
}

template <class Call, class Results, class Output>
GEOKOS_LAUNCHER void store_results(Call const& call, PointList const& list, Results const& results,
                                   Output const& output) {
  call.communicator.check_rank_errors();
  Kokkos::parallel_for(
      "geokos::mpi::store_results", make_range(call.exec, list.size()),
      KOKKOS_LAMBDA(int i) { store_result(output, list.sources(i), results(i)); });
}

/// The state that the copies of an `mpi::Surface` share.
template <class T, class MemorySpace>
struct DistributedSurface {
  using memory_space = MemorySpace;

  Channel<MemorySpace> channel;
  Arena<MemorySpace> index_memory{"geokos::mpi::indices"};
  OwnedElements owned;
  Index triangle_count = 0;
  LocalPartition<MemorySpace> partition;
  std::optional<Surface<T, MemorySpace>> serial;  ///< in place of `partition`, on a communicator of one rank
  Workspace<MemorySpace> workspace;               ///< for `serial`

  explicit DistributedSurface(mpi::Ranks ranks) : channel{Communicator(ranks)} {}

  template <class Call, PointArray Points, class Triangles, class Indices>
  GEOKOS_LAUNCHER void build(Call const& call, Points const& vertices, Triangles const& unchecked,
                             Indices const& indices) {
    auto const input =
        check_connectivity(call.exec, unchecked, check_count(count_points("vertices", vertices)));
    std::string const name = format_label("triangles", input.label());
    if (input.size() > 0 && input.corners() != 3)
      throw_error(Errc::wrong_extent, name, ": extent 1 is ", input.corners(), ", but must be 3");
    owned = find_owned(call, vertices, input, indices, index_memory);
    triangle_count = call.communicator.sum(owned.count);

    auto scratch = make_scratch_arena<typename Call::execution_space>();
    Kokkos::View<int* [3], Kokkos::LayoutRight, MemorySpace, Kokkos::MemoryUnmanaged> const corners(
        scratch.template allocate_array<int>(call.exec, 3 * Index{owned.count}).data(), owned.count);
    auto const input_indices = owned.input_indices;
    Kokkos::parallel_for(
        "geokos::mpi::copy_owned_triangles", make_range(call.exec, owned.count), KOKKOS_LAMBDA(int i) {
          for (int k = 0; k < 3; ++k) corners(i, k) = static_cast<int>(input(input_indices(i), k));
        });
    Connectivity const triangles(call.exec, corners, vertices.extent(0));
    SurfaceOptions const options{.inside = InsideRule::winding_number};
    // The error of a one-sided surface must name global indices, which only a partition has.
    if (call.communicator.size() == 1 &&
        serial.emplace(call.exec, vertices, triangles, options).is_orientable())
      return;
    serial.reset();
    partition.build(call, vertices, triangles, owned.global_indices.data(), name);
  }

  void require_orientable() const {
    if (!partition.orientation_error.empty()) throw Error(Errc::not_orientable, partition.orientation_error);
  }

  /// The collective counterpart of `run_point_batch`.
  template <ExecutionSpace Exec, PointArray Points, class Query, class Output>
  void run_query(char const* label, Exec const& exec, Points const& points, Query const& query,
                 Output const& output) {
    require_accessible<Exec, DistributedSurface, Points, Output>();
    if constexpr (Query::is_signed) require_orientable();
    channel.run_collective(exec, [&](auto const& call) {
      if constexpr (!std::is_empty_v<Query>) require_positive(query.max_distance);
      if (serial) return launch_point_batch(label, exec, *serial, points, query, &workspace, output);
      require_count("output", output, count_points("points", points));
      PointList const list = sort_points(call, points);
      store_results(call, list, query_ranks(call, partition.data, list, query), output);
    });
  }
};

}  // namespace geokos::impl
