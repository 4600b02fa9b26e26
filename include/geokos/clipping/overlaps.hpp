#pragma once

#include <geokos/core/rows.hpp>
#include <geokos/math/vec3.hpp>

namespace geokos {

/// The intersections of the cells of a source mesh with those of a target mesh, in CSR form. Target cell t
/// has the entries `offsets(t)` up to `offsets(t + 1)`. In 2-D, volumes are areas and z is 0. It does not
/// refer to the meshes.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
struct Overlaps {
  using memory_space = MemorySpace;

  int dimension = 3;  ///< of the source cells: 2 or 3
  Kokkos::View<std::int64_t*, MemorySpace> offsets;
  Kokkos::View<int*, MemorySpace> source_cells;  ///< of each entry; ascending in a row
  Kokkos::View<double*, MemorySpace> volumes;    ///< of each entry
  /// From the centroid of each entry's source cell to that of the entry. It keeps its digits far from the
  /// origin.
  Kokkos::View<Vec3d*, MemorySpace> centroid_offsets;

  Kokkos::View<double*, MemorySpace> source_volumes;
  Kokkos::View<Vec3d*, MemorySpace> source_centroids;
  Kokkos::View<double*, MemorySpace> target_volumes;
  /// The fraction of each target cell that the source covers. One that is 1 to rounding is exactly 1.
  Kokkos::View<double*, MemorySpace> covered_fractions;

  /// The nodes of each source cell, and the cells of each node; not part of the public interface.
  Rows<int, MemorySpace> impl_cell_nodes;
  Rows<int, MemorySpace> impl_node_cells;

  /// The number of entries.
  KOKKOS_INLINE_FUNCTION std::size_t size() const { return volumes.extent(0); }

  KOKKOS_INLINE_FUNCTION Vec3d get_centroid(std::int64_t entry) const {
    return source_centroids(source_cells(entry)) + centroid_offsets(entry);
  }
};

}  // namespace geokos
