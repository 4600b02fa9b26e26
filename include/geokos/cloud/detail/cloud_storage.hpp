#pragma once

#include <geokos/bvh/detail/bvh_storage.hpp>
#include <geokos/cloud/detail/cloud_data.hpp>
#include <geokos/core/detail/published.hpp>
#include <geokos/core/detail/validate_vertices.hpp>

namespace geokos::impl {

template <PointArray Points>
struct WrappedPoints {
  Points points;
  PeriodicBox periodic;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(Index i) const {
    return periodic.wrap(widen(load(points, i)));
  }
};

/// Stores each point at its sorted index. With an empty `permutation`, the order stays as it is.
template <ExecutionSpace Exec, class Points>
GEOKOS_LAUNCHER void store_points(Exec const& exec, Points const& points, ArrayView<int> permutation,
                                  CloudData const& cloud) {
  bool const is_permuted = permutation.size() != 0;
  Kokkos::parallel_for(
      "geokos::PointCloud::store", make_range(exec, cloud.count), KOKKOS_LAMBDA(int i) {
        auto const get_index = [&](int sorted) {
          return is_permuted ? permutation(sorted) : cloud.points[sorted].index;
        };
        if (constexpr int ahead = 32; Tuning::prefetches && i < cloud.count - ahead)
          prefetch_point(points.points, get_index(i + ahead));
        int const index = get_index(i), previous = get_index(max(i - 1, 0));
        Vec3d const p = cloud.positions[i] = points(index);
        bool const is_duplicate = p == points(previous) && index > previous;
        cloud.points[i].rounded =
            is_duplicate ? Vec3f::filled(infinity<float>) : cloud.to_bvh.round_point(p, max_coordinate);
        if (is_permuted) cloud.points[i].index = index;
        if (i == 0) cloud.points[cloud.count] = {};
      });
}

struct PointBox {
  SortedPoint const* points;

  KOKKOS_FORCEINLINE_FUNCTION Box<float> operator()(int sorted_index) const {
    SortedPoint const point = fetch(points[sorted_index]);
    return point.is_duplicate() ? Box<float>{} : Box<float>{point.rounded, point.rounded};
  }
};

/// Builds, updates and owns a `CloudData`.
template <class MemorySpace>
class CloudStorage {
 public:
  CloudData data;
  Published<CloudData> published;

  template <ExecutionSpace Exec, PointArray Points>
  void build(Exec const& exec, Points const& points, PeriodicBox const& periodic) {
    require_valid(periodic);
    data.periodic = periodic;
    data.count = check_limit("PointCloud", "points", count_points("points", points), NodeRef::max_items);
    WrappedPoints<Points> const wrapped{points, periodic};
    auto const summary = validate_vertices(exec, format_label("points", points.label()), data.count, wrapped);
    auto const [sorted, positions, samples, copy] =
        memory_.template allocate_arrays<SortedPoint, Vec3d, Vec3d, CloudData>(
            exec, data.count + 1, data.count, min(data.count, InlierBounds::max_samples), 1);
    published = {copy.data()};
    if (data.count == 0) {
      publish(exec, data, published);
      return exec.fence("geokos::PointCloud::build");
    }
    data.points = sorted.data();
    data.positions = positions.data();
    samples_ = samples;
    rebuild(exec, wrapped, summary.box, choose_transform(exec, wrapped, summary));
  }

  template <ExecutionSpace Exec, PointArray Points>
  void update(Exec const& exec, Points const& points) {
    require_count("points", points, data.count, "the cloud");
    WrappedPoints<Points> const wrapped{points, data.periodic};
    auto const summary = validate_vertices(exec, format_label("points", points.label()), data.count, wrapped);
    if (data.count == 0) return;
    refit(exec, wrapped, choose_transform(exec, wrapped, summary), {});
    if (bvh_.needs_rebuild(exec)) rebuild(exec, wrapped, summary.box, data.to_bvh);
  }

  std::size_t bytes() const { return memory_.bytes() + bvh_.bytes(); }

 private:
  /// Outliers stay outside the unit cube. A period stays far below `max_coordinate`, where they are clamped.
  template <ExecutionSpace Exec, class Points>
  BvhTransform choose_transform(Exec const& exec, Points const& points, PointSummary const& summary) const {
    auto const inliers = find_inlier_bounds(exec, data.count, points, summary.box, outlier_ratio, samples_);
    if (!inliers) return {summary.box, summary.mean};
    double const radius =
        max(inliers->radius, outlier_ratio / max_coordinate * max_norm(data.periodic.periods()));
    return {{inliers->center - radius, inliers->center + radius}, inliers->center};
  }

  /// If it throws, the old BVH remains.
  template <ExecutionSpace Exec, class Points>
  void rebuild(Exec const& exec, Points const& points, Box<double> const& box, BvhTransform to_bvh) {
    Arena<MemorySpace> scratch("geokos::build::sort");
    SpatialOrder const order = sort_spatially(exec, scratch, data.count, box, points, data.count / 256);
    bvh_.build(exec, order, scratch);
    data.bvh = bvh_.get_bvhs().aabbs;
    refit(exec, points, to_bvh, order.items);
    exec.fence("geokos::PointCloud::build");
  }

  template <ExecutionSpace Exec, class Points>
  void refit(Exec const& exec, Points const& points, BvhTransform const& to_bvh, ArrayView<int> permutation) {
    data.to_bvh = to_bvh;
    store_points(exec, points, permutation, data);
    bvh_.refit(exec, to_bvh, PointBox{data.points});
    publish(exec, data, published);
  }

  Arena<MemorySpace> memory_{"geokos::PointCloud::points"};
  ArrayView<Vec3d> samples_;
  BvhStorage<Aabb, MemorySpace> bvh_{"geokos::PointCloud::tree"};
};

}  // namespace geokos::impl
