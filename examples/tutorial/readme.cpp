// The example of the README.
// NOLINTBEGIN(bugprone-exception-escape)

#include <iostream>

#include <geokos/geokos.hpp>
#include <geokos/io.hpp>

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Kokkos::DefaultExecutionSpace const exec;
  auto const part = geokos::io::read_surface("cube.obj");
  geokos::Surface const wall(exec, geokos::io::to_view(exec, part.vertices),
                             geokos::io::to_view(exec, part.triangles));

  auto const points = geokos::io::to_view(exec, std::vector<geokos::Vec3d>{{0.5, 0.5, 0.25}, {4, 5, 1}});
  Kokkos::View<double*> const distances("distances", 2);
  geokos::signed_distance(exec, wall, points, distances);
  for (double const d : geokos::io::to_vector(exec, distances)) std::cout << d << '\n';
}
// NOLINTEND(bugprone-exception-escape)
