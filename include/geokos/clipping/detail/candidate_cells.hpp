#pragma once

#include <bit>

#include <geokos/clipping/detail/slab_rasterizer.hpp>
#include <geokos/parallel/detail/launch.hpp>
#include <geokos/parallel/detail/radix_sort.hpp>

namespace geokos::impl {

/// The cells that may be cut, in CSR form with their triangles.
struct CandidateCells {
  Index const* keys;     ///< ascending, as `GridPlanes::get_key`
  Index const* offsets;  ///< into `triangles`
  int const* triangles;  ///< of a cell, sorted by tag and then by index; caps follow tag 0
  int count;

  /// The candidate whose key is that of `candidate` plus `step`, or -1.
  KOKKOS_FORCEINLINE_FUNCTION int find_neighbor(int candidate, Index step) const {
    Index const key = keys[candidate] + step;
    auto const begin = static_cast<int>(clamp<Index>(candidate + step, 0, candidate));
    auto const last = static_cast<int>(clamp<Index>(candidate + step, candidate, count - 1));
    int const found = begin + count_less(keys + begin, last - begin, key);
    return keys[found] == key ? found : -1;
  }
};

struct TriangleCellPair {
  int triangle, row, column;
};

inline int check_pair_count(Index count) {
  return check_limit("compute_cut_cells", "pairs of a triangle and a cell", count, 1 << 30);
}

/// The slabs of all triangles, in order.
struct Slabs {
  GridPlanes grid;
  BoundaryTriangle const* triangles;
  TriangleFootprint const* footprints;
  Index const* offsets;  ///< of the slabs of each triangle
  int* owners;           ///< the triangle of each slab
};

/// Counts the pairs of a slab or, given `pairs`, writes them.
struct RasterizeSlab {
  Slabs slabs;
  Index* pair_offsets;
  TriangleCellPair* pairs;

  GEOKOS_TRAVERSAL_FUNCTION void operator()(Index slab) const {
    int const triangle = slabs.owners[slab];
    Index next = pairs == nullptr ? 0 : pair_offsets[slab];
    SlabRasterizer const rasterizer(slabs.grid, slabs.triangles[triangle], slabs.footprints[triangle]);
    rasterizer.for_each_cell(static_cast<int>(slab - slabs.offsets[triangle]), [&](Vec3<int> cell) {
      if (pairs != nullptr) pairs[next] = {triangle, slabs.grid.get_row(cell), cell.x};
      ++next;
    });
    if (pairs == nullptr) pair_offsets[slab + 1] = next;
  }
};

/// The steps of `find_candidate_cells`. Their arrays live in `scratch`.
template <ExecutionSpace Exec, class MemorySpace>
struct CandidateSearch {
  Exec const& exec;
  GridPlanes const& grid;
  BoundaryTriangles const& boundary;
  CutCellMemory<MemorySpace>& memory;
  Arena<MemorySpace>& scratch;

  enum class SortKey { tag, column, row };

  GEOKOS_LAUNCHER ArrayView<TriangleCellPair> list_pairs() const {
    auto const triangles = boundary.triangles;
    int const triangle_count = triangles.extent_int(0);
    auto const footprints = scratch.template allocate_array<TriangleFootprint>(exec, triangle_count);
    auto const slab_offsets = scratch.template allocate_array<Index>(exec, Index{triangle_count} + 1);
    GridPlanes const planes = grid;
    Kokkos::parallel_for(
        "geokos::compute_cut_cells::footprints", make_range(exec, triangle_count), KOKKOS_LAMBDA(int i) {
          footprints(i) = TriangleFootprint::find(planes, triangles(i));
          slab_offsets(i + 1) = footprints(i).get_slab_count();
        });
    int const slab_count = check_pair_count(convert_lengths_to_offsets(
        "geokos::compute_cut_cells::scan", exec, slab_offsets.data(), triangle_count));

    Index const capacity = memory.slabs.fit(slab_count + 1);
    Slabs const slabs{grid, triangles.data(), footprints.data(), slab_offsets.data(),
                      scratch.template allocate_array<int>(exec, capacity).data()};
    Kokkos::parallel_for(
        "geokos::compute_cut_cells::slabs", make_range(exec, triangle_count), KOKKOS_LAMBDA(int i) {
          for (Index slab = slabs.offsets[i]; slab < slabs.offsets[i + 1]; ++slab) slabs.owners[slab] = i;
        });

    Index* const pair_offsets = scratch.template allocate_array<Index>(exec, capacity).data();
    Kokkos::parallel_for("geokos::compute_cut_cells::count_pairs",
                         make_dynamic_range<Registers::many>(exec, slab_count),
                         RasterizeSlab{slabs, pair_offsets, nullptr});
    int const pair_count = check_pair_count(
        convert_lengths_to_offsets("geokos::compute_cut_cells::scan", exec, pair_offsets, slab_count));

    auto const pairs =
        scratch.template allocate_array<TriangleCellPair>(exec, memory.pairs.fit(Index{pair_count} + 1));
    Kokkos::parallel_for("geokos::compute_cut_cells::list_pairs",
                         make_dynamic_range<Registers::many>(exec, slab_count),
                         RasterizeSlab{slabs, pair_offsets, pairs.data()});
    return ArrayView<TriangleCellPair>(pairs.data(), pair_count);
  }

  /// Sorts `arrays.values`, which are indices of `pairs`, by one key. The sort is stable.
  GEOKOS_LAUNCHER void sort_pairs(ArrayView<TriangleCellPair> pairs, SortKey key, int max_key,
                                  SortArrays& arrays) const {
    auto const keys = arrays.keys;
    auto const order = arrays.values;
    auto const triangles = boundary.triangles;
    if (max_key == 0 || pairs.size() == 0) return;
    Kokkos::parallel_for(
        "geokos::compute_cut_cells::keys", make_range(exec, pairs.extent_int(0)), KOKKOS_LAMBDA(int i) {
          TriangleCellPair const pair = pairs(order(i));
          keys(i) = key == SortKey::tag   ? max(triangles(pair.triangle).tag, 0)
                    : key == SortKey::row ? pair.row
                                          : pair.column;
        });
    RadixSort<Exec> sort(exec, pairs.extent_int(0), std::bit_width(static_cast<unsigned>(max_key)));
    auto const scope = scratch.open_scope();
    arrays.scratch =
        scratch.template allocate_array<int>(exec, memory.sort_scratch.fit(sort.get_scratch_size()));
    sort(arrays);
  }

  GEOKOS_LAUNCHER CandidateCells group_by_cell(ArrayView<TriangleCellPair> pairs) const {
    int const pair_count = pairs.extent_int(0);
    Index const capacity = memory.pairs.fit(Index{pair_count} + 1);
    SortArrays arrays;
    ArrayView<Index> pair_keys;
    ArrayView<Index> cell_indices;
    std::tie(arrays.keys, arrays.spare_keys, arrays.values, arrays.spare_values, pair_keys, cell_indices) =
        scratch.template allocate_arrays<int, int, int, int, Index, Index>(exec, capacity, capacity, capacity,
                                                                           capacity, capacity, capacity);
    auto const identity = arrays.values;
    Kokkos::parallel_for(
        "geokos::compute_cut_cells::order", make_range(exec, pair_count),
        KOKKOS_LAMBDA(int i) { identity(i) = i; });
    sort_pairs(pairs, SortKey::tag, boundary.max_tag, arrays);
    sort_pairs(pairs, SortKey::column, grid.axes[0].cell_count - 1, arrays);
    sort_pairs(pairs, SortKey::row, grid.axes[1].cell_count * grid.axes[2].cell_count - 1, arrays);

    auto const triangles = arrays.values;
    GridPlanes const planes = grid;
    Kokkos::parallel_for(
        "geokos::compute_cut_cells::gather", make_range(exec, pair_count), KOKKOS_LAMBDA(int i) {
          TriangleCellPair const pair = pairs(triangles(i));
          triangles(i) = pair.triangle;
          pair_keys(i) = planes.get_key(pair.row, pair.column);
        });
    Kokkos::parallel_for(
        "geokos::compute_cut_cells::mark_cells", make_range(exec, pair_count), KOKKOS_LAMBDA(int i) {
          cell_indices(i + 1) = i + 1 == pair_count || pair_keys(i) != pair_keys(i + 1) ? 1 : 0;
        });
    Index const count =
        convert_lengths_to_offsets("geokos::compute_cut_cells::scan", exec, cell_indices.data(), pair_count);

    auto const keys = scratch.template allocate_array<Index>(exec, memory.candidates.fit(count + 1));
    auto const offsets = scratch.template allocate_array<Index>(exec, memory.candidates.fit(count + 1));
    Kokkos::parallel_for(
        "geokos::compute_cut_cells::list_cells", make_range(exec, pair_count + 1), KOKKOS_LAMBDA(int i) {
          if (i > 0 && cell_indices(i) == cell_indices(i - 1)) return;
          offsets(cell_indices(i)) = i;
          if (i < pair_count) keys(cell_indices(i)) = pair_keys(i);
        });
    return {keys.data(), offsets.data(), triangles.data(), static_cast<int>(count)};
  }
};

template <ExecutionSpace Exec, class MemorySpace>
CandidateCells find_candidate_cells(Exec const& exec, GridPlanes const& grid,
                                    BoundaryTriangles const& boundary, CutCellMemory<MemorySpace>& memory,
                                    Arena<MemorySpace>& scratch) {
  CandidateSearch<Exec, MemorySpace> const search{exec, grid, boundary, memory, scratch};
  return search.group_by_cell(search.list_pairs());
}

}  // namespace geokos::impl
