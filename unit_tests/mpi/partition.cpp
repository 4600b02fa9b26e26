#include <algorithm>

#include <mpi.h>

#include <geokos/shapes/box.hpp>

#include "partition.hpp"

namespace geokos::test {

int get_world_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int get_world_size() {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

namespace {

std::vector<int> select_local_elements(std::vector<Vec3d> const& vertices, CsrArray const& elements,
                                       Partitioning partitioning) {
  int const rank = get_world_rank(), size = get_world_size();
  Box<double> box;
  for (Vec3d const vertex : vertices) box.include(vertex);
  Random random(70);
  std::vector<int> local;
  for (int i = 0; i < elements.size(); ++i) {
    if (partitioning == Partitioning::random) {
      for (int copy_count = random.next_int(0, 3) == 0 ? 3 : 1; copy_count > 0; --copy_count) {
        if (random.next_int(0, size - 1) == rank) local.push_back(i);
      }
      continue;
    }
    auto const is_in_slab = [&](int vertex) {
      return std::min(static_cast<int>((vertices[vertex].x - box.low.x) / box.extent().x * size), size - 1) ==
             rank;
    };
    auto const corners = elements.indices.begin();
    if (partitioning == Partitioning::blocks ? i * size / elements.size() == rank
        : partitioning == Partitioning::slabs
            ? std::any_of(corners + elements.offsets[i], corners + elements.offsets[i + 1], is_in_slab)
            : rank == size - 1)
      local.push_back(i);
  }
  for (int i = 1; i < std::ssize(local) && partitioning == Partitioning::random; ++i)
    std::swap(local[i], local[random.next_int(0, i)]);
  return local;
}

}  // namespace

LocalPartition make_local_partition(std::vector<Vec3d> const& vertices, CsrArray const& elements,
                                    Partitioning partitioning) {
  LocalPartition partition;
  std::vector<int> local_indices(vertices.size(), -1);
  for (int const element : select_local_elements(vertices, elements, partitioning)) {
    std::vector<int> corners;
    for (int k = elements.offsets[element]; k < elements.offsets[element + 1]; ++k) {
      int const vertex = elements.indices[k];
      if (local_indices[vertex] < 0) {
        local_indices[vertex] = static_cast<int>(partition.vertices.size());
        partition.vertices.push_back(vertices[vertex]);
        partition.global_vertex_indices.push_back(vertex);
      }
      corners.push_back(local_indices[vertex]);
    }
    partition.elements.add(corners);
    partition.global_indices.push_back(to_global_index(element));
  }
  return partition;
}

LocalPartition make_local_partition(Mesh const& mesh, Partitioning partitioning) {
  CsrArray triangles;
  for (auto const [a, b, c] : mesh.triangles) triangles.add({a, b, c});
  return make_local_partition(mesh.vertices, triangles, partitioning);
}

std::vector<Vec3d> select_local_points(std::vector<Vec3d> const& points, Partitioning partitioning) {
  std::vector<Vec3d> local;
  int const rank = get_world_rank(), size = partitioning == Partitioning::one_rank ? 1 : get_world_size();
  for (int i = 0; i < std::ssize(points); ++i) {
    if (i % size == rank) local.push_back(points[i]);
  }
  return local;
}

}  // namespace geokos::test
