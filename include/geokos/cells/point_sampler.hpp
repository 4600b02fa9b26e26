#pragma once

#include <geokos/cells/detail/sample_table_build.hpp>

namespace geokos {

/// The volume of the whole mesh, or the area of a planar one.
struct AllCells {};

/// The same for the cells in a rank-1 View. Their order and any repetitions do not matter.
template <IndexList Ids>
struct InCells {
  Ids cell_ids;
};

template <class Ids>
InCells(Ids) -> InCells<Ids>;

/// The area of the boundary faces with one tag, or the length of such edges of a planar mesh.
struct OnBoundary {
  int tag = 0;
};

/// A uniform distribution over a region of a `CellMesh`. It shares the mesh, and copies share it. It records
/// the sizes and the tags at its construction, so build a new one after `update` or `tag_boundary`.
template <class T, class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class PointSampler {
 public:
  using value_type = T;
  using memory_space = MemorySpace;

  /// An empty region.
  PointSampler() = default;

  /// Each constructor builds on `exec` in time linear in the cell count, and fences it.
  template <ExecutionSpace Exec>
  PointSampler(Exec const& exec, CellMesh<T, MemorySpace> const& mesh, AllCells = {}) : mesh_(mesh) {
    build(exec, {});
  }

  /// Throws `Errc::index_out_of_range` for an index that is not that of a cell.
  template <ExecutionSpace Exec, class Ids>
  PointSampler(Exec const& exec, CellMesh<T, MemorySpace> const& mesh, InCells<Ids> const& region)
      : mesh_(mesh) {
    impl::require_accessible<Exec, Ids>();
    auto scratch = impl::make_scratch_arena<Exec>();
    auto const is_chosen = scratch.template allocate_array<int>(exec, mesh.cell_count());
    impl::mark_cells(exec, region.cell_ids, is_chosen);
    build(exec, {.is_chosen = is_chosen});
  }

  /// Throws `Errc::invalid_argument` for a negative tag.
  template <ExecutionSpace Exec>
  PointSampler(Exec const& exec, CellMesh<T, MemorySpace> const& mesh, OnBoundary region) : mesh_(mesh) {
    if (region.tag < 0)
      impl::throw_error(Errc::invalid_argument, "tag is ", region.tag, "; expected at least 0");
    build(exec, {.tag = region.tag});
  }

  /// The handle to capture in a kernel.
  SamplerQuery<T> query() const { return SamplerQuery<T>(mesh_.query(), state_->table); }

  /// Whether the region has no volume, or no area.
  bool is_empty() const { return state_->table.count == 0; }

  CellMesh<T, MemorySpace> const& get_mesh() const { return mesh_; }

  /// The memory that it holds, apart from the mesh.
  std::size_t bytes() const { return state_->memory.bytes(); }

 private:
  struct State {
    impl::Arena<MemorySpace> memory{"geokos::PointSampler"};
    impl::SampleTable table;
  };

  template <ExecutionSpace Exec>
  void build(Exec const& exec, impl::SampleRegion const& region) {
    impl::require_accessible<Exec, PointSampler>();
    State& state = state_.edit();
    state.table = impl::build_sample_table(exec, mesh_, region, state.memory);
  }

  CellMesh<T, MemorySpace> mesh_;
  impl::SharedState<State> state_;
};

}  // namespace geokos
