#pragma once

#include <algorithm>
#include <string>

#include <geokos/core/detail/arena.hpp>
#include <geokos/core/detail/copy.hpp>
#include <geokos/shapes.hpp>

#include "support/harness.hpp"
#include "support/workloads.hpp"

// Times two kernels alternately on the same data, and reports the ratio of their minimum times. That resolves
// a difference of 1% on a noisy machine.

namespace geokos::perf {

using Exec = Kokkos::DefaultExecutionSpace;

enum class Input { random, on_a_lattice_plane, on_an_oblique_plane };

/// Applies `Operation` to the i-th point of each of four arrays.
template <class Operation>
struct EachItem {
  using Result = decltype(Operation{}(Vec3d{}, Vec3d{}, Vec3d{}, Vec3d{}));
  Vec3d const *a, *b, *c, *d;
  Result* results;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i) const {
    results[i] = Operation{}(a[i], b[i], c[i], d[i]);
  }
};

inline std::vector<Vec3d> make_points(Input input, std::size_t count) {
  std::vector<Vec3d> points(count);
  for (std::size_t i = 0; i < count; ++i) {
    Vec3d const p{draw_uniform(3 * i), draw_uniform(3 * i + 1), draw_uniform(3 * i + 2)};
    points[i] = input == Input::random               ? p
                : input == Input::on_a_lattice_plane ? Vec3d{p.x, p.y, 0.1}
                                                     : Vec3d{p.x, p.y, p.x - p.y};
  }
  return points;
}

inline double compute_difference(double a, double b) {
  return std::abs(a - b);
}

inline double compute_difference(Vec3d a, Vec3d b) {
  return norm(a - b);
}

template <class Library, class Reference>
void compare_kernels(benchmark::State& state, int count, Input input) {
  using Result = typename EachItem<Library>::Result;
  auto const size = static_cast<std::size_t>(count);
  impl::Arena<Exec::memory_space> arena("geokos::benchmark");
  auto const arrays = arena.allocate_arrays<Vec3d, Result>(Exec{}, 4 * size, size);
  Vec3d* const p = std::get<0>(arrays).data();
  Result* const results = std::get<1>(arrays).data();
  impl::copy_from_host(Exec{}, make_points(input, 4 * size), p);
  auto const time_kernel = [&](auto operation) {
    Kokkos::Timer const timer;
    Kokkos::parallel_for("primitive", impl::make_range(Exec{}, count),
                         EachItem<decltype(operation)>{p, p + size, p + 2 * size, p + 3 * size, results});
    Exec{}.fence();
    return timer.seconds();
  };

  time_kernel(Library{});
  auto const library_results = impl::copy_to_host(Exec{}, results, std::min<std::size_t>(size, 1000));
  time_kernel(Reference{});
  auto const reference_results = impl::copy_to_host(Exec{}, results, library_results.size());
  bool const agree = std::equal(library_results.begin(), library_results.end(), reference_results.begin(),
                                [](auto a, auto b) { return compute_difference(a, b) < 1e-10; });
  check_result(state, agree || input != Input::random, "the two kernels disagree");

  double library_seconds = HUGE_VAL, reference_seconds = HUGE_VAL;
  report_median_time(state, [&] {
    library_seconds = std::min(library_seconds, time_kernel(Library{}));
    reference_seconds = std::min(reference_seconds, time_kernel(Reference{}));
  });
  state.counters["ns_per_item"] = library_seconds / count * 1e9;
  state.counters["ratio"] = library_seconds / reference_seconds;
}

/// Adds the comparison on data that fits in cache, and on data that does not.
template <class Library, class Reference>
void add_pair(std::string const& name, Input input = Input::random) {
  for (int const count :
       {impl::runs_on_host<Exec> ? 1 << 13 : 1 << 18, impl::runs_on_host<Exec> ? 1 << 21 : 1 << 23}) {
    add_benchmark("primitive/" + name + '/' + std::to_string(count),
                  [=](benchmark::State& state) { compare_kernels<Library, Reference>(state, count, input); });
  }
}

/// Defines an operation on the points a, b, c and d.
#define OPERATION(name, Result, ...)                                                       \
  struct name {                                                                            \
    KOKKOS_FORCEINLINE_FUNCTION Result operator()([[maybe_unused]] Vec3d const& a,         \
                                                  [[maybe_unused]] Vec3d const& b,         \
                                                  [[maybe_unused]] Vec3d const& c,         \
                                                  [[maybe_unused]] Vec3d const& d) const { \
      __VA_ARGS__;                                                                         \
    }                                                                                      \
  }

OPERATION(Dot, double, return dot(a, b));
OPERATION(Cross, Vec3d, return cross(a, b));
OPERATION(Blend, Vec3d, return 0.25 * a + b * 2 - c);
OPERATION(Product, Vec3d, return Mat3d::from_rows(a, b, c) * d);
OPERATION(Norm, double, return norm(a));
OPERATION(Normalized, Vec3d, return normalized(a));
OPERATION(FaceNormal, Vec3d, return face_normal(a, b, c));
OPERATION(Volume, double, return tetrahedron_volume(a, b, c, d));
OPERATION(Orient3d, int, return orient3d(a, b, c, d));

}  // namespace geokos::perf
