#pragma once

#include <geokos/bvh/detail/bvh_transform.hpp>
#include <geokos/bvh/detail/obb.hpp>
#include <geokos/bvh/detail/traversal.hpp>
#include <geokos/cells/detail/face_links.hpp>
#include <geokos/cells/detail/occupancy_grid.hpp>
#include <geokos/cells/detail/seed_cell_table.hpp>
#include <geokos/core/periodic_box.hpp>

// A point is located by a walk from a nearby cell, which accepts only a point that is clearly inside a cell.
// In every other case, the BVH and exact predicates decide.

namespace geokos::impl {

/// The kernel-side view of a cell mesh of any scalar type. `CellStorage` owns the memory.
struct CellData {
  CellRecords cells;
  SeedCellTable seeds;
  Bvh<Aabb> bvh;        ///< over the entries of `seeds`
  Obb* obbs = nullptr;  ///< for each node of `bvh`, or null if its AABBs are tight
  BvhTransform to_bvh;
  Box<double> box;
  OccupancyGrid occupancy;
  PeriodicBox periodic;
  FaceLinks links;

  /// Wraps a point into the periodic box, and projects it onto a planar mesh.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d canonicalize_point(Vec3d p) const {
    return periodic.wrap({p.x, p.y, cells.is_planar() ? 0 : p.z});
  }

  template <Real T>
  KOKKOS_FORCEINLINE_FUNCTION static Location<T> convert_location(Location<double> const& at) {
    return {at.cell, vec3_cast<T>(at.coordinates)};
  }
};

/// The cell of lowest index that contains p. `near_cell` is any cell, preferably one with a node at p.
GEOKOS_OUT_OF_LINE_FUNCTION inline Location<double> locate_in_bvh(CellRecords records, Bvh<Aabb> bvh,
                                                                  Obb const* obbs,
                                                                  SeedCellTable::Entry const* entries,
                                                                  Vec3f rounded, Vec3d p, int near_cell) {
  unsigned lowest = ~0U;
  bool is_final = false;
  records.for_each_node(near_cell, [&](int index) {
    PaddedNode const& node = fetch(records.nodes[index]);
    if (!(node.position == p)) return;
    lowest = min(lowest, static_cast<unsigned>(node.lowest_cell));
    is_final = node.is_enclosed != 0;
  });
  float const squared_error_bound = square(get_error_bound(2 * max_norm(rounded)));
  PointInCellResult probed{PointInCellResult::undecided};
  traverse(
      bvh,
      [&](BvhNode<Aabb> const& node) {
        return !is_final && node.bound.to_box().contains(rounded) &&
               (obbs == nullptr || obbs[&node - bvh.nodes].squared_distance(rounded) <= squared_error_bound);
      },
      [&](int first, int end) {
        dispatch_topology(records, [&](auto const& cells) {
          for (int item = first; item < end && !is_final; ++item) {
            int const cell = entries[item].cell;
            if (static_cast<unsigned>(cell) >= lowest || !cells.get_box(cell).contains(p)) continue;
            probed = cells.probe(cell, p);
            is_final = probed.face == PointInCellResult::inside;
            if (cells.contains(cell, p, probed)) lowest = static_cast<unsigned>(cell);
          }
        });
      });
  auto const cell = static_cast<int>(lowest);
  if (cell < 0) return {};
  return {cell,
          probed.face == PointInCellResult::inside ? probed.coordinates : records.get_coordinates(cell, p)};
}

/// Whether p is several cell sizes away from a cell's AABB.
KOKKOS_FORCEINLINE_FUNCTION bool is_far_from(Box<double> const& box, Vec3d p) {
  return max_norm(p - closest_point_in_box(p, box)) > 3 * max_norm(box.extent());
}

/// Locates the canonical points of the lanes in `active_mask`. Each starts at its entry of `current`, if that
/// is a valid cell. The lanes step round-robin, so that their cache misses overlap on a CPU.
template <CellTopology Topology, class Lanes>
KOKKOS_FORCEINLINE_FUNCTION void walk_lanes(CellData const& mesh, PerLane<Lanes, Vec3d> const& points,
                                            Mask active_mask, PerLane<Lanes, int> current,
                                            PerLane<Lanes, Location<double>>& found) {
  Topology const cells(mesh.cells);
  Mask walking = 0;
  Mask unhinted = 0;
  Mask undecided = 0;
  Mask conservative_mask = 0;
  PerLane<Lanes, int> previous;
  PerLane<Lanes, unsigned> boundary_faces{};
  for (int lane = 0; lane < Lanes::per_thread; ++lane) {
    bool const is_near = has_lane(active_mask, lane) && mesh.box.contains(points[lane]) &&
                         mesh.occupancy.may_contain(points[lane] - mesh.box.low);
    walking |= Mask{is_near} << lane;
    unhinted |= Mask{is_near && !cells.is_valid(current[lane])} << lane;
    previous[lane] = -1;
    found[lane] = {};
  }

  // After max_hint_steps, restart from the seed cell. max_steps costs about as much as a BVH traversal.
  constexpr int max_hint_steps = 12;
  constexpr int max_steps = 128;
  constexpr int far_test_step = 2;
  Mask const hinted = walking & ~unhinted;
  for (int step = 0; walking != 0 && step < max_steps; ++step) {
    Mask const starting = step == 0 ? unhinted : step == max_hint_steps ? hinted & walking : 0;
    if (starting != 0) {
      mesh.seeds.template find_seeds<Lanes>(points, starting, current);
      for_each_lane<Lanes>(starting, [&](int lane) { boundary_faces[lane] = 0; });
    }
    if constexpr (Lanes::per_thread > 1) {
      GEOKOS_UNROLL
      for (int stage = 0; stage < Topology::prefetch_stage_count; ++stage)
        for_each_lane<Lanes>(
            walking, [&](int lane) GEOKOS_INLINE_LAMBDA { cells.prefetch_cell(current[lane], stage); });
    }
    // A point that is still far away after a few steps is probably outside, which the top of the BVH shows.
    if (step == far_test_step || step == max_hint_steps + far_test_step) {
      for_each_lane<Lanes>(walking & (step == far_test_step ? unhinted : hinted),
                           [&](int lane) GEOKOS_INLINE_LAMBDA {
                             if (!is_far_from(cells.get_box(current[lane]), points[lane])) return;
                             undecided |= Mask{1} << lane;
                             walking &= ~(Mask{1} << lane);
                           });
    }
    for_each_lane<Lanes>(walking, [&](int lane) GEOKOS_INLINE_LAMBDA {
      Mask const lane_mask = Mask{1} << lane;
      PointInCellResult const probe =
          cells.probe(current[lane], points[lane], boundary_faces[lane],
                      (conservative_mask & lane_mask) == 0 ? FaceTest::exit_early : FaceTest::conservative);
      if (probe.face == PointInCellResult::inside) {
        found[lane] = {current[lane], probe.coordinates};
        walking &= ~lane_mask;
        return;
      }
      int const next =
          probe.face == PointInCellResult::undecided ? -1 : cells.get_neighbor(current[lane], probe.face);
      bool const is_reversal = next >= 0 && next == previous[lane];
      if (probe.face == PointInCellResult::undecided ||
          (is_reversal && (conservative_mask & lane_mask) != 0)) {
        undecided |= lane_mask;
        walking &= ~lane_mask;
        return;
      }
      boundary_faces[lane] = next < 0 ? boundary_faces[lane] | get_face_bit(probe.face) : 0;
      if (next < 0) return;
      conservative_mask |= is_reversal ? lane_mask : 0;
      previous[lane] = is_reversal ? -1 : current[lane];
      current[lane] = next;
      cells.prefetch_cell(next, 0);
    });
  }
  for_each_lane<Lanes>(undecided | walking, [&](int lane) GEOKOS_INLINE_LAMBDA {
    found[lane] = locate_in_bvh(mesh.cells, mesh.bvh, mesh.obbs, mesh.seeds.entries,
                                mesh.to_bvh.round_point(points[lane]), points[lane], current[lane]);
  });
}

template <CellTopology Topology, class Lanes>
GEOKOS_OUT_OF_LINE_FUNCTION PerLane<Lanes, Location<double>> walk_lanes_out_of_line(
    CellData const& mesh, PerLane<Lanes, Vec3d> points, Mask active_mask, PerLane<Lanes, int> hints) {
  PerLane<Lanes, Location<double>> found;
  walk_lanes<Topology, Lanes>(mesh, points, active_mask, hints, found);
  return found;
}

/// `walk_lanes`, inlined only for the topologies whose steps are short.
template <CellTopology Topology, class Lanes>
KOKKOS_FORCEINLINE_FUNCTION void locate_lanes(CellData const& mesh, PerLane<Lanes, Vec3d> const& points,
                                              Mask active_mask, PerLane<Lanes, int> const& hints,
                                              PerLane<Lanes, Location<double>>& found) {
  if constexpr (Topology::has_reference_cells) {
    walk_lanes<Topology, Lanes>(mesh, points, active_mask, hints, found);
  } else {
    found = walk_lanes_out_of_line<Topology, Lanes>(mesh, points, active_mask, hints);
  }
}

/// The same for one point.
KOKKOS_FORCEINLINE_FUNCTION Location<double> locate_point(CellData const& mesh, Vec3d p, int hint) {
  PerLane<OneLane, Location<double>> found;
  dispatch_topology(mesh.cells, [&]<class Topology>(Topology const&) GEOKOS_INLINE_LAMBDA {
    locate_lanes<Topology, OneLane>(mesh, {p}, 1, {hint}, found);
  });
  return found[0];
}

/// Triangle k of the `get_triangle_count` that represent a face in a distance query. An edge is a degenerate
/// triangle, and a bilinear quadrilateral counts as four triangles about its centroid.
template <int Capacity>
KOKKOS_INLINE_FUNCTION Kokkos::Array<Vec3d, 3> get_face_triangle(CellArrays const& cells,
                                                                 SmallFace<Capacity> const& face, int k) {
  auto const get_corner = [&](int corner) { return cells.get_position(face[min(corner, Capacity - 1)]); };
  CellFace const corners{get_corner(0), get_corner(1), get_corner(2), get_corner(3)};
  if (corners.is_triangle()) return {corners.a, corners.b, corners.c};
  return {get_corner(k), get_corner((k + 1) % 4), corners.centroid()};
}

KOKKOS_INLINE_FUNCTION Kokkos::Array<Vec3d, 3> get_face_triangle(CellArrays const& cells,
                                                                 PolyhedronFace const& face, int k) {
  SmallFace<3> const triangle = face.get_triangle(k);
  return {cells.get_position(triangle[0]), cells.get_position(triangle[1]), cells.get_position(triangle[2])};
}

template <int Capacity>
KOKKOS_FORCEINLINE_FUNCTION int get_triangle_count(SmallFace<Capacity> const& face) {
  return face.size() == 4 ? 4 : 1;
}

KOKKOS_FORCEINLINE_FUNCTION int get_triangle_count(PolyhedronFace const& face) {
  return face.get_triangle_count();
}

GEOKOS_OUT_OF_LINE_FUNCTION inline TrianglePoint<double> find_closest_on_face(Vec3d p,
                                                                              CellRecords const& records,
                                                                              int cell, int face,
                                                                              double inverse_unit) {
  int const count = dispatch_topology(
      records, [&](auto const& cells) { return get_triangle_count(cells.get_face(cell, face)); });
  TrianglePoint<double> nearest{{}, infinity<double>, {}, Feature::none};
  for (int k = 0; k < count; ++k) {
    auto const corners = dispatch_topology(
        records, [&](auto const& cells) { return get_face_triangle(cells, cells.get_face(cell, face), k); });
    TrianglePoint<double> const closest =
        find_closest_on_triangle(p, corners[0], corners[1], corners[2], inverse_unit);
    if (closest.squared_distance < nearest.squared_distance) nearest = closest;
  }
  return nearest;
}

/// The closest point of the boundary to a finite point outside the mesh, if it is within `max_distance`.
GEOKOS_OUT_OF_LINE_FUNCTION inline NearestLocation<double> find_nearest_cell(CellData const& mesh, Vec3d p,
                                                                             double max_distance) {
  CellRecords const& cells = mesh.cells;
  Vec3f const rounded = mesh.to_bvh.round_point(p, max_coordinate);
  Scale<double> const unit = mesh.to_bvh.get_unit_at(p);
  float const error_bound = get_error_bound(norm(rounded) + 2);
  auto const get_radius = [&](double distance) {
    return float(min(distance * mesh.to_bvh.inverse_unit, 4 * max_coordinate) * (1 + safety_margin)) +
           error_bound;
  };
  float radius = get_radius(max_distance);
  int nearest = -1;
  TrianglePoint<double> closest{{}, infinity<double>, {}, Feature::none};
  traverse_nearest_first(
      OneLane{}, mesh.bvh, [&](Aabb const& box) { return box.squared_distance(rounded); },
      [&](float squared_distance) { return not_greater(squared_distance, square(radius)); },
      for_each_item([&](int sorted_index) {
        int const cell = mesh.seeds.entries[sorted_index].cell;
        for (int face = 0; face < cells.get_face_count(cell); ++face) {
          if (cells.get_neighbor(cell, face) >= 0) continue;
          auto const on_face = find_closest_on_face(p, cells, cell, face, unit.factor);
          if (on_face.squared_distance > closest.squared_distance ||
              (on_face.squared_distance == closest.squared_distance && cell > nearest))
            continue;
          closest = on_face;
          nearest = cell;
          radius = min(radius, get_radius(sqrt(closest.squared_distance) * unit.inverse_factor));
        }
      }));
  double const distance = sqrt(closest.squared_distance) * unit.inverse_factor;
  if (nearest < 0 || distance > max_distance) return {};
  return {{nearest, cells.get_coordinates(nearest, closest.point)}, distance};
}

/// The location `found` of a canonical point or, if it is outside the mesh, that of the mesh's closest point.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION NearestLocation<T> locate_or_project(CellData const& mesh,
                                                                 Location<double> const& found, Vec3d p,
                                                                 double max_distance) {
  if (found.found()) return {mesh.convert_location<T>(found), 0};
  if (!is_finite(p)) return {{}, not_a_number<T>};
  auto const nearest = find_nearest_cell(mesh, p, max_distance);
  return {mesh.convert_location<T>(nearest), max(T(nearest.distance), T{min_normal<T>})};
}

}  // namespace geokos::impl
