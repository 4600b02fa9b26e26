#pragma once

#include <geokos/bvh/detail/packet.hpp>
#include <geokos/bvh/detail/traversal.hpp>
#include <geokos/cloud/detail/cloud_data.hpp>

namespace geokos::impl {

/// A point of the cloud, with its squared distance in the query's own unit.
struct NeighborCandidate {
  double squared_distance;
  int index;

  KOKKOS_FORCEINLINE_FUNCTION bool is_before(NeighborCandidate const& other) const {
    return squared_distance < other.squared_distance ||
           (squared_distance == other.squared_distance && index < other.index);
  }
};

enum class CloudMode {
  nearest_one,
  nearest_few,
  within_distances,
  within_indices,  ///< reports the distance 0 for a point that floats prove to be within the radius
};

/// A packet of wrapped query points, with their search radii.
template <class Lanes>
struct CloudPacket {
  CloudData const& cloud;
  Packet<Lanes> const& packet;
  PerLane<Lanes, int> excluded;  ///< the index of the point that each lane skips, or -1
  Vec3<typename Lanes::Float> origins;
  PerLane<Lanes, double> inverse_units;
  PerLane<Lanes, float> radii;  ///< in BVH space
};

/// The traversal from one periodic image of a packet. It calls `offer(lane, candidate)` for each point that
/// may be within a lane's radius. That may shrink the radius, and returns whether it accepts duplicates.
template <CloudMode Mode, bool IsPeriodic, class Lanes>
class CloudTraversal {
  using Float = typename Lanes::Float;

 public:
  KOKKOS_FORCEINLINE_FUNCTION CloudTraversal(CloudPacket<Lanes>& query, Vec3d offset, Mask active_mask)
      : query_(query), offset_(offset), active_mask_(active_mask) {
    Box<double> const limits{Vec3d::filled(-max_coordinate), Vec3d::filled(+max_coordinate)};
    Vec3f const shift =
        IsPeriodic ? vec3_cast<float>(closest_point_in_box(offset * query.cloud.to_bvh.inverse_unit, limits))
                   : Vec3f{};
    origins_ = {query.origins.x + shift.x, query.origins.y + shift.y, query.origins.z + shift.z};
    // Rounding moves the query and a point by a roundoff of their size each, and adding the shift by another.
    error_ =
        conversion_margin * (fast_sqrt(squared_norm(query.origins)) + 2 * max_norm(shift)) + absolute_error;
    Float const certain =
        lane_min(to_lanes<Lanes>(query.radii), splat<Float>(get_half_period())) * (1 - 4 * safety_margin) -
        error_;
    // A clamped query seems nearer than it is, so floats give an upper bound only if the error is small.
    squared_certain_radius_ = error_ < 1 ? certain * abs(certain) : splat<Float>(-1);
  }

  template <class Offer>
  KOKKOS_FORCEINLINE_FUNCTION void run(Offer const& offer) {
    Bvh<Aabb> const bvh = query_.cloud.bvh;
    auto const measure = [&](Aabb const& box) GEOKOS_INLINE_LAMBDA { return box.squared_distance(origins_); };
    auto const test = [&](Float squared_distance)
                          GEOKOS_INLINE_LAMBDA { return test_radius(squared_distance); };
    auto const visit = [&](int first, int end) GEOKOS_INLINE_LAMBDA {
      for (unsigned near = cull_leaf(first, end, offer); near != 0; near &= near - 1)
        visit_point(first + countr_zero_builtin(near), offer);
    };
    if (IsPeriodic && test(measure(bvh.nodes[root_node].bound)) == 0) return;
    if constexpr (Mode == CloudMode::nearest_one || Mode == CloudMode::nearest_few) {
      traverse_nearest_first(query_.packet.lanes, bvh, measure, test, visit);
    } else {
      traverse<32>(
          bvh, [&](BvhNode<Aabb> const& node) GEOKOS_INLINE_LAMBDA { return test(measure(node.bound)) != 0; },
          visit);
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Mask test_radius(Float squared_distance) const {
    return not_greater(squared_distance, square(to_lanes<Lanes>(query_.radii) + error_)) & active_mask_;
  }

  KOKKOS_FORCEINLINE_FUNCTION Float estimate_distance(Vec3f p) const {
    return squared_norm(Vec3<Float>{origins_.x - p.x, origins_.y - p.y, origins_.z - p.z});
  }

  /// Returns a bit for each point of a leaf that needs a visit. It is branch-free, so its loads overlap.
  template <class Offer>
  KOKKOS_FORCEINLINE_FUNCTION unsigned cull_leaf(int first, int end, Offer const& offer) {
    SortedPoint const* const points = query_.cloud.points;
    unsigned near = 0, certain = 0, duplicates = 0;
    auto nearest = splat<Float>(infinity<float>);
    int indices[NodeRef::max_leaf_size];
    GEOKOS_UNROLL
    for (int k = 0; k < NodeRef::max_leaf_size; ++k) {
      SortedPoint point{Vec3f::filled(huge_length), 0};
      if (!Tuning::exits_early || first + k < end) point = fetch(points[min(first + k, end - 1)]);
      Float const estimate = estimate_distance(point.rounded);
      near |= unsigned{test_radius(estimate) != 0} << k;
      certain |=
          unsigned{not_greater(squared_certain_radius_, estimate) == 0 && point.index != query_.excluded[0]}
          << k;
      duplicates |= unsigned{point.is_duplicate()};
      indices[k] = point.index;
      nearest = estimate > 0 ? lane_min(nearest, estimate) : nearest;  // At 0, it may be the excluded point.
    }
    near &= (1U << (end - first)) - 1;
    if constexpr (Mode == CloudMode::within_indices && Tuning::batches_accepted) {
      certain &= duplicates != 0 || points[end].is_duplicate() ? 0 : near;
      near &= ~certain;
      for (int k = 0; k < NodeRef::max_leaf_size; ++k) {
        if ((certain >> k & 1) != 0) offer(0, NeighborCandidate{0, indices[k]});
      }
    }
    if constexpr (Mode == CloudMode::nearest_one && !IsPeriodic) {
      Float const radius = to_lanes<Lanes>(query_.radii),
                  bound = (fast_sqrt(nearest) + error_) * (1 + 2 * safety_margin);
      query_.radii = from_lanes<Lanes>(error_ < 1 ? lane_min(radius, bound) : radius);
    }
    return near;
  }

  /// Offers a point and its duplicates to the lanes whose radius may include it.
  template <class Offer>
  KOKKOS_FORCEINLINE_FUNCTION void visit_point(int sorted_index, Offer const& offer) const {
    SortedPoint const* const points = query_.cloud.points;
    SortedPoint const point = fetch(points[sorted_index]);
    Float const estimate = estimate_distance(point.rounded);
    Mask const undecided =
        Mode == CloudMode::within_indices ? not_greater(squared_certain_radius_, estimate) : ~Mask{0};
    for_each_lane<Lanes>(test_radius(estimate), [&](int lane) GEOKOS_INLINE_LAMBDA {
      NeighborCandidate candidate{has_lane(undecided, lane) ? measure_distance(lane, sorted_index) : 0,
                                  point.index};
      if (IsPeriodic && candidate.squared_distance < 0) return;
      for (int next = sorted_index + 1;
           (candidate.index == query_.excluded[lane] || offer(lane, candidate)) &&
           points[next].is_duplicate();
           ++next)
        candidate.index = points[next].index;
    });
  }

  /// The squared distance that defines "nearest". It is negative if another image of the query is nearer.
  KOKKOS_FORCEINLINE_FUNCTION double measure_distance(int lane, int sorted_index) const {
    Vec3d step = query_.cloud.positions[sorted_index] - query_.packet.points[lane];
    if constexpr (IsPeriodic) {
      if (query_.cloud.periodic.periods_in(step) != offset_) return -1;
      step -= offset_;
    }
    return fused_dot(step * query_.inverse_units[lane], step * query_.inverse_units[lane]);
  }

  /// Within this distance of one image of a query, no other image is nearer, and no point is clamped.
  KOKKOS_FORCEINLINE_FUNCTION float get_half_period() const {
    double half = max_coordinate / 2;
    for (int axis = 0; axis < 3 && IsPeriodic; ++axis) {
      if (double const period = query_.cloud.periodic.periods()[axis]; period > 0)
        half = min(half, period * query_.cloud.to_bvh.inverse_unit / 2);
    }
    return float(half);
  }

  CloudPacket<Lanes>& query_;
  Vec3d offset_;
  Mask active_mask_;
  Vec3<Float> origins_;
  Float error_, squared_certain_radius_;
};

}  // namespace geokos::impl
