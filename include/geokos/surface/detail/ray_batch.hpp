#pragma once

#include <geokos/bvh/detail/csr_output.hpp>
#include <geokos/core/workspace.hpp>
#include <geokos/surface/surface.hpp>

namespace geokos::impl {

/// `Input` is `Rays` or `Segments`, and `Filter` is `NoFilter` or a `TriangleFilter`.
template <Hits Mode, class Input, class Filter>
struct RayBatchQuery {
  using Result = std::conditional_t<Mode == Hits::any, bool, SurfaceHit<double>>;
  static constexpr LaunchOptions launch{Registers::few, Packets::simd};

  SurfaceData surface;
  Input input;
  HitRange range;
  Filter filter;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int key) const { prefetch_path(input, key); }

  template <class Lanes, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes lanes, PerLane<Lanes, int> const& keys, Mask active_mask,
                                              Emit const& emit) const {
    using RayType = std::conditional_t<Mode == Hits::all, ResumableRay, RaySegment>;
    PerLane<Lanes, RayType> rays{};
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      rays[lane] = RayType{make_ray_segment(input(keys[lane]), range, surface.pose)};
    });
    if constexpr (Mode == Hits::all) {
      find_all_hits(lanes, surface, rays, active_mask, filter, emit);
    } else {
      auto const first = find_first_hits(lanes, surface, rays, active_mask, Mode, filter);
      for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
        if constexpr (Mode == Hits::any) {
          emit(lane, first[lane].found());
        } else {
          emit(lane, first[lane].to_surface_hit(surface.tags));
        }
      });
    }
  }
};

/// The restart point of each path, rounded to T. `HitArray` is a View of `SurfaceHit`.
template <Real T, class Input, class HitArray, class Filter>
struct RestartBatchQuery {
  using Result = Vec3<T>;
  static constexpr LaunchOptions launch{Registers::few, Packets::simd};

  SurfaceData surface;
  Input input;
  HitArray hits;
  double min_t;
  Filter filter;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int key) const { prefetch_path(input, key); }

  template <class Lanes, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes lanes, PerLane<Lanes, int> const& keys, Mask active_mask,
                                              Emit const& emit) const {
    PerLane<Lanes, RestartCandidates<T>> candidates{};
    Mask found_mask = 0;
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      auto const& hit = hits(keys[lane]);
      candidates[lane] = {surface.pose, to_double_ray(input(keys[lane])), widen(hit.t), hit.triangle};
      found_mask |= Mask{surface.has_triangle(hit.triangle)} << lane;
    });
    find_restart_points(lanes, surface, candidates, found_mask, min_t, filter);
    for_each_lane<Lanes>(active_mask,
                         [&](int lane) GEOKOS_INLINE_LAMBDA { emit(lane, candidates[lane].get_point()); });
  }
};

template <class Input>
struct RaySortPoint {
  SurfaceData surface;
  Input input;
  HitRange range;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(int i) const {
    return get_ray_sort_point(make_ray_segment(input(i), range, surface.pose), surface.box, surface.to_bvh,
                              0.5);
  }
};

/// Sorts the rays, unless a sample shows that those of a packet are coherent already, as a camera's are.
template <ExecutionSpace Exec, class Space, class Input>
ArrayOrder<int> order_rays(Exec const& exec, Arena<Space>& arena, int count,
                           RaySortPoint<Input> const& get_point) {
  if constexpr (TuningFor<Exec>::sorts_rays) {
    if (count < TuningFor<Exec>::min_sorted_query_count) return {count};
    exec.fence("geokos::sample_rays");
    constexpr int sample_count = 32;
    int coherent_count = 0;
    for (int sample = 0; sample < sample_count; ++sample) {
      int const i = get_sample_index(sample, count - simd_width);
      coherent_count += int{max_norm(get_point(i) - get_point(i + simd_width - 1)) < 0.125};
    }
    if (coherent_count <= sample_count * 3 / 4) return sort_queries(exec, arena, count, get_point);
  }
  return {count};
}

/// Throws `Error` for invalid arguments of a ray query, and returns the number of rays.
template <ExecutionSpace Exec, class SurfaceType, class Input, class Filter, class... Output>
int check_ray_arguments(Input const& input, Filter const&, HitRange range, Output const&... output) {
  require_accessible<Exec, SurfaceType, Output...>();
  if constexpr (requires { typename decltype(Filter::tags)::memory_space; })
    require_accessible<Exec, decltype(Filter::tags)>();
  int const count = check_query_count(count_paths<Exec>(input, range));
  (require_count("output", output, count), ...);
  return count;
}

/// Checks the arguments, and orders the rays in `scratch`. `Filter` is `NoFilter` or a `HitFilter`.
template <Hits Mode, ExecutionSpace Exec, class T, class Space, class Input, class Filter, class... Output>
auto make_ray_batch(char const* label, Exec const& exec, CallScratch<Space>& scratch,
                    Surface<T, Space> const& surface, Input const& input, Filter const& filter,
                    HitRange range, Output const&... output) {
  int const count = check_ray_arguments<Exec, Surface<T, Space>>(input, filter, range, output...);
  SurfaceData const data = surface.impl_data();
  auto bound_filter = bind_filter(filter, data.tags);
  return Batch{label, exec, order_rays(exec, scratch.arena, count, RaySortPoint<Input>{data, input, range}),
               RayBatchQuery<Mode, Input, decltype(bound_filter)>{data, input, range, bound_filter}};
}

template <ExecutionSpace Exec, class T, class Space, class Input, class HitArray, class Filter, class Output>
void run_restart_batch(Exec const& exec, Surface<T, Space> const& surface, Input const& input,
                       HitArray const& hits, Filter const& filter, HitRange range,
                       Workspace<Space>* workspace, Output const& points) {
  require_accessible<Exec, HitArray>();
  int const count = check_ray_arguments<Exec, Surface<T, Space>>(input, filter, range, points);
  require_count("hits", hits, count);
  CallScratch<Space> scratch(workspace);
  SurfaceData const data = surface.impl_data();
  auto bound_filter = bind_filter(filter, data.tags);
  using Query = RestartBatchQuery<ScalarOf<Output>, Input, HitArray, decltype(bound_filter)>;
  Batch const batch{"geokos::get_restart_points", exec,
                    order_rays(exec, scratch.arena, count, RaySortPoint<Input>{data, input, range}),
                    Query{data, input, hits, range.min_t, bound_filter}};
  batch.run(ArrayOutput<Output>{points});
}

}  // namespace geokos::impl
