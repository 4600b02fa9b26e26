#pragma once

#include <geokos/config/scalar.hpp>
#include <geokos/core/workspace.hpp>

namespace geokos {

enum class Quantity {
  intensive,  ///< a value per volume, such as a density
  extensive,  ///< a total per cell, such as a mass
};

/// What a target cell gets if the source covers only a part of it.
enum class PartialCells {
  conserve_integral,   ///< the integral over that part
  preserve_constants,  ///< the mean over that part
};

/// The optional arguments of `remap_field`.
template <class MemorySpace>
struct RemapOptions {
  int order = 1;            ///< 1 for constant values in a source cell, or 2 for linear ones
  bool use_limiter = true;  ///< whether second order stays within the values around each source cell
  Quantity quantity = Quantity::intensive;
  PartialCells partial_cells = PartialCells::conserve_integral;
  double fill_value = impl::not_a_number<double>;  ///< for a target cell that the source does not cover
  Workspace<MemorySpace>* workspace = nullptr;
};

}  // namespace geokos
