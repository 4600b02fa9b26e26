// Remaps a density from a coarse grid onto a distorted mesh of quadrilaterals, at first and at second order.

#include <cstdio>

#include <geokos/geokos.hpp>
#include <geokos/io/to_view.hpp>

namespace {

using geokos::Vec3d;

/// The unit square as n x n cells whose inner nodes are displaced.
geokos::CellMesh<double> build_distorted_mesh(Kokkos::DefaultExecutionSpace const& exec, int n) {
  std::vector<Vec3d> nodes;
  geokos::io::ElementList cells;
  for (int j = 0; j <= n; ++j) {
    for (int i = 0; i <= n; ++i) {
      Vec3d const p{double(i) / n, double(j) / n, 0};
      nodes.push_back(p + p.x * (1 - p.x) * p.y * (1 - p.y) * Vec3d{1, -1, 0});
      int const corner = i + (n + 1) * j;
      if (i < n && j < n) cells.append(std::array{corner, corner + 1, corner + n + 2, corner + n + 1});
    }
  }
  return {exec, geokos::io::to_view(exec, nodes), geokos::io::to_connectivity(exec, cells, nodes.size())};
}

double integrate(Kokkos::View<double*> const& values, Kokkos::View<double*> const& volumes) {
  double integral = 0;
  Kokkos::parallel_reduce(
      "integrate", values.size(),
      KOKKOS_LAMBDA(int cell, double& sum) { sum += values(cell) * volumes(cell); }, integral);
  return integral;
}

bool run_remaps() {
  Kokkos::DefaultExecutionSpace const exec;
  geokos::RegularGrid<double> const source{{0, 0, 0}, {1.0 / 16, 1.0 / 16, 1}, {17, 17, 1}};
  auto const overlaps = geokos::compute_overlaps(exec, source, build_distorted_mesh(exec, 25));

  Kokkos::View<double*> const density("density", overlaps.source_volumes.size());
  Kokkos::parallel_for(
      "initialize", density.size(), KOKKOS_LAMBDA(int cell) {
        density(cell) =
            Kokkos::exp(-20 * geokos::squared_norm(overlaps.source_centroids(cell) - Vec3d{0.5, 0.5, 0}));
      });
  double const mass = integrate(density, overlaps.source_volumes);

  bool is_conserved = true;
  Kokkos::View<double*> const remapped("remapped", overlaps.target_volumes.size());
  for (int const order : {1, 2}) {
    geokos::remap_field(exec, overlaps, density, remapped, {.order = order});
    double const new_mass = integrate(remapped, overlaps.target_volumes);
    std::printf("order %d: mass %.12f before, %.12f after\n", order, mass, new_mass);
    is_conserved = is_conserved && std::abs(new_mass / mass - 1) < 1e-13;
  }
  return is_conserved;
}

}  // namespace

int main(int argc, char** argv) try {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  return run_remaps() ? 0 : 1;
} catch (std::exception const& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
