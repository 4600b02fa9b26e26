#include <Kokkos_Core.hpp>

#include "harness.hpp"

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::AddCustomContext("backend", Kokkos::DefaultExecutionSpace::name());
  benchmark::RunSpecifiedBenchmarks();
  return geokos::perf::found_wrong_result ? 1 : 0;
}
