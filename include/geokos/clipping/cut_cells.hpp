#pragma once

#include <geokos/clipping/detail/cut_cell_output.hpp>
#include <geokos/core/workspace.hpp>

namespace geokos {

/// The optional arguments of `compute_cut_cells`.
template <class MemorySpace>
struct CutCellOptions {
  bool keep_polygons = false;  ///< whether to fill `CutCellList::polygons`
  Workspace<MemorySpace>* workspace = nullptr;
};

namespace impl {

template <class Shape>
inline constexpr int shape_dimension = 0;
template <class T, class MemorySpace>
inline constexpr int shape_dimension<Surface<T, MemorySpace>> = 3;
template <class T, class MemorySpace>
inline constexpr int shape_dimension<Curve<T, MemorySpace>> = 2;

/// A `Surface` or a `Curve`.
template <class Shape>
concept SolidShape = shape_dimension<Shape> != 0;

/// One call of `compute_cut_cells`. The constructor validates the shape and the grid.
template <ExecutionSpace Exec, class MemorySpace>
class CutCellCall {
 public:
  template <SolidShape Shape, Grid G>
  CutCellCall(Exec const& exec, Shape const& shape, G const& grid, CutCellOptions<MemorySpace> const& options)
      : exec_(exec),
        scratch_(options.workspace),
        keeps_polygons_(options.keep_polygons),
        is_planar_(shape_dimension<Shape> == 2),
        lowest_x_(widen(shape.bounds().low.x)),
        planes_(copy_grid_planes(exec, grid, shape_dimension<Shape>, scratch_.arena)),
        boundary_(list_boundary_triangles(exec, shape, scratch_.arena)) {
    require_accessible<Exec, Shape>();
    if constexpr (requires { typename G::memory_space; }) require_accessible<Exec, G>();
  }

  Vec3<int> get_cell_counts() const { return count_cells(planes_); }

  /// `fractions` has a View for each of the valid `boxes`. One that has the right extents is reused.
  void run(std::vector<CellRange> const& boxes, SolidFractions<MemorySpace>* fractions,
           CutCellList<MemorySpace>& list, CutCellMemory<MemorySpace>& memory) {
    list = {};
    if (boxes.empty()) return;
    WorkingGrid const working_grid(planes_, boxes, lowest_x_);
    std::vector<DenseBox> dense_boxes;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      Vec3<int> const counts = boxes[i].end - boxes[i].begin;
      resize_fractions(fractions[i], counts);
      dense_boxes.push_back({working_grid.find_begin(boxes[i]), counts, fractions[i].data()});
    }

    Arena<MemorySpace>& arena = scratch_.arena;
    GridPlanes const grid = working_grid.copy_to_device(exec_, is_planar_, arena);
    CandidateGeometry const geometry{grid, boundary_.triangles.data(),
                                     find_candidate_cells(exec_, grid, boundary_, memory, arena)};
    IntegratedCells const cells{geometry, integrate_cells(exec_, geometry, memory.candidates, arena)};
    CutCellWriter<Exec, MemorySpace> const writer{exec_, cells, memory, arena};
    int const* const candidates = writer.write_cells(writer.write_fractions(dense_boxes), list);
    if (keeps_polygons_) writer.write_polygons(candidates, list);
    exec_.fence("geokos::compute_cut_cells");
  }

 private:
  void resize_fractions(SolidFractions<MemorySpace>& fractions, Vec3<int> counts) const {
    if (Vec3<int>{fractions.extent_int(0), fractions.extent_int(1), fractions.extent_int(2)} == counts)
      return;
    fractions = {};
    fractions = make_result_view<SolidFractions<MemorySpace>>(
        exec_, "geokos::CutCells::solid_fractions", Kokkos::LayoutLeft(counts.x, counts.y, counts.z));
  }

  Exec const& exec_;
  CallScratch<MemorySpace> scratch_;
  bool keeps_polygons_;
  bool is_planar_;
  double lowest_x_;
  HostPlanes planes_;
  BoundaryTriangles boundary_;
};

}  // namespace impl

/// Intersects the solid of a `Surface`, or the region of a `Curve`, with the cells between the points of a
/// grid. It reuses the memory of `output`, and fences `exec`. Throws `Error` if the shape bounds no solid or
/// does not have `InsideRule::solid`, or if the grid's coordinates do not ascend.
template <ExecutionSpace Exec, impl::SolidShape Shape, Grid G>
void compute_cut_cells(Exec const& exec, Shape const& shape, G const& grid,
                       CutCellOptions<typename Shape::memory_space> const& options,
                       CutCells<typename Shape::memory_space>& output) {
  impl::CutCellCall<Exec, typename Shape::memory_space> call(exec, shape, grid, options);
  call.run({{{0, 0, 0}, call.get_cell_counts()}}, &output.solid_fractions, output, output.impl_memory);
}

/// The same for the cells in the boxes of `level`.
template <ExecutionSpace Exec, impl::SolidShape Shape, Grid G>
void compute_cut_cells(Exec const& exec, Shape const& shape, AmrLevel<G> const& level,
                       CutCellOptions<typename Shape::memory_space> const& options,
                       AmrCutCells<typename Shape::memory_space>& output) {
  impl::CutCellCall<Exec, typename Shape::memory_space> call(exec, shape, level.grid, options);
  impl::validate_boxes(level.boxes, call.get_cell_counts());
  output.solid_fractions.resize(level.boxes.size());
  call.run(level.boxes, output.solid_fractions.data(), output, output.impl_memory);
}

template <ExecutionSpace Exec, impl::SolidShape Shape, Grid G>
CutCells<typename Shape::memory_space> compute_cut_cells(
    Exec const& exec, Shape const& shape, G const& grid,
    CutCellOptions<typename Shape::memory_space> const& options = {}) {
  CutCells<typename Shape::memory_space> output;
  geokos::compute_cut_cells(exec, shape, grid, options, output);
  return output;
}

template <ExecutionSpace Exec, impl::SolidShape Shape, Grid G>
AmrCutCells<typename Shape::memory_space> compute_cut_cells(
    Exec const& exec, Shape const& shape, AmrLevel<G> const& level,
    CutCellOptions<typename Shape::memory_space> const& options = {}) {
  AmrCutCells<typename Shape::memory_space> output;
  geokos::compute_cut_cells(exec, shape, level, options, output);
  return output;
}

}  // namespace geokos
