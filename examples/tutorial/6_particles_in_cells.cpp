// Chapter 6: particles enter a mesh, bounce off its walls, leave through its outlet, and exchange fields with
// it.

#include <algorithm>
#include <numeric>

#include "tutorial.hpp"

namespace {

double temperature_at(Vec3d p) {
  return 300 + 10 * p.x - 4 * p.y + 2 * p.z;
}

void chapter(Exec const& exec) {
  namespace io = geokos::io;
  constexpr int count = 1000;
  Points const positions("positions", count);
  Points const velocities("velocities", count);
  Points const coordinates("coordinates", count);
  Kokkos::View<int*> const cell_ids("cells", count);

  auto const duct = io::read_mesh("duct.msh");
  geokos::CellMesh mesh(exec, io::to_view(exec, duct.nodes),
                        io::to_connectivity(exec, duct.cells(), duct.nodes.size()));
  io::tag_boundary(exec, mesh, duct);
  geokos::OnBoundary const inlet{io::find_boundary_tag(duct, "inlet")};
  geokos::sample_points(exec, mesh, inlet, /*seed=*/42, positions, cell_ids);

  Kokkos::parallel_for(
      "launch", Kokkos::RangePolicy(exec, 0, count),
      KOKKOS_LAMBDA(int i) { geokos::store(velocities, i, Vec3d{2 * (i + 0.5) / count, 5, -3}); });
  auto const starts = io::to_vector(exec, positions);

  geokos::BoundaryActions const actions(
      exec, {{io::find_boundary_tag(duct, "outlet"), geokos::BoundaryAction::remove}});
  Kokkos::View<geokos::ParticleState*> const states("states", count);
  for (int step = 0; step < 8; ++step)
    geokos::advance_particles(exec, mesh, 0.5, actions, positions, velocities, cell_ids, states, coordinates);

  std::vector<double> node_temperatures(duct.nodes.size());
  std::ranges::transform(duct.nodes, node_temperatures.begin(), temperature_at);
  Values const nodal_temperatures = io::to_view(exec, node_temperatures);
  Values const temperatures("temperatures", count);
  Values const masses = io::to_view(exec, std::vector(count, 0.5));
  Values const nodal_masses("nodal masses", duct.nodes.size());

  geokos::interpolate(exec, mesh, cell_ids, coordinates, nodal_temperatures, temperatures);
  auto const removed_count = geokos::deposit(exec, mesh, cell_ids, coordinates, masses, nodal_masses);

  require(removed_count == count / 2, "the faster half of the particles leaves");
  std::printf("after 4 seconds, %zu of %d particles have left through the outlet\n", removed_count, count);

  // An even number of crossings of the duct returns a particle to its first y and z.
  auto const actual = io::to_vector(exec, temperatures);
  for (int i = 0; i < count / 2; ++i) {
    Vec3d const expected = starts[i] + Vec3d{8 * (i + 0.5) / count, 0, 0};
    require(std::abs(actual[i] - temperature_at(expected)) < 1e-9, "each temperature is the exact one");
  }
  auto const deposited = io::to_vector(exec, nodal_masses);
  double const mass = std::accumulate(deposited.begin(), deposited.end(), 0.0);
  require(std::abs(mass - 250) < 1e-9, "the mass is conserved");
  std::printf("the others have the exact temperature, and give the nodes a mass of %.6f\n", mass);
}

}  // namespace

int main(int argc, char** argv) {
  return run_chapter(argc, argv, chapter);
}
