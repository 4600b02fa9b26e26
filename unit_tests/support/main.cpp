#include <Kokkos_Core.hpp>
#include <gtest/gtest.h>

namespace {

/// Initializes Kokkos only if tests run, so that listing them needs no GPU.
struct KokkosEnvironment : testing::Environment {
  void SetUp() override { Kokkos::initialize(Kokkos::InitializationSettings().set_disable_warnings(true)); }
  void TearDown() override { Kokkos::finalize(); }
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  testing::AddGlobalTestEnvironment(new KokkosEnvironment);
  return RUN_ALL_TESTS();
}
