#pragma once

#include <geokos/shapes/detail/cell_map.hpp>

namespace geokos {

/// The gradient of each shape function with respect to the reference coordinates.
template <CellKind Kind, Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Kokkos::Array<Vec3<T>, static_cast<int>(Kind)> shape_gradients(
    Vec3<T> at) {
  // Each function is linear in each coordinate, so a difference is its derivative.
  Kokkos::Array<Vec3<T>, static_cast<int>(Kind)> gradients{};
  for (int axis = 0; axis < 3; ++axis) {
    Vec3<T> low = at, high = at;
    low[axis] = 0;
    high[axis] = 1;
    auto const at_low = shape_functions<Kind>(low), at_high = shape_functions<Kind>(high);
    for (int i = 0; i < static_cast<int>(Kind); ++i) gradients[i][axis] = at_high[i] - at_low[i];
  }
  return gradients;
}

/// The derivative of `point_at`, with a column for each reference coordinate. Inside a cell of diameter D,
/// each entry is within 32u D.
template <CellKind Kind, Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Mat3<T> jacobian(Cell<Kind, T> const& cell, Vec3<T> at) {
  auto const gradients = shape_gradients<Kind>(at);
  Mat3<T> sum{};
  for (int i = 1; i < cell.size; ++i) sum = sum + outer_product(cell.nodes[i] - cell.nodes[0], gradients[i]);
  return sum;
}

template <Real T>
struct ReferenceCoordinates {
  Vec3<T> coordinates;  ///< NaN unless `converged`
  bool converged;
};

/// Inverts `point_at`, by Newton's method from the cell's center. For a point inside a cell of diameter D and
/// volume V, the result maps to within 64u D (1 + u (D^3 / V)^2) of p. It can fail to converge for a flat or
/// tangled cell, and far outside a warped one, where there may be no solution.
template <CellKind Kind, Real T>
KOKKOS_INLINE_FUNCTION ReferenceCoordinates<T> reference_coordinates(Vec3<T> p, Cell<Kind, T> const& cell) {
  constexpr T max_final_step = 0x1p-6;
  impl::LocalCell<Kind, T> const local(cell);
  Vec3<T> const target = (p - cell.nodes[0]) * local.scale.factor;
  impl::CellMap<T> const map(local.cell);
  auto at = impl::get_reference_center<T>(Kind);
  // Newton's method does not converge near the apex of a thin pyramid.
  if (Kind == CellKind::pyramid && max_norm(target - map.t) <= 8 * impl::roundoff<T>) at.z = 1;
  for (int iteration = 0; iteration < 40 && is_finite(at); ++iteration) {
    Vec3<T> const residual = target - map(at);
    Mat3<T> const inverse_jacobian = inverse(map.jacobian(at));
    Vec3<T> const step = inverse_jacobian * residual;
    // The shape functions grow as the cube of the coordinates, and their rounding with them.
    T const extent = impl::max(max_norm(at), T{1});
    T const error_bound = 8 * impl::roundoff<T> * extent * extent * extent;
    // In a thin cell, that rounding error alone keeps the steps from shrinking further.
    auto const& m = inverse_jacobian.rows;
    T const min_step = error_bound * impl::sqrt(squared_norm(m[0]) + squared_norm(m[1]) + squared_norm(m[2]));
    if (is_finite(step) && max_norm(step) <= min_step && min_step < max_final_step) return {at + step, true};
    // Where the map is singular, as at a pyramid's apex, the step is meaningless.
    if (is_finite(residual) && max_norm(residual) <= error_bound) return {at, true};
    at += step;
  }
  return {Vec3<T>::filled(impl::not_a_number<T>), false};
}

}  // namespace geokos
