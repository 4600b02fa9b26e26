#pragma once

#include <geokos/arrays/face_measures.hpp>
#include <geokos/math/mat3.hpp>

// These compute in double, relative to the first corner of the first face, so their error is independent of
// the position. They fence `exec`, and are bitwise independent of the thread count. A non-finite vertex gives
// NaN. Volumes are defined only for a closed surface, and are negative if its normals point inward.

namespace geokos {

/// For a solid of unit density.
template <Real T>
struct MassProperties {
  T volume;
  Vec3<T> center;   ///< NaN if there is no volume
  Mat3<T> inertia;  ///< about the center: the integral of |r|^2 I - r r^T
};

namespace impl {

template <Real T>
MassProperties<T> to_mass_properties(SolidMoments const& solid) {
  auto const& sums = solid.values;
  auto const get_vector = [&](int first) { return Vec3d{sums[first], sums[first + 1], sums[first + 2]}; };
  double const volume = sums[0] / 6 + propagate_nan(sums[0]);
  Vec3d center = get_vector(1) / (4 * sums[0]);
  center += propagate_nan(center);
  Vec3d const squares = get_vector(4) / 120 - volume * center * center;
  Vec3<T> const diagonal =
      vec3_cast<T>(Vec3d{squares.y + squares.z, squares.z + squares.x, squares.x + squares.y});
  Vec3<T> const off_diagonal = vec3_cast<T>(
      volume * Vec3d{center.y * center.z, center.z * center.x, center.x * center.y} - get_vector(7) / 120);
  return {T(volume),
          vec3_cast<T>(solid.origin + center),
          {{{diagonal.x, off_diagonal.z, off_diagonal.y},
            {off_diagonal.z, diagonal.y, off_diagonal.x},
            {off_diagonal.y, off_diagonal.x, diagonal.z}}}};
}

}  // namespace impl

/// The sum of `areas`.
template <ExecutionSpace Exec, PointArray Points, AnyElements Faces>
ScalarOf<Points> total_area(Exec const& exec, Points const& vertices, Faces const& faces) {
  double const sum = impl::dispatch_faces(exec, vertices, faces, [&]<class Gather>(Gather const& gather) {
    return impl::sum_reproducibly<1>("geokos::total_area", exec, gather.faces.size(),
                                     impl::AreaTerms<Gather>{gather})
        .values[0];
  });
  return static_cast<ScalarOf<Points>>(sum + impl::propagate_nan(sum));
}

template <ExecutionSpace Exec, PointArray Points, AnyElements Faces>
ScalarOf<Points> enclosed_volume(Exec const& exec, Points const& vertices, Faces const& faces) {
  double const sum = impl::integrate_solid<1>("geokos::enclosed_volume", exec, vertices, faces).values[0];
  return static_cast<ScalarOf<Points>>(sum / 6 + impl::propagate_nan(sum));
}

template <ExecutionSpace Exec, PointArray Points, AnyElements Faces>
MassProperties<ScalarOf<Points>> mass_properties(Exec const& exec, Points const& vertices,
                                                 Faces const& faces) {
  auto const sums = impl::integrate_solid<10>("geokos::mass_properties", exec, vertices, faces);
  return impl::to_mass_properties<ScalarOf<Points>>({sums.values, sums.origin});
}

}  // namespace geokos
