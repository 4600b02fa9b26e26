#pragma once

#include <geokos/shapes/cell.hpp>
#include <geokos/shapes/detail/simplex_clipping.hpp>

namespace geokos {
namespace impl {

/// An intersection with at most this fraction of the volume of the smaller shape is rounding error.
inline constexpr double min_overlap_fraction = 4 * roundoff<double>;

/// The moments of the intersection, about the first node of `first`.
KOKKOS_FORCEINLINE_FUNCTION VolumeMoments<double> integrate_intersection(Tetrahedron<double> const& first,
                                                                         Tetrahedron<double> const& second) {
  auto const get_size = [](Tetrahedron<double> const& cell) GEOKOS_INLINE_LAMBDA {
    return squared_norm(cell.nodes[1] - cell.nodes[0]) + squared_norm(cell.nodes[3] - cell.nodes[2]) +
           squared_norm(cell.nodes[2] - cell.nodes[0]);
  };
  // If the smaller one is clipped, its parts sum to its volume however large the other is.
  bool const is_swapped = get_size(first) > 16 * get_size(second);
  Vec3d const origin = is_swapped ? second.nodes[0] : first.nodes[0];
  Simplex<3> subject;
  Simplex<3> clipper;
  GEOKOS_UNROLL
  for (int k = 0; k < 4; ++k) {
    subject.corners[k] = (is_swapped ? second.nodes[k] : first.nodes[k]) - origin;
    clipper.corners[k] = (is_swapped ? first.nodes[k] : second.nodes[k]) - origin;
  }
  int const orientation = clipper.get_orientation();
  if (orientation == 0) return {};
  auto const half_spaces =
      clipper.get_half_spaces(orientation, component_max(subject.get_extent(), clipper.get_extent()));
  auto const [volume, moment] = integrate_clipped_simplex(subject, half_spaces.data(), 4);
  if (volume == 0) return {};
  double const determinant = subject.get_determinant();
  double const direction = std::copysign(1.0, determinant);
  if (6 * direction * volume <= min_overlap_fraction * min(abs(determinant), abs(clipper.get_determinant())))
    return {};
  return {direction * volume, direction * (moment + volume * (origin - first.nodes[0]))};
}

}  // namespace impl

template <Real T>
struct IntersectionMeasures {
  T volume;
  Vec3<T> centroid;  ///< NaN if the volume is 0
};

/// The intersection of two finite tetrahedra of either orientation, computed in double. If the larger one has
/// the diameter D, the error of the volume is of the order of u D^3. It is 0 for tetrahedra that only touch.
template <Real T>
KOKKOS_INLINE_FUNCTION IntersectionMeasures<T> intersect_tetrahedra(Tetrahedron<T> const& first,
                                                                    Tetrahedron<T> const& second) {
  static_assert(sizeof(T) <= sizeof(double), "geokos: intersect_tetrahedra takes float or double.");
  using impl::widen;
  auto const widen_cell = [](Tetrahedron<T> const& cell) {
    return Tetrahedron<double>{
        {widen(cell.nodes[0]), widen(cell.nodes[1]), widen(cell.nodes[2]), widen(cell.nodes[3])}};
  };
  auto const [volume, moment] = impl::integrate_intersection(widen_cell(first), widen_cell(second));
  if (volume == 0) return {0, Vec3<T>::filled(impl::not_a_number<T>)};
  return {T(volume), vec3_cast<T>(widen(first.nodes[0]) + moment / volume)};
}

}  // namespace geokos
