#pragma once

#include <geokos/bvh/detail/bvh.hpp>
#include <geokos/bvh/detail/bvh_transform.hpp>
#include <geokos/core/periodic_box.hpp>

namespace geokos::impl {

/// A point at its sorted index, in BVH space. A duplicate of the previous point is hidden at infinity, and is
/// reached from that one, so that a search for a few neighbors never scans all the duplicates.
struct alignas(16) SortedPoint {
  Vec3f rounded;  ///< clamped to `max_coordinate`, as queries are, which can only shorten a distance
  int index;      ///< in the input

  KOKKOS_FORCEINLINE_FUNCTION bool is_duplicate() const { return rounded.x == infinity<float>; }
};

/// The kernel-side view of a cloud of any scalar type. `CloudStorage` owns the memory.
struct CloudData {
  Bvh<Aabb> bvh;
  SortedPoint* points = nullptr;  ///< and a sentinel, which is not a duplicate
  Vec3d* positions = nullptr;
  int count = 0;
  BvhTransform to_bvh;
  PeriodicBox periodic;
};

}  // namespace geokos::impl
