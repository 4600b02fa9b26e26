#pragma once

#include <geokos/surface/detail/ray_search.hpp>

// Exact predicates on the point at which a ray intersects a triangle. That point is never constructed.

namespace geokos::impl {

/// Three points that span a plane. Its positive side is that on which `orient3d` is positive.
using PlanePoints = Kokkos::Array<Vec3d, 3>;

/// Identifies the hit of a ray on one triangle.
struct HitRef {
  int sorted_index;
  Feature feature;
  std::int8_t facing;  ///< for the caller's order of the corners, even if the repair flipped the triangle
};

/// The intersection of a ray with a triangle that it hits.
struct HitPoint {
  PlanePoints corners;  ///< in the caller's order
  Feature feature;
  int facing;

  KOKKOS_FORCEINLINE_FUNCTION HitPoint(PlanePoints const& triangle, Feature hit_feature, int hit_facing)
      : corners(triangle), feature(hit_feature), facing(hit_facing) {}

  KOKKOS_FORCEINLINE_FUNCTION HitPoint(SortedTriangles const& mesh, HitRef hit)
      : feature(hit.feature), facing(hit.facing) {
    auto const [a, b, c] = mesh.triangles[hit.sorted_index].corners;
    corners = {mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]};
  }

  /// Whether corner k belongs to the vertex, edge or face in whose interior the point lies.
  KOKKOS_FORCEINLINE_FUNCTION bool has_corner(int k) const {
    return (static_cast<int>(feature) >> k & 1) != 0;
  }
};

/// The bound is that of `get_filtered_sign`, with the permanent replaced by 6 times the product of the norms.
KOKKOS_FORCEINLINE_FUNCTION HitInterval get_hit_interval(RaySegment const& ray, Vec3d a, Vec3d b, Vec3d c) {
  double const factor = get_scale(b - a, c - a).factor;
  Vec3d const u = (b - a) * factor, v = (c - a) * factor, normal = cross(u, v);
  Vec3d const offset = a - ray.origin, direction = ray.get_direction();
  double const normal_error = 64 * roundoff<double> * max_norm(u) * max_norm(v) + min_normal<double>;
  double const numerator = abs(dot(normal, offset)), denominator = abs(dot(normal, direction));
  double const numerator_error = normal_error * max_norm(offset) + min_normal<double>;
  double const denominator_error = normal_error * max_norm(direction) + min_normal<double>;
  if (!(denominator > denominator_error && numerator + denominator < infinity<double>))
    return {0, infinity<double>};
  return {max(numerator - numerator_error, 0.0) / (denominator + denominator_error),
          (numerator + numerator_error) / (denominator - denominator_error)};
}

/// Adds the determinant with a row (p, 1) for each point of `plane`, and a last row (x, 1) for a point or (x,
/// 0) for a direction. It is expanded along its last column.
GEOKOS_OUT_OF_LINE_FUNCTION inline void add_plane_determinant(PlanePoints const& plane, Vec3d x,
                                                              LastRow last_row, ExactSum<double, 3>& sum) {
  Vec3d const rows[] = {plane[0], plane[1], plane[2], x};
  for (int omitted = 0; omitted < (last_row == LastRow::point ? 4 : 3); ++omitted) {
    auto const get_entry = [&](int row, int axis) {
      return to_dyadic(rows[row + int{row >= omitted}][axis % 3]);
    };
    for (int permutation = 0; permutation < 6; ++permutation) {
      int const first = permutation / 2, step = 1 + permutation % 2;
      auto term = get_entry(0, first) * get_entry(1, first + step) * get_entry(2, first + 2 * step);
      term.negative = term.negative != ((omitted + step) % 2 != 0);
      if (!term.is_zero()) sum.add(term);
    }
  }
}

/// With f and g the affine functions of the hit triangle and of `plane`, the hit point is a multiple of
/// f(target) origin - f(origin) target in homogeneous coordinates. This is the sign of g there, of degree 6.
GEOKOS_OUT_OF_LINE_FUNCTION inline int get_exact_hit_side(RaySegment const& ray, HitPoint const& point,
                                                          PlanePoints const& plane) {
  ExponentRange range;
  for (int k = 0; k < 4; ++k) {
    for (int axis = 0; axis < 3; ++axis) {
      range.include(to_dyadic(k < 3 ? point.corners[k][axis] : ray.origin[axis]));
      range.include(to_dyadic(k < 3 ? plane[k][axis] : ray.target[axis]));
    }
  }
  using Sum = ExactSum<double, 3>;
  Sum f_origin(range), f_target(range), g_origin(range), g_target(range);
  LastRow const target_row = ray.is_segment ? LastRow::point : LastRow::direction;
  add_plane_determinant(point.corners, ray.origin, LastRow::point, f_origin);
  add_plane_determinant(point.corners, ray.target, target_row, f_target);
  add_plane_determinant(plane, ray.origin, LastRow::point, g_origin);
  add_plane_determinant(plane, ray.target, target_row, g_target);
  return point.facing * Sum::compare_products(f_target, g_origin, f_origin, g_target);
}

/// The sides of a plane on which the corners of a hit's feature lie.
struct FeatureSides {
  int lowest = 0, highest = 0;

  KOKKOS_INLINE_FUNCTION FeatureSides(HitPoint const& point, PlanePoints const& plane) {
    for (int k = 0; k < 3; ++k) {
      int const side = point.has_corner(k) ? orient3d(plane[0], plane[1], plane[2], point.corners[k]) : 0;
      lowest = min(lowest, side);
      highest = max(highest, side);
    }
  }

  /// Whether the whole interior of the feature is on one side of the plane, or in it.
  KOKKOS_FORCEINLINE_FUNCTION bool is_uniform() const { return lowest == 0 || highest == 0; }
  KOKKOS_FORCEINLINE_FUNCTION int get_side() const { return lowest + highest; }
};

/// The exact side of `plane` on which `point` lies.
KOKKOS_INLINE_FUNCTION int get_hit_side(RaySegment const& ray, HitPoint const& point,
                                        PlanePoints const& plane) {
  FeatureSides const sides(point, plane);
  return sides.is_uniform() ? sides.get_side() : get_exact_hit_side(ray, point, plane);
}

/// The exact sign of the first hit's t minus the second's.
GEOKOS_OUT_OF_LINE_FUNCTION inline int compare_hits_exactly(SortedTriangles mesh, RaySegment ray,
                                                            HitRef first_hit, HitRef second_hit) {
  HitPoint const first(mesh, first_hit), second(mesh, second_hit);
  if (FeatureSides const sides(second, first.corners); sides.is_uniform())
    return -sides.get_side() * first.facing;
  return get_hit_side(ray, first, second.corners) * second.facing;
}

}  // namespace geokos::impl
