#pragma once

#include <geokos/surface/detail/merged_hits.hpp>
#include <geokos/surface/detail/sliding.hpp>

namespace geokos::impl {

/// Assigns the facings to the merged hits of one ray, which it takes in order. While the ray slides, it stays
/// on the side from which it came: the crossings at which it enters or exits a triangle of its own plane are
/// deferred, and their sum goes to the last hit of the slide. That sum does not depend on the perturbation.
class FacingResolver {
 public:
  /// Calls `emit(hit)` for each hit whose facing is now known.
  template <class Filter, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void add(SurfaceData const& surface, RaySegment const& ray,
                                       Filter const& filter, MergedHit const& merged, Emit const& emit) {
    // The order is exact, so the rounded t of two hits that nearly coincide may be out of order.
    previous_t_ = max(previous_t_, merged.t);
    IndexedHit hit{{previous_t_, merged.barycentric, merged.ref.feature, merged.facing_sum}, merged.triangle};
    if (!merged.is_interior || held_.found()) [[unlikely]] {
      Sliding const sliding =
          find_sliding(surface.mesh, surface.to_bvh, ray, merged.ref, merged.interval, filter);
      if (held_.found()) release_held(/*ends_slide=*/!sliding.before, emit);
      if (!merged.is_interior) {
        hit.facing = sliding.changes ? 0 : merged.get_net_facing();
        if (sliding.changes) deferred_.add(merged.counts);
      }
      if (sliding.after && !deferred_.is_zero()) {
        held_ = hit;
        return;
      }
      add_deferred(hit);
    }
    emit(hit);
  }

  template <class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void finish(Emit const& emit) {
    if (held_.found()) release_held(/*ends_slide=*/true, emit);
  }

 private:
  template <class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void release_held(bool ends_slide, Emit const& emit) {
    if (ends_slide) add_deferred(held_);
    emit(held_);
    held_.triangle = -1;
  }

  /// The two counts differ only if the ray starts or ends in the slide, or if the surface is open.
  KOKKOS_FORCEINLINE_FUNCTION void add_deferred(IndexedHit& hit) {
    hit.facing += deferred_.get_common_count();
    deferred_ = {};
  }

  IndexedHit held_;  ///< the latest hit, until it is known whether it is the last of its slide
  PerturbedCounts deferred_{};
  double previous_t_ = 0;
};

/// Calls `visit(lane, hit)` for the hits of each lane, in order. Each traversal finds the next few, so no
/// list can overflow. The facing of `filter` applies to the merged hits.
template <class Lanes, class Filter, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void find_all_hits(Lanes lanes, SurfaceData const& surface,
                                               PerLane<Lanes, ResumableRay>& rays, Mask active_mask,
                                               Filter const& filter, Visit const& visit) {
  auto const tag_filter = filter.drop_facing();
  PerLane<Lanes, FacingResolver> resolvers{};
  while (active_mask != 0) {
    auto const lists =
        find_first_hits<MergedHitList>(lanes, surface, rays, active_mask, Hits::all, tag_filter);
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      auto const emit = [&](IndexedHit const& hit) GEOKOS_INLINE_LAMBDA {
        if (filter.accepts_facing(hit.facing)) visit(lane, hit.to_surface_hit(surface.tags));
      };
      ResumableRay& ray = rays[lane];
      // The traversal counts triangles, so the list is complete only up to the point of the last of them.
      int triangle_count = 0;
      for (int i = 0; i < lists[lane].size() && triangle_count < MergedHitList::capacity; ++i) {
        MergedHit const& merged = lists[lane][i];
        triangle_count += merged.triangle_count;
        ray.last_hit = merged.ref;
        ray.last_interval = merged.interval;
        if (merged.t >= ray.range.min_t && merged.t <= ray.range.max_t)
          resolvers[lane].add(surface, ray, tag_filter, merged, emit);
      }
      if (triangle_count >= MergedHitList::capacity) return;
      resolvers[lane].finish(emit);
      active_mask &= ~(Mask{1} << lane);
    });
  }
}

}  // namespace geokos::impl
