#include <cstdio>
#include <fstream>

#include <geokos/geokos.hpp>
#include <geokos/io.hpp>

int main(int argc, char** argv) try {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Kokkos::DefaultExecutionSpace const exec;
  std::ofstream("plate.obj") << "v 0 0 0\nv 3 0 0\nv 3 2 0\nv 0 2 0\nf 1 2 3 4\n";
  auto const plate = geokos::io::read_surface("plate.obj");
  auto const vertices = geokos::io::to_view(exec, plate.vertices);
  auto const triangles = geokos::io::to_view(exec, plate.triangles);
  geokos::Surface const surface(exec, vertices, triangles);
  return surface.triangle_count() == 2 && geokos::total_area(exec, vertices, triangles) == 6 ? 0 : 1;
} catch (std::exception const& error) {
  std::puts(error.what());
  return 1;
}
