#include <geokos/io/to_view.hpp>
#include <geokos/precompiled.hpp>
#include <geokos/surface/curve_distance.hpp>
#include <geokos/surface/distance.hpp>

#include "distance_field.hpp"

namespace geokos::cli {
namespace {

/// The coordinates of `grid` along `axis`. A subrange gives bit-identical points, unlike a shifted origin.
std::vector<double> get_coordinates(RegularGrid<double> const& grid, int axis) {
  std::vector<double> coordinates(static_cast<std::size_t>(grid.counts[axis]));
  for (int i = 0; i < grid.counts[axis]; ++i) coordinates[i] = grid(i, i, i)[axis];
  return coordinates;
}

/// `Shape` is a `Surface` or a `Curve`. `columns` selects the coordinates of a point that it takes.
template <class Shape, class Columns>
DistanceField compute_field(Shape const& shape, Columns columns, Queries const& queries, Sign sign,
                            Progress& progress) {
  Kokkos::DefaultExecutionSpace const exec;
  DistanceField field;
  auto const compute = [&](auto const& points, auto const& distances) {
    exec.fence();
    Kokkos::Timer const timer;
    if (sign == Sign::with_sign) {
      signed_distance(exec, shape, points, distances);
    } else {
      distance(exec, shape, points, distances);
    }
    exec.fence();
    field.query_seconds += timer.seconds();
  };
  Kokkos::View<double*> values;
  if (auto const* const grid = std::get_if<RegularGrid<double>>(&queries)) {
    auto const counts = vec3_cast<std::size_t>(grid->counts);
    values = Kokkos::View<double*>("distances", counts.x * counts.y * counts.z);
    int const outer_axis = counts.z > 1 ? 2 : 1;
    std::size_t const layer = values.size() / counts[outer_axis];
    StretchedGrid const full_grid{io::to_view(exec, get_coordinates(*grid, 0)),
                                  io::to_view(exec, get_coordinates(*grid, 1)),
                                  io::to_view(exec, get_coordinates(*grid, 2))};
    progress.run_in_chunks("distances", counts[outer_axis], layer, [&](std::size_t begin, std::size_t end) {
      auto chunk = full_grid;
      auto& range = outer_axis == 2 ? chunk.z : chunk.y;
      range = Kokkos::subview(range, std::pair(begin, end));
      compute(chunk, Kokkos::View<double***, Kokkos::LayoutLeft>(
                         values.data() + begin * layer, chunk.x.size(), chunk.y.size(), chunk.z.size()));
    });
  } else {
    auto const points = io::to_view(exec, std::get<std::vector<Vec3d>>(queries), "points");
    values = Kokkos::View<double*>("distances", points.extent(0));
    progress.run_in_chunks("distances", values.size(), 1, [&](std::size_t begin, std::size_t end) {
      compute(Kokkos::subview(points, std::pair(begin, end), columns),
              Kokkos::subview(values, std::pair(begin, end)));
    });
  }
  field.storage = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, values);
  return field;
}

/// `element` is the member of `Result` that indexes the nearest triangle or segment.
template <class Shape, class Columns, class Result>
DistanceField find_nearest_elements(Shape const& shape, Columns columns, int Result::* element,
                                    std::vector<Vec3d> const& host_points, Progress& progress) {
  // A `Result` is several times larger than the two members that are kept.
  constexpr std::size_t max_batch_size = std::size_t{1} << 21;
  Kokkos::DefaultExecutionSpace const exec;
  auto const points = io::to_view(exec, host_points, "points");
  DistanceField field;
  field.storage = Kokkos::View<double*, Kokkos::HostSpace>("distances", host_points.size());
  field.nearest.resize(host_points.size());
  for (std::size_t begin = 0; begin < host_points.size(); begin += max_batch_size) {
    progress.show("distances", static_cast<int>(100 * begin / host_points.size()));
    std::size_t const end = std::min(begin + max_batch_size, host_points.size());
    Kokkos::View<Result*> const results("closest_points", end - begin);
    Kokkos::Timer const timer;
    closest_point(exec, shape, Kokkos::subview(points, std::pair(begin, end), columns), results);
    exec.fence();
    field.query_seconds += timer.seconds();
    auto const host_results = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, results);
    for (std::size_t i = begin; i < end; ++i) {
      field.storage(i) = host_results(i - begin).distance;
      field.nearest[i] = host_results(i - begin).*element;
    }
  }
  return field;
}

}  // namespace

DistanceField find_nearest(Surface<double> const& surface, std::vector<Vec3d> const& points,
                           Progress& progress) {
  return find_nearest_elements(surface, Kokkos::ALL, &SurfacePoint<double>::triangle, points, progress);
}

DistanceField find_nearest(Curve<double> const& curve, std::vector<Vec3d> const& points, Progress& progress) {
  return find_nearest_elements(curve, std::pair(0, 2), &CurvePoint<double>::segment, points, progress);
}

DistanceField compute_distances(Surface<double> const& surface, Queries const& queries, Sign sign,
                                Progress& progress) {
  return compute_field(surface, Kokkos::ALL, queries, sign, progress);
}

DistanceField compute_distances(Curve<double> const& curve, Queries const& queries, Sign sign,
                                Progress& progress) {
  return compute_field(curve, std::pair(0, 2), queries, sign, progress);
}

}  // namespace geokos::cli
