#pragma once

#include <geokos/bvh/detail/bvh_rays.hpp>
#include <geokos/bvh/detail/candidate_list.hpp>
#include <geokos/bvh/detail/slab_test.hpp>
#include <geokos/surface/detail/surface_data.hpp>
#include <geokos/surface/detail/triangle_filter.hpp>
#include <geokos/surface/surface_hit.hpp>

// The traversal for the first hit is in float, like that for the nearest triangle. Exact predicates decide
// among the few candidates that it lists.

namespace geokos::impl {

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION RaySegment make_ray_segment(Ray<T> const& ray, HitRange range, Pose const& pose) {
  return {pose.to_body(widen(ray.origin)), pose.direction_to_body(widen(ray.direction)), /*is_segment=*/false,
          range};
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION RaySegment make_ray_segment(Segment<T> const& segment, HitRange range,
                                                        Pose const& pose) {
  return {pose.to_body(widen(segment.start)), pose.to_body(widen(segment.end)), /*is_segment=*/true, range};
}

/// The hit of one triangle, before the lookup of its tag.
struct IndexedHit : TriangleHit<double> {
  int triangle = -1;

  KOKKOS_FORCEINLINE_FUNCTION bool found() const { return triangle >= 0; }

  KOKKOS_FORCEINLINE_FUNCTION SurfaceHit<double> to_surface_hit(TriangleTags tags) const {
    SurfaceHit<double> result{*this, triangle};
    tags.set_tag_and_face(result);
    return result;
  }
};

/// The first hit in range so far.
struct FirstHit : IndexedHit {
  static constexpr int capacity = 1;

  template <class Filter>
  KOKKOS_FORCEINLINE_FUNCTION void test(SortedTriangles const& mesh, int candidate, RaySegment const& ray,
                                        Filter const& filter) {
    SortedTriangle const sorted = fetch(mesh.triangles[candidate]);
    auto const [a, b, c] = sorted.corners;
    IndexedHit next{ray.intersect(mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]),
                    static_cast<int>(sorted.index)};
    if (!next || next.t > ray.range.max_t || next.t < ray.range.min_t) return;
    if (sorted.is_flipped) next.facing = -next.facing;
    if (!filter.accepts_facing(next.facing)) return;
    if (!found() || next.t < t || (next.t == t && next.triangle < triangle)) *this = {next};
  }
};

enum class Hits { first, any, all };

/// Traverses front to back. `add(sorted_index, lower_bound, radius)` takes each triangle that `filter` may
/// accept and that may be among the first `Count` hits of some lane. Returns the distance beyond which none
/// is. With `Hits::any`, a lane stops at a certain hit, and its distance is negative infinity.
template <int Count, class Lanes, class Filter, class Add>
KOKKOS_FORCEINLINE_FUNCTION typename Lanes::Float traverse_rays(Lanes lanes, TriangleBvh<Obb> const& mesh,
                                                                BvhRays<Lanes> const& rays, Hits mode,
                                                                Filter const& filter, Add const& add) {
  using Float = typename Lanes::Float;
  Float const error = rays.error_bound, never = splat<Float>(infinity<float>);
  SlabTest<Float> const slabs(rays.origin, rays.direction, error, rays.start - error);
  Float radius = rays.end + error;
  // The number of certain hits since the radius last shrank, and the distance of the furthest.
  Float certain_count{}, furthest = -never;
  auto const test_triangle = [&](int sorted_index) GEOKOS_INLINE_LAMBDA {
    PrecomputedTriangle const& triangle = fetch(mesh.precomputed[sorted_index]);
    auto const hit = triangle.estimate_hit(rays.origin, rays.direction, error);
    if ((not_greater(hit.outside, hit.error_bound) & rays.active) == 0) return;
    Float const inverse_steepness = fast_divide(splat<Float>(1), hit.steepness + tiny_square);
    Float const earliest = (hit.ahead - hit.error_bound) * inverse_steepness;
    Float const latest = (hit.ahead + hit.error_bound) * inverse_steepness;
    Float lower_bound =
        lane_max(hit.outside - hit.error_bound, rays.start - error - latest) > 0 ? never : earliest;
    Float max_outside = hit.outside + hit.error_bound;
    if constexpr (Filter::has_facing) {
      // The facing in float is exact for a line that certainly passes through the interior.
      Float const slope = triangle.frame.to_local(rays.direction).z * float(filter.facing);
      auto const is_rejected = lane_max(max_outside, slope) < 0;
      lower_bound = is_rejected ? never : lower_bound;
      max_outside = is_rejected ? never : max_outside;
    }
    if ((not_greater(lower_bound, radius) & rays.active) == 0) return;
    if (!filter.accepts_triangle(mesh, sorted_index)) return;
    auto const is_certain =
        lane_max(lane_max(max_outside, rays.certain_start + error - earliest), latest + error - rays.end) < 0;
    if constexpr (Count == 1) {
      radius = is_certain ? lane_min(radius, mode == Hits::any ? -never : latest + error) : radius;
    } else {
      certain_count = is_certain ? certain_count + 1 : certain_count;
      furthest = is_certain ? lane_max(furthest, latest + error) : furthest;
      radius = certain_count < Count ? radius : lane_min(radius, furthest);
      furthest = certain_count < Count ? furthest : -never;
      certain_count = certain_count < Count ? certain_count : Float{};
    }
    add(sorted_index, lower_bound, radius);
  };
  traverse_nearest_first(
      lanes, mesh.aabbs, [&](Aabb const& box) GEOKOS_INLINE_LAMBDA { return slabs.get_entry(box); },
      [&](Float entry) GEOKOS_INLINE_LAMBDA { return not_greater(entry, radius) & rays.active; },
      [&](int first, int end) GEOKOS_INLINE_LAMBDA {
        for (int i = first; i < end; ++i) prefetch(mesh.precomputed + i);
        prefetch(mesh.triangles + first);
        for (int i = first; i < end; ++i) test_triangle(i);
      });
  return radius;
}

/// Tests every candidate at once, for a ray whose near ties overflow the candidate list.
template <class HitList, class RayType, class Filter>
GEOKOS_OUT_OF_LINE_FUNCTION HitList find_hits_among_ties(TriangleBvh<Obb> mesh, BvhTransform to_bvh,
                                                         RayType ray, Filter filter) {
  HitList hits;
  traverse_rays<HitList::capacity>(
      OneLane{}, mesh, BvhRays<OneLane>(PerLane<OneLane, RayType>{{ray}}, 1, to_bvh), Hits::first, filter,
      [&](int candidate, float, float) { hits.test(mesh, candidate, ray, filter); });
  return hits;
}

/// The first `HitList::capacity` hits of each lane in `active_mask`. With `Hits::any`, only `found()` is
/// valid.
template <class HitList = FirstHit, class Lanes, class RayType, class Filter>
KOKKOS_FORCEINLINE_FUNCTION PerLane<Lanes, HitList> find_first_hits(Lanes lanes, SurfaceData const& surface,
                                                                    PerLane<Lanes, RayType> const& rays,
                                                                    Mask active_mask, Hits mode,
                                                                    Filter const& filter) {
  using Float = typename Lanes::Float;
  BvhRays<Lanes> const rounded(rays, active_mask, surface.to_bvh);
  typename CandidateList<Lanes>::Storage storage;
  CandidateList<Lanes> candidates(storage, rounded.active);
  Float const radius =
      traverse_rays<HitList::capacity>(lanes, surface.mesh, rounded, mode, filter,
                                       [&](int i, Float lower_bound, Float limit)
                                           GEOKOS_INLINE_LAMBDA { candidates.add(i, lower_bound, limit); });

  PerLane<Lanes, HitList> hits{};
  bool const is_complete = candidates.for_each(radius, [&](int lane, int candidate) GEOKOS_INLINE_LAMBDA {
    hits[lane].test(surface.mesh, candidate, rays[lane], filter);
  });
  for_each_lane<Lanes>(is_complete ? 0 : rounded.active, [&](int lane) GEOKOS_INLINE_LAMBDA {
    hits[lane] = find_hits_among_ties<HitList>(surface.mesh, surface.to_bvh, rays[lane], filter);
  });
  if constexpr (HitList::capacity == 1) {
    for_each_lane<Lanes>(not_greater(radius, splat<Float>(-infinity<float>)) & rounded.active,
                         [&](int lane) { hits[lane].triangle = 0; });
  }
  return hits;
}

}  // namespace geokos::impl
