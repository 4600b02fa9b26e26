#pragma once

#include <geokos/cells/detail/trace_cell_filter.hpp>
#include <geokos/cells/detail/trace_state.hpp>

namespace geokos::impl {

/// A segment that wraps more than 2^20 times is an input error, and would take too long.
KOKKOS_FORCEINLINE_FUNCTION bool is_valid_segment(CellData const& mesh, Vec3d from, Vec3d to) {
  constexpr double max_period_count = 1 << 20;
  Vec3d const step = component_abs(to - from);
  Vec3d const limit = max_period_count * mesh.periodic.periods();
  if ((limit.x > 0 && step.x > limit.x) || (limit.y > 0 && step.y > limit.y) ||
      (limit.z > 0 && step.z > limit.z))
    return false;
  if (mesh.links.periodic_link_count > 0 && max_norm(step) > max_period_count * max_norm(mesh.box.extent()))
    return false;
  return is_finite(step);
}

/// The coordinates of a point in or on `cell`. The fast test would reject one that `is_on_wall`.
template <CellTopology Topology>
KOKKOS_FORCEINLINE_FUNCTION Vec3d find_end_coordinates(CellData const& mesh, Topology const& topology,
                                                       int cell, Vec3d p, bool is_on_wall) {
  if constexpr (Topology::has_reference_cells) {
    PointInCellResult const probe = is_on_wall ? PointInCellResult{PointInCellResult::undecided}
                                               : topology.probe(cell, p, 0, FaceTest::conservative);
    if (probe.face == PointInCellResult::inside) return probe.coordinates;
  }
  return TraceMesh{mesh}.get_coordinates(cell, p);
}

/// Follows a segment through a mesh. It calls `visit(cell, enter, leave)` with the fractions of the segment
/// that are in each cell, in order. `from` and `to` need not be canonical.
template <Real T, CellTopology Topology, class Visit>
KOKKOS_FORCEINLINE_FUNCTION TraceEnd<T> trace_segment(CellData const& mesh, Topology const& topology,
                                                      Vec3d from, Vec3d to, int hint, Visit const& visit) {
  constexpr bool is_planar = Topology::dimension == 2;
  Vec3d const start = mesh.canonicalize_point(from);
  Vec3d const shift{start.x - from.x, start.y - from.y, is_planar ? 0 : start.z - from.z};
  Vec3d const end = round_to_precision(Vec3d{to.x, to.y, is_planar ? 0 : to.z} + shift, roundoff<T>);
  if (!is_valid_segment(mesh, start, end)) return {};
  TraceState state(start, end, hint, roundoff<T>);
  state.transform.translation = shift;
  double visited_fraction = 0;
  auto const visit_cell = [&](int cell) GEOKOS_INLINE_LAMBDA {
    if (!(state.fraction > visited_fraction)) return;
    visit(cell, T(visited_fraction), T(state.fraction));
    visited_fraction = state.fraction;
  };
  while (state.status == TraceStatus::running) {
    int cell = state.cell;
    CellExit const exit = topology.is_valid(cell)
                              ? filter_cell(topology, state.segment.from, state.segment.to, cell,
                                            state.previous_cell, mesh.links.has_split_faces)
                              : CellExit{};
    int const neighbor = exit.face >= 0 ? topology.get_neighbor(cell, exit.face) : -1;
    if (exit.face == CellExit::none) {
      state.status = TraceStatus::ended;
      state.fraction = 1;
    } else if (neighbor >= 0) {
      state.enter_neighbor(exit, neighbor);
    } else {
      cell = state.step_exactly(mesh, exit);
    }
    visit_cell(cell);
  }
  if (state.status == TraceStatus::not_found) return {};

  Vec3d point = state.segment.to;
  bool const is_on_wall = state.status == TraceStatus::hit_wall;
  Vec3d const coordinates = find_end_coordinates(mesh, topology, state.cell, point, is_on_wall);
  TraceEnd<T> result{mesh.convert_location<T>({state.cell, coordinates})};
  if (is_planar) point.z = from.z + state.fraction * (to.z - from.z);
  result.point = vec3_cast<T>(point);
  result.fraction = T(state.fraction);
  for (int row = 0; row < 3; ++row)
    result.transform.rotation.rows[row] = vec3_cast<T>(state.transform.rotation.rows[row]);
  result.transform.translation = vec3_cast<T>(state.transform.translation);
  if (is_on_wall) {
    result.face = state.wall.face;
    result.tag = CellRecords::encode_tag(topology.get_neighbor(state.wall.cell, state.wall.face));
    result.normal = vec3_cast<T>(state.wall.normal);
  }
  return result;
}

/// The same, for the topology of `mesh`.
template <Real T, class Visit>
GEOKOS_TRAVERSAL_FUNCTION TraceEnd<T> trace_segment(CellData const& mesh, Vec3d from, Vec3d to, int hint,
                                                    Visit const& visit) {
  return dispatch_topology(mesh.cells, [&](auto const& topology) GEOKOS_INLINE_LAMBDA {
    return trace_segment<T>(mesh, topology, from, to, hint, visit);
  });
}

/// The `visit` of a trace that has none. One type for all callers lets them share the code.
struct IgnoreVisit {
  template <Real T>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int, T, T) const {}
};

}  // namespace geokos::impl
