#include <sstream>
#include <thread>

#include <geokos/core/detail/arena.hpp>
#include <geokos/core/production.hpp>
#include <geokos/io/to_view.hpp>
#include <geokos/surface/distance.hpp>

#include "support/backends.hpp"
#include "support/brute_force.hpp"
#include "support/library_meshes.hpp"
#include "support/memory_limit.hpp"
#include "support/meshes.hpp"
#include "support/recorder.hpp"

/// Makes a failed allocation return null under AddressSanitizer instead of aborting.
extern "C" char const* __asan_default_options() {  // NOLINT(*-reserved-identifier,*-identifier-naming)
  return "allocator_may_return_null=1";
}

namespace geokos::test {

BACKEND_TEST(Device, IsRequiredOfAnInstance) {
  std::string const name = Exec::name();
  bool const is_gpu = name == "Cuda" || name == "HIP";
  EXPECT_EQ(runs_on_device(exec), is_gpu);
  EXPECT_EQ(bool(fails_with(Errc::no_device, name + " runs on the host", [&] { require_device(exec); })),
            !is_gpu);
  require_reachable(exec, Array<Exec, int>{}, Surface<double, typename Exec::memory_space>{});
}

TEST(Device, IsRequiredOfTheBuild) {
  bool const has_gpu = !std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>;
  EXPECT_EQ(runs_on_device(), has_gpu);
  EXPECT_EQ(bool(fails_with(Errc::no_device, "without CUDA and HIP", [] { require_device(); })), !has_gpu);
}

BACKEND_TEST(MemoryReport, AgreesWithKokkosTools) {
  using Space = typename Exec::memory_space;
  Mesh const mesh = make_torus(40, 30);
  auto const vertices = io::to_view(exec, mesh.vertices);
  auto const triangles = io::to_view(exec, mesh.triangles);
  reset_memory_peaks<Space>();
  ASSERT_TRUE(memory_report<Space>().by_label.empty());

  Surface<double, Space> surface;
  Recording const recording = record_events(exec, [&] { surface = Surface(exec, vertices, triangles); });
  MemoryReport const report = memory_report<Space>();
  EXPECT_EQ(report.space, Space::name());
  EXPECT_EQ(report.total.bytes, surface.bytes());
  EXPECT_EQ(report.total.bytes, static_cast<std::size_t>(recording.retained_bytes));
  EXPECT_EQ(report.total.peak_bytes, report.total.bytes)
      << "a build's scratch should be inside the memory that it retains";
  EXPECT_LE(report.total.peak_bytes, static_cast<std::size_t>(recording.allocated_bytes));
  MemoryUse const vertex_use = report.by_label.at("geokos::Surface::vertices");
  EXPECT_EQ(vertex_use.allocations, 1U);
  EXPECT_GE(vertex_use.bytes, sizeof(Vec3d) * mesh.vertices.size());
  std::size_t sum = 0;
  for (auto const& [label, use] : report.by_label) sum += use.bytes;
  EXPECT_EQ(sum, report.total.bytes);

  auto shared = surface;
  surface = {};
  EXPECT_EQ(memory_report<Space>().total.bytes, report.total.bytes);
  shared = {};
  EXPECT_EQ(memory_report<Space>().total.bytes, 0U);
  EXPECT_EQ(memory_report<Space>().total.allocations, 0U);
  EXPECT_EQ(memory_report<Space>().total.peak_bytes, report.total.peak_bytes);
}

TEST(MemoryReport, IsATable) {
  Kokkos::DefaultHostExecutionSpace const exec;
  reset_memory_peaks<Kokkos::HostSpace>();
  Workspace<Kokkos::HostSpace> workspace;
  workspace.impl_arena().allocate_array<char>(exec, 1024);
  impl::Arena<Kokkos::HostSpace>("geokos::scratch", impl::Lifetime::one_call).allocate_array<char>(exec, 256);
  std::ostringstream text;
  text << memory_report<Kokkos::HostSpace>();
  EXPECT_EQ(text.str(),
            "Host memory        live          bytes     peak bytes\n"
            "geokos::scratch       0              0            256\n"
            "geokos::workspace     1           1024           1024\n"
            "total                 1           1024           1280\n");
}

TEST(MemoryReport, CountsEveryThread) {
  impl::MemoryTracker tracker("Test");
  std::vector<std::shared_ptr<std::byte>> retained[4];
  {
    std::vector<std::jthread> threads;
    for (auto& thread_allocations : retained) {
      threads.emplace_back([&] {
        for (int i = 0; i < 20000; ++i) {
          auto const memory = tracker.record("label", 3, nullptr);
          if (i % 2 == 0) thread_allocations.push_back(memory);
        }
      });
    }
  }
  EXPECT_EQ(tracker.get_report().by_label.at("label").bytes, 4U * 10000 * 3);
}

BACKEND_TEST(OutOfMemory, FromTheAllocatorNamesTheAllocation) {
  using Space = typename Exec::memory_space;
  constexpr std::size_t huge_size = std::size_t{1} << 60;
  reset_memory_peaks<Space>();
  for (auto const lifetime : {impl::Lifetime::any, impl::Lifetime::one_call}) {
    impl::Arena<Space> arena("geokos::huge", lifetime);
    {
      auto const scope = arena.open_scope();
      arena.template allocate_array<int>(exec, 32);
    }
    EXPECT_TRUE(fails_with(Errc::out_of_memory, "\"geokos::huge\" needs 1152921504606846976 bytes",
                           [&] { arena.template allocate_array<char>(exec, huge_size); }));
    int* const values = arena.template allocate_array<int>(exec, 3).data();
    impl::copy_from_host(exec, std::vector{1, 2, 3}, values);
    EXPECT_EQ(impl::copy_to_host(exec, values, 3), (std::vector{1, 2, 3}));
  }
  EXPECT_EQ(memory_report<Space>().total.peak_bytes, 128U);
}

BACKEND_TEST(OutOfMemory, InACopyToTheHostNamesIt) {
  double one = 0;
  auto const huge = impl::view_of<Exec>(&one, std::size_t{1} << 57);
  EXPECT_TRUE(fails_with(Errc::out_of_memory, "geokos::io::to_vector", [&] { io::to_vector(exec, huge); }));
}

BACKEND_TEST(OutOfMemory, AtEachStepOfABuildLeaksNothing) {
  using Space = typename Exec::memory_space;
  Random random(1);
  Mesh mesh = remove_triangles(make_torus(20, 15), random, 30);
  std::swap(mesh.triangles[5].x, mesh.triangles[5].y);  // Holes and a flipped face exercise every code path.
  reset_memory_peaks<Space>();
  make_surface(exec, mesh);
  std::size_t const peak = memory_report<Space>().total.peak_bytes;

  for (std::size_t bytes = 0; bytes < peak; bytes += std::max<std::size_t>((peak - bytes) / 20, 128)) {
    ScopedMemoryLimit<Space> const limit(bytes);
    ASSERT_TRUE(fails_with(Errc::out_of_memory, "\"geokos::", [&] { make_surface(exec, mesh); })) << bytes;
    ASSERT_EQ(memory_report<Space>().total.bytes, 0U);
  }
  ScopedMemoryLimit<Space> const limit(peak);
  EXPECT_EQ(make_surface(exec, mesh).triangle_count(), std::ssize(mesh.triangles));
}

BACKEND_TEST(OutOfMemory, LeavesASurfaceAndAWorkspaceUsable) {
  using Space = typename Exec::memory_space;
  Random random(2);
  Mesh const mesh = make_octahedron();
  auto const surface = make_surface(exec, mesh);
  auto const small_batch = sample_near_surface(mesh, random, 20000, 0.5),
             large_batch = sample_near_surface(mesh, random, 100000, 0.5);
  Workspace<Space> workspace;
  auto const run_query = [&](std::vector<Vec3d> const& points, Workspace<Space>* scratch,
                             auto const& output) {
    distance(exec, surface, io::to_view(exec, points), {.workspace = scratch}, output);
  };
  run_query(small_batch, &workspace, Array<Exec, double>("first", small_batch.size()));

  ScopedMemoryLimit<Space> const limit(memory_report<Space>().total.bytes);
  auto const untouched = to_device(exec, std::vector(large_batch.size(), 7.0));
  EXPECT_TRUE(fails_with(Errc::out_of_memory, "\"geokos::scratch\"",
                         [&] { run_query(large_batch, nullptr, untouched); }));
  EXPECT_TRUE(fails_with(Errc::out_of_memory, "\"geokos::workspace\"",
                         [&] { run_query(large_batch, &workspace, untouched); }));
  EXPECT_EQ(to_host(exec, untouched), std::vector(large_batch.size(), 7.0));

  auto const distances = to_device(exec, std::vector(small_batch.size(), 7.0));
  run_query(small_batch, &workspace, distances);
  auto const found = to_host(exec, distances);
  for (std::size_t i = 0; i < small_batch.size(); i += 10)
    ASSERT_EQ(found[i], find_nearest_brute_force(mesh, small_batch[i]).distance);
}

}  // namespace geokos::test
