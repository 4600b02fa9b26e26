#include <Kokkos_Core.hpp>

#include "harness.hpp"

namespace {

struct NullReporter : benchmark::BenchmarkReporter {
  bool ReportContext(Context const&) override { return true; }
  void ReportRuns(std::vector<Run> const&) override {}
};

}  // namespace

int main(int argc, char** argv) {
  int provided = 0, rank = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  Kokkos::initialize(argc, argv);
  geokos::perf::add_surface_benchmarks();
  geokos::perf::add_locate_benchmarks();
  benchmark::Initialize(&argc, argv);
  bool const has_invalid_arguments = benchmark::ReportUnrecognizedArguments(argc, argv);
  benchmark::AddCustomContext("backend", Kokkos::DefaultExecutionSpace::name());
  NullReporter null_reporter;
  if (!has_invalid_arguments) benchmark::RunSpecifiedBenchmarks(rank == 0 ? nullptr : &null_reporter);
  Kokkos::finalize();
  MPI_Finalize();
  return has_invalid_arguments ? 2 : int{geokos::perf::found_wrong_result};
}
