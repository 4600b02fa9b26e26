#pragma once

#include <geokos/math/mat3.hpp>
#include <geokos/math/vec2.hpp>
#include <geokos/shapes/box.hpp>
#include <geokos/shapes/cell.hpp>

// Conversions between C arrays of doubles and the library's value types.

namespace geokos::bindings {

KOKKOS_FORCEINLINE_FUNCTION Vec3d to_vec3(double const* a) {
  return {a[0], a[1], a[2]};
}

KOKKOS_FORCEINLINE_FUNCTION Vec2<double> to_vec2(double const* a) {
  return {a[0], a[1]};
}

KOKKOS_FORCEINLINE_FUNCTION Box<double> to_box(double const* low, double const* high) {
  return {to_vec3(low), to_vec3(high)};
}

struct PointList {
  double const* coordinates;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator[](std::size_t i) const { return to_vec3(coordinates + 3 * i); }
};

template <CellKind Kind>
KOKKOS_FORCEINLINE_FUNCTION Cell<Kind, double> to_cell(double const* nodes) {
  Cell<Kind, double> result;
  for (int k = 0; k < result.size; ++k) result.nodes[k] = PointList{nodes}[k];
  return result;
}

KOKKOS_FORCEINLINE_FUNCTION void store(Vec3d a, double* to) {
  for (int axis = 0; axis < 3; ++axis) to[axis] = a[axis];
}

KOKKOS_FORCEINLINE_FUNCTION void store(Mat3d const& m, double* to) {
  for (int column = 0; column < 3; ++column) store(m.column(column), to + 3 * column);
}

template <std::size_t Size>
KOKKOS_FORCEINLINE_FUNCTION void store(Kokkos::Array<double, Size> const& values, double* to) {
  for (std::size_t i = 0; i < Size; ++i) to[i] = values[i];
}

}  // namespace geokos::bindings
