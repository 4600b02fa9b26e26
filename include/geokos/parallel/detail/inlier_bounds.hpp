#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <geokos/core/detail/arena.hpp>
#include <geokos/core/detail/copy.hpp>
#include <geokos/shapes/box.hpp>

// A few points may lie far from the rest, such as inactive particles that a solver has moved to 1e30. Those
// outliers must not set the scale at which the others are sorted and searched.

namespace geokos::impl {

/// The index of sample i among `count` items. Steps of the golden ratio alias with no period of the indexing.
KOKKOS_FORCEINLINE_FUNCTION int get_sample_index(int i, int count) {
  return static_cast<int>(std::uint64_t{static_cast<unsigned>(i) * 0x9e3779b9U} * unsigned(count) >> 32);
}

/// A cube that contains about three quarters of the distinct points of a set.
struct InlierBounds {
  static constexpr int max_samples = 256;

  Vec3d center;
  double radius;

  /// Maps any point into `get_compressed_box()`: about linearly within the cube, and logarithmically beyond.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d compress(Vec3d p) const {
    auto const compress_axis = [&](double offset) {
      // The bits of a positive double are a piecewise linear approximation of its logarithm.
      auto const bits = bit_cast<std::int64_t>(min(1 + abs(offset) / radius, 0x1p64));
      return std::copysign(0x1p-52 * static_cast<double>(bits - bit_cast<std::int64_t>(1.0)), offset);
    };
    return {compress_axis(p.x - center.x), compress_axis(p.y - center.y), compress_axis(p.z - center.z)};
  }

  static Box<double> get_compressed_box() { return {Vec3d::filled(-64), Vec3d::filled(64)}; }
};

inline std::optional<InlierBounds> fit_inlier_bounds(std::vector<Vec3d> points) {
  std::erase_if(points, [](Vec3d p) { return !is_finite(p); });
  std::sort(points.begin(), points.end(), LexicographicLess{});
  points.erase(std::unique(points.begin(), points.end()), points.end());
  if (points.size() < 2) return std::nullopt;
  std::vector<double> keys(points.size());
  auto const find_quartile = [&](int quartile, auto const& get_key) {
    std::transform(points.begin(), points.end(), keys.begin(), get_key);
    auto const nth = keys.begin() + std::ssize(keys) * quartile / 4;
    std::nth_element(keys.begin(), nth, keys.end());
    return *nth;
  };
  Vec3d center;
  for (int axis = 0; axis < 3; ++axis) center[axis] = find_quartile(2, [&](Vec3d p) { return p[axis]; });
  return InlierBounds{center, find_quartile(3, [&](Vec3d p) { return max_norm(p - center); })};
}

/// The inlier bounds of the points in `box`, if outliers make `box` over `ratio` times as large. It fences
/// `exec`. `samples` is scratch for `min(count, max_samples)` points.
template <ExecutionSpace Exec, class GetPoint>
GEOKOS_LAUNCHER std::optional<InlierBounds> find_inlier_bounds(Exec const& exec, int count,
                                                               GetPoint const& get_point,
                                                               Box<double> const& box, double ratio,
                                                               ArrayView<Vec3d> samples) {
  int const sample_count = samples.extent_int(0);
  Kokkos::parallel_for(
      "geokos::sample_inliers", make_range(exec, sample_count), KOKKOS_LAMBDA(int i) {
        samples(i) = get_point(sample_count == count ? i : get_sample_index(i, count));
      });
  auto const inliers = fit_inlier_bounds(copy_to_host(exec, samples));
  return inliers && max_norm(box.extent()) > ratio * inliers->radius ? inliers : std::nullopt;
}

}  // namespace geokos::impl
