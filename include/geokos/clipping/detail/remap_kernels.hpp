#pragma once

#include <geokos/clipping/overlaps.hpp>
#include <geokos/clipping/remap_options.hpp>
#include <geokos/core/field.hpp>

namespace geokos::impl {

/// The first-order reconstruction: the value per volume in each source cell.
template <Field Values>
struct CellDensity {
  Values values;
  double const* volumes;  ///< null for an intensive field

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int cell, int component) const {
    double const value = widen(get_component(values, cell, component));
    return volumes != nullptr ? value / volumes[cell] : value;
  }

  KOKKOS_FORCEINLINE_FUNCTION double get_mean(Index, int cell, int component) const {
    return (*this)(cell, component);
  }
};

/// Converts the mean over the covered part of a target cell to its value.
struct TargetScale {
  double const* covered_fractions;  ///< null to preserve constants
  double const* volumes;            ///< null for an intensive field

  template <class MemorySpace>
  TargetScale(Overlaps<MemorySpace> const& overlaps, Quantity quantity, PartialCells partial_cells)
      : covered_fractions(partial_cells == PartialCells::conserve_integral ? overlaps.covered_fractions.data()
                                                                           : nullptr),
        volumes(quantity == Quantity::extensive ? overlaps.target_volumes.data() : nullptr) {}

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int cell, double mean) const {
    if (covered_fractions != nullptr) mean *= covered_fractions[cell];
    return volumes == nullptr ? mean : volumes[cell] > 0 ? mean * volumes[cell] : 0;
  }
};

/// Averages `field.get_mean(entry, source_cell, component)` over each target cell.
template <class Reconstruction, Field Output>
struct AverageOverlaps {
  Index const* offsets;
  int const* source_cells;
  double const* volumes;
  Reconstruction field;
  TargetScale scale;
  double fill_value;
  Output output;
  int first_component;
  int end_component;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int cell) const {
    Index const begin = offsets[cell];
    Index const end = offsets[cell + 1];
    for (int component = first_component; component < end_component; ++component) {
      auto& value = get_component(output, cell, component);
      value = static_cast<std::remove_reference_t<decltype(value)>>(
          begin == end ? fill_value : scale(cell, compute_mean(begin, end, component)));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION double compute_mean(Index begin, Index end, int component) const {
    double integral = 0;
    double volume = 0;
    double low = infinity<double>;
    double high = -infinity<double>;
    constexpr int block_size = 256;  // Partial sums limit the rounding error of a long row.
    for (Index first = begin; first < end; first += block_size) {
      double block_integral = 0;
      double block_volume = 0;
      int const count = static_cast<int>(min<Index>(end - first, block_size));
      for (int k = 0; k < count; ++k) {
        double const value = field.get_mean(first + k, source_cells[first + k], component);
        block_integral += volumes[first + k] * value;
        block_volume += volumes[first + k];
        low = min(value, low);
        high = max(value, high);
      }
      integral += block_integral;
      volume += block_volume;
    }
    if (end - begin == 1 && volume == 0) return low <= high ? low : integral;
    // Rounding must not leave the bounds. The negative volumes of a tangled cell may, or the integral would
    // change.
    double const mean = integral / volume;
    double const bounded = clamp(mean, low, high);
    return abs(bounded - mean) < 0x1p-40 * abs(mean) ? bounded : mean;
  }
};

}  // namespace geokos::impl
