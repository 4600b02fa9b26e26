#pragma once

#include <geokos/bvh/detail/bvh_transform.hpp>
#include <geokos/bvh/detail/query_order.hpp>
#include <geokos/core/paths.hpp>

// Prepares rays for a traversal.

namespace geokos::impl {

/// An interval that contains the exact t of a hit.
struct HitInterval {
  double low, high;
};

/// A ray or a segment in body coordinates, with the range in which hits count.
struct RaySegment {
  Vec3d origin{}, target{};  ///< `target` is a ray's direction, or a segment's end
  bool is_segment = false;
  HitRange range;

  /// The bounds of the t at which the search starts.
  KOKKOS_FORCEINLINE_FUNCTION HitInterval get_start_interval() const { return {range.min_t, range.min_t}; }

  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_direction() const { return is_segment ? target - origin : target; }

  KOKKOS_FORCEINLINE_FUNCTION TriangleHit<double> intersect(Vec3d a, Vec3d b, Vec3d c) const {
    return is_segment ? intersect_segment_triangle(origin, target, a, b, c)
                      : intersect_ray_triangle({origin, target}, a, b, c);
  }

  /// The exact side on which it passes the line from a to b.
  KOKKOS_INLINE_FUNCTION int get_side(Vec3d a, Vec3d b) const {
    return is_segment ? orient3d(origin, a, b, target) : orient_line(origin, target, a, b);
  }
};

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION RaySegment make_ray_segment(Ray<T> const& ray, HitRange range) {
  return {widen(ray.origin), widen(ray.direction), /*is_segment=*/false, range};
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION RaySegment make_ray_segment(Segment<T> const& segment, HitRange range) {
  return {widen(segment.start), widen(segment.end), /*is_segment=*/true, range};
}

/// Rays in BVH space, with unit directions. Each origin is moved along its line to the point nearest the
/// origin of BVH space, where floats are finest.
template <class Lanes>
struct BvhRays {
  using Float = typename Lanes::Float;

  Vec3<Float> origin, direction;
  Float error_bound;
  Float start, end;     ///< the range of distances, within the error bound
  Float certain_start;  ///< the upper bound of the start, if that is an earlier hit
  Mask active = 0;

  /// `RayType` is `RaySegment`, or a type derived from it with its own `get_start_interval`.
  template <class RayType>
  KOKKOS_FORCEINLINE_FUNCTION BvhRays(PerLane<Lanes, RayType> const& rays, Mask active_mask,
                                      BvhTransform const& to_bvh) {
    constexpr bool can_resume = !std::same_as<RayType, RaySegment>;
    LaneVectors<Lanes> origins{}, directions{};
    PerLane<Lanes, float> errors{}, starts{}, certain_starts{}, ends{};
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      RayType const& ray = rays[lane];
      Scale<double> const scale = get_scale(ray.get_direction());
      Vec3d const scaled = ray.get_direction() * scale.factor;
      double const length = sqrt(squared_norm(scaled));
      if (!are_finite(ray.origin, scaled) || length == 0 || !(ray.range.min_t <= ray.range.max_t)) return;
      Vec3d const unit = scaled * (1 / length), from = to_bvh(ray.origin);
      double const shift = -dot(from, unit), error = 16 * roundoff<double> * max_norm(from);
      auto const to_distance = [&](double t) {
        return t * scale.inverse_factor * to_bvh.inverse_unit * length - shift;
      };
      // From so far that doubles cannot resolve the mesh, every item is a candidate.
      bool const is_resolved = error < 1;
      Vec3d const shifted = is_resolved ? from + shift * unit : Vec3d{};
      if (max_norm(shifted) > 8) return;
      double const first = to_distance(max(ray.get_start_interval().low, 0.0));
      double const last = to_distance(min(ray.range.max_t, ray.is_segment ? 1 : +infinity<double>));
      origins.set(lane, vec3_cast<float>(shifted));
      directions.set(lane, vec3_cast<float>(unit));
      errors[lane] = float(min(error, 16.0) + (is_resolved ? 0 : 4));
      starts[lane] = is_resolved ? float(clamp(first, -32.0, 32.0)) : 0;
      if constexpr (can_resume)
        certain_starts[lane] =
            float(clamp(to_distance(max(ray.get_start_interval().high, 0.0)), -32.0, 32.0));
      ends[lane] = is_resolved ? float(clamp(last, -32.0, 32.0)) : 0;
      active |= Mask{1} << lane;
    });
    origin = origins.load();
    direction = directions.load();
    error_bound = 2 * get_error_bound(fast_sqrt(squared_norm(origin))) + to_lanes<Lanes>(errors);
    start = to_lanes<Lanes>(starts);
    certain_start = can_resume ? lane_max(start, to_lanes<Lanes>(certain_starts)) : start;
    end = to_lanes<Lanes>(ends) + 8 * roundoff<float> * abs(to_lanes<Lanes>(ends));
  }
};

/// The point at `fraction` of a ray's part in `box`, in a copy of that box for each octant of directions.
KOKKOS_FORCEINLINE_FUNCTION Vec3d get_ray_sort_point(RaySegment const& ray, Box<double> const& box,
                                                     BvhTransform const& to_bvh, double fraction) {
  Vec3d const direction = ray.get_direction(), inverse = 1 / direction;
  Vec3d const low = (box.low - ray.origin) * inverse, high = (box.high - ray.origin) * inverse;
  Vec3d const entry = component_min(low, high), exit = component_max(low, high);
  double const first = max(max(entry.x, entry.y), max(entry.z, 0.0));
  double const last = min(min(exit.x, exit.y), min(exit.z, ray.is_segment ? 1 : ray.range.max_t));
  Vec3d const point = closest_point_in_box(ray.origin + (first + fraction * (last - first)) * direction, box);
  return to_bvh(point) + 2 * vec3_cast<double>(Vec3{sign(direction.x), sign(direction.y), sign(direction.z)});
}

}  // namespace geokos::impl
