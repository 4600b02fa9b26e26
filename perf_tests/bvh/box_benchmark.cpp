#include <geokos/bvh.hpp>
#include <geokos/io/to_view.hpp>

#include "cells/cell_workloads.hpp"
#include "support/harness.hpp"

// Boxes with random centers in the unit cube, and edges of up to 1.5 mean spacings. Queries are drawn the
// same way.

namespace geokos::perf {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;

Kokkos::View<Box<double>*> make_uniform_boxes(std::size_t count, std::uint64_t first_draw) {
  auto const points = make_uniform_points(2 * count, first_draw);
  std::vector<Box<double>> boxes(count);
  for (std::size_t i = 0; i < count; ++i) {
    Vec3d const half = points[2 * i + 1] * (0.75 / std::cbrt(static_cast<double>(count)));
    boxes[i] = {points[2 * i] - half, points[2 * i] + half};
  }
  Kokkos::View<Box<double>*> const view("boxes", count);
  impl::copy_from_host(Exec{}, boxes, view.data());
  return view;
}

/// Counts the overlaps, or keeps the nearest box.
struct RecordBox {
  Kokkos::View<int*> results;

  KOKKOS_FUNCTION void operator()(int query, int) const { ++results(query); }

  KOKKOS_FUNCTION void operator()(int query, NearBox const& box) const {
    results(query) = box.index;
    box.max_distance = box.distance;
  }

  KOKKOS_FUNCTION void operator()(int query, HitBox const& box) const {
    results(query) = box.index;
    box.max_t = box.enter;
  }
};

void time_box_function(benchmark::State& state, std::string const& function, std::size_t count) {
  Exec const exec;
  auto const boxes = make_uniform_boxes(count, std::uint64_t{1} << 41);
  auto const queries = make_uniform_boxes(count, 0);
  auto const points = io::to_view(exec, make_uniform_points(count));
  auto directions = make_uniform_points(count, 3 * count);
  for (Vec3d& direction : directions) direction = direction - 0.5;
  auto const rays = Rays{points, io::to_view(exec, directions)};
  Bvh bvh(exec, boxes);
  RecordBox const record{Kokkos::View<int*>("results", count)};
  Workspace<> workspace;
  time_with_warmup(state, [&] {
    if (function == "build") bvh = Bvh(exec, boxes);
    if (function == "update") bvh.update(exec, boxes);
    if (function == "overlap") for_each_overlap(exec, bvh, queries, record, {&workspace});
    if (function == "overlap_rows") overlapping_boxes(exec, bvh, queries, {&workspace});
    if (function == "nearest") for_each_near_box(exec, bvh, points, record, {.workspace = &workspace});
    if (function == "first_hit") for_each_hit_box(exec, bvh, rays, record, {.workspace = &workspace});
    exec.fence();
  });
}

bool const are_boxes_registered = [] {
  for (std::string const function : {"build", "update", "overlap", "overlap_rows", "nearest", "first_hit"}) {
    for (std::size_t const count : {100, impl::runs_on_host<Exec> ? 1000000 : 10000000})
      add_benchmark("boxes/" + function + '/' + std::to_string(count),
                    [=](benchmark::State& state) { time_box_function(state, function, count); });
  }
  return true;
}();

}  // namespace
}  // namespace geokos::perf
