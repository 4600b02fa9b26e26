// Chapter 2: a user-defined function, called in a kernel and on the host.

#include "particles.hpp"
#include "swirl.hpp"

namespace {

void chapter(Exec const& exec) {
  Points const particles = seed_particles(exec, 1000);
  Values const errors("errors", 1000);
  Kokkos::parallel_for(
      "one turn", Kokkos::RangePolicy(exec, 0, 1000), KOKKOS_LAMBDA(int i) {
        Vec3d const start = geokos::load(particles, i);
        Vec3d p = start;
        for (int step = 0; step < 64; ++step) p = swirl(p, 1.0 / 64);
        errors(i) = geokos::norm(p - (start + Vec3d::unit_x()));
      });
  require_values(exec, particles, errors, [](Vec3d) { return 0; });

  auto const [x, y, z] = swirl(geokos::Vec3f{0, 0.75F, 0.5F}, 0.25F);
  std::printf("after one turn, every particle is 1 further along the duct\n");
  std::printf("on the host, in float, a quarter turn ends at %.3f %.3f %.3f\n", x, y, z);
}

}  // namespace

int main(int argc, char** argv) {
  return run_chapter(argc, argv, chapter);
}
