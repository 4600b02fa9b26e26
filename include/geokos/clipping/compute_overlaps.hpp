#pragma once

#include <geokos/clipping/detail/grid_mesh.hpp>
#include <geokos/clipping/detail/overlap_output.hpp>
#include <geokos/core/options.hpp>

namespace geokos {
namespace impl {

template <class T>
inline constexpr bool is_cell_mesh = false;
template <class T, class MemorySpace>
inline constexpr bool is_cell_mesh<CellMesh<T, MemorySpace>> = true;

}  // namespace impl

/// A `CellMesh`, or a grid whose points are the corners of its cells. Those are indexed with x varying
/// fastest.
template <class T>
concept MeshOrGrid = impl::is_cell_mesh<T> || Grid<T>;

namespace impl {

/// Returns a `CellMesh`. Throws if its size is outside the range in which first moments are representable.
template <ExecutionSpace Exec, MeshOrGrid Cells>
auto prepare_overlap_mesh(char const* role, Exec const& exec, Cells const& cells) {
  if constexpr (Grid<Cells>) {
    return prepare_overlap_mesh(role, exec, build_grid_mesh<typename Exec::memory_space>(exec, cells));
  } else {
    require_accessible<Exec, Cells>();
    double const size = max_norm(cells.impl_data().box.extent());
    if (cells.cell_count() > 0 && !(size >= 1 / max_solid_range && size <= max_solid_range)) {
      throw_error(Errc::invalid_argument, role, ": the extent of the cells is ", size, "; expected ",
                  1 / max_solid_range, " to ", max_solid_range);
    }
    return cells;
  }
}

}  // namespace impl

/// Intersects each cell of `target` with those of `source`, and fences `exec`. Cells that only touch get no
/// entry. A target cell without volume gets one entry, of volume 0, for the source cell at its centroid.
/// Throws `Errc::invalid_argument` if only one of the meshes is planar.
template <ExecutionSpace Exec, MeshOrGrid Source, MeshOrGrid Target>
Overlaps<typename Exec::memory_space> compute_overlaps(
    Exec const& exec, Source const& source, Target const& target,
    QueryOptions<typename Exec::memory_space> const& options = {}) {
  auto const source_mesh = impl::prepare_overlap_mesh("source", exec, source);
  auto const target_mesh = impl::prepare_overlap_mesh("target", exec, target);
  if (source_mesh.cell_count() > 0 && target_mesh.cell_count() > 0 &&
      source_mesh.is_planar() != target_mesh.is_planar()) {
    impl::throw_error(Errc::invalid_argument, "source is ", source_mesh.is_planar() ? "2-D" : "3-D",
                      " and target is ", target_mesh.is_planar() ? "2-D" : "3-D",
                      "; expected the same dimension");
  }
  impl::CallScratch scratch(options.workspace);
  return impl::compute_cell_overlaps(exec, source_mesh.impl_data(), source_mesh.impl_published_data(),
                                     target_mesh.impl_data(), scratch.arena);
}

}  // namespace geokos
