#pragma once

#include <geokos/math/vec3.hpp>

namespace geokos::impl {

/// The vertex indices of a triangle.
using TriangleIndices = Vec3<int>;

/// A directed edge between two vertices.
struct Edge {
  int from, to;

  KOKKOS_FORCEINLINE_FUNCTION friend bool operator==(Edge a, Edge b) {
    return a.from == b.from && a.to == b.to;
  }
  friend bool operator<(Edge a, Edge b) { return a.from != b.from ? a.from < b.from : a.to < b.to; }
};

/// The edge that starts at one corner of a triangle.
KOKKOS_FORCEINLINE_FUNCTION Edge get_edge(TriangleIndices const& triangle, int corner) {
  return {triangle[corner], triangle[corner == 2 ? 0 : corner + 1]};
}

/// A triangle with a repeated vertex index bounds nothing, and topology ignores it.
KOKKOS_FORCEINLINE_FUNCTION bool is_collapsed(TriangleIndices const& triangle) {
  return triangle.x == triangle.y || triangle.y == triangle.z || triangle.z == triangle.x;
}

}  // namespace geokos::impl
