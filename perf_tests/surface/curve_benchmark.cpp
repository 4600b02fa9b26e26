#include <numbers>
#include <random>

#include <geokos/io/to_view.hpp>
#include <geokos/surface.hpp>

#include "support/harness.hpp"

namespace geokos::perf {
namespace {

using CurveExec = Kokkos::DefaultExecutionSpace;

/// A wavy loop, with random points in its box and random directions.
struct CurveWorkload {
  static constexpr int query_count = 1 << 18;

  std::vector<Vec3d> vertices, points, directions;
  std::vector<int> indices;

  explicit CurveWorkload(int segment_count) {
    for (int i = 0; i < segment_count; ++i) {
      double const angle = 2 * std::numbers::pi * i / segment_count, radius = 1 + 0.2 * std::sin(18 * angle);
      vertices.push_back({radius * std::cos(angle), radius * std::sin(angle), 0});
      indices.insert(indices.end(), {i, (i + 1) % segment_count});
    }
    std::mt19937_64 engine(segment_count);
    std::uniform_real_distribution uniform(-1.2, 1.2);
    for (int i = 0; i < query_count; ++i) {
      points.push_back({uniform(engine), uniform(engine), 0});
      directions.push_back({uniform(engine), uniform(engine), 0});
    }
  }

  /// An upright rectangle on each segment.
  Surface<double> extrude() const {
    std::vector<Vec3d> corners;
    std::vector<Vec3<int>> triangles;
    for (Vec3d const& p : vertices) corners.insert(corners.end(), {{p.x, p.y, -4}, {p.x, p.y, 4}});
    for (std::size_t i = 0; i < indices.size(); i += 2) {
      int const a = 2 * indices[i], b = 2 * indices[i + 1];
      triangles.insert(triangles.end(), {{a, b, b + 1}, {a, b + 1, a + 1}});
    }
    return {CurveExec{},
            io::to_view(CurveExec{}, corners),
            io::to_view(CurveExec{}, triangles),
            {.inside = InsideRule::winding_number}};
  }
};

auto get_planar_columns(auto const& points) {
  return Kokkos::subview(points, Kokkos::ALL, std::pair(0, 2));
}

enum class CurveOperation { build, distance, signed_distance, first_hit };

void time_curve_operation(benchmark::State& state, CurveOperation operation, auto const& build,
                          auto const& points, auto const& directions) {
  CurveExec const exec;
  auto const shape = build();
  Kokkos::View<double*> const results("results", points.extent(0));
  Workspace<> workspace;
  time_with_warmup(state, [&] {
    switch (operation) {
      case CurveOperation::build: build(); break;
      case CurveOperation::distance: distance(exec, shape, points, {.workspace = &workspace}, results); break;
      case CurveOperation::signed_distance:
        signed_distance(exec, shape, points, {.workspace = &workspace}, results);
        break;
      case CurveOperation::first_hit:
        first_hit(exec, shape, Rays{points, directions}, {.workspace = &workspace}, results);
        break;
    }
    exec.fence();
  });
}

void run_curve_benchmark(benchmark::State& state, CurveOperation operation, int segment_count,
                         bool is_extruded) {
  CurveExec const exec;
  CurveWorkload const input(segment_count);
  auto const points = io::to_view(exec, input.points), directions = io::to_view(exec, input.directions);
  if (is_extruded)
    return time_curve_operation(state, operation, [&] { return input.extrude(); }, points, directions);
  auto const vertices = io::to_view(exec, input.vertices);
  auto const indices = io::to_view(exec, input.indices);
  Kokkos::View<int* [2], Kokkos::LayoutRight> const segments(indices.data(), segment_count);
  time_curve_operation(
      state, operation, [&] { return Curve(exec, get_planar_columns(vertices), segments); },
      get_planar_columns(points), get_planar_columns(directions));
}

bool const are_curves_registered = [] {
  for (auto const& named :
       {std::pair("build", CurveOperation::build), std::pair("distance", CurveOperation::distance),
        std::pair("signed_distance", CurveOperation::signed_distance),
        std::pair("first_hit", CurveOperation::first_hit)}) {
    for (int const count : {1000, 100000}) {
      for (bool const is_extruded : {false, true}) {
        add_benchmark(
            std::string("curve/") + named.first + (is_extruded ? "/extruded_surface/" : "/geokos/") +
                std::to_string(count),
            [=](benchmark::State& state) { run_curve_benchmark(state, named.second, count, is_extruded); });
      }
    }
  }
  return true;
}();

}  // namespace
}  // namespace geokos::perf
