#pragma once

#include <geokos/shapes/overlap.hpp>
#include <geokos/surface/detail/surface_data.hpp>

namespace geokos::impl {

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Box<double> get_box(Box<T> const& box) {
  return {widen(box.low), widen(box.high)};
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Box<double> get_box(Triangle<T> const& triangle) {
  return make_bounding_box(triangle.a, triangle.b, triangle.c);
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Box<double> get_box(Sphere<T> const& sphere) {
  double const radius = widen(sphere.radius) * (1 + safety_margin);
  return {widen(sphere.center) - radius, widen(sphere.center) + radius};
}

template <Real T>
GEOKOS_OUT_OF_LINE_FUNCTION bool intersects(Box<T> box, Triangle<double> t) {
  return triangle_meets_box(t.a, t.b, t.c, get_box(box));
}

template <Real T>
GEOKOS_OUT_OF_LINE_FUNCTION bool intersects(Triangle<T> other, Triangle<double> t) {
  return triangles_meet(widen(other.a), widen(other.b), widen(other.c), t.a, t.b, t.c);
}

/// By the formula of `distance`.
template <Real T>
GEOKOS_OUT_OF_LINE_FUNCTION bool intersects(Sphere<T> sphere, Triangle<double> t) {
  Vec3d const p = widen(sphere.center);
  if (!is_finite(p)) return false;
  Scale<double> const unit = get_scale(t.a - p, t.b - p, t.c - p);
  double const distance = sqrt(find_closest_on_triangle(p, t.a, t.b, t.c, unit.factor).squared_distance);
  return distance * unit.inverse_factor <= widen(sphere.radius);
}

/// What an overlap search reads. `SurfaceQuery` supplies its own pose, without copying the published data.
struct PosedMesh {
  TriangleBvh<Obb> const& mesh;
  BvhTransform const& to_bvh;
  Pose const& pose;

  KOKKOS_FORCEINLINE_FUNCTION PosedMesh(SurfaceData const& surface, Pose const& body_pose)
      : mesh(surface.mesh), to_bvh(surface.to_bvh), pose(body_pose) {}
  KOKKOS_FORCEINLINE_FUNCTION PosedMesh(SurfaceData const& surface) : PosedMesh(surface, surface.pose) {}
};

KOKKOS_FORCEINLINE_FUNCTION Triangle<double> get_world_triangle(PosedMesh const& surface,
                                                                TriangleIndices corners) {
  auto const get_corner = [&](int vertex) { return surface.pose.to_world(surface.mesh.vertices[vertex]); };
  return {get_corner(corners.x), get_corner(corners.y), get_corner(corners.z)};
}

enum class Visit { next, stop };

/// Calls `visit(triangle)` for each `SortedTriangle` whose AABB overlaps `box`. Returns whether that stopped
/// it.
template <class Visitor>
KOKKOS_FORCEINLINE_FUNCTION bool for_each_candidate(PosedMesh const& surface, Box<double> const& box,
                                                    Visitor const& visit) {
  if (box.is_empty()) return false;
  Box<double> const in_body = surface.pose.to_body(box);
  Box<float> const rounded{surface.to_bvh.round_point(in_body.low), surface.to_bvh.round_point(in_body.high)};
  bool is_stopped = false;
  traverse(
      surface.mesh.aabbs,
      [&](BvhNode<Aabb> const& node) { return !is_stopped && fetch(node).bound.to_box().overlaps(rounded); },
      for_each_item([&](int i) {
        if (!is_stopped && get_rounded_box(surface.mesh.rounded[i]).overlaps(rounded))
          is_stopped = visit(fetch(surface.mesh.triangles[i])) == Visit::stop;
      }));
  return is_stopped;
}

/// Calls `visit(index)` for each triangle that intersects a shape.
template <class Shape, class Visitor>
KOKKOS_FORCEINLINE_FUNCTION void find_overlaps(PosedMesh const& surface, Shape const& shape,
                                               Visitor const& visit) {
  for_each_candidate(surface, get_box(shape), [&](SortedTriangle const& triangle) {
    if (intersects(shape, get_world_triangle(surface, triangle.corners)))
      visit(static_cast<int>(triangle.index));
    return Visit::next;
  });
}

template <class Shape>
KOKKOS_INLINE_FUNCTION bool has_overlap(PosedMesh const& surface, Shape const& shape) {
  return for_each_candidate(surface, get_box(shape), [&](SortedTriangle const& triangle) {
    return intersects(shape, get_world_triangle(surface, triangle.corners)) ? Visit::stop : Visit::next;
  });
}

}  // namespace geokos::impl
