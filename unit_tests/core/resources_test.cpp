#include <geokos/io/to_view.hpp>
#include <geokos/surface/distance.hpp>

#include "support/library_meshes.hpp"
#include "support/recorder.hpp"

namespace geokos::test {

BACKEND_TEST(Resources, LabelsFencesAndMemory) {
  Random random(50);
  Mesh const mesh = unweld_mesh(make_torus(100, 50));
  auto const instance = Kokkos::Experimental::partition_space(exec, std::vector{1})[0];
  auto const vertices = io::to_view(instance, mesh.vertices);
  auto const triangles = io::to_view(instance, mesh.triangles);
  Array2d<Exec, double> const points = io::to_view(instance, random.next_points(200000, 2));
  Array<Exec, double> const out("out", points.extent(0));
  Kokkos::fence();

  Surface<double, typename Exec::memory_space> surface;
  auto const build_events = record_events(instance, [&] { surface = {instance, vertices, triangles}; });
  EXPECT_EQ(build_events.violations, "");
  EXPECT_LE(build_events.retained_bytes, 256 * std::ssize(mesh.triangles));
  EXPECT_GE(build_events.retained_bytes, static_cast<std::int64_t>(surface.bytes()));

  auto const query_events = record_events(instance, [&] { distance(instance, surface, points, out); });
  EXPECT_EQ(query_events.violations, "");
  EXPECT_EQ(query_events.global_fence_count, 0);
  EXPECT_GT(query_events.allocated_bytes, 0);
  EXPECT_LE(query_events.allocated_bytes, 24 * points.extent_int(0));

  Workspace<typename Exec::memory_space> workspace;
  distance(instance, surface, points, {.workspace = &workspace}, out);
  auto const repeat_events =
      record_events(instance, [&] { distance(instance, surface, points, {.workspace = &workspace}, out); });
  EXPECT_GT(repeat_events.kernel_count, 0);
  EXPECT_EQ(repeat_events.allocated_bytes, 0);
  EXPECT_EQ(repeat_events.global_fence_count, 0);
  instance.fence();
}

BACKEND_TEST(Resources, ASurfaceOutlivesItsInputAndItsOriginal) {
  Surface<double, typename Exec::memory_space> copy;
  {
    auto const vertices = io::to_view(exec, make_cube().vertices);
    Surface const original(exec, vertices, io::to_view(exec, make_cube().triangles));
    Kokkos::deep_copy(vertices, 0.0);
    copy = original;
  }
  Array<Exec, double> const out("out", 1);
  distance(exec, copy, Array2d<Exec, double>("origin", 1, 3), out);
  EXPECT_EQ(to_host(exec, out)[0], 1);
}

}  // namespace geokos::test
