// Chapter 3: one array function, on the point layouts that simulation codes use.

#include "particles.hpp"

namespace {

void chapter(Exec const& exec) {
  Points const particles = seed_particles(exec, 1000);
  auto const try_form = [&](char const* form, auto const& points) {
    Values const radii("radii", 1000);
    geokos::rotate(exec, particles, Vec3d::unit_x(), 0.0, points);  // A zero rotation copies the points.
    geokos::distances_to_line(exec, points, Vec3d{0, 0.5, 0.5}, Vec3d{4, 0.5, 0.5}, radii);
    require_values(exec, particles, radii, [](Vec3d) { return 0.25; });
    std::printf("%-22s radius %.6f\n", form, geokos::io::to_vector(exec, radii)[0]);
  };

  Kokkos::View<double* [7]> const table("x y z, u v w, mass", 1000);
  try_form("x y z, x y z, ...", Kokkos::View<double* [3], Kokkos::LayoutRight>("rows", 1000));
  try_form("x x ..., y y ...", Kokkos::View<double* [3], Kokkos::LayoutLeft>("columns", 1000));
  try_form("an array of Vec3d", Kokkos::View<Vec3d*>("vectors", 1000));
  try_form("three arrays", geokos::Components{Values("x", 1000), Values("y", 1000), Values("z", 1000)});
  try_form("columns of a table", Kokkos::subview(table, Kokkos::ALL, std::pair(0, 3)));
}

}  // namespace

int main(int argc, char** argv) {
  return run_chapter(argc, argv, chapter);
}
