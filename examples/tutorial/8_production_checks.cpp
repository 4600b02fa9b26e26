// Chapter 8: checks before a long job, and recovery from invalid input and failed allocations.

#include <cstdlib>

#include <geokos/core/production.hpp>

#include "particles.hpp"
#include "wall.hpp"

namespace {

/// Prints the message of the `Error` that `action` throws. Its code must be `expected_code`.
template <class Action>
void show_error(geokos::Errc expected_code, Action const& action) {
  try {
    action();
  } catch (geokos::Error const& error) {
    if (error.code() != expected_code) throw;
    // what() of a failed allocation names the memory space, so it depends on the backend.
    std::puts(expected_code == geokos::Errc::out_of_memory ? error.code().message().c_str() : error.what());
    return;
  }
  require(false, "the fault is found");
}

void chapter(Exec const& exec) {
  auto faces = read_wall();
  auto const vertices = geokos::io::to_view(exec, faces.vertices, "duct");
  auto const triangles = geokos::io::to_view(exec, faces.triangles, "wall");
  Points const particles = seed_particles(exec, 100000);
  Values const distances("distances", 100000);

  if (std::getenv("DUCT_NEEDS_GPU") != nullptr) geokos::require_device(exec);
  auto const report = geokos::check_surface(exec, vertices, triangles);

  require(report.boundary_edges.size() == 8, "the wall is open at its two ends alone");
  std::printf("%zu boundary edges and %zu flipped faces\n", report.boundary_edges.size(),
              report.flipped_faces.size());
  faces.triangles[3].y = 99;
  show_error(geokos::Errc::index_out_of_range, [&] {
    geokos::Surface const broken(exec, vertices, geokos::io::to_view(exec, faces.triangles, "wall"));
  });

  geokos::Surface const wall(exec, vertices, triangles);
  geokos::Workspace workspace;
  auto const step = [&] { geokos::distance(exec, wall, particles, {.workspace = &workspace}, distances); };
  geokos::limit_memory(geokos::memory_report().total.bytes);
  show_error(geokos::Errc::out_of_memory, step);
  geokos::limit_memory(geokos::no_memory_limit);
  step();
  geokos::limit_memory(geokos::memory_report().total.bytes);
  step();

  require_values(exec, particles, distances, exact_wall_distance);
  std::printf("with its workspace, a repeated step needs no more memory\n");
}

}  // namespace

int main(int argc, char** argv) {
  return run_chapter(argc, argv, chapter);
}
