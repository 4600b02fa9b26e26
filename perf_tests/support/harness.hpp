#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

namespace geokos::perf {

/// Set by a benchmark whose result is wrong, so that the executable exits with status 1.
inline bool found_wrong_result = false;

inline void check_result(benchmark::State& state, bool condition, char const* error_message) {
  if (condition) return;
  found_wrong_result = true;
  state.SkipWithError(error_message);
}

/// Adds a benchmark, whose body runs once and calls `report_median_time` or `time_with_warmup` once.
inline void add_benchmark(std::string const& name, std::function<void(benchmark::State&)> const& body) {
  benchmark::RegisterBenchmark(name.c_str(), [body](benchmark::State& state) { body(state); })
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

/// Reports the median wall time of three or more runs that last 0.1 s together. Google Benchmark's own loop
/// would regenerate the input for each estimate of the iteration count.
template <class Action>
void report_median_time(benchmark::State& state, Action const& action) {
  using Clock = std::chrono::steady_clock;
  for ([[maybe_unused]] auto const iteration : state) {
    std::vector<double> times;
    double total = 0;
    while (times.size() < 3 || total < 0.1) {
      auto const start = Clock::now();
      action();
      times.push_back(std::chrono::duration<double>(Clock::now() - start).count());
      total += times.back();
    }
    std::sort(times.begin(), times.end());
    state.SetIterationTime(times[times.size() / 2]);
  }
}

/// The same, after one run to warm up.
template <class Action>
void time_with_warmup(benchmark::State& state, Action const& action) {
  action();
  report_median_time(state, action);
}

}  // namespace geokos::perf
