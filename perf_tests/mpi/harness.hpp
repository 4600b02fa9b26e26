#pragma once

#include <algorithm>
#include <chrono>
#include <thread>
#include <vector>

#include <mpi.h>

#include <geokos/core/detail/copy.hpp>

#include "support/harness.hpp"

// Each case runs on the first 1, 2, 4, ... ranks of one job, and as "plain" without MPI, so one run gives all
// the ratios. The other ranks wait.

namespace geokos::perf {

using Exec = Kokkos::DefaultExecutionSpace;

inline constexpr bool on_host = impl::runs_on_host<Exec>;

template <class T>
Kokkos::View<T*> to_device(std::vector<T> const& values) {
  Kokkos::View<T*> view("values", values.size());
  impl::copy_from_host(Exec{}, values, view.data());
  return view;
}

/// `local` gives each rank the points in its own partition.
enum class PointDistribution { local, round_robin };

struct RankGroup {
  MPI_Comm communicator;
  int rank, size;
  bool is_serial;

  double reduce_max(double value) const { return all_reduce(value, MPI_MAX); }
  double reduce_sum(double value) const { return all_reduce(value, MPI_SUM); }

  /// The seconds that the slowest rank takes.
  template <class Action>
  double time_slowest_rank(Action const& action) const {
    MPI_Barrier(communicator);
    double const start = MPI_Wtime();
    action();
    Kokkos::fence();
    return reduce_max(MPI_Wtime() - start);
  }

  /// Reports the median of several runs, after one to warm up. All ranks must run the same number of times.
  template <class Action>
  void report_median_time(benchmark::State& state, Action const& action) const {
    action();
    std::vector<double> times(5);
    for (double& time : times) time = time_slowest_rank(action);
    std::sort(times.begin(), times.end());
    for ([[maybe_unused]] auto const iteration : state) state.SetIterationTime(times[times.size() / 2]);
  }

  /// Reports the maximum over the ranks of the bytes that `mesh` has allocated and sent.
  template <class Mesh>
  void report_build_bytes(benchmark::State& state, Mesh const& mesh) const {
    state.counters["mesh_B"] = reduce_max(double(mesh.bytes()));
    state.counters["build_sent_B"] = reduce_max(double(mesh.bytes_sent()));
  }

  /// Reports the same for one query, per local point.
  template <class Mesh, class Action>
  void report_query_bytes(benchmark::State& state, Mesh const& mesh, double points,
                          Action const& action) const {
    std::size_t const initial_bytes = mesh.bytes(), initial_bytes_sent = mesh.bytes_sent();
    action();
    state.counters["buffer_B/point"] = reduce_max(double(mesh.bytes() - initial_bytes)) * size / points;
    state.counters["sent_B/point"] =
        reduce_max(double(mesh.bytes_sent() - initial_bytes_sent)) * size / points;
  }

 private:
  double all_reduce(double value, MPI_Op operation) const {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, communicator);
    return value;
  }
};

/// Adds `body(state, group)` for each group of ranks.
inline void add_for_rank_groups(std::string const& name,
                                std::function<void(benchmark::State&, RankGroup const&)> const& body) {
  int rank = 0, world_size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &world_size);
  for (int size = 0; size <= world_size; size = std::max(2 * size, 1)) {
    auto const run = [=](benchmark::State& state) {
      RankGroup group{MPI_COMM_NULL, rank, std::max(size, 1), size == 0};
      MPI_Comm_split(MPI_COMM_WORLD, int{rank < group.size}, rank, &group.communicator);
      if (rank < group.size) {
        body(state, group);
      } else {
        while (state.KeepRunning()) state.SetIterationTime(1);
      }
      MPI_Comm_free(&group.communicator);
      MPI_Request request = MPI_REQUEST_NULL;
      MPI_Ibarrier(MPI_COMM_WORLD, &request);
      for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;)
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    };
    benchmark::RegisterBenchmark((name + (size == 0 ? "/plain" : "/ranks:" + std::to_string(size))).c_str(),
                                 run)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  }
}

void add_locate_benchmarks();
void add_surface_benchmarks();

}  // namespace geokos::perf
