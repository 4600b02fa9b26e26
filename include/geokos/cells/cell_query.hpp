#pragma once

#include <geokos/cells/detail/cell_trace.hpp>
#include <geokos/core/detail/published.hpp>

namespace geokos {

/// Runs one query at a time, inside a kernel. It is the trivially copyable handle that `CellMesh::query()`
/// returns, valid until that mesh is destroyed. It sees each update. A `hint` is a cell near the point, such
/// as a particle's previous one. It need not be a valid index, and affects only speed, except that it selects
/// the side of a baffle for a trace that starts on one.
template <Real T>
class CellQuery {
 public:
  explicit CellQuery(impl::Published<impl::CellData> mesh) : mesh_(mesh) {}

  /// The cell that contains p. On a face, an edge or a node, it is the incident cell of lowest index.
  KOKKOS_FORCEINLINE_FUNCTION Location<T> locate(Vec3<T> p, int hint = -1) const {
    impl::CellData const& mesh = mesh_.get();
    return mesh.convert_location<T>(impl::locate_point(mesh, mesh.canonicalize_point(impl::widen(p)), hint));
  }

  /// For a point outside the mesh, the mesh's nearest point within `max_distance`, which may be infinite.
  KOKKOS_INLINE_FUNCTION NearestLocation<T> locate_nearest(Vec3<T> p, T max_distance, int hint = -1) const {
    if (!(max_distance > 0)) Kokkos::abort("geokos: max_distance must be positive");
    impl::CellData const& mesh = mesh_.get();
    Vec3d const canonical = mesh.canonicalize_point(impl::widen(p));
    return impl::locate_or_project<T>(mesh, impl::locate_point(mesh, canonical, hint), canonical,
                                      impl::widen(max_distance));
  }

  /// Follows a segment from cell to cell, until it ends or hits the boundary.
  KOKKOS_INLINE_FUNCTION TraceEnd<T> trace(Vec3<T> from, Vec3<T> to, int hint = -1) const {
    return trace(from, to, hint, impl::IgnoreVisit{});
  }

  /// The same, with a call of `visit(cell, enter, leave)` for each cell on the way, in order. `enter` and
  /// `leave` are fractions of the segment.
  template <class Visit>
  KOKKOS_INLINE_FUNCTION TraceEnd<T> trace(Vec3<T> from, Vec3<T> to, int hint, Visit const& visit) const {
    return impl::trace_segment<T>(mesh_.get(), impl::widen(from), impl::widen(to), hint, visit);
  }

  /// The zero-based nodes of a location's cell, with the values of their shape functions.
  KOKKOS_FORCEINLINE_FUNCTION NodeWeights<T> weights(Location<T> const& at) const {
    return mesh_.get().cells.get_weights(at);
  }

 private:
  impl::Published<impl::CellData> mesh_;
};

}  // namespace geokos
