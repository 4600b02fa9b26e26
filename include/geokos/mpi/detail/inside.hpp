#pragma once

#include <optional>

#include <geokos/mpi/detail/cap_winding.hpp>
#include <geokos/mpi/detail/ray_crossings.hpp>

// The steps of `run_inside_pipeline`, each as a round between ranks. A closed surface needs only the rays.

namespace geokos::impl {

/// The winding number at each point, by the formula of `compute_winding_numbers`.
template <class Call>
GEOKOS_LAUNCHER ArrayView<double> compute_global_winding(Call const& call, PartitionData const& data,
                                                         PointList const& list) {
  RayRouter<Obb> const router{data.top_mesh, data.to_bvh, {.axis = 2, .split = -infinity<double>}};
  auto const counts = count_global_crossings(call, data.mesh, router, list, data.triangle_count);
  auto const winding = generate_array<double>(
      "geokos::mpi::winding", call, list.size(), KOKKOS_LAMBDA(int i) {
        return is_finite(list.points(i)) ? counts(i).crossings : +not_a_number<double>;
      });
  if (data.global_boundary_size > 0) add_boundary_terms(call, data, list, winding);
  return winding;
}

/// Points whose empty balls overlap have the same crossings of a closed surface. Within each chunk of the
/// list, this gives a point the leader of such a point shortly before it, or else makes it a leader.
struct LeaderKernel {
  static constexpr int chunk_size = 32, window_size = 6;

  PointList list;
  Box<double> box;
  double inverse_unit;
  ArrayView<double> distances;  ///< to the surface, by source index; empty if they are not known
  CapEstimates caps;            ///< empty for a closed surface
  ArrayView<int> leaders;       ///< -1 outside `box`, where the crossings cancel
  ArrayView<bool> is_leader;

  KOKKOS_INLINE_FUNCTION void operator()(int chunk) const {
    int const first = chunk * chunk_size, size = min(int{chunk_size}, list.size() - first);
    double radii[chunk_size];
    for (int k = 0; k < size; ++k) {
      int const i = first + k;
      double clearance = distances.size() > 0 ? min(distances(list.sources(i)) * inverse_unit, 4.0) : 0;
      if (caps.size() > 0) clearance = min(clearance, double{caps(i).clearance});
      radii[k] = clearance * (1 - 0x1p-20) - 0x1p-40;
      int leader = box.contains(list.points(i)) ? i : -1;
      for (int j = k - 1; j >= max(k - window_size, 0) && leader == i; --j) {
        Vec3d const offset = (list.points(i) - list.points(first + j)) * inverse_unit;
        if (min(radii[k], radii[j]) > 0 && squared_norm(offset) < square(radii[k] + radii[j]))
          leader = leaders(first + j);
      }
      leaders(i) = leader;
      is_leader(i) = leader == i;
    }
  }
};

/// For each point, the crossings of the surface less those of its caps, and whether it is on the surface.
template <class Call>
GEOKOS_LAUNCHER ArrayView<RayCount> count_global_closed_winding(Call const& call, PartitionData const& data,
                                                                PointList const& list,
                                                                ArrayView<double> distances,
                                                                CapEstimates const& caps) {
  auto const counts = allocate_scratch<RayCount>(call, list.size());
  auto const scope = call.scratch.open_scope();
  auto const leaders = allocate_scratch<int>(call, list.size());
  auto const is_leader = allocate_scratch<bool>(call, list.size());
  Kokkos::parallel_for(
      "geokos::mpi::leaders", make_range(call.exec, ceil_div(list.size(), LeaderKernel::chunk_size)),
      LeaderKernel{list, data.box, data.to_bvh.inverse_unit, distances, caps, leaders, is_leader});
  PointList const rays = select_points(call, list.points, is_leader);
  int const axis = find_largest_axis(-data.box.extent());  // The rays take the shortest way out of the box.
  RayRule const rule{axis, data.box.center()[axis]};
  auto const surface =
      count_global_crossings(call, data.mesh, {data.top_mesh, data.to_bvh, rule}, rays, data.triangle_count);
  ArrayView<RayCount> distributed, replicated;
  if (!data.top_caps.obbs.is_empty())
    distributed = count_global_crossings(call, data.caps, {data.top_caps, data.to_bvh, rule}, rays, 0);
  if (caps.size() > 0)
    replicated = count_local_crossings(call, data.replicated_caps, data.to_bvh, rule, {rays.points},
                                       Traversal::packet);
  Kokkos::parallel_for(
      "geokos::mpi::leaders::count", make_range(call.exec, rays.size()), KOKKOS_LAMBDA(int k) {
        RayCount count = surface(k);
        if (distributed.size() > 0) count.crossings -= distributed(k).crossings;
        if (replicated.size() > 0) count.crossings -= replicated(k).crossings;
        counts(rays.sources(k)) = count;
      });
  Kokkos::parallel_for(
      "geokos::mpi::leaders::share", make_range(call.exec, list.size()), KOKKOS_LAMBDA(int i) {
        if (leaders(i) != i) counts(i) = {leaders(i) >= 0 ? counts(leaders(i)).crossings : 0, 0};
      });
  return counts;
}

/// The state of a classification that kernels read and write.
struct InsideArrays {
  PointList list;
  ArrayView<bool> inside;          ///< by source index of `list`
  ArrayView<bool> is_undecided;    ///< by index in `list`
  PointList pending{list.points};  ///< the undecided points of `list`
  ArrayView<RayCount> closed{};    ///< by index in `list`
};

/// The `InsidePolicy` of the points of all ranks. Its reduction and its steps are collective.
template <class Call>
struct DistributedInsidePolicy {
  using Estimates = CapEstimates;

  Call const& call;
  PartitionData const& data;
  ArrayView<double> distances;
  InsideArrays arrays;
  bool is_first_attempt = true;
  /// Frees the pending points and the estimates of each attempt after the first.
  std::optional<typename Arena<typename Call::memory_space>::Scope> attempt_scope{};

  /// Also selects the pending points. The first attempt needs no reduction, and decides a closed surface.
  bool any_undecided() {
    if (is_first_attempt) return true;
    if (data.global_boundary_size == 0) return false;
    attempt_scope.emplace(call.scratch);
    arrays.pending = select_points(call, arrays.list.points, arrays.is_undecided);
    return call.communicator.any(arrays.pending.size() > 0);
  }

  Estimates estimate_cap_winding(float tolerance) const {
    if (data.global_boundary_size == 0) return {};
    return estimate_global_caps(call, data, arrays.pending, tolerance);
  }

  void count_closed_crossings(Estimates const& caps) {
    arrays.closed = count_global_closed_winding(call, data, arrays.list, distances, caps);
  }

  GEOKOS_LAUNCHER void classify_by_estimate(Estimates const& caps) {
    InsideArrays const state = arrays;
    Kokkos::parallel_for(
        "geokos::mpi::inside::classify", make_range(call.exec, state.pending.size()), KOKKOS_LAMBDA(int k) {
          int const i = state.pending.get_source(k);
          Mask const touching{state.closed(i).touching != 0};
          Classification result{.inside = touching, .undecided = 1 - touching};
          result.classify(float(state.closed(i).crossings),
                          caps.size() > 0 ? caps(k) : CapEstimate<float>{0, 0, 0});
          state.inside(state.list.sources(i)) = result.inside != 0;
          state.is_undecided(i) = result.undecided != 0;
        });
    is_first_attempt = false;
  }

  GEOKOS_LAUNCHER void classify_remaining() const {
    InsideArrays const state = arrays;
    Index const edge_count = data.global_boundary_size;
    auto const winding = compute_global_winding(call, data, state.pending);
    Kokkos::parallel_for(
        "geokos::mpi::inside::exact", make_range(call.exec, state.pending.size()), KOKKOS_LAMBDA(int k) {
          state.inside(state.list.sources(state.pending.sources(k))) = is_above_half(winding(k), edge_count);
        });
  }
};

/// Whether each point is on the surface or has a winding number above 1/2 in magnitude. Unless `distances` is
/// empty, no triangle is nearer than its values, and a point at distance zero gets false.
template <class Call>
GEOKOS_LAUNCHER ArrayView<bool> classify_globally(Call const& call, PartitionData const& data,
                                                  PointList const& input, ArrayView<double> distances) {
  auto const inside = allocate_scratch<bool>(call, input.size());
  auto const scope = call.scratch.open_scope();
  auto const is_candidate = generate_array<bool>(
      "geokos::mpi::inside::start", call, input.size(), KOKKOS_LAMBDA(int i) {
        inside(i) = false;
        return distances.size() > 0 ? distances(i) > 0 : is_finite(input.points(i));
      });
  PointList const list = select_points(call, input.points, is_candidate);
  auto const is_undecided = allocate_scratch<bool>(call, list.size());
  DistributedInsidePolicy<Call> policy{call, data, distances, {list, inside, is_undecided}};
  run_inside_pipeline(policy);
  return inside;
}

}  // namespace geokos::impl
