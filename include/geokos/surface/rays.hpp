#pragma once

#include <geokos/surface/detail/ray_batch.hpp>

// Hit or miss is exact, edges included, so no ray leaks through a closed surface. Each function runs on
// `exec` only, and may return before it has finished. It throws `Error` before it writes anything. A ray that
// is not finite misses.

namespace geokos {

/// A `HitFilter`, or the absence of one.
template <class T>
concept OptionalHitFilter = requires(T filter) { impl::bind_filter(filter, impl::TriangleTags{}); };

/// The first hit of each ray, into a View of `SurfaceHit`, or its t alone into a View of numbers.
template <ExecutionSpace Exec, class T, class Space, RaysOrSegments Paths, OptionalHitFilter Filter,
          ArrayOfRank<1> Output>
void first_hit(Exec const& exec, Surface<T, Space> const& surface, Paths const& paths, Filter const& filter,
               std::type_identity_t<RayOptions<Space>> const& options, Output const& hits) {
  impl::CallScratch<Space> scratch(options.workspace);
  impl::make_ray_batch<impl::Hits::first>("geokos::first_hit", exec, scratch, surface, paths, filter,
                                          options.range, hits)
      .run(impl::ArrayOutput<Output>{hits});
}

/// Whether each ray hits at all, into a View of `bool` or of any number type.
template <ExecutionSpace Exec, class T, class Space, RaysOrSegments Paths, OptionalHitFilter Filter,
          ArrayOfRank<1> Output>
void any_hit(Exec const& exec, Surface<T, Space> const& surface, Paths const& paths, Filter const& filter,
             std::type_identity_t<RayOptions<Space>> const& options, Output const& blocked) {
  impl::CallScratch<Space> scratch(options.workspace);
  impl::make_ray_batch<impl::Hits::any>("geokos::any_hit", exec, scratch, surface, paths, filter,
                                        options.range, blocked)
      .run(impl::ArrayOutput<Output>{blocked});
}

// Each function again, without the filter, the options, or both.
#define GEOKOS_RAY_OVERLOADS(function)                                                              \
  template <ExecutionSpace Exec, class T, class Space, RaysOrSegments Paths, ArrayOfRank<1> Output> \
  void function(Exec const& exec, Surface<T, Space> const& surface, Paths const& paths,             \
                std::type_identity_t<RayOptions<Space>> const& options, Output const& output) {     \
    geokos::function(exec, surface, paths, impl::NoFilter{}, options, output);                      \
  }                                                                                                 \
  template <ExecutionSpace Exec, class T, class Space, RaysOrSegments Paths, class Tags,            \
            ArrayOfRank<1> Output>                                                                  \
  void function(Exec const& exec, Surface<T, Space> const& surface, Paths const& paths,             \
                HitFilter<Tags> const& filter, Output const& output) {                              \
    geokos::function(exec, surface, paths, filter, {}, output);                                     \
  }                                                                                                 \
  template <ExecutionSpace Exec, class T, class Space, RaysOrSegments Paths, ArrayOfRank<1> Output> \
  void function(Exec const& exec, Surface<T, Space> const& surface, Paths const& paths,             \
                Output const& output) {                                                             \
    geokos::function(exec, surface, paths, impl::NoFilter{}, {}, output);                           \
  }
GEOKOS_RAY_OVERLOADS(first_hit)
GEOKOS_RAY_OVERLOADS(any_hit)
#undef GEOKOS_RAY_OVERLOADS

/// All hits of each ray, in order. Those at exactly the same point are one hit, whose `facing` is the net
/// crossing: 0 where the ray only touches. So the facings add up to the change in the winding number.
template <ExecutionSpace Exec, class T, class Space, RaysOrSegments Paths, OptionalHitFilter Filter>
Rows<SurfaceHit<T>, Space> all_hits(Exec const& exec, Surface<T, Space> const& surface, Paths const& paths,
                                    Filter const& filter,
                                    std::type_identity_t<RayOptions<Space>> const& options = {}) {
  impl::CallScratch<Space> scratch(options.workspace);
  return impl::collect_rows<SurfaceHit<T>, Space>(impl::make_ray_batch<impl::Hits::all>(
      "geokos::all_hits", exec, scratch, surface, paths, filter, options.range));
}

template <ExecutionSpace Exec, class T, class Space, RaysOrSegments Paths>
Rows<SurfaceHit<T>, Space> all_hits(Exec const& exec, Surface<T, Space> const& surface, Paths const& paths,
                                    std::type_identity_t<RayOptions<Space>> const& options = {}) {
  return geokos::all_hits(exec, surface, paths, impl::NoFilter{}, options);
}

/// The origin for each ray that is reflected at its hit: a point just before the hit, such that the segment
/// to it from the old origin hits nothing. NaN for a miss. `hits` is the View of `SurfaceHit` from
/// `first_hit` with the same paths, filter and range. `points` may be the array of origins.
template <ExecutionSpace Exec, class T, class Space, RaysOrSegments Paths, ArrayOfRank<1> HitArray,
          OptionalHitFilter Filter, PointArray Output>
void get_restart_points(Exec const& exec, Surface<T, Space> const& surface, Paths const& paths,
                        HitArray const& hits, Filter const& filter,
                        std::type_identity_t<RayOptions<Space>> const& options, Output const& points) {
  impl::run_restart_batch(exec, surface, paths, hits, filter, options.range, options.workspace, points);
}

template <ExecutionSpace Exec, class T, class Space, RaysOrSegments Paths, ArrayOfRank<1> HitArray,
          PointArray Output>
void get_restart_points(Exec const& exec, Surface<T, Space> const& surface, Paths const& paths,
                        HitArray const& hits, std::type_identity_t<RayOptions<Space>> const& options,
                        Output const& points) {
  geokos::get_restart_points(exec, surface, paths, hits, impl::NoFilter{}, options, points);
}

template <ExecutionSpace Exec, class T, class Space, RaysOrSegments Paths, ArrayOfRank<1> HitArray,
          class Tags, PointArray Output>
void get_restart_points(Exec const& exec, Surface<T, Space> const& surface, Paths const& paths,
                        HitArray const& hits, HitFilter<Tags> const& filter, Output const& points) {
  geokos::get_restart_points(exec, surface, paths, hits, filter, {}, points);
}

template <ExecutionSpace Exec, class T, class Space, RaysOrSegments Paths, ArrayOfRank<1> HitArray,
          PointArray Output>
void get_restart_points(Exec const& exec, Surface<T, Space> const& surface, Paths const& paths,
                        HitArray const& hits, Output const& points) {
  geokos::get_restart_points(exec, surface, paths, hits, impl::NoFilter{}, {}, points);
}

}  // namespace geokos
