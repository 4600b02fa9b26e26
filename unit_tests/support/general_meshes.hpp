#pragma once

#include "cell_meshes.hpp"

// Meshes of general polygons and polyhedra, made by merging the cells of a simple mesh.

namespace geokos::test {

struct FaceListMesh {
  std::vector<Vec3d> nodes;
  CsrArray faces;
  std::vector<int> owner;
  std::vector<int> neighbor;
  int cell_count = 0;
};

/// Cell `groups[i]` of the result is the union of all cells i of `mesh`, none of which is inverted.
FaceListMesh merge_solids(VolumeMesh const& mesh, std::vector<int> const& groups);

/// Groups the cells of a `make_planar_mesh(n, ...)` into shapes such as U and L, for n a multiple of 6.
std::vector<int> group_planar_cells(VolumeMesh const& mesh, int n);

/// The same as `merge_solids`, for counterclockwise polygons whose unions have no holes.
VolumeMesh merge_polygons(VolumeMesh const& mesh, std::vector<int> const& groups);

/// Prisms over counterclockwise polygons, in layers from z = 0 to 1. Cell indices ascend with the layers.
FaceListMesh extrude_polygons(VolumeMesh const& mesh, int layer_count);

}  // namespace geokos::test
