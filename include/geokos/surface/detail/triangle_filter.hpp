#pragma once

#include <geokos/surface/detail/triangle_bvh.hpp>
#include <geokos/surface/detail/triangle_tags.hpp>
#include <geokos/surface/hit_filter.hpp>

// The ray searches are templates on one of these two types, so an unfiltered search has no code for filters.

namespace geokos::impl {

struct NoFilter {
  static constexpr bool has_facing = false;

  KOKKOS_FORCEINLINE_FUNCTION static bool accepts_triangle(SortedTriangles const&, int) { return true; }
  KOKKOS_FORCEINLINE_FUNCTION static bool accepts_facing(int) { return true; }
  KOKKOS_FORCEINLINE_FUNCTION static NoFilter drop_facing() { return {}; }
};

/// A `HitFilter` with the tags of a surface.
template <class Tags, bool HasFacing = true>
struct TriangleFilter {
  static constexpr bool has_facing = HasFacing;

  TriangleTags tags;
  Tags is_selected;
  int facing;  ///< -1, +1, or 0 for both

  KOKKOS_FORCEINLINE_FUNCTION bool accepts_triangle([[maybe_unused]] SortedTriangles const& mesh,
                                                    [[maybe_unused]] int sorted_index) const {
    if constexpr (std::same_as<Tags, AllTags>) {
      return true;
    } else {
      return is_selected(tags(static_cast<int>(mesh.triangles[sorted_index].index)).tag);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION bool accepts_facing(int hit_facing) const {
    return facing == 0 || facing * hit_facing > 0;
  }

  /// The filter that selects the same tags, and both facings.
  KOKKOS_FORCEINLINE_FUNCTION TriangleFilter<Tags, false> drop_facing() const {
    return {tags, is_selected, 0};
  }
};

KOKKOS_FORCEINLINE_FUNCTION NoFilter bind_filter(NoFilter, TriangleTags) {
  return {};
}

template <class Tags>
KOKKOS_FORCEINLINE_FUNCTION TriangleFilter<Tags> bind_filter(HitFilter<Tags> const& filter,
                                                             TriangleTags tags) {
  return {tags, filter.tags, static_cast<int>(filter.facing)};
}

}  // namespace geokos::impl
