#pragma once

#include <cstdint>
#include <vector>

#include "support/cell_meshes.hpp"
#include "support/meshes.hpp"

// Every rank generates the same global mesh, and keeps its local partition.

namespace geokos::test {

int get_world_rank();
int get_world_size();

enum class Partitioning {
  blocks,    ///< of consecutive indices
  slabs,     ///< along x, with the elements near a cut on both sides
  random,    ///< at random and in random order, with copies on other ranks and on the same one
  one_rank,  ///< all on the last rank
};

inline constexpr Partitioning all_partitionings[] = {Partitioning::blocks, Partitioning::slabs,
                                                     Partitioning::random, Partitioning::one_rank};

/// The global index that the tests assign to an element. It needs more than 32 bits, and leaves gaps.
constexpr std::int64_t to_global_index(int element) {
  return element < 0 ? -1 : (std::int64_t{1} << 40) + 3 * std::int64_t{element};
}

struct LocalPartition {
  std::vector<Vec3d> vertices;
  std::vector<int> global_vertex_indices;  ///< the index of each vertex in the global mesh
  CsrArray elements;
  std::vector<std::int64_t> global_indices;
};

LocalPartition make_local_partition(std::vector<Vec3d> const& vertices, CsrArray const& elements,
                                    Partitioning partitioning);
LocalPartition make_local_partition(Mesh const& mesh, Partitioning partitioning);

/// This rank's round-robin subset of `points`. With `Partitioning::one_rank`, the first rank has them all.
std::vector<Vec3d> select_local_points(std::vector<Vec3d> const& points, Partitioning partitioning);

}  // namespace geokos::test
