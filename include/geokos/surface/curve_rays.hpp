#pragma once

#include <geokos/surface/detail/curve/batch.hpp>

// The paths are `Rays` or `Segments` of planar point arrays. Hit or miss is exact, vertices included, so no
// ray leaks through a closed curve. Each function runs on `exec` only, and may return before it has finished.
// It throws `Error` before it writes anything. A ray that is not finite misses.

namespace geokos {

/// The first hit of each ray, into a View of `CurveHit`, or its t alone into a View of numbers.
template <ExecutionSpace Exec, class T, class Space, RaysOrSegments Paths, ArrayOfRank<1> Output>
void first_hit(Exec const& exec, Curve<T, Space> const& curve, Paths const& paths,
               std::type_identity_t<RayOptions<Space>> const& options, Output const& hits) {
  impl::CallScratch<Space> scratch(options.workspace);
  impl::planar::make_planar_ray_batch<impl::Hits::first>("geokos::first_hit", exec, scratch, curve, paths,
                                                         options.range, hits)
      .run(impl::ArrayOutput<Output>{hits});
}

template <ExecutionSpace Exec, class T, class Space, RaysOrSegments Paths, ArrayOfRank<1> Output>
void first_hit(Exec const& exec, Curve<T, Space> const& curve, Paths const& paths, Output const& hits) {
  geokos::first_hit(exec, curve, paths, {}, hits);
}

/// Whether each ray hits at all, into a View of `bool` or of any number type.
template <ExecutionSpace Exec, class T, class Space, RaysOrSegments Paths, ArrayOfRank<1> Output>
void any_hit(Exec const& exec, Curve<T, Space> const& curve, Paths const& paths,
             std::type_identity_t<RayOptions<Space>> const& options, Output const& blocked) {
  impl::CallScratch<Space> scratch(options.workspace);
  impl::planar::make_planar_ray_batch<impl::Hits::any>("geokos::any_hit", exec, scratch, curve, paths,
                                                       options.range, blocked)
      .run(impl::ArrayOutput<Output>{blocked});
}

template <ExecutionSpace Exec, class T, class Space, RaysOrSegments Paths, ArrayOfRank<1> Output>
void any_hit(Exec const& exec, Curve<T, Space> const& curve, Paths const& paths, Output const& blocked) {
  geokos::any_hit(exec, curve, paths, {}, blocked);
}

/// All hits of each ray, in order. Those at exactly the same point are one hit, whose
/// `facing` is the net crossing: 0 where the ray only touches.
template <ExecutionSpace Exec, class T, class Space, RaysOrSegments Paths>
Rows<CurveHit<T>, Space> all_hits(Exec const& exec, Curve<T, Space> const& curve, Paths const& paths,
                                  std::type_identity_t<RayOptions<Space>> const& options = {}) {
  impl::CallScratch<Space> scratch(options.workspace);
  return impl::collect_rows<CurveHit<T>, Space>(impl::planar::make_planar_ray_batch<impl::Hits::all>(
      "geokos::all_hits", exec, scratch, curve, paths, options.range));
}

}  // namespace geokos
