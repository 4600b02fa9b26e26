#pragma once

#include <geokos/math/vec3.hpp>

namespace geokos {

/// A closed, axis-aligned bounding box (AABB). The default is empty.
template <Real T>
struct Box {
  Vec3<T> low = Vec3<T>::filled(impl::infinity<T>);
  Vec3<T> high = Vec3<T>::filled(-impl::infinity<T>);

  /// Expands to contain `p`. A NaN component is ignored.
  KOKKOS_FORCEINLINE_FUNCTION constexpr void include(Vec3<T> p) {
    low = component_min(p, low);
    high = component_max(p, high);
  }

  KOKKOS_FORCEINLINE_FUNCTION constexpr void include(Box const& other) {
    low = component_min(other.low, low);
    high = component_max(other.high, high);
  }

  KOKKOS_FORCEINLINE_FUNCTION constexpr bool contains(Vec3<T> p) const {
    return low.x <= p.x && p.x <= high.x && low.y <= p.y && p.y <= high.y && low.z <= p.z && p.z <= high.z;
  }

  /// Whether two boxes that are not empty intersect.
  KOKKOS_FORCEINLINE_FUNCTION constexpr bool overlaps(Box const& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y &&
           low.z <= other.high.z && other.low.z <= high.z;
  }

  KOKKOS_FORCEINLINE_FUNCTION constexpr bool is_empty() const {
    return !(low.x <= high.x && low.y <= high.y && low.z <= high.z);
  }

  KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<T> center() const { return low / 2 + high / 2; }
  KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<T> extent() const { return high - low; }
};

/// The point of a non-empty box that is nearest to p. Exact.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<T> closest_point_in_box(Vec3<T> p, Box<T> const& box) {
  return component_min(box.high, component_max(box.low, p));
}

namespace impl {

/// The AABB of the points, in at least double precision.
template <Real T, class... More>
KOKKOS_FORCEINLINE_FUNCTION constexpr Box<AtLeastDouble<T>> make_bounding_box(Vec3<T> first, More... more) {
  Box<AtLeastDouble<T>> box{widen(first), widen(first)};
  (box.include(widen(more)), ...);
  return box;
}

}  // namespace impl
}  // namespace geokos
