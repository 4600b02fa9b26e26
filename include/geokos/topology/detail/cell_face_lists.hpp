#pragma once

#include <geokos/core/detail/allocate.hpp>
#include <geokos/core/detail/reduce.hpp>
#include <geokos/core/points.hpp>

namespace geokos::impl {

/// The ascending half-faces of each cell in CSR form: 2 * face, plus 1 if the cell is that face's neighbor.
template <class MemorySpace>
struct CellFaceLists {
  Kokkos::View<Index*, MemorySpace> ends;  ///< where each cell's list ends
  Kokkos::View<Index*, MemorySpace> half_faces;
};

template <ExecutionSpace Exec, class Owners, class Neighbors>
GEOKOS_LAUNCHER CellFaceLists<typename Exec::memory_space> group_by_cell(Exec const& exec,
                                                                         Owners const& owner,
                                                                         Neighbors const& neighbor,
                                                                         Index cell_count, Index base) {
  auto const face_count = static_cast<Index>(owner.extent(0));
  Index const entry_count = face_count + static_cast<Index>(neighbor.extent(0));
  auto const get_cell = KOKKOS_LAMBDA(Index i)->Index {
    return (i < face_count ? static_cast<Index>(owner(i)) : static_cast<Index>(neighbor(i - face_count))) -
           base;
  };
  using List = Kokkos::View<Index*, typename Exec::memory_space>;
  auto const ends = make_view<List>("geokos::Polyhedra::ends", cell_count, exec);
  auto const invalid = find_first(
      "geokos::Polyhedra::count", exec, entry_count, KOKKOS_LAMBDA(Index i, Index & first) {
        Index const cell = get_cell(i);
        if (cell >= cell_count || (cell < 0 && i < face_count)) {
          first = min(first, i);
        } else if (cell >= 0) {
          Kokkos::atomic_inc(&ends(cell));
        }
      });
  if (invalid) {
    throw_error(Errc::index_out_of_range,
                *invalid < face_count ? format_label("owner", owner.label())
                                      : format_label("neighbor", neighbor.label()),
                ": entry ", *invalid % face_count, " is not one of the ", cell_count, " cells, indexed from ",
                base);
  }
  Index total = 0;
  Kokkos::parallel_scan(
      "geokos::Polyhedra::scan", make_range(exec, cell_count),
      KOKKOS_LAMBDA(Index cell, Index & offset, bool is_final) {
        Index const count = ends(cell);
        if (is_final) ends(cell) = offset;
        offset += count;
      },
      total);
  auto const list =
      make_view<List>("geokos::Polyhedra::half_faces", total, exec, Kokkos::WithoutInitializing);
  Kokkos::parallel_for(
      "geokos::Polyhedra::fill", make_range(exec, entry_count), KOKKOS_LAMBDA(Index i) {
        if (Index const cell = get_cell(i); cell >= 0)
          list(Kokkos::atomic_fetch_add(&ends(cell), Index{1})) =
              i < face_count ? 2 * i : 2 * (i - face_count) + 1;
      });
  // A fixed order makes the sums over each cell reproducible.
  Kokkos::parallel_for(
      "geokos::Polyhedra::sort", make_range(exec, cell_count), KOKKOS_LAMBDA(Index cell) {
        Index const begin = cell > 0 ? ends(cell - 1) : 0;
        for (Index i = begin + 1; i < ends(cell); ++i) {
          for (Index j = i; j > begin && list(j) < list(j - 1); --j)
            Kokkos::kokkos_swap(list(j), list(j - 1));
        }
      });
  exec.fence("geokos::Polyhedra");
  return {ends, list};
}

}  // namespace geokos::impl
