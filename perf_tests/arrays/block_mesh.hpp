#pragma once

#include <geokos/core/points.hpp>

namespace geokos::perf {

using Exec = Kokkos::DefaultExecutionSpace;
using Points = Kokkos::View<double* [3]>;

/// The nodes of n^3 blocks, x fastest, each with a small displacement.
inline Points make_block_nodes(int n) {
  int const side = n + 1;
  Points const nodes("nodes", std::size_t(side) * side * side);
  Kokkos::parallel_for(
      "nodes", nodes.extent(0), KOKKOS_LAMBDA(int i) {
        store(nodes, i,
              vec3_cast<double>(Vec3{i % side, i / side % side, i / side / side}) +
                  0.02 * vec3_cast<double>(Vec3{i % 7, i % 11, i % 13}));
      });
  return nodes;
}

/// Two triangles, six tetrahedra or a hexahedron for each block, up to `max_count` elements.
template <int Size>
Kokkos::View<int* [Size]> make_block_elements(int n, std::size_t max_count = SIZE_MAX) {
  constexpr int per_block = Size == 3 ? 2 : Size == 4 ? 6 : 1;
  Kokkos::View<int* [Size]> const elements("elements",
                                           std::min(max_count, std::size_t(n) * n * n * per_block));
  Kokkos::parallel_for(
      "elements", elements.extent(0), KOKKOS_LAMBDA(int e) {
        int const block = e / per_block, part = e % per_block, side = n + 1;
        // Bits 0, 1 and 2 of a corner are its offsets along x, y and z.
        int const ring[] = {1, 3, 2, 6, 4, 5, 1}, hexahedron[] = {0, 1, 3, 2, 4, 5, 7, 6};
        for (int k = 0; k < Size; ++k) {
          int const corner = Size == 8 ? hexahedron[k] : k == 0 ? 0 : k == 3 ? 7 : ring[part + k - 1];
          elements(e, k) = block % n + corner % 2 +
                           (block / n % n + corner / 2 % 2 + (block / n / n + corner / 4) * side) * side;
        }
      });
  return elements;
}

}  // namespace geokos::perf
