#pragma once

#include <geokos/bvh/detail/bvh_transform.hpp>
#include <geokos/parallel/detail/lanes.hpp>

namespace geokos::impl {

/// Query points in BVH space, with the error bound of each.
template <class Lanes>
struct BvhPoints {
  Vec3<typename Lanes::Float> point;
  typename Lanes::Float error_bound;

  KOKKOS_FORCEINLINE_FUNCTION BvhPoints<OneLane> get_lane(int lane) const {
    auto const get = [&](typename Lanes::Float values)
                         GEOKOS_INLINE_LAMBDA { return from_lanes<Lanes>(values)[lane]; };
    return {{get(point.x), get(point.y), get(point.z)}, get(error_bound)};
  }
};

/// The query points that one thread holds.
template <class Lanes>
struct Packet {
  Lanes lanes;
  PerLane<Lanes, Vec3d> points{};  ///< zero in inactive lanes
  Mask active = 0;                 ///< the lanes that hold a finite point

  KOKKOS_FORCEINLINE_FUNCTION void set(int lane, Vec3d p) {
    if (!is_finite(p)) return;
    points[lane] = p;
    active |= Mask{1} << lane;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_active(int lane) const { return has_lane(active, lane); }

  /// Rounds `map(point)`, which is in BVH space and within `max_coordinate`.
  template <class Map>
  KOKKOS_FORCEINLINE_FUNCTION BvhPoints<Lanes> to_bvh_space(Map const& map) const {
    LaneVectors<Lanes> rounded;
    for (int lane = 0; lane < Lanes::per_thread; ++lane)
      rounded.set(lane, vec3_cast<float>(map(points[lane])));
    auto const point = rounded.load();
    return {point, get_error_bound(fast_sqrt(squared_norm(point)))};
  }

  /// Each coordinate is clamped to [-limit, limit].
  KOKKOS_FORCEINLINE_FUNCTION BvhPoints<Lanes> to_bvh_space(BvhTransform const& to_bvh, double limit) const {
    return to_bvh_space([&](Vec3d p) GEOKOS_INLINE_LAMBDA { return to_bvh.round_point(p, limit); });
  }
};

KOKKOS_FORCEINLINE_FUNCTION Packet<OneLane> make_packet(Vec3d p) {
  Packet<OneLane> packet;
  packet.set(0, p);
  return packet;
}

}  // namespace geokos::impl
