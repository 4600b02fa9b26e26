#pragma once

#include <geokos/shapes/detail/cell_map.hpp>
#include <geokos/shapes/measures.hpp>

namespace geokos {

/// The signed volume, which is negative for the inverted node order. It is exact for warped faces too, up
/// to a rounding error of at most 8u D^3 in a cell of diameter D.
template <CellKind Kind, Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T volume(Cell<Kind, T> const& cell) {
  if constexpr (Kind == CellKind::tetrahedron) {
    return tetrahedron_volume(cell.nodes[0], cell.nodes[1], cell.nodes[2], cell.nodes[3]);
  } else {
    // Grandy (1997) integrates the trilinear map in three triple products.
    Hexahedron<T> const& hexahedron = impl::to_hexahedron(cell);
    auto const& n = hexahedron.nodes;
    Vec3<T> const right = n[6] - n[1], left = n[7] - n[0], back = n[6] - n[3], front = n[5] - n[0];
    Vec3<T> const top = n[6] - n[4], bottom = n[2] - n[0];
    T const sum = dot(cross(right + left, back), bottom) + dot(cross(left, back + front), top) +
                  dot(cross(right, front), top + bottom);
    return sum / 12;
  }
}

/// The center of the cell's volume V, within 64u D^4 / |V| before its last rounding. A cell whose volume is
/// below its rounding error gives the mean of its nodes.
template <CellKind Kind, Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> centroid(Cell<Kind, T> const& cell) {
  Vec3<T> mean{};
  for (int i = 1; i < cell.size; ++i) mean += cell.nodes[i] - cell.nodes[0];
  mean /= cell.size;
  if constexpr (Kind == CellKind::tetrahedron) {
    return cell.nodes[0] + mean;
  } else {
    impl::LocalCell<Kind, T> const local(cell);
    impl::CellMap<T> const map(impl::to_hexahedron(local.cell));
    Vec3<T> const center = Vec3<T>::filled(T(0.5));
    T const error_bound =
        128 * impl::roundoff<T> * impl::permanent(map.d_dr(center), map.d_ds(center), map.d_dt(center));
    // The two-point Gauss rule, at +-1 / sqrt(3), integrates the Jacobian and x times it exactly.
    constexpr T gauss = T(0x1.279a74590331cp-1) + (T(0x1.34863e0792bedp-55) + T(-0x1.a82f9e6c53222p-109));
    Vec3<T> moment{};
    T total = 0;
    GEOKOS_UNROLL
    for (int k = 0; k < 8; ++k) {
      Vec3<T> const at = (1 - gauss) / 2 + gauss * vec3_cast<T>(Vec3{k % 2, k / 2 % 2, k / 4});
      T const weight = dot(cross(map.d_dr(at), map.d_ds(at)), map.d_dt(at));
      moment += weight * map(at);
      total += weight;
    }
    Vec3<T> const offset = moment / total;
    return cell.nodes[0] +
           (impl::abs(total) > error_bound && is_finite(offset) ? offset * local.scale.inverse_factor : mean);
  }
}

}  // namespace geokos
