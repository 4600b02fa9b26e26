// The signed distance from some points to a tetrahedron: in a batch, on a grid, and inside a kernel.

#include <cstdio>

#include <geokos/geokos.hpp>
#include <geokos/io/to_view.hpp>

int main(int argc, char** argv) try {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Kokkos::DefaultExecutionSpace const exec;

  // A simulation would pass its own Views.
  auto const vertices =
      geokos::io::to_view(exec, std::vector<geokos::Vec3d>{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 4}});
  auto const triangles =
      geokos::io::to_view(exec, std::vector<geokos::Vec3<int>>{{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}});
  auto const points = geokos::io::to_view(exec, std::vector<geokos::Vec3d>{{0.25, 1, 1}, {-3, -4, 1}});

  geokos::Surface const wall(exec, vertices, triangles);
  Kokkos::View<double*> const distances("distances", points.extent(0));
  geokos::signed_distance(exec, wall, points, distances);

  geokos::RegularGrid<double> const grid{
      .origin = {-1, -1, -1}, .spacing = {0.5, 0.5, 0.5}, .counts = {12, 12, 12}};
  Kokkos::View<double***> const band("band", 12, 12, 12);
  geokos::signed_distance(exec, wall, grid, {.max_distance = 0.25}, band);

  // Project each inside point onto the wall.
  auto const query = wall.query();
  Kokkos::parallel_for(
      "push out", points.extent(0), KOKKOS_LAMBDA(int i) {
        auto const hit = query.signed_closest_point(geokos::load(points, i));
        if (hit.sign < 0) geokos::store(points, i, hit.point);
      });

  auto const d = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, distances);
  auto const b = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, band);
  auto const p = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, points);
  std::printf("distances %g and %g; band %g inside and %g outside; x moved to %g\n", d(0), d(1), b(4, 4, 4),
              b(0, 0, 0), p(0, 0));
  return d(0) == -0.25 && d(1) == 5 && b(4, 4, 4) == -0.25 && b(0, 0, 0) == 0.25 && p(0, 0) == 0 ? 0 : 1;
} catch (std::exception const& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
