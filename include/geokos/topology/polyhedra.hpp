#pragma once

#include <geokos/topology/detail/cell_face_lists.hpp>
#include <geokos/topology/mixed_connectivity.hpp>

namespace geokos {

/// Cells of any shape, defined by their faces as in a finite-volume code. Each face is counterclockwise as
/// seen from outside its owner. For a boundary face, `neighbor` is below the index base or has no entry.
template <class Faces>
  requires impl::is_connectivity<Faces> || impl::is_mixed<Faces>
class Polyhedra {
 public:
  using memory_space = typename Faces::memory_space;

  /// Fences `exec`. Throws `Error` for a wrong extent or a cell index out of range.
  template <ExecutionSpace Exec, IndexList Owners, IndexList Neighbors>
  Polyhedra(Exec const& exec, Faces const& polygons, Owners const& owner, Neighbors const& neighbor,
            std::size_t cell_count, IndexBase base = IndexBase::zero)
      : faces(polygons) {
    impl::require_accessible<Exec, Faces, Owners, Neighbors>();
    impl::require_sizes(exec, polygons, impl::face_role);
    impl::require_count("owner", owner, polygons.size(), "the list of faces");
    if (neighbor.extent(0) > owner.extent(0))
      impl::require_count("neighbor", neighbor, polygons.size(), "the list of faces");
    cells = impl::group_by_cell(exec, owner, neighbor, static_cast<impl::Index>(cell_count),
                                static_cast<int>(base));
  }

  impl::Index size() const { return static_cast<impl::Index>(cells.ends.extent(0)); }

  Faces faces;
  impl::CellFaceLists<memory_space> cells;  ///< not part of the public interface
};

}  // namespace geokos
