#pragma once

#include <functional>
#include <vector>

#include <geokos/surface/detail/curve/data.hpp>

namespace geokos::impl::planar {

/// A host function as the callback of a traversal, which is also compiled for the device.
template <class Signature>
struct HostCallback;

template <class Result, class... Arguments>
struct HostCallback<Result(Arguments...)> {
  template <class Function>
  struct Reference {
    Function const* function;

    KOKKOS_FORCEINLINE_FUNCTION Result operator()([[maybe_unused]] Arguments... arguments) const {
      KOKKOS_IF_ON_HOST((return (*function)(arguments...);))
      KOKKOS_IF_ON_DEVICE((Kokkos::abort("geokos: a host callback ran on the device"); return Result();))
    }
  };

  template <class Function>
  static Reference<Function> wrap(Function const& function) {
    return {&function};
  }
};

/// A host copy of the AABB tree over some lines, for the searches of a build.
struct LineIndex {
  std::vector<BvhNode<Aabb>> nodes;
  std::vector<SortedTriangle> items;
  BvhTransform to_bvh;

  /// Calls `visit(index)` for each line that may be within `tolerance` of the segment `line`.
  template <class Visit>
  void for_each_near(Line const& line, double tolerance, Visit const& visit) const {
    Vec3f const low = to_bvh.round_point(line.get_box().low - tolerance);
    Vec3f const high = to_bvh.round_point(line.get_box().high + tolerance);
    Vec3f const start = to_bvh.round_point(line.start);
    Vec3f const normal = vec3_cast<float>(line.get_normal());
    float const margin = to_bvh.round_length_up(2 * tolerance) + get_error_bound(4.0F);
    auto const is_near = [&](BvhNode<Aabb> const& node) {
      Box<float> const box = node.bound.to_box();
      return box.low.x <= high.x && box.low.y <= high.y && low.x <= box.high.x && low.y <= box.high.y &&
             abs(dot(normal, (box.low + box.high) / 2 - start)) <=
                 dot(component_abs(normal), box.extent()) / 2 + margin;
    };
    auto const visit_leaf = [&](int first, int end) {
      for (int i = first; i < end; ++i) visit(static_cast<int>(items[i].index));
    };
    traverse(Bvh<Aabb>{nodes.data()}, HostCallback<bool(BvhNode<Aabb> const&)>::wrap(is_near),
             HostCallback<void(int, int)>::wrap(visit_leaf));
  }

  /// Calls `visit(index, radius)` for the lines in the nodes whose `measure(aabb)`, a length in BVH space,
  /// is at most `radius`. It starts with the nearest, and `visit` may shrink the radius.
  template <class Measure, class Visit>
  void search_nearest(Measure const& measure, Visit const& visit) const {
    float radius = huge_length;
    auto const test_radius = [&](float distance) { return not_greater(distance, radius); };
    auto const visit_leaf = [&](int first, int end) {
      for (int i = first; i < end; ++i) visit(static_cast<int>(items[i].index), radius);
    };
    traverse_nearest_first(
        OneLane{}, Bvh<Aabb>{nodes.data()}, HostCallback<float(Aabb const&)>::wrap(measure),
        HostCallback<Mask(float)>::wrap(test_radius), HostCallback<void(int, int)>::wrap(visit_leaf));
  }
};

/// Builds the index of one or more lines in the box of a curve.
using MakeLineIndex = std::function<LineIndex(std::vector<Line> const&)>;

}  // namespace geokos::impl::planar
