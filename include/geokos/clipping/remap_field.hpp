#pragma once

#include <geokos/clipping/detail/linear_reconstruction.hpp>

namespace geokos {

/// Transfers a cell field from the source of `overlaps` to its target, and conserves its integral over the
/// region that both cover. It sums in double, and may return before it has finished. First order allocates
/// nothing. It throws `Error` before it writes anything, also if the two fields share memory.
template <ExecutionSpace Exec, class Space, Field Source, Field Target>
void remap_field(Exec const& exec, Overlaps<Space> const& overlaps, Source const& source_values,
                 Target const& target_values, std::type_identity_t<RemapOptions<Space>> const& options = {}) {
  using namespace impl;
  require_accessible<Exec, Overlaps<Space>, Source, Target>();
  if (options.order != 1 && options.order != 2)
    throw_error(Errc::invalid_argument, "order is ", options.order, "; expected 1 or 2");
  int const source_count = overlaps.source_volumes.extent_int(0);
  int const target_count = overlaps.target_volumes.extent_int(0);
  require_row_count("source_values", source_values, source_count, "the source cells");
  require_row_count("target_values", target_values, target_count, "the target cells");
  require_matching_fields("target_values", target_values, "source_values", source_values);

  auto const average = [&]<class Reconstruction>(Reconstruction const& field, int first_component,
                                                 int end_component) {
    Kokkos::parallel_for("geokos::remap_field", make_range(exec, target_count),
                         AverageOverlaps<Reconstruction, Target>{
                             overlaps.offsets.data(), overlaps.source_cells.data(), overlaps.volumes.data(),
                             field, TargetScale(overlaps, options.quantity, options.partial_cells),
                             options.fill_value, target_values, first_component, end_component});
  };
  CellDensity<Source> const density{
      source_values, options.quantity == Quantity::extensive ? overlaps.source_volumes.data() : nullptr};
  if (options.order == 1) return average(density, 0, count_components(source_values));

  CallScratch scratch(options.workspace);
  auto const pieces = scratch.arena.template allocate_array<LinearPiece>(exec, source_count);
  for (int component = 0; component < count_components(source_values); ++component) {
    Kokkos::parallel_for("geokos::remap_field::gradients", make_range(exec, source_count),
                         FitLinearPieces<Space, CellDensity<Source>>{overlaps, density, component,
                                                                     options.use_limiter, pieces});
    if (options.use_limiter) limit_gradients(exec, overlaps, pieces);
    average(LinearReconstruction{pieces, overlaps.centroid_offsets.data()}, component, component + 1);
  }
}

}  // namespace geokos
