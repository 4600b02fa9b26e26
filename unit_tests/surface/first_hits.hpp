#pragma once

#include <geokos/surface/rays.hpp>

#include "support/batches.hpp"

namespace geokos::test {

using Hit = SurfaceHit<double>;

template <class Exec, class SurfaceType, class RaysOrSegments>
std::vector<Hit> find_first_hits(Exec const& exec, SurfaceType const& surface,
                                 RaysOrSegments const& ray_segments, std::size_t count, HitRange range = {}) {
  return collect_output<Hit>(
      exec, count, [&](auto const& out) { first_hit(exec, surface, ray_segments, {.range = range}, out); });
}

}  // namespace geokos::test
