#pragma once

#include <geokos/arrays/detail/elementwise.hpp>
#include <geokos/shapes/line_and_plane.hpp>

namespace geokos::impl {

GEOKOS_LIFT(Norm, defer_norm);
GEOKOS_LIFT(Normalized, defer_normalize);
GEOKOS_LIFT(Dot, dot);
GEOKOS_LIFT(Cross, cross);
GEOKOS_LIFT(DistanceToPlane, distance_to_plane);
GEOKOS_LIFT(ProjectOntoPlane, project_onto_plane);

struct DistanceBetween {
  template <Real T>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Vec3<T> a, Vec3<T> b) const {
    return defer_norm(a - b);
  }
};

struct DistanceToLine {
  template <Real T>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Vec3<T> p, Vec3<T> a, Vec3<T> b) const {
    return defer_norm(orthogonal_component(p - a, b - a));
  }
};

/// A line that all elements share, with its unit direction.
template <Real T>
struct DistanceToFixedLine {
  Vec3<T> point, direction;

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Vec3<T> p) const {
    return defer_norm((p - point) - dot(p - point, direction) * direction);
  }
};

/// A plane that all elements share, with its unit normal.
template <Real T>
struct DistanceToFixedPlane {
  Vec3<T> point, normal;

  KOKKOS_FORCEINLINE_FUNCTION T operator()(Vec3<T> p) const { return dot(p - point, normal); }
};

template <Real T>
struct ProjectOntoFixedPlane {
  Vec3<T> point, normal;

  KOKKOS_FORCEINLINE_FUNCTION Vec3<T> operator()(Vec3<T> p) const {
    return p - dot(p - point, normal) * normal;
  }
};

template <template <Real> class FixedOperation, class Operation, class Exec, class P, class A, class B,
          class C, class Output>
void map_plane(char const* label, Exec const& exec, P const& p, A const& a, B const& b, C const& c,
               Output const& output) {
  if constexpr (is_vec3<A> && is_vec3<B> && is_vec3<C>) {
    map_points(label, exec, FixedOperation<typename A::value_type>{a, unit_normal(a, b, c)}, output, p);
  } else {
    map_points(label, exec, Operation{}, output, p, a, b, c);
  }
}

}  // namespace geokos::impl
