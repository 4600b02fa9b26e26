#pragma once

#include <geokos/topology/detail/representatives.hpp>
#include <geokos/topology/detail/surface_analysis.hpp>
#include <geokos/topology/mixed_connectivity.hpp>

namespace geokos {

/// Reports the defects of a surface of any polygons. It welds on `exec`, and does the rest on the host.
template <ExecutionSpace Exec, PointArray Points, AnyElements Faces>
SurfaceReport check_surface(Exec const& exec, Points const& vertices, Faces const& faces) {
  auto const validated = impl::check_mesh(exec, vertices, faces, impl::face_role);
  auto arena = impl::make_scratch_arena<Exec>();
  auto const [positions, representatives] = impl::copy_and_weld(exec, vertices, arena);
  impl::HostPolygons polygons = impl::copy_welded_faces(exec, validated, representatives, arena);
  SurfaceReport report;
  impl::analyze_faces(impl::copy_to_host(exec, positions), polygons, report);
  impl::analyze_edges(polygons, report);
  report.repeated_faces = impl::find_repeated_faces(std::move(polygons));
  for (int vertex = 0; int const representative : impl::copy_to_host(exec, representatives))
    report.repeated_vertices += int{representative != vertex++};
  return report;
}

}  // namespace geokos
