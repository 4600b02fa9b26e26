#pragma once

#include <geokos/surface/detail/boundary_term.hpp>
#include <geokos/surface/detail/crossings.hpp>
#include <geokos/surface/detail/inside_pipeline.hpp>
#include <geokos/surface/detail/surface_data.hpp>

namespace geokos::impl {

/// The winding number of each lane in `active_mask`, by one fixed formula.
template <class Lanes>
GEOKOS_PRECOMPILED GEOKOS_TRAVERSAL_FUNCTION PerLane<Lanes, double> compute_winding_numbers(
    SurfaceData const& surface, Packet<Lanes> const& packet, Mask active_mask) {
  auto const origins = get_ray_origins(packet, surface.to_bvh);
  auto const crossings =
      count_crossings(surface.closure, packet, origins, active_mask, {.axis = 2, .sign = +1});
  PerLane<Lanes, double> winding{};
  for_each_lane<Lanes>(active_mask, [&](int lane) {
    winding[lane] = crossings.count[lane];
    if (surface.boundary_size == 0) return;
    winding[lane] += compute_boundary_term(packet.points[lane], surface.boundary, surface.boundary_size,
                                           surface.closure.vertices);
  });
  return winding;
}

/// The direction in which a ray from `origin`, in BVH space, exits the surface's box soonest.
KOKKOS_FORCEINLINE_FUNCTION AxisDirection find_exit_direction(SurfaceData const& surface, Vec3f origin) {
  Vec3f const low = vec3_cast<float>(surface.to_bvh(surface.box.low));
  Vec3f const high = vec3_cast<float>(surface.to_bvh(surface.box.high));
  int const axis = find_largest_axis(component_max(low - origin, origin - high));
  return {axis, origin[axis] - low[axis] < high[axis] - origin[axis] ? -1 : 1};
}

/// The winding number of the surface less its caps, which is an integer, for each lane in `active_mask`.
///
/// No triangle lies within a lane's `clearance`. Two lanes whose empty balls overlap therefore have the same
/// number, and only one of them needs a ray.
template <class Lanes>
KOKKOS_FORCEINLINE_FUNCTION Crossings<Lanes> count_closed_winding(SurfaceData const& surface,
                                                                  Packet<Lanes> const& packet,
                                                                  Mask active_mask,
                                                                  typename Lanes::Float clearance) {
  using Float = typename Lanes::Float;
  Lanes const lanes = packet.lanes;
  for (int lane = 0; lane < Lanes::per_thread; ++lane)
    active_mask &= ~(Mask{!surface.box.contains(packet.points[lane])} << lane);
  if (!lanes.any(active_mask)) return {};

  auto const origins = get_ray_origins(packet, surface.to_bvh);
  auto const read = [&](Float value, int lane)
                        GEOKOS_INLINE_LAMBDA { return lanes.read(from_lanes<Lanes>(value), lane); };
  auto const read_origin = [&](int lane) GEOKOS_INLINE_LAMBDA {
    return Vec3f{read(origins.point.x, lane), read(origins.point.y, lane), read(origins.point.z, lane)};
  };
  Float const radius = clearance * (1 - safety_margin) - origins.error_bound;

  // One leader for each side of the surface.
  constexpr int leader_count = 2;
  int leaders[leader_count];
  Mask followers[leader_count];
  Mask ray_mask = active_mask, unassigned = active_mask;
  for (int i = 0; i < leader_count; ++i) {
    auto scores = from_lanes<Lanes>(radius);
    for (int lane = 0; lane < Lanes::per_thread; ++lane)
      scores[lane] = has_lane(unassigned, lane) ? scores[lane] : -infinity<float>;
    leaders[i] = lanes.find_max(to_lanes<Lanes>(scores));
    Vec3f const leader = read_origin(leaders[i]);
    Vec3<Float> const offset{origins.point.x - leader.x, origins.point.y - leader.y,
                             origins.point.z - leader.z};
    unassigned &= ~lanes.get_lane_mask(leaders[i]);
    followers[i] =
        unassigned & not_greater(fast_sqrt(squared_norm(offset)), radius + read(radius, leaders[i]));
    unassigned &= ~followers[i];
    ray_mask &= ~followers[i];
  }

  AxisDirection const direction = find_exit_direction(surface, read_origin(leaders[0]));
  auto crossings = count_crossings(surface.closure, packet, origins, ray_mask, direction);
  if (!surface.caps.obbs.is_empty()) {
    auto const cap_crossings = count_crossings(surface.caps, packet, origins, ray_mask, direction);
    for (int lane = 0; lane < Lanes::per_thread; ++lane) crossings.count[lane] -= cap_crossings.count[lane];
  }
  for (int i = 0; i < leader_count; ++i) {
    int const count = lanes.read(crossings.count, leaders[i]);
    for_each_lane<Lanes>(followers[i], [&](int lane) { crossings.count[lane] = count; });
  }
  return crossings;
}

struct Classification {
  Mask inside, undecided;

  /// Decides the lanes whose winding number differs from 1/2 by more than its error.
  template <class Float>
  KOKKOS_FORCEINLINE_FUNCTION void classify(Float closed_winding, CapEstimate<Float> const& caps,
                                            SolidData const& solid = {}) {
    Float const winding = closed_winding + caps.value;
    Float const excess = (solid.has_cavities ? winding : abs(winding)) - 0.5F;
    Mask const decided = undecided & ~not_greater(abs(excess), caps.error + winding_sum_error);
    inside |= decided & not_greater(Float{}, excess);
    undecided &= ~decided;
  }
};

/// A winding number of exactly 1/2, as in the plane of a flat hole, is outside. The margin keeps the rounding
/// of one backend or partition from deciding otherwise.
KOKKOS_FORCEINLINE_FUNCTION bool is_above_half(double winding, Index boundary_size) {
  return abs(winding) > 0.5 + winding_error_per_edge * static_cast<double>(boundary_size);
}

/// The `InsidePolicy` of one point whose crossings are known. It sums the near caps in double, and as a last
/// resort every boundary edge.
struct PointInsidePolicy {
  using Estimates = CapEstimate<float>;

  SurfaceData const& surface;
  Vec3d const& point;
  BvhPoints<OneLane> const& query;
  float closed_winding;
  Classification result{.inside = 0, .undecided = 1};

  KOKKOS_FORCEINLINE_FUNCTION bool any_undecided() const { return result.undecided != 0; }

  KOKKOS_FORCEINLINE_FUNCTION Estimates estimate_cap_winding(float tolerance) const {
    auto const add = [&](int i, Estimates& sum) { add_cap(surface.caps.get_oriented(i), point, sum); };
    return estimate_caps(surface.caps, OneLane{}, query, 1, tolerance, add);
  }

  KOKKOS_FORCEINLINE_FUNCTION void count_closed_crossings(Estimates const&) const {}

  KOKKOS_FORCEINLINE_FUNCTION void classify_by_estimate(Estimates const& caps) {
    result.classify(closed_winding, caps, surface.solid);
  }

  KOKKOS_FORCEINLINE_FUNCTION void classify_remaining() {
    double const winding = compute_winding_numbers(surface, make_packet(point), 1)[0];
    result.inside =
        Mask{is_above_half(surface.solid.has_cavities ? max(winding, 0.0) : winding, surface.boundary_size)};
  }
};

/// The last attempts for a point that its packet left undecided.
GEOKOS_OUT_OF_LINE_FUNCTION inline Mask classify_in_double(SurfaceData surface, Vec3d p,
                                                           BvhPoints<OneLane> query, float closed_winding) {
  constexpr int first_attempt = 2;
  // Each attempt costs about four times the previous one, and is skipped if the boundary sum costs less.
  int end_attempt = first_attempt;
  while (end_attempt < 6 && surface.boundary_size > 16 << 2 * end_attempt) ++end_attempt;
  PointInsidePolicy policy{surface, p, query, closed_winding};
  run_inside_pipeline(policy, first_attempt, end_attempt);
  return policy.result.inside;
}

/// The `InsidePolicy` of a packet, whose reduction is a vote of its lanes. It refers to its per-lane data,
/// because a member with a run-time index would keep the whole struct out of registers.
template <class Lanes>
struct PacketInsidePolicy {
  using Float = typename Lanes::Float;
  using Estimates = CapEstimate<Float>;

  SurfaceData const& surface;
  Packet<Lanes> const& packet;
  BvhPoints<Lanes> const& query;
  Float const& clearance;
  PerLane<Lanes, float>& closed_winding;
  Classification result;

  KOKKOS_FORCEINLINE_FUNCTION bool any_undecided() const { return packet.lanes.any(result.undecided); }

  KOKKOS_FORCEINLINE_FUNCTION Estimates estimate_cap_winding(float tolerance) const {
    auto const add = [&caps = surface.caps, &points = query](int i, Estimates& sum)
                         GEOKOS_INLINE_LAMBDA { add_cap(fetch(caps.precomputed[i]), points, sum); };
    return estimate_caps(surface.caps, packet.lanes, query, result.undecided, tolerance, add);
  }

  KOKKOS_FORCEINLINE_FUNCTION void count_closed_crossings(Estimates const& caps) {
    auto const crossings =
        count_closed_winding(surface, packet, result.undecided, lane_min(clearance, caps.clearance));
    for (int lane = 0; lane < Lanes::per_thread; ++lane) closed_winding[lane] = float(crossings.count[lane]);
    result = {crossings.touching, result.undecided & ~crossings.touching};
  }

  KOKKOS_FORCEINLINE_FUNCTION void classify_by_estimate(Estimates const& caps) {
    result.classify(to_lanes<Lanes>(closed_winding), caps, surface.solid);
  }

  KOKKOS_FORCEINLINE_FUNCTION void classify_remaining() {
    for_each_lane<Lanes>(result.undecided, [&](int lane) GEOKOS_INLINE_LAMBDA {
      result.inside |=
          classify_in_double(surface, packet.points[lane], query.get_lane(lane), closed_winding[lane])
          << lane;
    });
  }
};

/// The lanes in `active_mask` that lie on the surface or have a winding number above 1/2 in magnitude. No
/// triangle is nearer to a lane than its `clearance`, in BVH space, which may be zero.
template <class Lanes>
GEOKOS_PRECOMPILED GEOKOS_TRAVERSAL_FUNCTION Mask classify_by_winding(SurfaceData const& surface,
                                                                      Packet<Lanes> const& packet,
                                                                      Mask active_mask,
                                                                      typename Lanes::Float clearance) {
  auto const query =
      surface.caps.obbs.is_empty() ? BvhPoints<Lanes>{} : packet.to_bvh_space(surface.to_bvh, cap_horizon);
  PerLane<Lanes, float> closed_winding{};
  PacketInsidePolicy<Lanes> policy{surface,   packet,         query,
                                   clearance, closed_winding, {.inside = 0, .undecided = active_mask}};
  run_inside_pipeline(policy);
  return policy.result.inside;
}

}  // namespace geokos::impl
