#pragma once

#include <functional>
#include <span>
#include <vector>

#include <geokos/shapes/cell.hpp>

#include "random.hpp"

namespace geokos::test {

/// Elements of any size, in CSR format.
struct CsrArray {
  std::vector<int> offsets{0}, indices;

  void add(std::vector<int> const& element);
  int size() const { return static_cast<int>(offsets.size()) - 1; }
  std::span<int const> operator[](int element) const {
    return {indices.data() + offsets[element], indices.data() + offsets[element + 1]};
  }
};

struct VolumeMesh {
  std::vector<Vec3d> nodes;
  CsrArray cells;
};

/// With `tangential`, boundary nodes stay on the faces of the cube.
enum class BoundaryJitter { tangential, all_axes };

/// The unit cube as n^3 blocks, with each node displaced by up to `jitter` block widths. The columns of
/// blocks cycle through `kinds`. Tetrahedra conform only with each other.
VolumeMesh make_block_mesh(int n, std::vector<CellKind> const& kinds, double jitter,
                           BoundaryJitter boundary_jitter = BoundaryJitter::tangential);

/// The unit square at z = 7, as n^2 blocks of a quadrilateral or two triangles.
VolumeMesh make_planar_mesh(int n, double jitter);

VolumeMesh map_nodes(VolumeMesh mesh, std::function<Vec3d(Vec3d)> const& map);

/// Permutes the cells, inverts half of them, and removes about `removed_fraction` of them.
VolumeMesh shuffle_cells(VolumeMesh const& mesh, Random& random, double removed_fraction);

/// The nodes, and then the centroid of each edge and each face.
std::vector<Vec3d> list_feature_points(VolumeMesh const& mesh);

}  // namespace geokos::test
