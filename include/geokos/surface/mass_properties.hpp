#pragma once

#include <geokos/arrays/surface_integrals.hpp>
#include <geokos/surface/surface.hpp>

namespace geokos {

/// The mass properties of the solid that signed queries measure to, in body coordinates. They are NaN if a
/// hole or a crack stays open. It fences `exec`, and throws `Errc::invalid_argument` unless the surface has
/// `InsideRule::solid`.
template <ExecutionSpace Exec, class T, class Space>
MassProperties<T> mass_properties(Exec const& exec, Surface<T, Space> const& surface) {
  impl::require_accessible<Exec, Surface<T, Space>>();
  if (surface.inside_rule() != InsideRule::solid)
    impl::throw_error(Errc::invalid_argument, "mass_properties: the surface needs InsideRule::solid");
  if (auto const& moments = surface.impl_solid().moments) return impl::to_mass_properties<T>(*moments);

  impl::SurfaceData const data = surface.impl_data();
  using Triangles = Kokkos::View<int const* [3], Kokkos::LayoutRight, Space, Kokkos::MemoryUnmanaged>;
  auto sums = impl::integrate_solid<10>(
      "geokos::mass_properties", exec, impl::view_of<Exec>(data.mesh.vertices, surface.vertex_count()),
      Triangles(reinterpret_cast<int const*>(data.input_triangles), data.triangle_count));
  double const facing = sums.values[0] < 0 ? -1 : 1;
  for (double& value : sums.values) value *= facing;
  return impl::to_mass_properties<T>({sums.values, sums.origin});
}

}  // namespace geokos
