#pragma once

#include <geokos/math/accurate.hpp>
#include <geokos/math/norm.hpp>
#include <geokos/shapes/detail/axis_crossing.hpp>
#include <geokos/topology/detail/triangle_indices.hpp>

// The winding number of an open surface is the crossing count of one ray plus, for each boundary edge, the
// area that the edge spans with the ray's opposite on the unit sphere: the antipodal method of Martens,
// Trettner and Bessmeltsev (2026). Here that area is written as the phase of a product of two spinors, which
// stays well conditioned however near the ray passes to a vertex.

namespace geokos::impl {

struct Complex {
  double real, imaginary;

  KOKKOS_FORCEINLINE_FUNCTION Complex operator*(Complex b) const {
    return {fma(real, b.real, -(imaginary * b.imaginary)), fma(real, b.imaginary, imaginary * b.real)};
  }

  /// Whether the phase is within 45 degrees of zero and the modulus far from overflow and underflow.
  KOKKOS_FORCEINLINE_FUNCTION bool is_in_range() const {
    return real > abs(imaginary) && real > power_of_two<double, -200> && real < power_of_two<double, 200>;
  }
};

/// A direction (x, y, z) as a positive multiple of (r - z, x + iy), with a length between 1 and sqrt 2.
struct Spinor {
  double axial;
  Complex radial;

  KOKKOS_FORCEINLINE_FUNCTION static Spinor from_direction(Vec3d a) {
    // On the ray's own line, follow the displacement by which `get_z_crossing` breaks ties.
    if (a.x == 0 && a.y == 0) return a.z > 0 ? Spinor{0, {-1, 0}} : Spinor{1, {0, 0}};
    double const sum = norm(a) + abs(a.z);
    if (a.z <= 0) return {1, {a.x / sum, a.y / sum}};
    double const radius = norm(Vec3d{a.x, a.y, 0});
    return {radius / sum, {a.x / radius, a.y / radius}};
  }
};

/// What must be added to the crossings of the ray from p along +z. `edges` are in the order of their loops.
GEOKOS_OUT_OF_LINE_FUNCTION inline double compute_boundary_term(Vec3d p, Edge const* edges, int count,
                                                                Vec3d const* vertices) {
  double phase = 0;
  Complex pending{1, 0};  // Small phases are multiplied together, and share one arctangent.
  Spinor to{};
  for (int i = 0; i < count; ++i) {
    Vec3d const a = vertices[edges[i].from], b = vertices[edges[i].to];
    Spinor const from = i > 0 && edges[i - 1].to == edges[i].from ? to : Spinor::from_direction(a - p);
    to = Spinor::from_direction(b - p);
    Complex rotation = from.radial * Complex{to.radial.real, -to.radial.imaginary};
    rotation.real = fma(from.axial, to.axial, rotation.real);
    if (rotation.is_in_range()) {
      pending = pending * rotation;
      if (pending.is_in_range()) continue;
      phase += atan2(pending.imaginary, pending.real);
      pending = {1, 0};
    } else {
      // The phase jumps where the ray crosses the edge, exactly as the crossing count does.
      phase -= orient_from_above(p, a, b) * atan2(abs(rotation.imaginary), rotation.real);
    }
  }
  return (phase + atan2(pending.imaginary, pending.real)) / (2 * pi<double>);
}

}  // namespace geokos::impl
