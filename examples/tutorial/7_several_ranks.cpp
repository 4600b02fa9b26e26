// Chapter 7: the wall distance again, when each rank holds only a part of the wall.

#include <geokos/mpi.hpp>

#include "particles.hpp"
#include "wall.hpp"

namespace {

void chapter(Exec const& exec) {
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int const count = 1000 + rank;
  Points const particles = seed_particles(exec, count);
  Values const distances("distances", count);

  // A solver has its mesh partitioned already. Here the triangles are distributed round-robin.
  auto const faces = read_wall();
  std::vector<geokos::Vec3<int>> local_triangles;
  std::vector<int> triangle_ids;
  for (int i = rank; i < std::ssize(faces.triangles); i += ranks) {
    local_triangles.push_back(faces.triangles[i]);
    triangle_ids.push_back(i);
  }
  auto const vertices = geokos::io::to_view(exec, faces.vertices);
  auto const triangles = geokos::io::to_view(exec, local_triangles);
  auto const global_indices = geokos::io::to_view(exec, triangle_ids);

  geokos::mpi::Surface const wall(exec, MPI_COMM_WORLD, vertices, triangles, global_indices);
  geokos::mpi::distance(exec, wall, particles, distances);

  require_values(exec, particles, distances, exact_wall_distance);
  if (rank == 0) {
    std::printf("rank 0 of %d holds %zu of %d triangles, and every distance is right\n", ranks,
                local_triangles.size(), static_cast<int>(wall.triangle_count()));
  }
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  if (run_chapter(argc, argv, chapter) != 0) MPI_Abort(MPI_COMM_WORLD, 1);
  return MPI_Finalize();
}
