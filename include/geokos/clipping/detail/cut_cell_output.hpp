#pragma once

#include <geokos/clipping/detail/cell_integrals.hpp>

// Converts the integrals of the candidate cells to the public results.

namespace geokos::impl {

/// Clamps a fraction to [0, 1], and removes the rounding error of one that is 0 or 1.
KOKKOS_FORCEINLINE_FUNCTION double snap_fraction(double fraction) {
  constexpr double tolerance = 16 * roundoff<double>;
  return fraction < tolerance ? 0 : fraction > 1 - tolerance ? 1 : fraction;
}

struct IntegratedCells {
  CandidateGeometry geometry;
  CellIntegrals const* integrals;

  /// The solid part of a face. Its two cells read it from the same integrals.
  KOKKOS_FORCEINLINE_FUNCTION LocalMoments get_face(int candidate, Vec3<int> cell, int axis,
                                                    bool is_high) const {
    GridPlanes const& grid = geometry.grid;
    LocalMoments const own =
        is_high ? integrals[candidate].get_high_face(axis) : integrals[candidate].get_low_face(axis);
    if (cell[axis] == (is_high ? grid.axes[axis].cell_count - 1 : 0)) return own;
    Index const stride = axis == 0 ? 1 : grid.get_key(axis == 1 ? 1 : grid.axes[1].cell_count, 0);
    int const neighbor = geometry.candidates.find_neighbor(candidate, is_high ? stride : -stride);
    if (neighbor < 0 || !integrals[neighbor].is_cut()) return LocalMoments::make_uniform(own.size > 0.5);
    return is_high ? own : integrals[neighbor].get_high_face(axis);
  }

  /// A planar result lies in z = 0.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d to_world(Box<double> const& box, Vec3d local) const {
    Vec3d point;
    GEOKOS_UNROLL
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = min(fma(clamp(local[axis], 0.0, 1.0), box.extent()[axis], box.low[axis]), box.high[axis]);
    if (geometry.grid.is_planar) point.z = 0;
    return point;
  }

  /// The centroid of a part of a face or a cell, whose snapped size is `fraction`.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_centroid(Box<double> const& box, LocalMoments const& part,
                                                 double fraction) const {
    return to_world(box, fraction == 0 || fraction == 1 ? Vec3d::filled(0.5) : part.first * (1 / part.size));
  }

  KOKKOS_INLINE_FUNCTION void write_cut_cell(int candidate, CutCell& result) const {
    GridPlanes const& grid = geometry.grid;
    CellIntegrals const& own = integrals[candidate];
    Vec3<int> const cell = grid.get_cell(geometry.candidates.keys[candidate]);
    Box<double> const box = grid.get_box(cell);
    Vec3d const extent = box.extent();
    LocalMoments const whole = LocalMoments::make_uniform(true);

    result.tag = own.tag;
    result.solid_fraction = snap_fraction(own.solid.size);
    result.solid_centroid = get_centroid(box, own.solid, result.solid_fraction);
    result.fluid_centroid = get_centroid(box, whole - own.solid, result.solid_fraction);
    result.boundary_area = own.boundary.size * square(max_norm(extent));
    result.boundary_centroid =
        to_world(box, own.boundary.size > 0 ? own.boundary.first / own.boundary.size : whole.first);
    GEOKOS_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      result.index[axis] = grid.axes[axis].grid_indices[cell[axis]];
      GEOKOS_UNROLL
      for (int side = 0; side < 2; ++side) {
        LocalMoments const open = whole - get_face(candidate, cell, axis, side == 1);
        Box<double> face = box;
        face.low[axis] = face.high[axis] = (side == 1 ? box.high : box.low)[axis];
        result.apertures[2 * axis + side] = snap_fraction(open.size);
        result.aperture_centroids[2 * axis + side] = get_centroid(face, open, snap_fraction(open.size));
      }
      result.boundary_area_vector[axis] = (result.apertures[2 * axis + 1] - result.apertures[2 * axis]) *
                                          (extent[(axis + 1) % 3] * extent[(axis + 2) % 3]);
    }
  }
};

/// A box of the caller, in the working grid.
struct DenseBox {
  Vec3<int> begin, counts;
  double* fractions;
};

/// Writes the solid fractions of one row of a box, and marks its cut cells.
struct WriteFractionRow {
  IntegratedCells cells;
  DenseBox const* boxes;
  Index const* row_offsets;  ///< of each box
  int box_count;
  int* is_listed;  ///< for each candidate

  KOKKOS_INLINE_FUNCTION void operator()(Index index) const {
    int const box_index = find_row(row_offsets, box_count, index);
    DenseBox const box = boxes[box_index];
    auto const box_row = static_cast<int>(index - row_offsets[box_index]);
    int const row =
        cells.geometry.grid.get_row(box.begin + Vec3<int>{0, box_row % box.counts.y, box_row / box.counts.y});
    Index const first_key = cells.geometry.grid.get_key(row, box.begin.x);
    CandidateCells const& candidates = cells.geometry.candidates;
    double* const fractions = box.fractions + Index{box_row} * box.counts.x;

    int next = count_less(candidates.keys, candidates.count, first_key);
    bool is_solid = next > 0 && candidates.keys[next - 1] >= first_key - box.begin.x &&
                    cells.integrals[next - 1].is_solid_after;
    for (int column = 0;; ++next) {
      auto const end = static_cast<int>(next < candidates.count
                                            ? min<Index>(candidates.keys[next] - first_key, box.counts.x)
                                            : box.counts.x);
      for (; column < end; ++column) fractions[column] = is_solid ? 1 : 0;
      if (column == box.counts.x) return;
      CellIntegrals const& cell = cells.integrals[next];
      fractions[column++] = snap_fraction(cell.solid.size);
      if (cell.is_cut()) store_relaxed(is_listed + next, 1);
      is_solid = cell.is_solid_after;
    }
  }
};

/// The steps that write the results. The first one must be `write_fractions`.
template <ExecutionSpace Exec, class MemorySpace>
struct CutCellWriter {
  Exec const& exec;
  IntegratedCells cells;
  CutCellMemory<MemorySpace>& memory;
  Arena<MemorySpace>& scratch;

  /// Returns whether each candidate is a cut cell of a box.
  GEOKOS_LAUNCHER int const* write_fractions(std::vector<DenseBox> const& boxes) const {
    std::vector<Index> row_offsets{0};
    for (DenseBox const& box : boxes)
      row_offsets.push_back(row_offsets.back() + Index{box.counts.y} * box.counts.z);
    int* const is_listed = allocate_per_candidate<int>();
    Kokkos::parallel_for(
        "geokos::compute_cut_cells::clear_marks", make_range(exec, cells.geometry.candidates.count),
        KOKKOS_LAMBDA(int i) { is_listed[i] = 0; });
    Kokkos::parallel_for("geokos::compute_cut_cells::fractions", make_range(exec, row_offsets.back()),
                         WriteFractionRow{cells, copy_to_arena(exec, boxes, scratch).data(),
                                          copy_to_arena(exec, row_offsets, scratch).data(),
                                          static_cast<int>(boxes.size()), is_listed});
    return is_listed;
  }

  /// Returns the candidate of each of the `list.cells`.
  GEOKOS_LAUNCHER int const* write_cells(int const* is_listed, CutCellList<MemorySpace>& list) const {
    IntegratedCells const source = cells;
    int const candidate_count = source.geometry.candidates.count;
    auto* const offsets = allocate_per_candidate<Index>();
    Kokkos::parallel_for(
        "geokos::compute_cut_cells::count_cells", make_range(exec, candidate_count),
        KOKKOS_LAMBDA(int i) { offsets[i + 1] = is_listed[i]; });
    Index const count =
        convert_lengths_to_offsets("geokos::compute_cut_cells::scan", exec, offsets, candidate_count);

    list.cells = memory.cells.acquire(exec, "geokos::CutCells::cells", count);
    CutCell* const results = list.cells.data();
    int* const candidates = allocate_per_candidate<int>();
    Kokkos::parallel_for(
        "geokos::compute_cut_cells::cells", make_range(exec, candidate_count), KOKKOS_LAMBDA(int i) {
          if (is_listed[i] == 0) return;
          candidates[offsets[i]] = i;
          source.write_cut_cell(i, results[offsets[i]]);
        });
    return candidates;
  }

  GEOKOS_LAUNCHER void write_polygons(int const* candidates, CutCellList<MemorySpace>& list) const {
    IntegratedCells const source = cells;
    int const cell_count = list.cells.extent_int(0);
    list.polygons.offsets =
        memory.polygon_offsets.acquire(exec, "geokos::CutCells::polygon_offsets", cell_count + 1);
    Index* const polygon_offsets = list.polygons.offsets.data();
    auto* const vertex_offsets = allocate_per_candidate<Index>();
    Kokkos::parallel_for(
        "geokos::compute_cut_cells::count_polygons", make_range(exec, cell_count), KOKKOS_LAMBDA(int i) {
          polygon_offsets[i + 1] = source.integrals[candidates[i]].polygon_count;
          vertex_offsets[i + 1] = source.integrals[candidates[i]].vertex_count;
        });
    list.polygons.values = memory.polygons.acquire(
        exec, "geokos::CutCells::polygons",
        convert_lengths_to_offsets("geokos::compute_cut_cells::scan", exec, polygon_offsets, cell_count));
    list.polygon_vertices = memory.polygon_vertices.acquire(
        exec, "geokos::CutCells::polygon_vertices",
        convert_lengths_to_offsets("geokos::compute_cut_cells::scan", exec, vertex_offsets, cell_count));

    CutPolygon* const polygons = list.polygons.values.data();
    Vec3d* const vertices = list.polygon_vertices.data();
    Kokkos::parallel_for(
        "geokos::compute_cut_cells::polygons", make_dynamic_range<Registers::many>(exec, cell_count),
        KOKKOS_LAMBDA(Index i) {
          Box<double> const box = source.geometry.get_box(candidates[i]);
          Index next_polygon = polygon_offsets[i];
          Index next_vertex = vertex_offsets[i];
          source.geometry.for_each_polygon(
              candidates[i], box, [&](BoundaryTriangle const& triangle, CellPolygon& polygon) {
                if (source.geometry.grid.is_planar) polygon.reduce_to_segment();
                if (polygon.count == 0) return;
                polygons[next_polygon++] = {next_vertex, polygon.count, triangle.source, triangle.weight};
                for (int k = 0; k < polygon.count; ++k)
                  vertices[next_vertex++] = add_offset(box, polygon.offsets[k]);
              });
        });
  }

  template <class T>
  T* allocate_per_candidate() const {
    return scratch
        .template allocate_array<T>(exec, memory.candidates.fit(Index{cells.geometry.candidates.count} + 1))
        .data();
  }
};

}  // namespace geokos::impl
