#pragma once

#include <geokos/bvh/box_results.hpp>
#include <geokos/bvh/detail/box_storage.hpp>
#include <geokos/bvh/detail/bvh_rays.hpp>
#include <geokos/bvh/detail/packet.hpp>
#include <geokos/bvh/detail/slab_test.hpp>

// The traversals of a `BoxData`, in packets. Float bounds prune, and the caller's boxes decide. Each calls
// `emit(lane, result)`.

namespace geokos::impl {

template <class Lanes, class Emit>
KOKKOS_FORCEINLINE_FUNCTION void find_overlapping_boxes(Lanes, BoxData const& data,
                                                        PerLane<Lanes, Box<double>> const& boxes,
                                                        Mask active_mask, Emit const& emit) {
  using Float = typename Lanes::Float;
  LaneVectors<Lanes> lows{}, highs{};
  for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
    if (boxes[lane].is_empty()) active_mask &= ~(Mask{1} << lane);
    lows.set(lane, data.to_bvh.round_point(boxes[lane].low));
    highs.set(lane, data.to_bvh.round_point(boxes[lane].high));
  });
  Vec3<Float> const low = lows.load();
  Vec3<Float> const high = highs.load();
  traverse<Tuning::leaf_batch_size>(
      data.bvh,
      [&](BvhNode<Aabb> const& node) GEOKOS_INLINE_LAMBDA {
        return (active_mask & not_greater(get_box_gap(low, high, node.bound.to_box()), Float{})) != 0;
      },
      for_each_item([&](int sorted_index) GEOKOS_INLINE_LAMBDA {
        SortedBox const item = fetch(data.items[sorted_index]);
        Float const gap = get_box_gap(low, high, item.bound.to_box());
        // Rounding is monotonic, so only a tie is undecided.
        Mask const tied_mask = not_greater(Float{}, gap);
        for_each_lane<Lanes>(active_mask & not_greater(gap, Float{}), [&](int lane) GEOKOS_INLINE_LAMBDA {
          if (!has_lane(tied_mask, lane) || boxes[lane].overlaps(data.boxes[sorted_index]))
            emit(lane, item.index);
        });
      }));
}

/// Visits the items nearer subtree first, while `measure(bound)` is within a lane's radius. `visit(lane,
/// sorted_index, index)` may lower `radii[lane]`.
template <class Lanes, class Measure, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void visit_near_items(Lanes lanes, BoxData const& data, Mask active_mask,
                                                  PerLane<Lanes, float> const& radii, Measure const& measure,
                                                  Visit const& visit) {
  auto radius = to_lanes<Lanes>(radii);
  auto const test_radius = [&](typename Lanes::Float distance)
                               GEOKOS_INLINE_LAMBDA { return active_mask & not_greater(distance, radius); };
  traverse_nearest_first(
      lanes, data.bvh, measure, test_radius, for_each_item([&](int sorted_index) GEOKOS_INLINE_LAMBDA {
        SortedBox const item = fetch(data.items[sorted_index]);
        Mask const mask = test_radius(measure(item.bound));
        if (mask == 0) return;
        for_each_lane<Lanes>(mask,
                             [&](int lane) GEOKOS_INLINE_LAMBDA { visit(lane, sorted_index, item.index); });
        radius = to_lanes<Lanes>(radii);
      }));
}

template <class Lanes, class Emit>
KOKKOS_FORCEINLINE_FUNCTION void find_near_boxes(BoxData const& data, Packet<Lanes> const& packet,
                                                 double max_distance, Emit const& emit) {
  BvhPoints<Lanes> const rounded = packet.to_bvh_space(data.to_bvh, max_coordinate);
  auto const error_bounds = from_lanes<Lanes>(rounded.error_bound);
  PerLane<Lanes, double> limits{};
  PerLane<Lanes, float> squared_radii{};
  auto const set_radius = [&](int lane) GEOKOS_INLINE_LAMBDA {
    double const radius = min(limits[lane] * data.to_bvh.inverse_unit, 4 * max_coordinate);
    squared_radii[lane] =
        limits[lane] >= 0 ? square(float(radius * (1 + 2 * relative_error)) + 2 * error_bounds[lane]) : -1;
  };
  for_each_lane<Lanes>(packet.active, [&](int lane) GEOKOS_INLINE_LAMBDA {
    limits[lane] = max_distance;
    set_radius(lane);
  });
  visit_near_items(
      packet.lanes, data, packet.active, squared_radii,
      [&](Aabb const& bound) GEOKOS_INLINE_LAMBDA { return bound.squared_distance(rounded.point); },
      [&](int lane, int sorted_index, int index) GEOKOS_INLINE_LAMBDA {
        Vec3d const p = packet.points[lane];
        double const distance = norm(p - closest_point_in_box(p, data.boxes[sorted_index]));
        if (!(distance <= limits[lane])) return;
        emit(lane, NearBox{index, distance, limits[lane]});
        set_radius(lane);
      });
}

template <class Lanes, class Emit>
KOKKOS_FORCEINLINE_FUNCTION void find_hit_boxes(Lanes lanes, BoxData const& data,
                                                PerLane<Lanes, RaySegment>& rays, Mask active_mask,
                                                Emit const& emit) {
  BvhRays<Lanes> const rounded(rays, active_mask, data.to_bvh);
  SlabTest<typename Lanes::Float> const slabs(rounded.origin, rounded.direction, rounded.error_bound,
                                              rounded.start - rounded.error_bound);
  auto radii = from_lanes<Lanes>(rounded.end + rounded.error_bound);
  visit_near_items(
      lanes, data, rounded.active, radii,
      [&](Aabb const& bound) GEOKOS_INLINE_LAMBDA { return slabs.get_entry(bound); },
      [&](int lane, int sorted_index, int index) GEOKOS_INLINE_LAMBDA {
        RaySegment& ray = rays[lane];
        BoxHit<double> const hit =
            intersect_ray_box({ray.origin, ray.get_direction()}, data.boxes[sorted_index]);
        double const max_t = ray.is_segment ? min(ray.range.max_t, 1.0) : ray.range.max_t;
        if (!hit || !(hit.enter <= max_t) || hit.exit < ray.range.min_t) return;
        ray.range.max_t = max_t;
        emit(lane, HitBox{index, hit.enter, hit.exit, ray.range.max_t});
        if (ray.range.max_t == max_t) return;
        BvhRays<OneLane> const shortened(PerLane<OneLane, RaySegment>{ray}, 1, data.to_bvh);
        radii[lane] = shortened.active != 0 ? shortened.end + shortened.error_bound : -infinity<float>;
      });
}

}  // namespace geokos::impl
