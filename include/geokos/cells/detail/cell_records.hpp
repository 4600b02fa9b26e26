#pragma once

#include <geokos/cells/detail/topologies.hpp>
#include <geokos/parallel/detail/tuning.hpp>

namespace geokos::impl {

/// The cells of a mesh whose topology is known at run time. Each call dispatches to the `CellTopology`.
struct CellRecords : CellArrays {
  KOKKOS_FORCEINLINE_FUNCTION int get_face_count(int cell) const {
    return dispatch_topology(
        *this, [&](auto const& cells) GEOKOS_INLINE_LAMBDA { return cells.get_face_count(cell); });
  }

  KOKKOS_FORCEINLINE_FUNCTION int& get_neighbor(int cell, int face) const {
    return *dispatch_topology(
        *this, [&](auto const& cells) GEOKOS_INLINE_LAMBDA { return &cells.get_neighbor(cell, face); });
  }

  KOKKOS_FORCEINLINE_FUNCTION Box<double> get_box(int cell) const {
    return dispatch_topology(*this,
                             [&](auto const& cells) GEOKOS_INLINE_LAMBDA { return cells.get_box(cell); });
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_centroid(int cell) const {
    return dispatch_topology(
        *this, [&](auto const& cells) GEOKOS_INLINE_LAMBDA { return cells.get_centroid(cell); });
  }

  KOKKOS_INLINE_FUNCTION PointInCellResult probe(int cell, Vec3d p) const {
    return dispatch_topology(*this, [&](auto const& cells) { return cells.probe(cell, p); });
  }

  KOKKOS_INLINE_FUNCTION Vec3d get_coordinates(int cell, Vec3d p) const {
    return dispatch_topology(*this, [&](auto const& cells) { return cells.get_coordinates(cell, p); });
  }

  template <Real T>
  KOKKOS_FORCEINLINE_FUNCTION NodeWeights<T> get_weights(Location<T> const& at) const {
    return dispatch_topology(*this,
                             [&](auto const& cells) GEOKOS_INLINE_LAMBDA { return cells.get_weights(at); });
  }

  /// Calls `visit(node)` for each node of a cell, some of them more than once.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_node(int cell, Visit const& visit) const {
    dispatch_topology(*this,
                      [&](auto const& cells) GEOKOS_INLINE_LAMBDA { cells.for_each_node(cell, visit); });
  }

  /// For step i of a CPU's loop over `cell_at(0)` to `cell_at(steps - 1)`, which need not be valid cells. It
  /// prefetches the record of a later cell, and calls `prefetch_node(node)` for one whose record has arrived.
  template <class CellAt, class PrefetchNode>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_ahead(std::int64_t i, std::int64_t steps, CellAt const& cell_at,
                                                  PrefetchNode const& prefetch_node) const {
    constexpr int ahead = 16;
    constexpr int always_cached = 1 << 15;
    if (!Tuning::prefetches || count < always_cached || i + 2 * ahead >= steps) return;
    int const last_cell = cell_at(i + 2 * ahead);
    int const next_cell = cell_at(i + ahead);
    dispatch_topology(*this, [&]<class Topology>(Topology const& cells) GEOKOS_INLINE_LAMBDA {
      if (is_valid(last_cell)) cells.prefetch_cell(last_cell, 0);
      if (!is_valid(next_cell)) return;
      if constexpr (Topology::has_reference_cells) {
        cells.for_each_node(next_cell, prefetch_node);
      } else {
        cells.prefetch_cell(next_cell, 1);
      }
    });
  }

  /// The same, for a loop that reads the cells' shapes.
  template <class CellAt>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_ahead(std::int64_t i, std::int64_t steps,
                                                  CellAt const& cell_at) const {
    prefetch_ahead(i, steps, cell_at,
                   [&](std::int64_t node) GEOKOS_INLINE_LAMBDA { prefetch(nodes + node); });
  }
};

}  // namespace geokos::impl
