// The geometry that a finite-volume code needs, for a hexahedron with a pyramid on top.

#include <cstdio>

#include <geokos/geokos.hpp>
#include <geokos/io/to_view.hpp>

namespace {

Kokkos::View<int*> on_device(std::vector<int> values) {
  Kokkos::View<int*> const view("indices", values.size());
  Kokkos::deep_copy(view, Kokkos::View<int*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

}  // namespace

int main(int argc, char** argv) try {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Kokkos::DefaultExecutionSpace const exec;

  auto const nodes = geokos::io::to_view(
      exec,
      std::vector<geokos::Vec3d>{
          {0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}, {0, 0, 2}, {2, 0, 2}, {2, 2, 2}, {0, 2, 2}, {1, 1, 5}});
  geokos::MixedConnectivity const cells(exec, on_device({0, 8, 13}),
                                        on_device({0, 1, 2, 3, 4, 5, 6, 7, 4, 5, 6, 7, 8}), nodes.extent(0));

  Kokkos::View<double*> const volumes("volumes", 2), wall_distances("wall distances", 2);
  Kokkos::View<double* [3]> const centroids("centroids", 2);
  geokos::volumes(exec, nodes, cells, volumes);
  geokos::cell_centroids(exec, nodes, cells, centroids);

  auto const faces = geokos::extract_faces(exec, nodes, cells);
  auto const wall = geokos::boundary_surface(exec, nodes, faces);
  geokos::distance(exec, wall, centroids, wall_distances);

  auto const v = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, volumes);
  auto const d = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, wall_distances);
  std::printf("%zu faces; volumes %g and %g; the first centroid is %g from the wall\n", faces.size(), v(0),
              v(1), d(0));
  return faces.size() == 10 && v(0) == 8 && v(1) == 4 && std::abs(d(0) - 1) < 1e-15 ? 0 : 1;
} catch (std::exception const& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
