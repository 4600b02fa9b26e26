#pragma once

#include <geokos/parallel/detail/simd.hpp>
#include <geokos/shapes/box.hpp>

namespace geokos::impl {

/// One of the six directions along the coordinate axes.
struct AxisDirection {
  int axis;
  int sign;  ///< +1 or -1

  /// Rotates space so that this direction becomes +z.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d rotate_to_z(Vec3d p) const {
    p = rotate_axes(p, axis);
    return sign > 0 ? p : Vec3d{p.y, p.x, -p.z};
  }
};

/// The axis-aligned bounding box (AABB) of a BVH node. Rounding to float is monotonic, so a point in the
/// exact box of some items rounds into the box of the rounded items: containment needs no error bound.
struct Aabb {
  float sides[2][3];      ///< low, then high; an array, so that a run-time axis is an address offset
  int item_count : 31;    ///< of the subtree
  unsigned is_loose : 1;  ///< whether the node's OBB is much smaller, as around long slanted triangles

  KOKKOS_FORCEINLINE_FUNCTION void set(Box<float> const& box) {
    for (int axis = 0; axis < 3; ++axis) {
      sides[0][axis] = box.low[axis];
      sides[1][axis] = box.high[axis];
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void set(Box<float> const& box, Vec3f obb_extent) {
    auto const get_area = [](Vec3f size) { return size.x * size.y + size.y * size.z + size.z * size.x; };
    is_loose = get_area(box.extent()) > 4 * get_area(obb_extent);
    set(box);
  }

  KOKKOS_FORCEINLINE_FUNCTION Box<float> to_box() const {
    return {{sides[0][0], sides[0][1], sides[0][2]}, {sides[1][0], sides[1][1], sides[1][2]}};
  }

  /// The distance to the box along one axis; negative inside.
  template <class Float>
  KOKKOS_FORCEINLINE_FUNCTION Float get_gap(Float coordinate, int axis) const {
    return lane_max(sides[0][axis] - coordinate, coordinate - sides[1][axis]);
  }

  /// Infinite for an empty box.
  template <class Float>
  KOKKOS_FORCEINLINE_FUNCTION Float squared_distance(Vec3<Float> const& p) const {
    return square(positive_part(get_gap(p.x, 0))) + square(positive_part(get_gap(p.y, 1))) +
           square(positive_part(get_gap(p.z, 2)));
  }
};

/// The largest gap along an axis between `box` and the box of each lane. They intersect unless it is
/// positive.
template <class Float>
KOKKOS_FORCEINLINE_FUNCTION Float get_box_gap(Vec3<Float> const& low, Vec3<Float> const& high,
                                              Box<float> const& box) {
  return lane_max(lane_max(lane_max(box.low.x - high.x, low.x - box.high.x),
                           lane_max(box.low.y - high.y, low.y - box.high.y)),
                  lane_max(box.low.z - high.z, low.z - box.high.z));
}

/// Parallel rays along an axis.
template <class Float>
class AxisRays {
 public:
  KOKKOS_FORCEINLINE_FUNCTION AxisRays(Vec3<Float> const& origins, AxisDirection direction)
      : origins_(rotate_axes(origins, direction.axis)),
        axes_(rotate_axes(Vec3<int>{0, 1, 2}, direction.axis)),
        far_side_(int{direction.sign > 0}),
        sign_(float(direction.sign)) {}

  KOKKOS_FORCEINLINE_FUNCTION Mask intersect(Aabb const& box) const {
    Float const overshoot = (origins_.z - box.sides[far_side_][axes_.z]) * sign_;
    Float const gap = lane_max(box.get_gap(origins_.x, axes_.x), box.get_gap(origins_.y, axes_.y));
    return not_greater(lane_max(gap, overshoot), Float{});
  }

 private:
  Vec3<Float> origins_;
  Vec3<int> axes_;
  int far_side_;
  float sign_;
};

}  // namespace geokos::impl
