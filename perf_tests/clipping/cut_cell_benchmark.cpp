#include <geokos/geokos.hpp>

#include "surface/surface_cases.hpp"

namespace geokos::perf {
namespace {

/// The grid covers the mesh's box, padded on each side by a tenth of its longest edge.
void time_cut_cells(benchmark::State& state, Mesh const& mesh, int cell_count) {
  Kokkos::DefaultExecutionSpace const exec;
  auto const surface = make_surface(mesh);
  Box<double> const box = surface.bounds();
  double const margin = max_norm(box.extent()) / 10;
  RegularGrid<double> const grid{box.low - margin, (box.extent() + 2 * margin) / cell_count,
                                 Vec3<int>::filled(cell_count + 1)};
  Workspace<> workspace;
  CutCells<> cut;
  time_with_warmup(state, [&] { compute_cut_cells(exec, surface, grid, {.workspace = &workspace}, cut); });
  state.counters["cut_cells"] = static_cast<double>(cut.cells.size());

  long double fraction_sum = 0;
  for (double const fraction :
       impl::copy_to_host(exec, cut.solid_fractions.data(), cut.solid_fractions.size()))
    fraction_sum += fraction;
  double const volume = static_cast<double>(fraction_sum) * grid.spacing.x * grid.spacing.y * grid.spacing.z;
  check_result(state, std::abs(volume / mass_properties(exec, surface).volume - 1) < 1e-13,
               "the volume is not conserved");
}

bool const are_cut_cells_registered = [] {
  for (std::string const name : {"fandisk", "spot", "torus", "exchanger"}) {
    for (int const cell_count : {16, 64, 256}) {
      add_benchmark("compute_cut_cells/" + name + '/' + std::to_string(cell_count),
                    [=](benchmark::State& state) {
                      Mesh const* const mesh = get_mesh(name);
                      if (mesh == nullptr) return state.SkipWithError("the mesh is not in GEOKOS_MESH_DIR");
                      time_cut_cells(state, *mesh, cell_count);
                    });
    }
  }
  return true;
}();

}  // namespace
}  // namespace geokos::perf
