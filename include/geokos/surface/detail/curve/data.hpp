#pragma once

#include <geokos/bvh/detail/obb.hpp>
#include <geokos/math/orientation.hpp>
#include <geokos/surface/detail/triangle_bvh.hpp>
#include <geokos/surface/detail/triangle_tags.hpp>
#include <geokos/surface/surface_options.hpp>

// A curve lies in the plane z = 0, and each of its segments (a, b) is indexed as the degenerate triangle
// (a, b, b). So it shares the BVH and the nearest search of a surface.

namespace geokos::impl::planar {

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3d lift(Vec2<T> p) {
  return {widen(p.x), widen(p.y), 0};
}

template <Real T = double>
KOKKOS_FORCEINLINE_FUNCTION Vec2<T> drop_z(Vec3d p) {
  return {T(p.x), T(p.y)};
}

/// A directed segment, or the line through it.
struct Line {
  Vec3d start, end;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_direction() const { return end - start; }
  KOKKOS_FORCEINLINE_FUNCTION Line reverse() const { return {end, start}; }

  KOKKOS_FORCEINLINE_FUNCTION Box<double> get_box() const {
    return {component_min(start, end), component_max(start, end)};
  }

  /// The unit normal to the right.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_normal() const {
    return normalized(Vec3d{end.y - start.y, start.x - end.x, 0});
  }

  friend bool operator==(Line const&, Line const&) = default;
};

/// +1 if p is to the left of `line`, -1 if it is to the right, and 0 if it is on it. It is exact.
KOKKOS_FORCEINLINE_FUNCTION int orient(Line const& line, Vec3d p) {
  return orient2d(drop_z(line.start), drop_z(line.end), drop_z(p));
}

/// An input segment, or a part of one.
struct CurveEdge {
  Line support;  ///< the exact line that contains it
  int segment;   ///< the index in the input, or -1 for a cap
  int weight;    ///< the winding number to the left of `support`, less that to its right
};

/// A BVH over edges.
struct EdgeBvh {
  TriangleBvh<Obb> mesh;
  CurveEdge const* edges = nullptr;
  int count = 0;

  KOKKOS_FORCEINLINE_FUNCTION CurveEdge const& get_edge(int sorted_index) const {
    return edges[mesh.triangles[sorted_index].index];
  }

  /// The ends of an edge. One at which two segments cross is rounded up.
  KOKKOS_FORCEINLINE_FUNCTION Line get_ends(int sorted_index) const {
    TriangleIndices const corners = mesh.triangles[sorted_index].corners;
    return {mesh.vertices[corners.x], mesh.vertices[corners.y]};
  }
};

/// A vertex of an open curve at which `excess` more segments end than start.
struct CurveEnd {
  Vec3d position;
  int excess;
};

/// The kernel-side view of a curve of any scalar type. `CurveStorage` owns the memory.
struct CurveData {
  EdgeBvh segments;
  EdgeBvh boundary;  ///< what signed queries measure to
  EdgeBvh caps;      ///< the rest of the region's boundary
  BvhTransform to_bvh;
  Box<double> box;
  CurveEnd const* ends = nullptr;
  int end_count = 0;
  TriangleTags tags;
  InsideRule inside_rule = InsideRule::solid;
};

}  // namespace geokos::impl::planar
