#include <cmath>
#include <stdexcept>

#include <geokos/core/detail/foreign.hpp>

#include "c_calls.hpp"

namespace geokos::test {
namespace {

Kokkos::DefaultHostExecutionSpace host() {
  return {};
}

double const point[] = {3, 0, 0};

}  // namespace

TEST(CErrors, FreedAndUninitializedHandles) {
  double out = 7;
  geokos_surface copy{};
  EXPECT_TRUE(has_status(GEOKOS_INVALID_HANDLE, "surface", geokos_distance(copy, 1, point, nullptr, &out)));
  {
    CSurface const surface(host(), make_octahedron());
    copy = surface;
    EXPECT_TRUE(has_status(GEOKOS_INVALID_HANDLE, "surface", geokos_surface_destroy({copy.id + 1})));
    EXPECT_TRUE(has_status(GEOKOS_INVALID_HANDLE, "workspace", geokos_workspace_destroy({copy.id})));
  }
  CSurface const next(host(), make_octahedron());
  EXPECT_TRUE(has_status(GEOKOS_FREED_HANDLE, "surface", geokos_distance(copy, 1, point, nullptr, &out)));
  EXPECT_TRUE(has_status(GEOKOS_FREED_HANDLE, "surface", geokos_surface_destroy(copy)));

  geokos_options options{};
  ASSERT_TRUE(succeeds(geokos_workspace_create(&options.workspace)));
  ASSERT_TRUE(succeeds(geokos_workspace_destroy(options.workspace)));
  EXPECT_TRUE(has_status(GEOKOS_FREED_HANDLE, "workspace", geokos_distance(next, 1, point, &options, &out)));
  EXPECT_EQ(out, 7);
}

TEST(CErrors, BadArguments) {
  CSurface const surface(host(), make_octahedron());
  CSurface const strip(host(), make_moebius_strip(), 0, GEOKOS_INSIDE_WINDING_NUMBER);
  double out = 7;
  geokos_options const negative = make_options(-1), in_stream = make_options(0, &out);
  int const counts[] = {1, -2, 1};
  int const invalid = GEOKOS_INVALID_ARGUMENT;
  EXPECT_TRUE(has_status(invalid, "points is null", geokos_distance(surface, 1, nullptr, nullptr, &out)));
  EXPECT_TRUE(has_status(invalid, "distances is null", geokos_distance(surface, 1, point, nullptr, nullptr)));
  EXPECT_TRUE(
      has_status(invalid, "closest is null", geokos_closest_point(surface, 1, point, nullptr, nullptr)));
  EXPECT_TRUE(has_status(invalid, "points is -1", geokos_distance(surface, -1, point, nullptr, &out)));
  EXPECT_TRUE(has_status(invalid, "max_distance", geokos_distance(surface, 1, point, &negative, &out)));
  EXPECT_TRUE(has_status(invalid, "stream", geokos_distance(surface, 1, point, &in_stream, &out)));
  EXPECT_TRUE(has_status(invalid, "-2",
                         geokos_signed_distance_on_grid(surface, point, point, counts, nullptr, &out)));
  EXPECT_TRUE(
      has_status(GEOKOS_NOT_ORIENTABLE, "one-sided", geokos_signed_distance(strip, 1, point, nullptr, &out)));
  EXPECT_EQ(out, 7);
}

TEST(CErrors, AFailedCreationLeavesNoHandle) {
  double vertices[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
  int const triangle[] = {1, 2, 3};
  geokos_surface surface{42};
  auto const create = [&](int space, int base) {
    return geokos_surface_create(space, 3, vertices, 1, triangle, base, nullptr, &surface);
  };
  EXPECT_TRUE(has_status(GEOKOS_INDEX_OUT_OF_RANGE, "is 3", create(GEOKOS_HOST, 0)));
  EXPECT_TRUE(has_status(GEOKOS_INVALID_ARGUMENT, "base is 2", create(GEOKOS_HOST, 2)));
  EXPECT_TRUE(has_status(GEOKOS_INVALID_ARGUMENT, "space is 5", create(5, 1)));
  EXPECT_EQ(create(GEOKOS_DEVICE, 1), runs_on_device() ? GEOKOS_WRONG_MEMORY : GEOKOS_NO_DEVICE);
  EXPECT_TRUE(has_status(
      GEOKOS_INVALID_ARGUMENT, "inside_rule is 4",
      geokos_surface_create_with_rule(GEOKOS_HOST, 3, vertices, 1, triangle, 1, 4, nullptr, &surface)));
  vertices[4] = NAN;
  EXPECT_TRUE(has_status(GEOKOS_NON_FINITE_VERTEX, "vertex 1", create(GEOKOS_HOST, 1)));
  EXPECT_EQ(surface.id, 0);
}

TEST(CErrors, NoExceptionEscapes) {
  CSurface const surface(host(), make_octahedron());
  constexpr int count = 100;  // A small batch would launch no kernel.
  std::vector const points(count, Vec3d{3, 0, 0});
  double out[count]{};
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
      [](char const*, std::uint32_t, std::uint64_t*) { throw std::logic_error("from a tool"); });
  int const status = geokos_distance(surface, count, &points[0].x, nullptr, out);
  Kokkos::Tools::Experimental::set_callbacks({});
  EXPECT_TRUE(has_status(GEOKOS_BACKEND_FAILURE, "from a tool", status));
  EXPECT_TRUE(succeeds(geokos_distance(surface, count, &points[0].x, nullptr, out)));
  EXPECT_EQ(out[count - 1], 2);
}

BACKEND_TEST(CErrors, OutOfMemoryAndTheReport) {
  constexpr int count = 20000, space = space_of<Exec>;
  CSurface const surface(exec, make_octahedron());
  auto const points = to_device(exec, std::vector(count, Vec3d{3, 0, 0}));
  auto const out = to_device(exec, std::vector(count, 7.0));
  geokos_options options{};
  ASSERT_TRUE(succeeds(geokos_workspace_create(&options.workspace)));
  auto const run_query = [&] {
    return geokos_distance(surface, count, flatten(points), &options, out.data());
  };

  int64_t before = 0, after = 0, peak = 0;
  ASSERT_TRUE(succeeds(geokos_memory_report(space, nullptr, &before, nullptr)));
  ASSERT_TRUE(succeeds(geokos_limit_memory(space, before)));
  EXPECT_TRUE(has_status(GEOKOS_OUT_OF_MEMORY, "geokos::workspace", run_query()));
  ASSERT_TRUE(succeeds(geokos_limit_memory(space, INT64_MAX)));
  EXPECT_TRUE(succeeds(run_query()));
  EXPECT_EQ(to_host(exec, out), std::vector(count, 2.0));

  ASSERT_TRUE(succeeds(geokos_workspace_destroy(options.workspace)));
  char const* table = nullptr;
  ASSERT_TRUE(succeeds(geokos_memory_report(space, &table, &after, &peak)));
  EXPECT_EQ(after, before);
  EXPECT_GE(peak, before + 16 * count);
  EXPECT_NE(std::string(table).find("geokos::Surface::vertices"), std::string::npos);
}

/// Tests the device check in isolation, so that it needs no GPU.
TEST(CErrors, MemoryMustBeOnTheExecutionDevice) {
  auto const use = [](int memory, int work) { return [=] { impl::require_same_device("x", memory, work); }; };
  EXPECT_TRUE(fails_with(Errc::wrong_memory, "x is in host memory", use(impl::on_host, 0)));
  EXPECT_TRUE(fails_with(Errc::wrong_memory, "x is in device memory", use(0, impl::on_host)));
  EXPECT_TRUE(fails_with(Errc::wrong_device, "x is on device 1, but the mesh is on device 0", use(1, 0)));
  EXPECT_NO_THROW(use(1, 1)());
  EXPECT_NO_THROW(use(impl::any_device, 1)());
}

#ifdef GEOKOS_GPU
TEST(CErrors, PointersInTheWrongMemory) {
  Kokkos::DefaultExecutionSpace const exec;
  CSurface const on_device(exec, make_octahedron()), on_host(host(), make_octahedron());
  auto const device_values = to_device(exec, std::vector{3.0, 0.0, 0.0, 7.0});
  double out = 7;
  int const wrong = GEOKOS_WRONG_MEMORY;
  EXPECT_TRUE(has_status(wrong, "points is in host",
                         geokos_distance(on_device, 1, point, nullptr, device_values.data() + 3)));
  EXPECT_TRUE(has_status(wrong, "distances is in host",
                         geokos_distance(on_device, 1, device_values.data(), nullptr, &out)));
  EXPECT_TRUE(has_status(wrong, "points is in device",
                         geokos_distance(on_host, 1, device_values.data(), nullptr, &out)));

  Kokkos::View<double[3], Kokkos::SharedSpace> const managed("managed");
  Kokkos::View<double, Kokkos::SharedHostPinnedSpace> const pinned("pinned");
  for (geokos_surface const surface : {geokos_surface{on_device}, geokos_surface{on_host}}) {
    managed(0) = pinned() = 5;
    EXPECT_TRUE(succeeds(geokos_distance(surface, 1, managed.data(), nullptr, pinned.data())));
    EXPECT_EQ(pinned(), 4);
  }
}
#endif

}  // namespace geokos::test
