#pragma once

#include <geokos/clipping/detail/candidate_cells.hpp>
#include <geokos/shapes/detail/triangle_clipper.hpp>

// The divergence theorem gives the solid of a cell from the boundary inside it and from the solid part of one
// of its faces, which a prefix sum along x provides. The other faces follow from the solid. Each cell has
// local coordinates, in which it is the unit cube.

namespace geokos::impl {

/// The integrals of 1 and of the local position.
struct LocalMoments {
  double size;
  Vec3d first;

  KOKKOS_FORCEINLINE_FUNCTION void add(double weight, Vec3d position) {
    size += weight;
    first += weight * position;
  }

  KOKKOS_FORCEINLINE_FUNCTION LocalMoments operator+(LocalMoments const& other) const {
    return {size + other.size, first + other.first};
  }

  KOKKOS_FORCEINLINE_FUNCTION LocalMoments operator-(LocalMoments const& other) const {
    return {size - other.size, first - other.first};
  }

  /// Those of a whole cell or face, or of nothing.
  KOKKOS_FORCEINLINE_FUNCTION static LocalMoments make_uniform(bool is_solid) {
    return is_solid ? LocalMoments{1, {0.5, 0.5, 0.5}} : LocalMoments{};
  }
};

/// Below, x is the local position, and n the normal of the boundary in local coordinates.
struct CellIntegrals {
  LocalMoments flux[3];           ///< over the boundary, with the weight n[axis]
  LocalMoments weighted_flux[3];  ///< with the weight x[axis] n[axis]
  LocalMoments boundary;          ///< with the true area, in units of the cell's longest edge
  LocalMoments solid;             ///< set by `sweep_row`
  int tag;
  int polygon_count;
  int vertex_count;
  bool is_solid_after;  ///< whether the uncut cells that follow in the row are solid

  KOKKOS_FORCEINLINE_FUNCTION bool is_cut() const { return boundary.size > 0 || polygon_count > 0; }

  /// The solid part of a face. The component `axis` of its first moment has no meaning.
  KOKKOS_FORCEINLINE_FUNCTION LocalMoments get_high_face(int axis) const {
    return solid - weighted_flux[axis];
  }
  KOKKOS_FORCEINLINE_FUNCTION LocalMoments get_low_face(int axis) const {
    return get_high_face(axis) + flux[axis];
  }
};

/// The part of a triangle in a cell, relative to the cell's low corner.
struct CellPolygon {
  Vec3d offsets[max_clipped_vertex_count];
  int count = 0;

  /// A triangle in a face belongs to the cell on its fluid side, so the solid is a closed set.
  KOKKOS_INLINE_FUNCTION CellPolygon(BoundaryTriangle const& triangle, Box<double> const& box) {
    auto const& [a, b, c] = triangle.corners;
    GEOKOS_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (a[axis] != b[axis] || a[axis] != c[axis]) continue;
      bool const faces_up = orient2d(drop_axis(a, axis), drop_axis(b, axis), drop_axis(c, axis)) > 0;
      if (a[axis] == (faces_up ? box.high : box.low)[axis]) return;
    }
    TriangleClipper<double> const clipper(triangle.corners, box);
    clipper.get_offsets(offsets);
    count = clipper.size();
  }

  /// Keeps the edge at z = 0 of an extruded segment, if it has one.
  KOKKOS_INLINE_FUNCTION void reduce_to_segment() {
    for (int i = 0; i < count; ++i) {
      Vec3d const start = offsets[i];
      Vec3d const end = offsets[i + 1 == count ? 0 : i + 1];
      if (start.z != 0 || end.z != 0) continue;
      offsets[0] = start;
      offsets[1] = end;
      count = 2;
      return;
    }
    count = 0;
  }
};

/// The candidate cells with their geometry.
struct CandidateGeometry {
  GridPlanes grid;
  BoundaryTriangle const* triangles;
  CandidateCells candidates;

  KOKKOS_FORCEINLINE_FUNCTION Box<double> get_box(int candidate) const {
    return grid.get_box(grid.get_cell(candidates.keys[candidate]));
  }

  /// Calls `visit(triangle, polygon)` for each triangle that has a positive area in `box`.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_polygon(int candidate, Box<double> const& box,
                                                    Visit const& visit) const {
    for (Index i = candidates.offsets[candidate]; i < candidates.offsets[candidate + 1]; ++i) {
      BoundaryTriangle const& triangle = triangles[candidates.triangles[i]];
      CellPolygon polygon(triangle, box);
      if (polygon.count > 0) visit(triangle, polygon);
    }
  }
};

/// Adds a polygon as a fan of triangles. Returns its area, as in `CellIntegrals::boundary`.
KOKKOS_FORCEINLINE_FUNCTION double integrate_polygon(CellPolygon const& polygon, double weight, Vec3d extent,
                                                     CellIntegrals& integrals) {
  auto const get_local = [&](int i) {
    return Vec3d{polygon.offsets[i].x / extent.x, polygon.offsets[i].y / extent.y,
                 polygon.offsets[i].z / extent.z};
  };
  Vec3d const shape = extent / max_norm(extent);
  Vec3d const a = get_local(0);
  Vec3d c = get_local(1);
  double total_area = 0;
  for (int i = 2; i < polygon.count; ++i) {
    Vec3d const b = c;
    c = get_local(i);
    Vec3d const normal = cross(b - a, c - a) * (weight / 2);
    Vec3d const sum = a + b + c;
    Vec3d const centroid = sum * (1.0 / 3);
    double const area = sqrt(square(normal.x * shape.y * shape.z) + square(normal.y * shape.z * shape.x) +
                             square(normal.z * shape.x * shape.y));
    integrals.boundary.add(area, centroid);
    total_area += area;
    GEOKOS_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      integrals.flux[axis].add(normal[axis], centroid);
      integrals.weighted_flux[axis].size += normal[axis] * centroid[axis];
      integrals.weighted_flux[axis].first +=
          normal[axis] * (1.0 / 12) * (a[axis] * a + b[axis] * b + c[axis] * c + sum[axis] * sum);
    }
  }
  return total_area;
}

struct IntegrateCell {
  CandidateGeometry geometry;
  CellIntegrals* results;

  GEOKOS_TRAVERSAL_FUNCTION void operator()(Index index) const {
    auto const candidate = static_cast<int>(index);
    Box<double> const box = geometry.get_box(candidate);
    CellIntegrals integrals{};
    int tag = 0;
    double tag_area = 0;
    double largest_area = -1;
    geometry.for_each_polygon(candidate, box, [&](BoundaryTriangle const& triangle, CellPolygon& polygon) {
      if (triangle.tag != tag) tag_area = 0;
      tag = triangle.tag;
      tag_area += integrate_polygon(polygon, triangle.weight, box.extent(), integrals);
      if (tag_area > largest_area) integrals.tag = tag;
      largest_area = max(largest_area, tag_area);
      if (geometry.grid.is_planar) polygon.reduce_to_segment();
      integrals.polygon_count += int{polygon.count > 0};
      integrals.vertex_count += polygon.count;
    });
    results[candidate] = integrals;
  }
};

/// Sets the solids of the row that starts at the candidate `first`. At each uncut cell, the cross section is
/// rounded to all or nothing, so errors accumulate only along a run of cut cells.
KOKKOS_INLINE_FUNCTION void sweep_row(CandidateGeometry const& geometry, int first, CellIntegrals* results) {
  CandidateCells const& candidates = geometry.candidates;
  int const row_length = geometry.grid.axes[0].cell_count;
  Index const row_begin = candidates.keys[first] - candidates.keys[first] % row_length;
  if (first > 0 && candidates.keys[first - 1] >= row_begin) return;
  LocalMoments section{};
  for (int i = first; i < candidates.count && candidates.keys[i] < row_begin + row_length; ++i) {
    CellIntegrals& cell = results[i];
    if (!cell.is_cut() || (i > first && candidates.keys[i - 1] + 1 != candidates.keys[i]))
      section = LocalMoments::make_uniform(section.size > 0.5);
    section = section - cell.flux[0];
    cell.solid = section + cell.weighted_flux[0];
    cell.solid.first.x = (section.size + cell.weighted_flux[0].first.x) / 2;
    cell.is_solid_after = section.size > 0.5;
  }
}

/// Returns the integrals of each candidate, in `scratch`.
template <ExecutionSpace Exec, class MemorySpace>
GEOKOS_LAUNCHER CellIntegrals* integrate_cells(Exec const& exec, CandidateGeometry const& geometry,
                                               Capacity& capacity, Arena<MemorySpace>& scratch) {
  int const count = geometry.candidates.count;
  CellIntegrals* const results =
      scratch.template allocate_array<CellIntegrals>(exec, capacity.fit(count)).data();
  Kokkos::parallel_for("geokos::compute_cut_cells::integrate",
                       make_dynamic_range<Registers::many>(exec, count), IntegrateCell{geometry, results});
  Kokkos::parallel_for(
      "geokos::compute_cut_cells::sweep", make_range(exec, count),
      KOKKOS_LAMBDA(int i) { sweep_row(geometry, i, results); });
  return results;
}

}  // namespace geokos::impl
