#include <cstdlib>
#include <filesystem>

#include <geokos/math/norm.hpp>

#include "support/query_results.hpp"

namespace geokos::test {

// Real meshes are not part of the project. This test reads every file in the directory GEOKOS_MESH_DIR.
BACKEND_TEST(MeshFiles, MatchBruteForce) {
  char const* const directory = std::getenv("GEOKOS_MESH_DIR");
  if (directory == nullptr) GTEST_SKIP() << "GEOKOS_MESH_DIR is not set";
  int file_count = 0;
  for (auto const& entry : std::filesystem::directory_iterator(directory)) {
    SCOPED_TRACE(entry.path());
    Mesh const mesh = io::read_surface(entry.path());
    Box<double> box;
    for (Vec3d const& v : mesh.vertices) box.include(v);
    double const size = max_norm(box.extent());
    Random random(30);
    expect_brute_force(exec, mesh, random.next_points(get_trial_count(200), size, box.center()));
    expect_brute_force(exec, mesh, sample_near_surface(mesh, random, get_trial_count(200), size / 200));
    expect_brute_force(exec, mesh, sample_near_surface(mesh, random, get_trial_count(200) / 4, 0));
    ++file_count;
  }
  EXPECT_GT(file_count, 0);
}

}  // namespace geokos::test
