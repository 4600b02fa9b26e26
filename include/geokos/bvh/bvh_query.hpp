#pragma once

#include <geokos/bvh/detail/box_traversal.hpp>

namespace geokos {

/// Runs one query at a time, inside a kernel. It is the trivially copyable handle that `Bvh::query()`
/// returns, valid until that BVH is destroyed. It sees each update. A point or a ray that is not finite finds
/// nothing.
class BvhQuery {
 public:
  explicit BvhQuery(impl::Published<impl::BoxData> boxes) : boxes_(boxes) {}

  /// Calls `visit(index)` for each box that intersects or touches `box`, in no particular order.
  template <Real T, class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_overlap(Box<T> const& box, Visit const& visit) const {
    impl::PerLane<impl::OneLane, Box<double>> const boxes{
        Box<double>{impl::widen(box.low), impl::widen(box.high)}};
    impl::find_overlapping_boxes(impl::OneLane{}, boxes_.get(), boxes, 1,
                                 [&](int, int index) { visit(index); });
  }

  /// Calls `visit(NearBox)` for each box within `max_distance` of p. Nearer subtrees come first.
  template <Real T, class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_near_box(Vec3<T> p, Visit const& visit,
                                                double max_distance = impl::infinity<double>) const {
    impl::find_near_boxes(boxes_.get(), impl::make_packet(impl::widen(p)), max_distance,
                          [&](int, NearBox const& box) { visit(box); });
  }

  /// Calls `visit(HitBox)` for each box that a `Ray` or a `Segment` meets within `range`. Nearer subtrees
  /// come first.
  template <class Path, class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_hit_box(Path const& path, Visit const& visit,
                                               HitRange range = {}) const {
    impl::PerLane<impl::OneLane, impl::RaySegment> rays{impl::make_ray_segment(path, range)};
    impl::find_hit_boxes(impl::OneLane{}, boxes_.get(), rays, 1, [&](int, HitBox const& box) { visit(box); });
  }

 private:
  impl::Published<impl::BoxData> boxes_;
};

}  // namespace geokos
