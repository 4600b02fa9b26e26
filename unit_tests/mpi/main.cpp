#include <cstdio>

#include <Kokkos_Core.hpp>
#include <gtest/gtest.h>
#include <mpi.h>

// It is null unless the program is linked with LeakSanitizer.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::weak]] void __lsan_do_leak_check();

namespace {

/// A rank that returned early from a test would deadlock the others.
struct AbortAllRanks : testing::EmptyTestEventListener {
  void OnTestPartResult(testing::TestPartResult const& result) override {
    if (!result.fatally_failed()) return;
    std::fprintf(stderr, "%s:%d: %s\n", result.file_name(), result.line_number(), result.message());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
};

}  // namespace

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  testing::InitGoogleTest(&argc, argv);
  testing::UnitTest::GetInstance()->listeners().Append(new AbortAllRanks);
  Kokkos::initialize(Kokkos::InitializationSettings().set_disable_warnings(true));
  int const status = RUN_ALL_TESTS();
  Kokkos::finalize();
  // While Open MPI's plugins are loaded, its own leaks can be identified by name.
  if (__lsan_do_leak_check != nullptr) __lsan_do_leak_check();
  MPI_Finalize();
  return status;
}
