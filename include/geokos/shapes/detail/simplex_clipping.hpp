#pragma once

#include <Kokkos_Array.hpp>

#include <geokos/shapes/convex_polygon.hpp>
#include <geokos/shapes/convex_polyhedron.hpp>

// Clips triangles in the plane z = 0, or tetrahedra, by rounded half-spaces. Coordinates are relative to a
// point nearby, so rounding errors are relative to the size of the shapes.

namespace geokos::impl {

template <int Capacity>
KOKKOS_FORCEINLINE_FUNCTION void set_polytope(ConvexPolygon<double, Capacity>& polygon,
                                              Box<double> const& box) {
  polygon.count = 4;
  polygon.vertices[0] = box.low;
  polygon.vertices[1] = {box.high.x, box.low.y, 0};
  polygon.vertices[2] = box.high;
  polygon.vertices[3] = {box.low.x, box.high.y, 0};
}

template <int Capacity>
KOKKOS_INLINE_FUNCTION VolumeMoments<double> integrate_polytope(
    ConvexPolygon<double, Capacity> const& polygon) {
  VolumeMoments<double> sums;
  for (int i = 2; i < polygon.count; ++i) {
    Vec3d const u = polygon[i - 1] - polygon[0];
    Vec3d const v = polygon[i] - polygon[0];
    sums.add({1, polygon[0] + (u + v) / 3}, cross(u, v).z / 2);
  }
  return sums;
}

/// Holds any intersection of two simplices. A tetrahedron has at most 6 vertices after the first clip, and
/// each of the other three at most doubles that.
template <int Dimension>
using Polytope = std::conditional_t<Dimension == 2, ConvexPolygon<double, 16>, ConvexPolyhedron<double, 48>>;

/// A triangle or a tetrahedron. Its volume is signed, and so are those of its parts.
template <int Dimension>
struct Simplex {
  static constexpr int volume_divisor = Dimension == 2 ? 2 : 6;

  Vec3d corners[Dimension + 1];

  /// The sign of the volume, or 0 if rounding could hide it.
  KOKKOS_FORCEINLINE_FUNCTION int get_orientation() const {
    return get_filtered_sign(get_edge(1), get_edge(2), get_edge(3));
  }

  /// From corner 0 to corner k. Edge 3 of a triangle is the normal of its plane.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_edge(int k) const {
    return k > Dimension ? Vec3d::unit_z() : corners[k] - corners[0];
  }

  /// The volume times `volume_divisor`.
  KOKKOS_FORCEINLINE_FUNCTION double get_determinant() const {
    return dot(cross(get_edge(1), get_edge(2)), get_edge(3));
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_centroid() const {
    Vec3d sum{};
    for (Vec3d const& corner : corners) sum += corner;
    return sum / (Dimension + 1);
  }

  /// The largest magnitude of each coordinate.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_extent() const {
    Vec3d extent{};
    GEOKOS_UNROLL
    for (Vec3d const& corner : corners) extent = component_max(extent, component_abs(corner));
    return extent;
  }

  KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<RoundedHalfSpace, Dimension + 1> get_half_spaces(
      int orientation, Vec3d extent) const {
    Vec3d const u = get_edge(1) * orientation;
    Vec3d const v = get_edge(2);
    Vec3d const w = get_edge(3);
    Vec3d const size =
        component_max(component_abs(u), component_max(component_abs(v), component_abs(get_edge(Dimension))));
    double const tolerance = RoundedHalfSpace::get_tolerance(size, Dimension == 2 ? w : size, extent);
    Kokkos::Array<RoundedHalfSpace, Dimension + 1> half_spaces;
    Vec3d const far_normal =
        cross((corners[2] - corners[1]) * orientation, Dimension == 2 ? w : corners[Dimension] - corners[1]);
    half_spaces[0] = RoundedHalfSpace::from_point(corners[1], far_normal, tolerance);
    half_spaces[1] = RoundedHalfSpace::from_point(corners[0], cross(w, v) * orientation, tolerance);
    half_spaces[2] = RoundedHalfSpace::from_point(corners[0], cross(u, w), tolerance);
    if constexpr (Dimension == 3)
      half_spaces[3] = RoundedHalfSpace::from_point(corners[0], cross(v, u), tolerance);
    return half_spaces;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_outside(RoundedHalfSpace const& half_space) const {
    double lowest = infinity<double>;
    GEOKOS_UNROLL
    for (Vec3d const& corner : corners) lowest = min(half_space.get_height(corner), lowest);
    return lowest >= -half_space.tolerance;
  }

  KOKKOS_FORCEINLINE_FUNCTION void copy_to(Polytope<Dimension>& polytope) const {
    if constexpr (Dimension == 2) {
      polytope.count = 3;
      for (int k = 0; k < 3; ++k) polytope.vertices[k] = corners[k];
    } else {
      set_polytope(polytope, corners[0], corners[1], corners[2], corners[3]);
    }
  }
};

/// The moments of the part of `polytope` in all `half_spaces`. The volume is NaN if that exceeds its
/// capacity.
template <class AnyPolytope>
GEOKOS_TRAVERSAL_FUNCTION VolumeMoments<double> clip_and_integrate(AnyPolytope& polytope,
                                                                   RoundedHalfSpace const* half_spaces,
                                                                   int count) {
  for (int k = 0; k < count && polytope.count > 0; ++k) {
    if (!clip_polytope(polytope, half_spaces[k])) return {not_a_number<double>};
  }
  return integrate_polytope(polytope);
}

/// The same for a simplex.
template <int Dimension>
KOKKOS_FORCEINLINE_FUNCTION VolumeMoments<double> integrate_clipped_simplex(
    Simplex<Dimension> const& simplex, RoundedHalfSpace const* half_spaces, int count) {
  bool is_outside = false;
  GEOKOS_UNROLL
  for (int k = 0; k < count; ++k) is_outside |= simplex.is_outside(half_spaces[k]);
  if (is_outside) return {};
  Polytope<Dimension> polytope;
  simplex.copy_to(polytope);
  return clip_and_integrate(polytope, half_spaces, count);
}

}  // namespace geokos::impl
