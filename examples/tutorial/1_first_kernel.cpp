// Chapter 1: geokos's primitives inside a kernel.

#include "particles.hpp"

namespace {

void chapter(Exec const& exec) {
  Points const particles = seed_particles(exec, 1000);
  Values const radii("radii", 1000);
  Kokkos::parallel_for(
      "radii", Kokkos::RangePolicy(exec, 0, 1000), KOKKOS_LAMBDA(int i) {
        Vec3d const p = geokos::load(particles, i);
        radii(i) = geokos::distance_to_line(p, Vec3d{0, 0.5, 0.5}, Vec3d{4, 0.5, 0.5});
      });

  require_values(exec, particles, radii, [](Vec3d) { return 0.25; });
  std::printf("all %zu particles are %.6f from the axis\n", radii.size(),
              geokos::io::to_vector(exec, radii)[0]);
}

}  // namespace

int main(int argc, char** argv) {
  return run_chapter(argc, argv, chapter);
}
