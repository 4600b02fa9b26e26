#include <numeric>

#include <geokos/cloud/neighbors.hpp>
#include <geokos/io/to_view.hpp>

#include "cloud_cases.hpp"

namespace geokos::perf {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Points = Kokkos::View<double* [3], Kokkos::LayoutRight, Exec::memory_space>;
using Table = Kokkos::View<int**, Kokkos::LayoutRight>;

struct CloudScene {
  PointCloud<double> cloud;
  Points queries;
  Table table;
  double radius;
  Workspace<>* workspace;
};

struct NeighborKernel {
  CloudQuery<double> query;
  Points queries;
  Table table;

  KOKKOS_FUNCTION void operator()(int i) const { table(i, 0) = query.nearest(load(queries, i)).index; }
};

struct CountNeighbors {
  Table table;

  KOKKOS_FUNCTION void operator()(int i, Neighbor<double>) const { ++table(i, 0); }
};

enum class Search { nearest, radius };

/// `size` is k, or the mean number of points within the radius.
template <class Function>
void add_cloud_function(std::string const& name, int size, Search search, Function const& function) {
  add_cloud_cases(name, search == Search::radius ? Clouds::uniform_only : Clouds::all,
                  [=](benchmark::State& state, CloudWorkload const& input) {
                    Workspace<> workspace;
                    CloudScene const scene{
                        {Exec{}, io::to_view(Exec{}, input.points)},
                        io::to_view(Exec{}, input.queries),
                        Table("table", input.queries.size(), search == Search::radius ? 1 : size),
                        input.get_radius(size),
                        &workspace};
                    time_with_warmup(state, [&] {
                      function(scene);
                      Exec{}.fence();
                    });
                  });
}

void time_64_bit_offsets(benchmark::State& state) {
  PointCloud const cloud(Exec{}, io::to_view(Exec{}, make_uniform_points(216)));
  Points const queries = io::to_view(Exec{}, make_uniform_points(10000000));
  std::vector<int> all(216);
  std::iota(all.begin(), all.end(), 0);
  time_with_warmup(state, [&] {
    auto const values = neighbors_within(Exec{}, cloud, queries, 2.0).values;
    check_result(state,
                 values.size() == 2160000000 &&
                     impl::copy_to_host(Exec{}, values.data() + values.size() - 216, 216) == all,
                 "the last row is wrong");
  });
}

bool const are_clouds_registered = [] {
  add_cloud_cases("build_cloud/geokos", Clouds::all, [](benchmark::State& state, CloudWorkload const& input) {
    auto const points = io::to_view(Exec{}, input.points);
    time_with_warmup(state, [&] { PointCloud(Exec{}, points); });
  });
  add_cloud_cases("update_cloud/geokos", Clouds::all,
                  [](benchmark::State& state, CloudWorkload const& input) {
                    auto const points = io::to_view(Exec{}, input.points);
                    PointCloud cloud(Exec{}, points);
                    time_with_warmup(state, [&] { cloud.update(Exec{}, points); });
                  });
  for (int const k : {1, 4, 16, 48}) {
    add_cloud_function("nearest_" + std::to_string(k) + "/geokos", k, Search::nearest,
                       [](CloudScene const& s) {
                         nearest_neighbors(Exec{}, s.cloud, s.queries, {.workspace = s.workspace}, s.table);
                       });
  }
  add_cloud_function("nearest_1/geokos_own_kernel", 1, Search::nearest, [](CloudScene const& s) {
    Kokkos::parallel_for("user kernel", s.table.extent(0),
                         NeighborKernel{s.cloud.query(), s.queries, s.table});
  });
  for (int const count : {4, 32}) {
    add_cloud_function("within_" + std::to_string(count) + "/geokos", count, Search::radius,
                       [](CloudScene const& s) {
                         neighbors_within(Exec{}, s.cloud, s.queries, s.radius, {.workspace = s.workspace});
                       });
  }
  add_cloud_function("within_32/geokos_callback", 32, Search::radius, [](CloudScene const& s) {
    for_each_within(Exec{}, s.cloud, s.queries, s.radius, CountNeighbors{s.table},
                    {.workspace = s.workspace});
  });
  if (!impl::runs_on_host<Exec>) add_benchmark("within_all/geokos/uniform/216/10000000", time_64_bit_offsets);
  return true;
}();

}  // namespace
}  // namespace geokos::perf
