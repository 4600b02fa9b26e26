#pragma once

#include <geokos/bvh/detail/candidate_list.hpp>
#include <geokos/bvh/detail/obb.hpp>
#include <geokos/surface/detail/candidate_refiner.hpp>

// The traversal for the nearest triangle is in float. It lists every triangle that could, within the error
// bounds, be the nearest for some lane. Those that remain at its end are measured in double, which alone
// decides.

namespace geokos::impl {

/// The points from which a packet's traversal measures.
///
/// Far from the mesh, floats would lose more accuracy than moving a point inward along its direction does.
/// From 1024 outward, the distances to a mesh of radius sqrt 3 differ from those at infinity by a constant,
/// within 3 / 2048. Much further out, the rounding of the double formula adds to the error bound.
template <class Lanes>
KOKKOS_FORCEINLINE_FUNCTION BvhPoints<Lanes> get_search_origins(Packet<Lanes> const& packet,
                                                                BvhTransform const& to_bvh) {
  constexpr double far = 1024;
  auto points = packet.to_bvh_space(to_bvh, far);
  Mask const distant =
      not_greater(splat<typename Lanes::Float>(get_error_bound(float(far / 2))), points.error_bound) &
      packet.active;
  if (distant == 0) [[likely]]
    return points;
  auto const get_factor = [&](Vec3d p) { return min(far / max_norm(to_bvh(p)), 1.0); };
  points =
      packet.to_bvh_space([&](Vec3d p) { return get_factor(p) > 0 ? to_bvh(p) * get_factor(p) : Vec3d{}; });
  auto errors = from_lanes<Lanes>(points.error_bound);
  for_each_lane<Lanes>(distant, [&](int lane) {
    errors[lane] +=
        float(min(1 / far + 128 * roundoff<double> * far / get_factor(packet.points[lane]), +max_coordinate));
  });
  return {points.point, to_lanes<Lanes>(errors)};
}

/// Calls `visit(sorted_index)` for each triangle that may be within `radius` of a point in BVH space.
template <class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_triangle_within(TriangleBvh<Obb> const& mesh, Vec3f origin,
                                                          float radius, Visit const& visit) {
  traverse(
      mesh.obbs,
      [&](BvhNode<Obb> const& node) { return node.bound.squared_distance(origin) <= square(radius); },
      for_each_item([&](int sorted_index) {
        PrecomputedTriangle const& triangle = fetch(mesh.precomputed[sorted_index]);
        if (triangle.squared_distance(origin) <= square(radius + triangle.error_bound)) visit(sorted_index);
      }));
}

/// Measures every triangle within `radius`, for a point whose near ties overflow the candidate list.
GEOKOS_OUT_OF_LINE_FUNCTION inline NearestTriangle find_nearest_among_ties(TriangleBvh<Obb> mesh, Vec3d p,
                                                                           Vec3f origin, float radius,
                                                                           double inverse_unit) {
  NearestTriangle nearest;
  for_each_triangle_within(mesh, origin, radius,
                           [&](int candidate) { nearest.measure(mesh, candidate, p, inverse_unit); });
  return nearest;
}

/// The nearest triangle for each active lane. Those beyond `max_distance` may be skipped.
template <class Lanes>
GEOKOS_PRECOMPILED GEOKOS_TRAVERSAL_FUNCTION PerLane<Lanes, NearestTriangle> find_nearest(
    TriangleBvh<Obb> const& mesh, BvhTransform const& to_bvh, Packet<Lanes> const& packet,
    double max_distance) {
  using Float = typename Lanes::Float;
  auto const origins = get_search_origins(packet, to_bvh);
  // An inactive lane has a negative radius, and the test keeps the sign of its square.
  auto radii = from_lanes<Lanes>(origins.error_bound + to_bvh.round_length_up(max_distance));
  for (int lane = 0; lane < Lanes::per_thread; ++lane)
    radii[lane] = packet.is_active(lane) ? radii[lane] : -infinity<float>;
  Float radius = to_lanes<Lanes>(radii);
  auto const is_within = [](Float squared_distance, Float limit) GEOKOS_INLINE_LAMBDA {
    return not_greater(squared_distance, limit * abs(limit));
  };

  typename CandidateList<Lanes>::Storage storage;
  CandidateList<Lanes> candidates(storage, packet.active);
  auto const test_triangles = [&]<int Count>(int first,
                                             std::integral_constant<int, Count>) GEOKOS_INLINE_LAMBDA {
    Float squares[Count];
    float errors[Count];
    Mask near_mask = 0;
    for (int k = 0; k < Count; ++k) {
      PrecomputedTriangle const& triangle = fetch(mesh.precomputed[first + k]);
      squares[k] = triangle.squared_distance(origins.point);
      errors[k] = triangle.error_bound;
      near_mask |= is_within(squares[k], radius + errors[k]);
    }
    if (Tuning::exits_early && near_mask == 0) return;
    GEOKOS_UNROLL_ALL
    for (int k = 0; k < Count; ++k) {
      if (Count > 1 && is_within(squares[k], radius + errors[k]) == 0) continue;
      Float const distance = fast_sqrt(squares[k]);
      radius = lane_min(radius, distance + errors[k] + 2 * origins.error_bound);
      candidates.add(first + k, distance - errors[k], radius);
    }
  };
  traverse_nearest_first(
      packet.lanes, mesh.obbs,
      [&](Obb const& box) GEOKOS_INLINE_LAMBDA { return box.squared_distance(origins.point); },
      [&](Float squared_distance) GEOKOS_INLINE_LAMBDA { return is_within(squared_distance, radius); },
      [&](int first, int end) GEOKOS_INLINE_LAMBDA {
        constexpr int step = Tuning::triangles_per_step;
        if constexpr (step > 1) {
          for (; first + step <= end; first += step)
            test_triangles(first, std::integral_constant<int, step>{});
        }
        for (; first < end; ++first) test_triangles(first, std::integral_constant<int, 1>{});
      });

  PerLane<Lanes, NearestTriangle> nearest{};
  CandidateRefiner<Lanes> refiner(mesh, to_bvh, packet, nearest);
  bool const is_complete = candidates.for_each(
      radius, [&](int lane, int candidate) GEOKOS_INLINE_LAMBDA { refiner.add(lane, candidate); });
  refiner.flush();
  for_each_lane<Lanes>(is_complete ? 0 : packet.active, [&](int lane) GEOKOS_INLINE_LAMBDA {
    Vec3d const p = packet.points[lane];
    nearest[lane] = find_nearest_among_ties(mesh, p, origins.get_lane(lane).point,
                                            from_lanes<Lanes>(radius)[lane], to_bvh.get_unit_at(p).factor);
  });
  return nearest;
}

}  // namespace geokos::impl
