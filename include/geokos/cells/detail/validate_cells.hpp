#pragma once

#include <geokos/bvh/detail/error_bounds.hpp>
#include <geokos/cells/detail/cell_records.hpp>
#include <geokos/core/detail/reduce.hpp>
#include <geokos/core/periodic_box.hpp>
#include <geokos/core/points.hpp>

// Detects the inputs that have valid indices but do not describe the mesh that was meant.

namespace geokos::impl {

/// Quadrilaterals in another plane would be read as tetrahedra, and contain no point. A sample detects that.
template <ExecutionSpace Exec>
GEOKOS_LAUNCHER void require_volume(Exec const& exec, TetrahedronTopology cells, std::string const& label) {
  int const stride = cells.count / 4096 | 1;
  auto const solid = find_first(
      "geokos::CellMesh::check_volume", exec, ceil_div(cells.count, stride),
      KOKKOS_LAMBDA(int i, Index& first) {
        auto const cell = cells.get_shape<CellKind::tetrahedron>(i * stride);
        auto const& n = cell.nodes;
        // Rounding moves the points of a plane off it by this much.
        Vec3d const error =
            8 * roundoff<double> * component_abs(n[0]) + flatness_tolerance * component_abs(n[3] - n[0]);
        Vec3d const normal = cross(normalize_exponent(n[1] - n[0]), normalize_exponent(n[2] - n[0]));
        if (abs(dot(normal, n[3] - n[0])) > dot(component_abs(normal), error)) first = min<Index>(first, i);
      });
  if (!solid) {
    throw_error(
        Errc::invalid_argument, format_label("cells", label),
        ": the tetrahedra are all flat; if they are quadrilaterals, give all nodes the same z, or pass "
        "Dimension::two to ignore z");
  }
}

/// Whether the quadrilateral `get_node(0)` to `get_node(3)` crosses itself, and is convex with its last two
/// nodes swapped.
template <class GetNode>
KOKKOS_INLINE_FUNCTION bool is_in_pixel_order(CellArrays const& cells, GetNode const& get_node) {
  auto const get_edge = [&](int from, int to) {
    return normalize_exponent(cells.get_position(get_node(to)) - cells.get_position(get_node(from)));
  };
  Vec3d const edges[] = {get_edge(0, 1), get_edge(1, 3), get_edge(3, 2), get_edge(2, 0)};
  Vec3d const normal = cross(edges[3], edges[0]);
  for (int k = 0; k < 3; ++k) {
    if (!(dot(normal, cross(edges[k], edges[k + 1])) > 0)) return false;
  }
  return true;
}

struct VoxelOrderCounts {
  int cell_count = 0;  ///< of the hexahedra or quadrilaterals
  int voxel_count = 0;
  int first_voxel = INT32_MAX;

  KOKKOS_INLINE_FUNCTION void join(VoxelOrderCounts const& other) {
    cell_count += other.cell_count;
    voxel_count += other.voxel_count;
    first_voxel = min(first_voxel, other.first_voxel);
  }
};

/// Throws if most hexahedra or quadrilaterals are in voxel order. A few are taken for tangled cells.
template <ExecutionSpace Exec>
GEOKOS_LAUNCHER void require_cyclic_order(Exec const& exec, CellRecords cells, std::string const& label) {
  auto const counts = reduce<VoxelOrderCounts>(
      "geokos::CellMesh::check_order", exec, cells.count, KOKKOS_LAMBDA(int cell, VoxelOrderCounts& partial) {
        PolygonTopology const polygons(cells);
        MixedTopology const solids(cells);
        bool const is_planar = cells.is_planar();
        if (is_planar ? polygons.get_face_count(cell) != 4 : solids.get_kind(cell) != CellKind::hexahedron)
          return;
        bool is_voxel = true;
        for (int first = 0; first < (is_planar ? 4 : 8) && is_voxel; first += 4) {
          is_voxel = is_in_pixel_order(cells, [&](int k) {
            return is_planar ? polygons.get_node(cell, k) : solids.get_record(cell)[first + k];
          });
        }
        partial.join(VoxelOrderCounts{1, int{is_voxel}, is_voxel ? cell : INT32_MAX});
      });
  if (2 * counts.voxel_count <= counts.cell_count) return;
  throw_error(Errc::invalid_argument, format_label("cells", label), ": the nodes of cell ",
              counts.first_voxel, " and ", counts.voxel_count - 1, " others are in ",
              cells.is_planar()
                  ? "pixel order; expected them around the quadrilateral, so swap nodes 2 and 3"
                  : "voxel order; expected the order of a VTK hexahedron, so swap nodes 2 and 3, and "
                    "nodes 6 and 7");
}

/// A mesh that misses a side of its periodic box by less than this fraction of the period reaches it.
inline constexpr double periodic_box_tolerance = 0x1p-16;

/// Throws if the mesh in `box` protrudes from one side of the periodic box and does not reach the other,
/// because wrapped points could not find those cells.
inline void require_inside_periodic_box(Box<double> const& box, PeriodicBox const& periodic) {
  for (int axis = 0; axis < 3; ++axis) {
    double const tolerance = periodic_box_tolerance * periodic.periods()[axis];
    double const low_gap = box.low[axis] - periodic.low[axis];
    double const high_gap = periodic.high[axis] - box.high[axis];
    if (tolerance == 0 || min(low_gap, high_gap) >= -tolerance || max(low_gap, high_gap) <= tolerance)
      continue;
    throw_error(Errc::invalid_argument, "the mesh extends from ", box.low[axis], " to ", box.high[axis],
                " on axis ", axis, "; expected it inside the periodic box, from ", periodic.low[axis], " to ",
                periodic.high[axis]);
  }
}

/// Whether a cell that is at least `min_length` long has a neighbor on its own side of a shorter face.
template <CellTopology Topology>
KOKKOS_INLINE_FUNCTION bool is_folded_back(Topology const& cells, int cell, int axis, double min_length) {
  if (cells.get_box(cell).extent()[axis] < min_length) return false;
  for (int face = 0; face < cells.get_face_count(cell); ++face) {
    int const neighbor = cells.get_neighbor(cell, face);
    if (!cells.is_valid(neighbor)) continue;
    auto const polygon = cells.get_face(cell, face);
    Box<double> box;
    for (int k = 0; k < polygon.size(); ++k) box.include(cells.get_position(polygon[k]));
    Vec3d const normal = get_face_normal(cells, polygon, Vec3d::filled(get_scale(box.extent()).factor));
    auto const get_side = [&](int other) {
      return sign(dot(normal, cells.get_centroid(other) - cells.get_position(polygon[0])));
    };
    if (box.extent()[axis] < min_length && get_side(cell) * get_side(neighbor) > 0) return true;
  }
  return false;
}

/// Throws for a cell that crosses the periodic seam by reusing the nodes of the opposite side. The whole
/// mesh, in `box`, then does not span the period.
template <ExecutionSpace Exec>
GEOKOS_LAUNCHER void require_separate_seam_nodes(Exec const& exec, CellRecords records,
                                                 Box<double> const& box, PeriodicBox const& periodic,
                                                 std::string const& label) {
  for (int axis = 0; axis < 3; ++axis) {
    double const period = periodic.periods()[axis];
    if (box.extent()[axis] >= (1 - periodic_box_tolerance) * period) continue;
    double const min_length = (0.5 - periodic_box_tolerance) * period;
    auto const folded = find_first(
        "geokos::CellMesh::check_seam", exec, records.count, KOKKOS_LAMBDA(int cell, Index& first) {
          auto const test_cell = [&](auto const& cells) {
            return is_folded_back(cells, cell, axis, min_length);
          };
          if (dispatch_topology(records, test_cell)) first = min<Index>(first, cell);
        });
    if (folded) {
      throw_error(Errc::invalid_argument, format_label("cells", label), ": cell ", *folded,
                  " has nodes from both sides of the periodic box on axis ", axis,
                  "; expected separate nodes on each side, one period apart");
    }
  }
}

}  // namespace geokos::impl
