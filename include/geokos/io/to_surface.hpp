#pragma once

#include <geokos/io/to_view.hpp>
#include <geokos/surface/surface.hpp>

namespace geokos::io {

/// Builds a `Surface` with the tags and the source faces of `mesh`, and fences `exec`.
template <ExecutionSpace Exec>
Surface<double, typename Exec::memory_space> to_surface(Exec const& exec, TaggedTriangleMesh const& mesh,
                                                        SurfaceOptions const& options = {}) {
  Surface<double, typename Exec::memory_space> surface(exec, to_view(exec, mesh.vertices),
                                                       to_view(exec, mesh.triangles), options);
  surface.tag_triangles(exec, to_view(exec, mesh.tags), to_view(exec, mesh.faces));
  return surface;
}

}  // namespace geokos::io
