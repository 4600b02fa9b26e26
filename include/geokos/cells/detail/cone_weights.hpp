#pragma once

#include <geokos/cells/detail/cell_arrays.hpp>
#include <geokos/cells/location.hpp>
#include <geokos/shapes/closest_on_triangle.hpp>
#include <geokos/shapes/detail/cell_probe.hpp>

// Interpolation in a cell that has no reference shape. Its reference coordinates map its AABB to the unit
// cube. The cell is covered by the cones from an apex to its boundary triangles, even if it is concave,
// because the ray from the apex through an inner point must leave the cell. The apex is the mean of a few
// anchor nodes, so the barycentric weights of a cone are weights of at most 8 nodes.

namespace geokos::impl {

/// The reference coordinates of p in a cell with this AABB. They are 0 along an axis of zero extent.
KOKKOS_FORCEINLINE_FUNCTION Vec3d to_box_coordinates(Box<double> const& box, Vec3d p) {
  return (p - box.low) / component_max(box.extent(), Vec3d::filled(min_normal<double>));
}

/// Selects, among the cones that contain a target, the one whose base the ray from the apex hits first.
class ConeSearch {
 public:
  KOKKOS_FORCEINLINE_FUNCTION ConeSearch(Vec3d apex, Vec3d target) : apex_(apex), target_(target - apex) {}

  /// The base has the corners a, b and c, in reference coordinates.
  KOKKOS_INLINE_FUNCTION void add_cone(SmallFace<3> const& base, Vec3d a, Vec3d b, Vec3d c) {
    constexpr double tolerance = 0x1p-40;
    a -= apex_;
    b -= apex_;
    c -= apex_;
    // The weights of b and c have opposite signs for most cones.
    Vec3d const normal = cross(target_, a);
    if (dot(normal, b) * dot(normal, c) > tolerance) return;
    CramerSolver<double> const solve(a, b, c);
    Vec3d weights = solve(target_);
    double const error = 16 * roundoff<double> * get_box_volume(a, b, c) / abs(solve.determinant);
    double const sum = weights.x + weights.y + weights.z;
    double const violation = max(error - min(min(weights.x, weights.y), min(weights.z, 1 - sum)), tolerance);
    if (!is_finite(sum) || !(violation < violation_ || (violation == violation_ && sum > sum_))) return;
    weights += solve(target_ - (weights.x * a + weights.y * b + weights.z * c));
    violation_ = violation;
    sum_ = sum;
    base_ = base;
    weights_ = weights;
  }

  /// Whether all cones near the target are degenerate, as in a flat cell.
  KOKKOS_FORCEINLINE_FUNCTION bool needs_projection() const { return !(violation_ < 0x1p-6); }

  /// Keeps the base that is closest to the target.
  GEOKOS_OUT_OF_LINE_FUNCTION void add_projection(SmallFace<3> const& base, Vec3d a, Vec3d b, Vec3d c) {
    auto const closest = find_closest_on_triangle(target_ + apex_, a, b, c, 1.0);
    if (closest.squared_distance >= squared_distance_) return;
    squared_distance_ = closest.squared_distance;
    base_ = base;
    weights_ = {closest.barycentric[0], closest.barycentric[1], closest.barycentric[2]};
  }

  KOKKOS_FORCEINLINE_FUNCTION SmallFace<3> get_base() const { return base_; }
  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_base_weights() const { return weights_; }

 private:
  Vec3d apex_;
  Vec3d target_;
  SmallFace<3> base_{};
  Vec3d weights_ = Vec3d::filled(not_a_number<double>);
  double violation_ = infinity<double>;
  double sum_ = 0;
  double squared_distance_ = infinity<double>;
};

/// Adds the weights of a cone to `result`, which lists the anchors with weights of 0. They are all nodes of
/// the cell, or leave capacity for those of a base. `for_each_base(apex, visit)` calls `visit(base, a, b,
/// c)`.
template <class ForEachBase>
KOKKOS_FORCEINLINE_FUNCTION void get_cone_weights(CellArrays const& cells, Box<double> const& box, Vec3d at,
                                                  ForEachBase const& for_each_base,
                                                  NodeWeights<double>& result) {
  Vec3d apex{};
  for (int k = 0; k < result.count; ++k) apex += to_box_coordinates(box, cells.get_position(result.nodes[k]));
  apex = apex / result.count;
  ConeSearch search(apex, at);
  for_each_base(apex,
                [&](SmallFace<3> const& base, Vec3d a, Vec3d b, Vec3d c) { search.add_cone(base, a, b, c); });
  if (search.needs_projection()) {
    for_each_base(apex, [&](SmallFace<3> const& base, Vec3d a, Vec3d b, Vec3d c) {
      search.add_projection(base, a, b, c);
    });
  }
  Vec3d const weights = search.get_base_weights();
  for (int k = 0; k < result.count; ++k)
    result.weights[k] = (1 - weights.x - weights.y - weights.z) / result.count;
  for (int corner = 0; corner < 3 && is_finite(weights); ++corner) {
    int const node = search.get_base()[corner];
    int k = 0;
    while (k < result.count && result.nodes[k] != node) ++k;
    if (k == result.count) result.nodes[result.count++] = node;
    result.weights[k] += weights[corner];
  }
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION NodeWeights<T> round_weights(NodeWeights<double> const& input) {
  NodeWeights<T> result;
  result.count = input.count;
  GEOKOS_UNROLL
  for (int k = 0; k < 8; ++k) {
    result.nodes[k] = input.nodes[k];
    result.weights[k] = static_cast<T>(input.weights[k]);
  }
  return result;
}

}  // namespace geokos::impl
