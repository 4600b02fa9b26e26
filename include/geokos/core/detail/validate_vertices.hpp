#pragma once

#include <geokos/core/detail/reduce.hpp>
#include <geokos/core/points.hpp>
#include <geokos/math/accurate.hpp>
#include <geokos/shapes/box.hpp>

namespace geokos::impl {

/// Detects the unsafe floating-point modes that no macro announces. It runs inside a kernel, so it sees that
/// kernel's flags and its thread's control word. The data members prevent constant folding.
struct ArithmeticProbe {
  double one = 1, small = 0x1p-60, smallest_normal = min_normal<double>, huge = infinity<double>;

  enum Fault : unsigned { reassociates = 1, flushes = 2, assumes_finite = 4, directed_rounding = 8 };

  KOKKOS_INLINE_FUNCTION unsigned detect_faults() const {
    unsigned found = 0;
    if (two_sum(one, small).error != small) found |= reassociates;
    if (bit_cast<std::uint64_t>(smallest_normal / (one + one) * one) == 0) found |= flushes;
    if (double const nan = huge * (small - small * one); is_finite(huge) || nan == nan)
      found |= assumes_finite;
    if (one + small != one || one - small != one) found |= directed_rounding;
    return found;
  }

  static void require_none(unsigned faults) {
    if (faults == 0) return;
    throw_error(Errc::unsafe_arithmetic, "exact geometry needs IEEE 754 arithmetic, but this program ",
                (faults & flushes)
                    ? "flushes subnormal numbers to zero, as linking with -ffast-math or -Ofast makes it"
                : (faults & directed_rounding) ? "does not round to nearest"
                : (faults & reassociates)
                    ? "reorders sums, as -fassociative-math and -funsafe-math-optimizations allow"
                    : "assumes that numbers are finite, as -fno-honor-nans and -fno-honor-infinities allow");
  }
};

/// The AABB and the mean of a set of points, as a reduction value.
struct PointSummary {
  Box<double> box;
  Vec3d mean{};

  KOKKOS_INLINE_FUNCTION void join(PointSummary const& other) {
    box.include(other.box);
    mean += other.mean;
  }
};

inline void require_finite(std::string const& name, Index first_non_finite) {
  if (first_non_finite != no_index)
    throw_error(Errc::non_finite_vertex, name, ": vertex ", first_non_finite, " is not finite");
}

/// Summarizes `get_vertex(i)` for each i, and fences `exec`. Throws if a vertex is not finite, or if the
/// arithmetic does not follow IEEE 754. `name` identifies the array in an error message.
template <ExecutionSpace Exec, class GetVertex>
GEOKOS_LAUNCHER PointSummary validate_vertices(Exec const& exec, std::string const& name, Index count,
                                               GetVertex const& get_vertex) {
  ArithmeticProbe const probe;
  double const weight = 1.0 / static_cast<double>(max<Index>(count, 1));
  PointSummary summary;
  Index first_non_finite = no_index;
  Index faults = 0;
  Kokkos::parallel_reduce(
      "geokos::validate_vertices", make_range(exec, count),
      KOKKOS_LAMBDA(Index i, PointSummary & partial, Index & first, Index & detected) {
        Vec3d const p = get_vertex(i);
        partial.join({{p, p}, p * weight});
        if (!is_finite(p)) first = min(first, i);
        if (i == 0) detected = probe.detect_faults();
      },
      JoinReducer<PointSummary>(summary), Kokkos::Min<Index>(first_non_finite), Kokkos::Sum<Index>(faults));
  ArithmeticProbe::require_none(static_cast<unsigned>(faults));
  require_finite(name, first_non_finite);
  return summary;
}

template <PointArray Points>
struct CopyVertex {
  Points vertices;
  Vec3d* copy;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(Index i) const { return copy[i] = widen(load(vertices, i)); }
};

/// Copies the vertices of a mesh as doubles, with the checks of `validate_vertices`.
template <ExecutionSpace Exec, PointArray Points>
void copy_valid_vertices(Exec const& exec, Points const& vertices, Vec3d* copy) {
  validate_vertices(exec, format_label("vertices", vertices.label()), count_points("vertices", vertices),
                    CopyVertex<Points>{vertices, copy});
}

}  // namespace geokos::impl
