// Chapter 5: the distance to the wall, for a whole array and inside a kernel.

#include "particles.hpp"
#include "swirl.hpp"
#include "wall.hpp"

namespace {

void chapter(Exec const& exec) {
  Points const particles = seed_particles(exec, 1000);
  Values const distances("distances", 1000);

  auto const faces = read_wall();
  geokos::Surface const wall(exec, geokos::io::to_view(exec, faces.vertices),
                             geokos::io::to_view(exec, faces.triangles));
  geokos::distance(exec, wall, particles, distances);

  require_values(exec, particles, distances, exact_wall_distance);
  auto const [min_distance, max_distance] = std::ranges::minmax(geokos::io::to_vector(exec, distances));
  std::printf("%d triangles; the particles are %.3f to %.3f from them\n", wall.triangle_count(), min_distance,
              max_distance);

  auto const query = wall.query();
  Kokkos::parallel_for(
      "settle", Kokkos::RangePolicy(exec, 0, 1000), KOKKOS_LAMBDA(int i) {
        Vec3d const p = swirl(geokos::load(particles, i), 0.001);
        geokos::store(particles, i, (p + query.closest_point(p).point) / 2);
        distances(i) = query.distance(p) / 2;
      });
  require_values(exec, particles, distances, exact_wall_distance);
  std::printf("each has moved half of the way to the wall\n");
}

}  // namespace

int main(int argc, char** argv) {
  return run_chapter(argc, argv, chapter);
}
