#pragma once

#include <geokos/arrays/detail/elementwise.hpp>
#include <geokos/parallel/detail/reproducible_sum.hpp>
#include <geokos/shapes/box.hpp>

// These fence `exec`, and are bitwise independent of the thread count. A non-finite point gives NaN.

namespace geokos {
namespace impl {

template <Real T>
struct BoxWithNanFlag {
  Box<T> box;
  T nan_flag = 0;  ///< NaN if a point is not finite

  KOKKOS_FORCEINLINE_FUNCTION void join(BoxWithNanFlag const& other) {
    box.include(other.box);
    nan_flag += other.nan_flag;
  }
};

template <Real T, ExecutionSpace Exec, PointArray Points>
GEOKOS_LAUNCHER BoxWithNanFlag<T> reduce_bounds(Exec const& exec, Points const& points) {
  return reduce<BoxWithNanFlag<T>>(
      "geokos::bounding_box", exec, count_points("points", points),
      KOKKOS_LAMBDA(Index i, BoxWithNanFlag<T> & partial) {
        auto const p = load(points, i);
        partial.join({{p, p}, propagate_nan(p)});
      });
}

template <PointArray Points>
struct CentroidTerms {
  Points points;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d origin() const { return widen(load(points, 0)); }
  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(Index i, Vec3d from) const {
    return widen(load(points, i)) - from;
  }
};

}  // namespace impl

/// The AABB of the points, which is empty if there are none.
template <ExecutionSpace Exec, PointArray Points>
Box<ScalarOf<Points>> bounding_box(Exec const& exec, Points const& points) {
  impl::require_accessible<Exec, Points>();
  auto const bounds = impl::reduce_bounds<ScalarOf<Points>>(exec, points);
  // Adding the flag also turns -0 into +0, so the result does not depend on the order of the reduction.
  return {bounds.box.low + bounds.nan_flag, bounds.box.high + bounds.nan_flag};
}

/// The mean, or NaN if there are no points. Before its last rounding, it is within 2^-44 of their diameter.
template <ExecutionSpace Exec, PointArray Points>
Vec3<ScalarOf<Points>> centroid(Exec const& exec, Points const& points) {
  impl::require_accessible<Exec, Points>();
  impl::Index const count = impl::count_points("points", points);
  auto const [sums, origin] =
      impl::sum_reproducibly<3>("geokos::centroid", exec, count, impl::CentroidTerms<Points>{points});
  Vec3d const mean = origin + Vec3d{sums[0], sums[1], sums[2]} / count;
  return vec3_cast<ScalarOf<Points>>(mean + impl::propagate_nan(mean));
}

}  // namespace geokos
