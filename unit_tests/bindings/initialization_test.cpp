// Each test initializes Kokkos, so each needs its own process.

#include <geokos/core/production.hpp>

#include "c_calls.hpp"

namespace geokos::test {
namespace {

int create(geokos_surface* surface) {
  double const vertices[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
  int const triangle[] = {0, 1, 2};
  return geokos_surface_create(GEOKOS_HOST, 3, vertices, 1, triangle, 0, nullptr, surface);
}

}  // namespace

TEST(Initialization, NestsAndFinalizesKokkos) {
  geokos_surface surface{};
  EXPECT_TRUE(has_status(GEOKOS_NOT_RUNNING, "geokos_initialize first", create(&surface)));
  EXPECT_EQ(geokos_require_device(), geokos_runs_on_device() ? GEOKOS_SUCCESS : GEOKOS_NO_DEVICE);
  ASSERT_TRUE(succeeds(geokos_initialize()));
  ASSERT_TRUE(succeeds(geokos_initialize()));
  EXPECT_TRUE(succeeds(geokos_finalize()));
  EXPECT_TRUE(succeeds(create(&surface)));

  EXPECT_TRUE(succeeds(geokos_finalize()));
  EXPECT_TRUE(Kokkos::is_finalized());
  EXPECT_EQ(memory_report<Kokkos::HostSpace>().total.bytes, 0U);
  EXPECT_TRUE(has_status(GEOKOS_NOT_RUNNING, "finalized", geokos_surface_destroy(surface)));
  EXPECT_TRUE(has_status(GEOKOS_NOT_RUNNING, "more often", geokos_finalize()));
  EXPECT_TRUE(has_status(GEOKOS_NOT_RUNNING, "cannot restart", geokos_initialize()));
}

TEST(Initialization, DoesNotFinalizeExternallyInitializedKokkos) {
  Kokkos::initialize();
  geokos_surface surface{};
  ASSERT_TRUE(succeeds(geokos_initialize()));
  EXPECT_TRUE(succeeds(geokos_finalize()));
  EXPECT_FALSE(Kokkos::is_finalized());
  EXPECT_TRUE(succeeds(create(&surface)));
  EXPECT_GT(memory_report<Kokkos::HostSpace>().total.bytes, 0U);
  Kokkos::finalize();
  EXPECT_EQ(memory_report<Kokkos::HostSpace>().total.bytes, 0U);
}

}  // namespace geokos::test
