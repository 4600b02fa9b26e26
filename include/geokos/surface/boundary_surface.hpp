#pragma once

#include <geokos/surface/surface.hpp>
#include <geokos/topology/detail/hanging_faces.hpp>
#include <geokos/topology/faces.hpp>

namespace geokos {
namespace impl {

/// Lists the faces with no neighbor, and returns their number. With an empty array, it only counts.
template <ExecutionSpace Exec, class MemorySpace>
GEOKOS_LAUNCHER Index list_unmatched_faces(Exec const& exec, MeshFaces<MemorySpace> const& faces,
                                           ArrayView<UnmatchedFace> unmatched_faces) {
  auto const polygons = faces.polygons;
  auto const owner = faces.owner;
  auto const neighbor = faces.neighbor;
  Index count = 0;
  Kokkos::parallel_scan(
      "geokos::boundary_surface::list", make_range(exec, polygons.size()),
      KOKKOS_LAMBDA(Index face, Index & next, bool is_final) {
        if (neighbor(face) >= 0) return;
        int const size = polygons.corners(face);
        UnmatchedFace entry{{{}, size <= 4 ? size : 0}, owner(face), static_cast<int>(face), -1};
        for (int k = 0; k < entry.size; ++k) entry.nodes[k] = static_cast<int>(polygons(face, k));
        if (is_final && unmatched_faces.size() > 0) unmatched_faces(next) = entry;
        ++next;
      },
      count);
  return count;
}

template <PointArray Points>
struct InputNodePositions {
  Points nodes;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(int node) const { return widen(load(nodes, node)); }
};

/// Writes the faces of `unmatched_faces` that belong to no interface as unwelded triangles, and returns their
/// number. With empty arrays, it only counts.
template <ExecutionSpace Exec, PointArray Points, class MemorySpace>
GEOKOS_LAUNCHER int write_boundary(Exec const& exec, Points const& nodes, MeshFaces<MemorySpace> const& faces,
                                   ArrayView<UnmatchedFace> unmatched_faces, ArrayView<Vec3d> corners,
                                   ArrayView<int> indices, ArrayView<int> tags, ArrayView<int> source_faces) {
  auto const polygons = faces.polygons;
  Index count = 0;
  Kokkos::parallel_scan(
      "geokos::boundary_surface", make_range(exec, static_cast<Index>(unmatched_faces.size())),
      KOKKOS_LAMBDA(Index index, Index & next, bool is_final) {
        if (unmatched_faces(index).coarse_face >= 0) return;
        int const face = unmatched_faces(index).face;
        int const size = polygons.corners(face), triangles = size == 3 ? 1 : 4;
        auto const node = [&](int k) { return widen(load(nodes, polygons(face, k % size))); };
        for (int k = 0; k < triangles; ++k, ++next) {
          if (!is_final || corners.size() == 0) continue;
          tags(next) = 0;
          source_faces(next) = face;
          corners(3 * next) = node(k);
          corners(3 * next + 1) = node(k + 1);
          corners(3 * next + 2) =
              size == 3 ? node(2)
                        : node(0) + ((node(1) - node(0)) + (node(2) - node(0)) + (node(3) - node(0))) / 4;
          for (int i = 0; i < 3; ++i) indices(3 * next + i) = static_cast<int>(3 * next + i);
        }
      },
      count);
  return check_limit("Surface", "boundary triangles", count, NodeRef::max_items);
}

}  // namespace impl

/// The boundary of a volume mesh. Its triangles follow the order of the boundary faces: one for each
/// triangle, and four about the centroid of each quadrilateral, so that it encloses the volume of the cells.
/// The source `face` of each is its index in `faces`. A non-conforming interface, with hanging nodes, is not
/// part of it.
template <ExecutionSpace Exec, PointArray Points, class MemorySpace>
Surface<ScalarOf<Points>, MemorySpace> boundary_surface(Exec const& exec, Points const& nodes,
                                                        MeshFaces<MemorySpace> const& faces,
                                                        SurfaceOptions const& options = {}) {
  impl::check_mesh(exec, nodes, faces.polygons, impl::face_role);
  auto scratch = impl::make_scratch_arena<Exec>();
  auto const unmatched_faces =
      scratch.template allocate_array<impl::UnmatchedFace>(exec, impl::list_unmatched_faces(exec, faces, {}));
  impl::list_unmatched_faces(exec, faces, unmatched_faces);
  impl::find_hanging_faces(exec, unmatched_faces, impl::InputNodePositions<Points>{nodes},
                           static_cast<impl::Index>(nodes.extent(0)), impl::roundoff<ScalarOf<Points>>);
  int const count = impl::write_boundary(exec, nodes, faces, unmatched_faces, {}, {}, {}, {});
  auto const [corners, indices, tags, source_faces] =
      scratch.template allocate_arrays<Vec3d, int, int, int>(exec, 3 * count, 3 * count, count, count);
  impl::write_boundary(exec, nodes, faces, unmatched_faces, corners, indices, tags, source_faces);
  using Triangles = Kokkos::View<int* [3], Kokkos::LayoutRight, MemorySpace, Kokkos::MemoryUnmanaged>;
  Surface<ScalarOf<Points>, MemorySpace> surface(exec, corners, Triangles(indices.data(), count), options);
  surface.tag_triangles(exec, tags, source_faces);
  return surface;
}

}  // namespace geokos
