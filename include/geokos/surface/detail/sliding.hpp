#pragma once

#include <geokos/surface/detail/hit_point.hpp>

// A ray slides where it lies in a triangle. It does not hit that triangle.

namespace geokos::impl {

/// Whether the line of a ray slides on each side of a hit point.
struct Sliding {
  bool before = false, after = false;
  bool changes = false;  ///< whether it enters or exits some triangle at the point
};

/// The exact sign of the change of `orient3d(plane, p)` as p moves along `ray`, which intersects the plane.
KOKKOS_INLINE_FUNCTION int get_direction_side(RaySegment const& ray, PlanePoints const& plane) {
  auto const [a, b, c] = plane;
  if (!ray.is_segment) return orient_line(a, ray.target, b, c);
  return clamp(orient3d(a, b, c, ray.target) - orient3d(a, b, c, ray.origin), -1, 1);
}

/// How `ray` slides in one triangle at `point`.
KOKKOS_INLINE_FUNCTION Sliding find_sliding_in_triangle(RaySegment const& ray, HitPoint const& point,
                                                        PlanePoints const& corners) {
  if (orient3d(corners[0], corners[1], corners[2], ray.origin) != 0) return {};
  for (int k = 0; k < 3; ++k) {
    if (ray.get_side(corners[k], corners[(k + 1) % 3]) != 0) return {};
  }
  // With any apex off its plane, the triangle is the base of a tetrahedron, whose other faces clip the ray.
  Vec3d apex{};
  int inside = 0;
  for (int axis = 0; axis < 3 && inside == 0; ++axis) {
    apex = corners[0];
    apex[axis] = apex[axis] == 0 ? 1 : 0;
    inside = orient3d(corners[0], corners[1], apex, corners[2]);
  }
  if (inside == 0) return {};
  bool before = true, after = true;
  for (int k = 0; k < 3; ++k) {
    PlanePoints const face{corners[k], corners[(k + 1) % 3], apex};
    int const side = inside * get_hit_side(ray, point, face);
    if (side < 0) return {};
    int const inward = side == 0 ? inside * get_direction_side(ray, face) : 0;
    before = before && inward <= 0;
    after = after && inward >= 0;
  }
  return {before, after, before != after};
}

/// A box in BVH space that contains `point`.
KOKKOS_INLINE_FUNCTION Box<float> get_hit_box(BvhTransform const& to_bvh, RaySegment const& ray,
                                              HitPoint const& point, HitInterval interval) {
  Box<double> box = make_bounding_box(point.corners[0], point.corners[1], point.corners[2]);
  Vec3d const first = interval.low * ray.get_direction(), last = interval.high * ray.get_direction();
  Vec3d const error = Vec3d::filled(
      8 * roundoff<double> * (max_norm(ray.origin) + max_norm(first) + max_norm(last)) + min_normal<double>);
  if (are_finite(first, last, error)) {
    box = {component_max(box.low, ray.origin + component_min(first, last) - error),
           component_min(box.high, ray.origin + component_max(first, last) + error)};
  }
  return {to_bvh.round_point(box.low), to_bvh.round_point(box.high)};
}

/// How `ray` slides in the triangles that `filter` accepts, at `hit`.
template <class Filter>
GEOKOS_OUT_OF_LINE_FUNCTION Sliding find_sliding(TriangleBvh<Obb> mesh, BvhTransform to_bvh, RaySegment ray,
                                                 HitRef hit, HitInterval interval, Filter filter) {
  HitPoint const point(mesh, hit);
  Box<float> const box = get_hit_box(to_bvh, ray, point, interval);
  Sliding result;
  auto const add_triangle = [&](int candidate) {
    if (!filter.accepts_triangle(mesh, candidate)) return;
    Sliding const sliding = find_sliding_in_triangle(ray, point, mesh.get_oriented(candidate));
    result = {result.before || sliding.before, result.after || sliding.after,
              result.changes || sliding.changes};
  };
  auto const test = [&](BvhNode<Aabb> const& node) { return node.bound.to_box().overlaps(box); };
  traverse(mesh.aabbs, test, for_each_item(add_triangle));
  return result;
}

}  // namespace geokos::impl
