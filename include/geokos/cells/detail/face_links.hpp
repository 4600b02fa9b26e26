#pragma once

#include <geokos/math/transform.hpp>

namespace geokos::impl {

/// Joins a face that has no neighbor to one that overlaps it, at a non-conforming interface.
struct FaceLink {
  int cell;
  int face;
  int other_cell;
  int other_face;
  bool is_split;  ///< whether the interface is a quadrilateral against the two triangles of its own nodes
};

/// A trace that leaves through a face tagged `tag` enters through one tagged `other_tag`.
struct PeriodicLink {
  int tag;
  int other_tag;
  RigidTransform<double> transform;
};

/// The links of one face.
struct FaceLinkRange {
  FaceLink const* first = nullptr;
  int count = 0;

  KOKKOS_FORCEINLINE_FUNCTION bool is_split() const { return count > 0 && first->is_split; }
};

/// The kernel-side view of the faces that a trace passes although they have no neighbor.
struct FaceLinks {
  FaceLink const* links = nullptr;  ///< sorted by cell and then face
  PeriodicLink const* periodic_links = nullptr;
  int link_count = 0;
  int periodic_link_count = 0;
  bool has_split_faces = false;

  KOKKOS_INLINE_FUNCTION FaceLinkRange find_links(int cell, int face) const {
    int low = 0;
    int high = link_count;
    while (low < high) {
      int const middle = low + (high - low) / 2;
      if (links[middle].cell < cell || (links[middle].cell == cell && links[middle].face < face)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    while (high < link_count && links[high].cell == cell && links[high].face == face) ++high;
    return {links + low, high - low};
  }

  /// Null if `tag` is not periodic.
  KOKKOS_INLINE_FUNCTION PeriodicLink const* find_periodic_link(int tag) const {
    for (int i = 0; i < periodic_link_count; ++i) {
      if (periodic_links[i].tag == tag) return periodic_links + i;
    }
    return nullptr;
  }
};

}  // namespace geokos::impl
