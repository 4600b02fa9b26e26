#pragma once

#include <geokos/bvh/detail/bvh_storage.hpp>
#include <geokos/cells/detail/cell_build.hpp>
#include <geokos/cells/detail/cell_obbs.hpp>
#include <geokos/cells/detail/cell_search.hpp>
#include <geokos/cells/detail/face_link_storage.hpp>
#include <geokos/cells/detail/node_cells.hpp>
#include <geokos/cells/detail/polyhedron_build.hpp>
#include <geokos/cells/detail/validate_cells.hpp>
#include <geokos/core/detail/published.hpp>

namespace geokos::impl {

inline constexpr ElementRole solid_cell_role{
    "cells", cell_role.sizes, "a cell has 4, 5, 6 or 8, or at least 3 if all nodes have the same z"};

/// Sets the positions of the nodes. For a new mesh, it also marks them as unused.
template <ExecutionSpace Exec, class Nodes>
GEOKOS_LAUNCHER void copy_nodes(Exec const& exec, Nodes const& nodes, CellRecords cells, bool is_new_mesh) {
  Kokkos::parallel_for(
      "geokos::CellMesh::copy_nodes", make_range(exec, cells.node_count), KOKKOS_LAMBDA(int i) {
        Vec3d const p = nodes(i);
        cells.nodes[i].position = {p.x, p.y, cells.is_planar() ? 0 : p.z};
        cells.nodes[i].is_enclosed = 1;
        if (is_new_mesh) cells.nodes[i].lowest_cell = PaddedNode::unused;
      });
}

struct NodePosition {
  CellArrays cells;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(int node) const { return cells.get_position(node); }
};

struct SortedCellBox {
  CellRecords cells;
  SeedCellTable::Entry const* entries;
  BvhTransform to_bvh;

  KOKKOS_FORCEINLINE_FUNCTION Box<float> operator()(int sorted_index) const {
    cells.prefetch_ahead(sorted_index, cells.count, [&](Index later) { return entries[later].cell; });
    Box<double> const box = cells.get_box(entries[sorted_index].cell);
    return {vec3_cast<float>(to_bvh(box.low)), vec3_cast<float>(to_bvh(box.high))};
  }
};

/// The mean distance from a point to its seed cell, in cells. It fences `exec`.
template <ExecutionSpace Exec>
GEOKOS_LAUNCHER double measure_seed_error(Exec const& exec, CellRecords cells, SeedCellTable const& seeds) {
  int const stride = cells.count / 1024 | 1, sample_count = ceil_div(cells.count, stride);
  double mean = 0;
  Kokkos::parallel_reduce(
      "geokos::CellMesh::measure_seeds", make_range(exec, sample_count),
      KOKKOS_LAMBDA(int i, double& sum) {
        Vec3d const p = cells.get_centroid(i * stride);
        Box<double> box;
        cells.for_each_node(i * stride,
                            [&](int node) { box.include(seeds.frame(cells.get_position(node))); });
        PerLane<OneLane, int> seed{};
        seeds.find_seeds<OneLane>({p}, 1, seed);
        Vec3d const error = seeds.frame(cells.get_centroid(seed[0])) - seeds.frame(p);
        sum += min(max_norm(error / (box.extent() + min_normal<double>)), 16.0) / sample_count;
      },
      mean);
  return mean;
}

/// Builds, updates and owns a `CellData`.
template <class MemorySpace>
class CellStorage {
 public:
  CellData data;
  Published<CellData> published;

  template <ExecutionSpace Exec, PointArray Points, AnyElements Cells>
  void build(Exec const& exec, Points const& points, Cells const& unchecked, Dimension dimension,
             PeriodicBox const& periodic) {
    if (dimension != Dimension::automatic && dimension != Dimension::two && dimension != Dimension::three)
      throw_error(Errc::invalid_argument, "dimension is ", static_cast<int>(dimension),
                  "; expected 0, 2 or 3");
    CellRecords& cells = data.cells;
    validate_input(exec, points, dimension, periodic);
    auto const input = check_connectivity(exec, unchecked, cells.node_count);
    bool const is_planar = infer_dimension(exec, points, input, dimension) == Dimension::two;
    ignores_z_ = dimension == Dimension::two;
    require_sizes(exec, input,
                  is_planar                       ? polygon_role
                  : dimension == Dimension::three ? cell_role
                                                  : solid_cell_role);
    cells.topology = is_planar                 ? TopologyKind::polygons
                     : input.sizes() == 1 << 4 ? TopologyKind::tetrahedra
                                               : TopologyKind::mixed;
    allocate_nodes(exec, points, input.size());
    if (is_planar) {
      copy_polygons(exec, input, memory_, cells);
    } else {
      copy_standard_cells(exec, input, memory_, cells);
    }
    finish_build(exec, input.label());
  }

  template <ExecutionSpace Exec, PointArray Points, class Faces>
  void build(Exec const& exec, Points const& points, Polyhedra<Faces> const& input,
             PeriodicBox const& periodic) {
    validate_input(exec, points, Dimension::three, periodic);
    auto const faces = check_connectivity(exec, input.faces, data.cells.node_count);
    data.cells.topology = TopologyKind::polyhedra;
    allocate_nodes(exec, points, input.size());
    copy_polyhedra(exec, faces, input.cells, memory_, data.cells);
    finish_build(exec, faces.label());
  }

  template <ExecutionSpace Exec, PointArray Points>
  void update(Exec const& exec, Points const& points) {
    CellRecords const& cells = data.cells;
    TwoOrThreeColumns<Points> const nodes{points};
    std::string const name = format_label("nodes", points.label());
    nodes.count_points("nodes", cells.is_planar());
    require_row_count("nodes", points, cells.node_count, "the mesh");
    PointSummary summary = validate_vertices(exec, name, cells.node_count, nodes);
    if (cells.count == 0) return;
    if (has_unused_nodes_) summary = summarize_used_nodes(exec, nodes, cells).points;
    if (cells.is_planar() && !ignores_z_ && !is_flat_in_z<ScalarOf<Points>>(summary.box)) {
      throw_error(
          Errc::invalid_argument, name,
          ": the nodes of a planar mesh must all have the same z, unless it is built with Dimension::two");
    }
    require_inside_periodic_box(project_box(summary.box), data.periodic);
    copy_nodes(exec, nodes, cells, false);
    set_box(summary);
    fit_cells(exec);
    bool const had_obbs = data.obbs != nullptr;
    refit(exec);
    if (had_obbs != (data.obbs != nullptr) || bvh_.needs_rebuild(exec) ||
        measure_seed_error(exec, cells, data.seeds) > built_seed_error_ + 1)
      rebuild(exec);
  }

  template <ExecutionSpace Exec>
  void add_periodic_pair(Exec const& exec, PeriodicLink const& link) {
    links_.add_periodic_pair(exec, data, link);
    publish(exec, data, published);
    exec.fence("geokos::CellMesh::add_periodic_pair");
  }

  std::size_t bytes() const {
    return memory_.bytes() + seed_memory_.bytes() + obb_memory_.bytes() + bvh_.bytes() + links_.bytes();
  }

 private:
  template <ExecutionSpace Exec, PointArray Points>
  void validate_input(Exec const& exec, Points const& points, Dimension dimension,
                      PeriodicBox const& periodic) {
    require_valid(periodic);
    data.periodic = periodic;
    input_roundoff_ = static_cast<double>(roundoff<ScalarOf<Points>>);
    TwoOrThreeColumns<Points> const nodes{points};
    data.cells.node_count = check_limit(
        "CellMesh", "nodes", nodes.count_points("nodes", dimension != Dimension::three), INT32_MAX / 2);
    validate_vertices(exec, format_label("nodes", points.label()), data.cells.node_count, nodes);
  }

  template <ExecutionSpace Exec, PointArray Points>
  void allocate_nodes(Exec const& exec, Points const& points, Index cell_count) {
    CellRecords& cells = data.cells;
    cells.count = check_limit("CellMesh", "cells", cell_count, NodeRef::max_items);
    auto const [nodes, copy, words] = memory_.template allocate_arrays<PaddedNode, CellData, std::uint32_t>(
        exec, cells.count > 0 ? cells.node_count : 0, 1, count_occupancy_words(cells.count));
    occupancy_words_ = words;
    cells.nodes = nodes.data();
    published = {copy.data()};
    if (cells.count > 0) copy_nodes(exec, TwoOrThreeColumns<Points>{points}, cells, true);
  }

  Box<double> project_box(Box<double> box) const {
    if (data.cells.is_planar()) box.low.z = box.high.z = 0;
    return box;
  }

  void set_box(PointSummary const& summary) {
    data.box = project_box(summary.box);
    data.to_bvh = BvhTransform(data.box, summary.mean);
    data.seeds.frame.set_box(data.box);
  }

  /// Links, checks and indexes the cells that have been copied.
  template <ExecutionSpace Exec, class = PrecompiledTag>
  void finish_build(Exec const& exec, std::string const& label);

  /// Updates what the records hold about the positions of the nodes.
  template <ExecutionSpace Exec, class = PrecompiledTag>
  void fit_cells(Exec const& exec);

  template <ExecutionSpace Exec, class = PrecompiledTag>
  void refit(Exec const& exec);

  /// If it throws, the mesh keeps a valid index.
  template <ExecutionSpace Exec, class = PrecompiledTag>
  void rebuild(Exec const& exec);

  Arena<MemorySpace> memory_{"geokos::CellMesh::cells"};
  Arena<MemorySpace> seed_memory_;
  Arena<MemorySpace> obb_memory_;
  BvhStorage<Aabb, MemorySpace> bvh_{"geokos::CellMesh::tree"};
  FaceLinkStorage<MemorySpace> links_;
  ArrayView<std::uint32_t> occupancy_words_;
  double input_roundoff_ = 0;
  double built_seed_error_ = 0;
  bool has_unused_nodes_ = false;
  bool ignores_z_ = false;
};

template <class MemorySpace>
template <ExecutionSpace Exec, class>
void CellStorage<MemorySpace>::finish_build(Exec const& exec, std::string const& label) {
  CellRecords const& cells = data.cells;
  if (cells.count == 0) {
    publish(exec, data, published);
    return exec.fence("geokos::CellMesh::build");
  }
  if (cells.topology == TopologyKind::tetrahedra) {
    require_volume(exec, TetrahedronTopology(cells), label);
  } else if (cells.topology != TopologyKind::polyhedra) {
    require_cyclic_order(exec, cells, label);
  }
  if (cells.is_planar()) {
    link_polygons(exec, PolygonTopology(cells), label);
  } else if (cells.topology != TopologyKind::polyhedra) {
    link_standard_cells(exec, cells, label);
  }
  if (cells.topology != TopologyKind::polyhedra) links_.link_hanging_faces(exec, data, input_roundoff_);
  find_lowest_cells(exec, cells);
  UsedNodeSummary const used = summarize_used_nodes(exec, NodePosition{cells}, cells);
  has_unused_nodes_ = used.count < cells.node_count;
  set_box(used.points);
  fit_cells(exec);
  require_inside_periodic_box(data.box, data.periodic);
  require_separate_seam_nodes(exec, cells, data.box, data.periodic, label);
  rebuild(exec);
}

template <class MemorySpace>
template <ExecutionSpace Exec, class>
void CellStorage<MemorySpace>::fit_cells(Exec const& exec) {
  if (data.cells.topology == TopologyKind::polyhedra) fit_polyhedra(exec, PolyhedronTopology(data.cells));
  if (data.cells.topology == TopologyKind::mixed) mark_tangled_cells(exec, MixedTopology(data.cells));
  mark_open_nodes(exec, data.cells);
}

template <class MemorySpace>
template <ExecutionSpace Exec, class>
void CellStorage<MemorySpace>::refit(Exec const& exec) {
  bvh_.refit(exec, data.to_bvh, SortedCellBox{data.cells, data.seeds.entries, data.to_bvh});
  data.occupancy = fit_occupancy_grid(exec, data.bvh, data.to_bvh, data.box, occupancy_words_);
  int const node_count = bvh_.get_bvhs().node_count;
  if (data.obbs == nullptr) {
    // The handles must be valid if the allocation throws.
    publish(exec, data, published);
    if (!has_loose_aabbs(exec, data.cells, data.bvh, data.to_bvh)) return;
    obb_memory_ = Arena<MemorySpace>("geokos::CellMesh::obbs");
    data.obbs = obb_memory_.template allocate_array<Obb>(exec, node_count).data();
  }
  fit_bounds(exec, node_count, data.cells.count,
             FitCellObb{data.bvh.nodes, data.obbs, data.cells, data.seeds.entries, data.to_bvh});
  publish(exec, data, published);
}

template <class MemorySpace>
template <ExecutionSpace Exec, class>
void CellStorage<MemorySpace>::rebuild(Exec const& exec) {
  Arena<MemorySpace> scratch("geokos::build::sort");
  Arena<MemorySpace> seed_memory("geokos::CellMesh::seeds");
  SeedCellTable seeds;
  bvh_.build(exec, build_seed_table(exec, data.cells, data.box, scratch, seed_memory, seeds), scratch);
  data.bvh = bvh_.get_bvhs().aabbs;
  data.obbs = nullptr;
  data.seeds = seeds;
  seed_memory_ = std::move(seed_memory);
  obb_memory_ = Arena<MemorySpace>();
  refit(exec);
  built_seed_error_ = measure_seed_error(exec, data.cells, seeds);
}

}  // namespace geokos::impl
