#pragma once

#include <geokos/cloud/detail/cloud_traversal.hpp>

namespace geokos::impl {

/// The most neighbors that one traversal finds, so that their list stays in a GPU's registers.
inline constexpr int neighbors_per_pass = 16;

/// `radius`, extended to the largest distance that is reported in T as at most `radius`.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION double extend_to_reported(double radius) {
  if constexpr (std::same_as<T, float>) {
    if (!(radius > 0 && radius < power_of_two<double, 127>)) return radius;
    auto const bits = bit_cast<std::int32_t>(float(radius)) - int{widen(float(radius)) > radius};
    double const midpoint = (widen(bit_cast<float>(bits)) + widen(bit_cast<float>(bits + 1))) / 2;
    // The midpoint itself rounds to the even neighbor.
    return max(radius, bit_cast<double>(bit_cast<std::int64_t>(midpoint) - (bits & 1)));
  } else {
    return radius;
  }
}

/// The k-nearest and radius searches of a packet. Each calls `visit(lane, index, distance)` for its results.
template <class Lanes, bool IsPeriodic>
class CloudSearch {
 public:
  KOKKOS_FORCEINLINE_FUNCTION CloudSearch(CloudData const& cloud, Packet<Lanes> const& packet,
                                          PerLane<Lanes, int> const& excluded)
      : query_{cloud, packet, excluded, packet.to_bvh_space(cloud.to_bvh, max_coordinate).point, {}, {}} {
    for (int lane = 0; lane < Lanes::per_thread; ++lane)
      query_.inverse_units[lane] = cloud.to_bvh.get_unit_at(packet.points[lane]).factor;
  }

  /// The points within each lane's radius, in no particular order.
  template <CloudMode Mode, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void find_within(PerLane<Lanes, double> const& radii, Visit const& visit) {
    PerLane<Lanes, double> limits;
    Mask active_mask = query_.packet.active;
    for (int lane = 0; lane < Lanes::per_thread; ++lane) {
      limits[lane] = get_squared_limit(lane, radii[lane]);
      set_radius(lane, limits[lane]);
      active_mask &= ~(Mask{!(radii[lane] >= 0)} << lane);
    }
    traverse_images<Mode>(active_mask, [&](int lane, NeighborCandidate point) GEOKOS_INLINE_LAMBDA {
      if (point.squared_distance > limits[lane]) return false;
      visit(lane, point.index, Mode == CloudMode::within_distances ? get_distance(lane, point) : 0);
      return true;
    });
  }

  /// The k nearest points within `max_distance`, nearest first. Each traversal finds `Size` of them.
  template <int Size, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void find_nearest(int k, double max_distance, Visit const& visit) {
    constexpr CloudMode mode = Size == 1 ? CloudMode::nearest_one : CloudMode::nearest_few;
    PerLane<Lanes, NeighborCandidate> last;
    for (int lane = 0; lane < Lanes::per_thread; ++lane) last[lane] = {-1, 0};
    for (Mask active_mask = query_.packet.active; k > 0 && active_mask != 0; k -= Size) {
      // With fewer than `Size` to find, the front of the list is padded with entries that nothing displaces.
      PerLane<Lanes, NeighborCandidate[Size]> best;
      for (int lane = 0; lane < Lanes::per_thread; ++lane) {
        double const limit = get_squared_limit(lane, max_distance);
        GEOKOS_UNROLL_ALL
        for (int i = 0; i < Size; ++i) best[lane][i] = {i < Size - k ? -1 : limit, none};
        set_radius(lane, limit);
      }
      traverse_images<mode>(active_mask, [&](int lane, NeighborCandidate point) GEOKOS_INLINE_LAMBDA {
        if (!point.is_before(best[lane][Size - 1])) return false;
        if (Size > 1 && !last[lane].is_before(point)) return true;
        insert(best[lane], point);
        set_radius(lane, best[lane][Size - 1].squared_distance);
        return true;
      });
      for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
        GEOKOS_UNROLL_ALL
        for (int i = 0; i < Size; ++i) {
          if (best[lane][i].index != none)
            visit(lane, best[lane][i].index, get_distance(lane, best[lane][i]));
        }
        last[lane] = best[lane][Size - 1];
        if (Size == 1 || last[lane].index == none) active_mask &= ~(Mask{1} << lane);
      });
    }
  }

 private:
  static constexpr int none = INT32_MAX;

  template <int Size>
  KOKKOS_FORCEINLINE_FUNCTION static void insert(NeighborCandidate (&best)[Size], NeighborCandidate point) {
    GEOKOS_UNROLL_ALL
    for (int i = Size - 1; i > 0; --i) {
      bool const shifts = point.is_before(best[i - 1]);
      best[i] = {shifts ? best[i - 1].squared_distance : point.squared_distance,
                 shifts ? best[i - 1].index : point.index};
      if (!shifts) return;
    }
    best[0] = point;
  }

  KOKKOS_FORCEINLINE_FUNCTION double get_distance(int lane, NeighborCandidate point) const {
    return sqrt(point.squared_distance) * get_scale(query_.inverse_units[lane]).factor;
  }

  /// The largest squared distance that is reported as at most `radius`.
  KOKKOS_FORCEINLINE_FUNCTION double get_squared_limit(int lane, double radius) const {
    double const scaled = radius * query_.inverse_units[lane], limit = square(scaled);
    if (!is_finite(limit)) return limit;
    auto const add_ulps = [&](int ulps) { return bit_cast<double>(bit_cast<std::int64_t>(limit) + ulps); };
    return sqrt(add_ulps(1)) > scaled ? limit : sqrt(add_ulps(2)) > scaled ? add_ulps(1) : add_ulps(2);
  }

  KOKKOS_FORCEINLINE_FUNCTION void set_radius(int lane, double squared_distance) {
    double const factor = get_scale(query_.inverse_units[lane]).factor * query_.cloud.to_bvh.inverse_unit;
    query_.radii[lane] =
        fast_sqrt(float(min(squared_distance * factor * factor, +max_squared_radius))) * (1 + safety_margin);
  }

  /// A periodic cloud is traversed from each image of the query, and a point counts from its nearest image.
  template <CloudMode Mode, class Offer>
  KOKKOS_FORCEINLINE_FUNCTION void traverse_images(Mask active_mask, Offer const& offer) {
    if (query_.cloud.bvh.is_empty()) return;
    Vec3d const periods = IsPeriodic ? query_.cloud.periodic.periods() : Vec3d{};
    for (int i = 0; i < (IsPeriodic ? 27 : 1); ++i) {
      Vec3<int> const image{(i + 1) % 3 - 1, (i / 3 + 1) % 3 - 1, (i / 9 + 1) % 3 - 1};
      if ((image.x != 0 && periods.x == 0) || (image.y != 0 && periods.y == 0) ||
          (image.z != 0 && periods.z == 0))
        continue;
      CloudTraversal<Mode, IsPeriodic, Lanes>(query_, vec3_cast<double>(image) * periods, active_mask)
          .run(offer);
    }
  }

  CloudPacket<Lanes> query_;
};

/// Calls `action(search)`. The non-periodic search is separate code, which needs fewer registers.
template <class Lanes, class Action>
KOKKOS_FORCEINLINE_FUNCTION void with_cloud_search(CloudData const& cloud, Packet<Lanes> const& packet,
                                                   PerLane<Lanes, int> const& excluded,
                                                   Action const& action) {
  if (cloud.periodic.repeats()) {
    action(CloudSearch<Lanes, true>(cloud, packet, excluded));
  } else {
    action(CloudSearch<Lanes, false>(cloud, packet, excluded));
  }
}

}  // namespace geokos::impl
