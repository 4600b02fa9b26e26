#pragma once

#include <Kokkos_Swap.hpp>

#include <geokos/bvh/detail/error_bounds.hpp>
#include <geokos/shapes/overlap.hpp>
#include <geokos/topology/detail/triangle_indices.hpp>

// Tests in double between two triangles of one welded surface, apart from the vertices that they share.

namespace geokos::impl {

/// The corners of two triangles. The first `shared_count` of each are the shared vertices.
struct AlignedTriangles {
  Triangle<double> first, second;
  int shared_count;
};

KOKKOS_FORCEINLINE_FUNCTION AlignedTriangles align_triangles(Vec3d const* vertices, TriangleIndices first,
                                                             TriangleIndices second) {
  int shared_count = 0;
  for (int i = 0; i < 3; ++i) {
    for (int j = shared_count; j < 3; ++j) {
      if (first[i] != second[j]) continue;
      Kokkos::kokkos_swap(first[i], first[shared_count]);
      Kokkos::kokkos_swap(second[j], second[shared_count]);
      ++shared_count;
      break;
    }
  }
  return {{vertices[first.x], vertices[first.y], vertices[first.z]},
          {vertices[second.x], vertices[second.y], vertices[second.z]},
          shared_count};
}

/// Whether an axis separates two triangles by more than `gap`. They may be degenerate, and their coordinates
/// are near 1. The axes include all that the separating-axis theorem needs.
GEOKOS_OUT_OF_LINE_FUNCTION inline bool are_separated(Triangle<double> const& s, Triangle<double> const& t,
                                                      double gap) {
  auto const separates = [&](Vec3d axis) GEOKOS_INLINE_LAMBDA {
    double const a = dot(axis, s.a), b = dot(axis, s.b), c = dot(axis, s.c);
    double const p = dot(axis, t.a), q = dot(axis, t.b), r = dot(axis, t.c);
    double const distance = max(min(min(a, b), c) - max(max(p, q), r), min(min(p, q), r) - max(max(a, b), c));
    return distance > 0 && square(distance) > square(gap) * squared_norm(axis) + min_normal<double>;
  };
  Vec3d const edges[] = {s.b - s.a, s.c - s.b, s.a - s.c, t.b - t.a, t.c - t.b, t.a - t.c};
  Vec3d const normals[] = {cross(edges[0], edges[1]), cross(edges[3], edges[4])};
  if (separates(normals[0]) || separates(normals[1])) return true;
  for (Vec3d const& edge : edges) {
    if (separates(cross(edge, normals[0])) || separates(cross(edge, normals[1])) || separates(edge))
      return true;
  }
  for (int i = 0; i < 9; ++i) {
    if (separates(cross(edges[i / 3], edges[3 + i % 3]))) return true;
  }
  return false;
}

/// Whether the tips of two triangles on `edge` may be on the same side of it, with one within `gap` of the
/// other's plane. The edge starts at the origin, and the coordinates are near 1.
KOKKOS_FORCEINLINE_FUNCTION bool may_be_folded(Vec3d edge, Vec3d first_tip, Vec3d second_tip, double gap) {
  Vec3d const first = cross(edge, first_tip), second = cross(edge, second_tip);
  double const normal_error = separation_error * max_norm(edge) + sqrt(min_normal<double>);
  double const max_area = sqrt(max(squared_norm(first), squared_norm(second))) + normal_error;
  bool const is_obtuse = dot(first, second) < -normal_error * max_area;
  return !is_obtuse && !(abs(dot(first, second_tip)) > gap * max_area + normal_error);
}

/// True if the triangles come within `tolerance` of each other, as `find_contacts` defines it. It may also be
/// true at a small multiple of that distance.
GEOKOS_OUT_OF_LINE_FUNCTION inline bool may_touch(AlignedTriangles const& pair, double tolerance) {
  auto const& [s, t, shared_count] = pair;
  if (shared_count == 3) return true;
  double const factor = get_scale(s.b - s.a, s.c - s.a, t.a - s.a, t.b - s.a, t.c - s.a).factor;
  Vec3d const a{}, b = (s.b - s.a) * factor, c = (s.c - s.a) * factor;
  Vec3d const p = (t.a - s.a) * factor, q = (t.b - s.a) * factor, r = (t.c - s.a) * factor;
  if (!are_finite(b, c, p, q, r)) return true;
  double const gap = tolerance * factor + separation_error;
  if (shared_count == 2) return may_be_folded(b, c, r, gap);
  if (shared_count == 0) return !are_separated({a, b, c}, {p, q, r}, gap);
  return !are_separated({b, c, c}, {p, q, r}, gap) || !are_separated({q, r, r}, {a, b, c}, gap);
}

/// Whether the triangles intersect in more than the vertices and the edge that they share. It is exact.
GEOKOS_OUT_OF_LINE_FUNCTION inline bool intersect_properly(AlignedTriangles const& pair) {
  Vec3d const a = pair.first.a, b = pair.first.b, c = pair.first.c;
  Vec3d const p = pair.second.a, q = pair.second.b, r = pair.second.c;
  int const shared_count = pair.shared_count;
  if (shared_count == 0) return triangles_meet(a, b, c, p, q, r);
  bool is_proper =
      shared_count == 3 ||
      (shared_count == 1 && (segment_meets_triangle(b, c, p, q, r) || segment_meets_triangle(q, r, a, b, c)));
  if (shared_count == 2 && orient3d(a, b, c, r) == 0) {
    for (int axis = 0; axis < 3; ++axis) {
      auto const get_side = [&](Vec3d tip) {
        return orient2d(drop_axis(a, axis), drop_axis(b, axis), drop_axis(tip, axis));
      };
      is_proper |= get_side(c) * get_side(r) > 0;
    }
  }
  return is_proper && !is_collinear(a, b, c) && !is_collinear(p, q, r);
}

}  // namespace geokos::impl
