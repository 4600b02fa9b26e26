#pragma once

#include <geokos/mpi/detail/distributor.hpp>
#include <geokos/mpi/detail/local_partition.hpp>
#include <geokos/surface/detail/nearest_search.hpp>

// The nearest triangle takes two rounds. A point goes to the rank with the nearest bound, and then to every
// other rank with a bound within the distance found there. The replies are compared as one rank compares
// triangles: by the squared distance of `find_closest_on_triangle`, and then by global index.

namespace geokos::impl {

/// A rank's reply to a distance query.
struct DistanceResult {
  double squared_distance = infinity<double>;  ///< in the point's own unit

  KOKKOS_FORCEINLINE_FUNCTION void set_details(SortedTriangles const&, int, ArrayView<Index> const&, Vec3d) {}
  KOKKOS_FORCEINLINE_FUNCTION bool is_nearer_than(DistanceResult const& other) const {
    return squared_distance < other.squared_distance;
  }
};

/// A rank's reply to a closest-point query.
struct ClosestPointResult {
  double squared_distance = infinity<double>;
  Index triangle = -1;
  Vec3d point = Vec3d::filled(+not_a_number<double>);
  Kokkos::Array<double, 3> barycentric{point.x, point.x, point.x};
  Feature feature = Feature::none;

  KOKKOS_FORCEINLINE_FUNCTION void set_details(SortedTriangles const& mesh, int sorted_index,
                                               ArrayView<Index> const& global_indices, Vec3d p) {
    if (sorted_index == NearestTriangle::none) return;
    auto const [a, b, c] = mesh.triangles[sorted_index].corners;
    auto const closest =
        find_closest_on_triangle(p, mesh.vertices[a], mesh.vertices[b], mesh.vertices[c], 1.0);
    *this = {squared_distance, global_indices(+mesh.triangles[sorted_index].index), closest.point,
             closest.barycentric, closest.feature};
  }
  KOKKOS_FORCEINLINE_FUNCTION bool is_nearer_than(ClosestPointResult const& other) const {
    return squared_distance < other.squared_distance ||
           (squared_distance == other.squared_distance && triangle < other.triangle);
  }
};

enum class NearestRound { nearest_rank, other_ranks };

/// Sends each point to ranks that have a bound within its distance so far.
template <NearestRound Round>
struct NearestRouter {
  TopLevelBvh<Obb> top;
  BvhTransform to_bvh;
  ArrayView<double> distances;
  ArrayView<int> nearest_ranks;  ///< set in the first round, and skipped in the second

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Packet<Lanes> const& packet, PacketSender<Lanes> send) const {
    using Float = typename Lanes::Float;
    int const first = send.first;
    auto const origins = get_search_origins(packet, to_bvh);
    PerLane<Lanes, float> radii{};
    for_each_lane<Lanes>(packet.active, [&](int lane) GEOKOS_INLINE_LAMBDA {
      radii[lane] = to_bvh.round_length_up(distances(first + lane));
    });
    Float limit = square(origins.error_bound + to_lanes<Lanes>(radii));
    Mask found = 0;
    auto const measure = [&](Obb const& box)
                             GEOKOS_INLINE_LAMBDA { return box.squared_distance(origins.point); };
    auto const test_radius = [&](Float squared) GEOKOS_INLINE_LAMBDA {
      return not_greater(squared, limit) & ~(found & not_greater(limit, squared)) & packet.active;
    };
    if constexpr (Round == NearestRound::nearest_rank) {
      traverse_nearest_first(
          packet.lanes, top.obbs, measure, test_radius, [&](int item, int) GEOKOS_INLINE_LAMBDA {
            RankLeaf const leaf = top.leaves[item];
            Float const squared = measure(top.obbs.nodes[leaf.node].bound);
            Mask const nearer = test_radius(squared);
            for_each_lane<Lanes>(
                nearer, [&](int lane) GEOKOS_INLINE_LAMBDA { nearest_ranks(first + lane) = leaf.rank; });
            limit = lane_min(limit, squared);
            found |= nearer;
          });
      send.add(found, nearest_ranks);
    } else {
      auto const test = [&](Obb const& box) GEOKOS_INLINE_LAMBDA { return test_radius(measure(box)); };
      for_each_rank(top, top.obbs, test, [&](Mask mask, int rank) GEOKOS_INLINE_LAMBDA {
        for_each_lane<Lanes>(mask,
                             [&](int lane) { mask ^= Mask{nearest_ranks(first + lane) == rank} << lane; });
        send(mask, rank);
      });
    }
  }
};

/// Finds the nearest triangle of this rank for each received point.
struct NearestKernel {
  TriangleBvh<Obb> mesh;
  BvhTransform to_bvh;
  ArrayView<double> max_distances;     ///< by source index
  ArrayView<NearestTriangle> nearest;  ///< by list index

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(PointList const& list, Packet<Lanes> const& packet,
                                              int first) const {
    double radius = 0;
    for_each_lane<Lanes>(packet.active,
                         [&](int lane) { radius = max(radius, max_distances(list.sources(first + lane))); });
    auto const found = find_nearest(mesh, to_bvh, packet, radius);
    for_each_lane<Lanes>(packet.active, [&](int lane) { nearest(first + lane) = found[lane]; });
  }
};

template <class Result>
struct GlobalNearest {
  ArrayView<double> distances;  ///< at most `max_distance`, and NaN for a point that is not finite
  ArrayView<Result> results;    ///< `Result{}` if no triangle is within `max_distance`
};

/// One round, which improves `best`. `global_indices` are those of this rank's triangles.
template <class Call, class Router, class Result>
GEOKOS_LAUNCHER void run_nearest_round(Call const& call, PartitionData const& data,
                                       ArrayView<Index> global_indices, PointList const& list,
                                       Router const& router, GlobalNearest<Result> best) {
  auto const scope = call.scratch.open_scope();
  auto const distributor = route_points(call, list, router);
  PointList const received = sort_points(call, send_values(call, distributor, list.points));
  auto const max_distances = send_values(call, distributor, best.distances);
  auto const nearest = allocate_scratch<NearestTriangle>(call, received.size());
  launch_over_list("geokos::mpi::nearest", call, received,
                   choose_traversal(call.exec, received.size(), data.triangle_count),
                   NearestKernel{data.mesh, data.to_bvh, max_distances, nearest});
  auto const results = allocate_scratch<Result>(call, received.size());
  SortedTriangles const mesh = data.mesh;
  Kokkos::parallel_for(
      "geokos::mpi::nearest::reply", make_range(call.exec, received.size()), KOKKOS_LAMBDA(int i) {
        Result result{nearest(i).squared_distance};
        result.set_details(mesh, nearest(i).sorted_index, global_indices, received.points(i));
        results(received.sources(i)) = result;
      });
  auto const replies = send_replies(call, distributor, results);
  BvhTransform const to_bvh = data.to_bvh;
  Kokkos::parallel_for(
      "geokos::mpi::nearest::compare", make_range(call.exec, list.size()), KOKKOS_LAMBDA(int i) {
        replies.for_each(i, [&](Result const& reply) {
          double const distance =
              sqrt(reply.squared_distance) * to_bvh.get_unit_at(list.points(i)).inverse_factor;
          if (!(distance <= best.distances(i) && reply.is_nearer_than(best.results(i)))) return;
          best.results(i) = reply;
          best.distances(i) = distance;
        });
      });
}

template <class Result, class Call>
GEOKOS_LAUNCHER GlobalNearest<Result> find_global_nearest(Call const& call, PartitionData const& data,
                                                          ArrayView<Index> global_indices,
                                                          PointList const& list, double max_distance) {
  GlobalNearest<Result> const best{allocate_scratch<double>(call, list.size()),
                                   allocate_scratch<Result>(call, list.size())};
  auto const scope = call.scratch.open_scope();
  auto const ranks = generate_array<int>(
      "geokos::mpi::nearest::start", call, list.size(), KOKKOS_LAMBDA(int i) {
        best.distances(i) = is_finite(list.points(i)) ? max_distance : +not_a_number<double>;
        best.results(i) = {};
        return -1;
      });
  NearestRouter<NearestRound::nearest_rank> const first{data.top_mesh, data.to_bvh, best.distances, ranks};
  NearestRouter<NearestRound::other_ranks> const second{data.top_mesh, data.to_bvh, best.distances, ranks};
  run_nearest_round(call, data, global_indices, list, first, best);
  run_nearest_round(call, data, global_indices, list, second, best);
  return best;
}

}  // namespace geokos::impl
