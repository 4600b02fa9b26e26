#pragma once

#include <geokos/core/error.hpp>
#include <geokos/math/accurate.hpp>

namespace geokos {

/// Space repeats along each axis on which `high` is above `low`. The default repeats along none.
struct PeriodicBox {
  Vec3d low{}, high{};

  /// 0 along an axis that does not repeat.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d periods() const { return high - low; }
  KOKKOS_FORCEINLINE_FUNCTION bool repeats() const { return !(low == high); }

  /// The image of p in the box. A coordinate that is already in [low, high] stays as it is.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d wrap(Vec3d p) const {
    if (!repeats()) return p;
    return {wrap(p.x, low.x, high.x), wrap(p.y, low.y, high.y), wrap(p.z, low.z, high.z)};
  }

  /// The whole periods to subtract from a displacement within the box, to get its minimum image.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d periods_in(Vec3d step) const {
    auto const along = [](double x, double period) {
      return 2 * x > period ? period : 2 * x < -period ? -period : 0;
    };
    return {along(step.x, periods().x), along(step.y, periods().y), along(step.z, periods().z)};
  }

  /// The shortest displacement from one point to an image of another.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d step(Vec3d from, Vec3d to) const {
    Vec3d const direct = wrap(to) - wrap(from);
    return direct - periods_in(direct);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static double wrap(double x, double from, double to) {
    if (from == to || (x >= from && x <= to) || !impl::is_finite(x)) return x;
    return impl::clamp(impl::fma(-std::floor((x - from) / (to - from)), to - from, x), from, to);
  }
};

namespace impl {

inline void require_valid(PeriodicBox const& box) {
  for (int axis = 0; axis < 3; ++axis) {
    if (box.periods()[axis] >= 0 && is_finite(box.periods()[axis])) continue;
    throw_error(Errc::invalid_argument, "the periodic box extends from ", box.low[axis], " to ",
                box.high[axis], " on axis ", axis,
                ", but its period must be positive and finite, or 0 for none");
  }
}

}  // namespace impl
}  // namespace geokos
