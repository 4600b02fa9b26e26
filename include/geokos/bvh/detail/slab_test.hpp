#pragma once

#include <geokos/bvh/detail/aabb.hpp>
#include <geokos/bvh/detail/error_bounds.hpp>

namespace geokos::impl {

/// Rays of any direction against AABBs. Distances are along unit directions.
template <class Float>
class SlabTest {
 public:
  /// `error_bound` is that of each origin, and at least 8 roundoffs of it. Rays begin at distance `start`.
  KOKKOS_FORCEINLINE_FUNCTION SlabTest(Vec3<Float> const& origin, Vec3<Float> const& direction,
                                       Float error_bound, Float start)
      : x_(origin.x, direction.x, error_bound),
        y_(origin.y, direction.y, error_bound),
        z_(origin.z, direction.z, error_bound),
        start_(start) {}

  /// A lower bound on the distance at which each ray enters the box; infinite for a certain miss.
  KOKKOS_FORCEINLINE_FUNCTION Float get_entry(Aabb const& box) const {
    Float entry = start_, exit = splat<Float>(infinity<float>);
    x_.clip(box, 0, entry, exit);
    y_.clip(box, 1, entry, exit);
    z_.clip(box, 2, entry, exit);
    entry -= safety_margin * abs(entry);
    return entry <= exit ? entry : splat<Float>(infinity<float>);
  }

 private:
  struct Axis {
    Float inverse, low_offset, high_offset;

    KOKKOS_FORCEINLINE_FUNCTION Axis(Float origin, Float slope, Float error_bound)
        : inverse(fast_divide(splat<Float>(1), slope < 0 ? slope - tiny_slope : slope + tiny_slope)),
          low_offset(-(origin + error_bound) * inverse),
          high_offset(-(origin - error_bound) * inverse) {}

    KOKKOS_FORCEINLINE_FUNCTION void clip(Aabb const& box, int axis, Float& entry, Float& exit) const {
      Float const low = box.sides[0][axis] * inverse + low_offset;
      Float const high = box.sides[1][axis] * inverse + high_offset;
      entry = lane_max(entry, lane_min(low, high));
      exit = lane_min(exit, lane_max(low, high));
    }
  };

  Axis x_, y_, z_;
  Float start_;
};

}  // namespace geokos::impl
