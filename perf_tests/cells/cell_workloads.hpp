#pragma once

#include <cmath>
#include <string>
#include <vector>

#include <geokos/math/norm.hpp>

#include "support/workloads.hpp"

// The volume meshes and queries of the benchmarks. docs/performance.md defines them.

namespace geokos::perf {

struct CellWorkload {
  std::vector<Vec3d> nodes;
  std::vector<int> cells;
  int size;  ///< the nodes of each cell
};

/// Maps the unit cube to a mesh's domain. "graded" is fine in one corner. "shell" is a quarter of a pipe's
/// wall, with layers on the inside that are 10^5 times as long as thick. "focused" is fine near the center.
/// "duct" is a thin pipe along the diagonal of the unit cube. "slanted" is a thin plate across that diagonal.
/// "cube" is the identity.
inline Vec3d map_to_domain(std::string const& shape, Vec3d u) {
  if (shape == "cube") return u;
  if (shape == "shell") {
    double const radius = 1 + std::expm1(14 * u.z) / std::expm1(14.0), angle = 1.5 * u.x;
    return {radius * std::cos(angle), u.y, radius * std::sin(angle)};
  }
  if (shape == "duct") return u.z + 0.02 * Vec3d{u.x + u.y + std::sin(9 * u.z), u.y - u.x, -2 * u.y};
  if (shape == "slanted") return 0.5 + u.z / 100 + Vec3d{u.x + u.y - 1, u.y - u.x, 1 - 2 * u.y} / 4;
  if (shape == "focused") return 0.5 + (u - 0.5) * std::exp(4 * (norm(u - 0.5) - 0.866));
  return Vec3d{std::expm1(4 * u.x), std::expm1(4 * u.y), std::expm1(4 * u.z)} / std::expm1(4.0);
}

/// The number of blocks along each axis: about n^3 in all.
inline Vec3<int> count_blocks(std::string const& shape, int n) {
  if (shape == "duct") return {n / 4, n / 4, 16 * n};
  return shape == "slanted" ? Vec3{2, 2, n * n * n / 4} : Vec3{n, n, n};
}

/// Each block is a hexahedron or six Kuhn tetrahedra. "outlier" is "graded" with an unused node at 10^30.
/// The jitter starts at number `first_draw` of the fixed sequence.
inline CellWorkload make_cell_workload(std::string const& shape, int n, int size,
                                       std::uint64_t first_draw = std::uint64_t{1} << 40) {
  CellWorkload mesh{{}, {}, size};
  Vec3<int> const blocks = count_blocks(shape, n);
  Vec3<int> const sides = blocks + Vec3{1, 1, 1};
  for (int node = 0; node < sides.x * sides.y * sides.z; ++node) {
    auto location =
        vec3_cast<double>(Vec3{node % sides.x, node / sides.x % sides.y, node / sides.x / sides.y});
    for (int axis = 0; axis < 3; ++axis) {
      if (location[axis] > 0 && location[axis] < blocks[axis] && shape != "shell")
        location[axis] += 0.2 * (draw_uniform(first_draw + 3 * node + axis) - 0.5);
    }
    mesh.nodes.push_back(map_to_domain(shape, location / vec3_cast<double>(blocks)));
  }
  if (shape == "outlier") mesh.nodes.push_back(Vec3d::filled(1e30));
  // Bits 0, 1 and 2 of a corner are its offsets along x, y and z.
  std::vector<int> const corners =
      size == 8 ? std::vector{0, 1, 3, 2, 4, 5, 7, 6}
                : std::vector{0, 1, 3, 7, 0, 3, 2, 7, 0, 2, 6, 7, 0, 6, 4, 7, 0, 4, 5, 7, 0, 5, 1, 7};
  for (int block = 0; block < blocks.x * blocks.y * blocks.z; ++block) {
    Vec3 const first{block % blocks.x, block / blocks.x % blocks.y, block / blocks.x / blocks.y};
    for (int const corner : corners) {
      Vec3 const index = first + Vec3{corner % 2, corner / 2 % 2, corner / 4};
      mesh.cells.push_back(index.x + (index.y + index.z * sides.y) * sides.x);
    }
  }
  return mesh;
}

/// Points of the unit cube: the queries of a workload or, from 2^41 on, its cloud.
inline std::vector<Vec3d> make_uniform_points(std::size_t count, std::uint64_t first = 0) {
  std::vector<Vec3d> points(count);
  for (std::size_t i = 0; i < count; ++i)
    points[i] = {draw_uniform(first + 3 * i), draw_uniform(first + 3 * i + 1),
                 draw_uniform(first + 3 * i + 2)};
  return points;
}

}  // namespace geokos::perf
