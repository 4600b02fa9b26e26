#pragma once

#include <algorithm>
#include <vector>

#include <geokos/shapes/box.hpp>

namespace geokos::impl {

/// A k-d tree in double on the host, for searches whose radius is a few ulps, which the float BVH cannot
/// resolve.
class PointTree {
 public:
  struct Item {
    Vec3d point;
    int index;
  };

  explicit PointTree(std::vector<Item> items) : items_(std::move(items)), boxes_(items_.size()) {
    build(0, items_.size());
  }

  /// Calls `visit(item)` for each item for which `test(box)` accepts every box around it.
  template <class Test, class Visit>
  void for_each(Test const& test, Visit const& visit) const {
    search(0, items_.size(), test, visit);
  }

  /// Calls `visit(item)` for each item within `radius` of a segment, and for some others.
  template <class Visit>
  void for_each_near(Vec3d from, Vec3d to, double radius, Visit const& visit) const {
    Vec3d const midpoint = from + (to - from) / 2;
    Vec3d const half = (to - from) / 2;
    Vec3d const length = component_abs(half);
    auto const test = [&](Box<double> const& box) {  // by separating axes
      Vec3d const offset = box.center() - midpoint;
      Vec3d const size = box.extent() / 2 + 2 * radius;
      Vec3d const gap = component_abs(offset) - size - length;
      Vec3d const normal = component_abs(cross(offset, half));
      return max(max(gap.x, gap.y), gap.z) <= 0 && normal.x <= size.y * length.z + size.z * length.y &&
             normal.y <= size.z * length.x + size.x * length.z &&
             normal.z <= size.x * length.y + size.y * length.x;
    };
    for_each(test, visit);
  }

 private:
  /// The node of a range is its median item.
  void build(std::size_t begin, std::size_t end) {
    if (begin == end) return;
    std::size_t const median = begin + (end - begin) / 2;
    for (std::size_t i = begin; i < end; ++i) boxes_[median].include(items_[i].point);
    int const axis = find_largest_axis(boxes_[median].extent());
    std::nth_element(items_.data() + begin, items_.data() + median, items_.data() + end,
                     [axis](Item const& a, Item const& b) { return a.point[axis] < b.point[axis]; });
    build(begin, median);
    build(median + 1, end);
  }

  template <class Test, class Visit>
  void search(std::size_t begin, std::size_t end, Test const& test, Visit const& visit) const {
    std::size_t const median = begin + (end - begin) / 2;
    if (begin == end || !test(boxes_[median])) return;
    visit(items_[median]);
    search(begin, median, test, visit);
    search(median + 1, end, test, visit);
  }

  std::vector<Item> items_;
  std::vector<Box<double>> boxes_;
};

}  // namespace geokos::impl
