#pragma once

#include <geokos/shapes/detail/half_space.hpp>
#include <geokos/shapes/detail/triangle_clipper.hpp>

namespace geokos {

/// A planar, convex polygon in fixed storage. The default is empty. `polygon_vector_area` and
/// `polygon_centroid` measure it.
template <Real T, int Capacity>
struct ConvexPolygon {
  Vec3<T> vertices[Capacity];
  int count = 0;

  KOKKOS_FORCEINLINE_FUNCTION constexpr std::size_t size() const { return static_cast<std::size_t>(count); }
  KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<T> const& operator[](std::size_t i) const { return vertices[i]; }
};

namespace impl {

/// Keeps the run of inner vertices around the deepest one, so a polygon that rounding has made concave also
/// gains at most one vertex.
template <Real T, int Capacity, class HalfSpace>
KOKKOS_INLINE_FUNCTION bool clip_polytope(ConvexPolygon<T, Capacity>& polygon, HalfSpace const& half_space) {
  int const count = polygon.count;
  T heights[Capacity]{};
  int first = 0;
  bool has_outer_vertex = false;
  for (int i = 0; i < count; ++i) {
    heights[i] = half_space.get_height(polygon.vertices[i]);
    has_outer_vertex |= heights[i] > half_space.tolerance;
    if (heights[i] < heights[first]) first = i;
  }
  if (!has_outer_vertex) return true;
  if (!(heights[first] < -half_space.tolerance)) {
    polygon.count = 0;
    return true;
  }

  auto const get_previous = [&](int i) { return i == 0 ? count - 1 : i - 1; };
  auto const get_next = [&](int i) { return i + 1 == count ? 0 : i + 1; };
  auto const get_crossing = [&](int inner, int outer) {
    return half_space.snap(interpolate_crossing(polygon.vertices[inner], heights[inner],
                                                polygon.vertices[outer], heights[outer]));
  };
  while (heights[get_previous(first)] < 0) first = get_previous(first);
  ConvexPolygon<T, Capacity> clipped{};
  clipped.vertices[clipped.count++] = get_crossing(first, get_previous(first));
  int last = first;
  for (int i = first; heights[i] < 0; i = get_next(i)) {
    clipped.vertices[clipped.count++] = polygon.vertices[i];
    last = i;
  }
  if (clipped.count == Capacity) return false;
  clipped.vertices[clipped.count++] = get_crossing(last, get_next(last));
  polygon = clipped;
  return true;
}

}  // namespace impl

/// Keeps the part of `polygon` behind the plane through a, b and c, where `orient3d` is not positive. The
/// side of each vertex is exact, and new vertices are rounded. A polygon that only touches the plane from the
/// front becomes empty. It gains at most one vertex; if that does not fit, it is unchanged and the result is
/// false.
template <Real T, int Capacity>
[[nodiscard]] KOKKOS_INLINE_FUNCTION bool clip_by_plane(ConvexPolygon<T, Capacity>& polygon, Vec3<T> a,
                                                        Vec3<T> b, Vec3<T> c) {
  return impl::clip_polytope(polygon, impl::PlaneHalfSpace<T>(a, b, c));
}

/// The same for the six planes of a closed box. It gains at most six vertices.
template <Real T, int Capacity>
[[nodiscard]] KOKKOS_INLINE_FUNCTION bool clip_by_box(ConvexPolygon<T, Capacity>& polygon,
                                                      Box<T> const& box) {
  ConvexPolygon<T, Capacity> clipped = polygon;
  for (int face = 0; face < 6; ++face) {
    bool const is_high = face % 2 == 1;
    impl::AxisHalfSpace<T> const half_space{face / 2, (is_high ? box.high : box.low)[face / 2], is_high};
    if (!impl::clip_polytope(clipped, half_space)) return false;
  }
  polygon = clipped;
  return true;
}

/// The part of a triangle in a closed box, with the triangle's orientation. It is empty unless its exact area
/// is positive, and its number of vertices is exact. The error of a vertex is a few units in the last place
/// of the box's coordinates, however large the triangle is. Input that is not finite gives an empty polygon.
template <Real T>
KOKKOS_INLINE_FUNCTION ConvexPolygon<T, 9> clip_triangle_by_box(Vec3<T> a, Vec3<T> b, Vec3<T> c,
                                                                Box<T> const& box) {
  using W = impl::AtLeastDouble<T>;
  ConvexPolygon<T, impl::max_clipped_vertex_count> polygon{};
  if (!are_finite(a, b, c, box.low, box.high) || box.is_empty() || is_collinear(a, b, c)) return polygon;
  Kokkos::Array<Vec3<W>, 3> const corners{impl::widen(a), impl::widen(b), impl::widen(c)};
  Box<W> const wide_box{impl::widen(box.low), impl::widen(box.high)};
  impl::TriangleClipper<W> const clipper(corners, wide_box);
  Vec3<W> offsets[impl::max_clipped_vertex_count];
  clipper.get_offsets(offsets);
  polygon.count = clipper.size();
  for (int i = 0; i < polygon.count; ++i)
    polygon.vertices[i] = vec3_cast<T>(impl::add_offset(wide_box, offsets[i]));
  return polygon;
}

}  // namespace geokos
