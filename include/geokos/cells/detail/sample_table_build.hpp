#pragma once

#include <geokos/cells/detail/cell_batch.hpp>
#include <geokos/cells/sampler_query.hpp>
#include <geokos/parallel/detail/reproducible_sum.hpp>

namespace geokos::impl {

/// The part of a mesh to sample.
struct SampleRegion {
  static constexpr int no_tag = -1;

  ArrayView<int> is_chosen{};  ///< for each cell; empty for all cells
  int tag = no_tag;            ///< of the boundary faces, or `no_tag` for the cells' volume

  /// Calls `visit(item)` for the cell, or for each patch of its tagged faces. A face of a non-conforming
  /// interface has a tag, but is not on the boundary.
  template <CellTopology Topology, class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_item(Topology const& cells, FaceLinks const& links, int cell,
                                            Visit const& visit) const {
    if (is_chosen.size() != 0 && is_chosen(cell) == 0) return;
    if (tag == no_tag) return visit(SampleItem{cell, 0, 0});
    for (int face = 0; face < cells.get_face_count(cell); ++face) {
      if (cells.get_neighbor(cell, face) != cells.encode_tag(tag) || links.find_links(cell, face).count > 0)
        continue;
      for (int part = 0; part < count_patches(cells.get_face(cell, face)); ++part)
        visit(SampleItem{cell, face, part});
    }
  }
};

/// Marks the listed cells. Throws `Errc::index_out_of_range`.
template <ExecutionSpace Exec, class Ids>
GEOKOS_LAUNCHER void mark_cells(Exec const& exec, Ids const& cell_ids, ArrayView<int> is_chosen) {
  int const cell_count = is_chosen.extent_int(0);
  Kokkos::parallel_for(
      "geokos::PointSampler::clear", make_range(exec, cell_count),
      KOKKOS_LAMBDA(int cell) { is_chosen(cell) = 0; });
  auto const invalid = find_first(
      "geokos::PointSampler::mark", exec, static_cast<Index>(cell_ids.extent(0)),
      KOKKOS_LAMBDA(Index i, Index & first) {
        int const cell = load_cell_id(cell_ids, i);
        if (cell < 0 || cell >= cell_count) {
          first = min(first, i);
        } else {
          Kokkos::atomic_store(&is_chosen(cell), 1);
        }
      });
  if (invalid) {
    throw_error(Errc::index_out_of_range, format_label("cell_ids", cell_ids.label()), ": entry ", *invalid,
                " is not one of the ", cell_count, " cells");
  }
}

/// The kernel that lists the items of a region in the order of the cells. With an empty array, it only
/// counts.
struct ListSampleItems {
  CellArrays arrays;
  FaceLinks links;
  SampleRegion region;
  ArrayView<SampleItem> items;

  KOKKOS_INLINE_FUNCTION void operator()(int cell, Index& next, bool is_final) const {
    auto const add_item = [&](SampleItem item) {
      if (is_final && items.size() != 0) items(next) = item;
      ++next;
    };
    dispatch_topology(arrays, [&](auto const& cells) { region.for_each_item(cells, links, cell, add_item); });
  }
};

/// The kernel that completes each item, and measures its envelope.
struct MeasureSampleItems {
  SampleTable table;
  ArrayView<SampleItem> items;
  ArrayView<double> measures;

  KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
    measures(i) = dispatch_topology(table.cells, [&](auto const& cells) {
      if (table.is_boundary) return make_face_patch(cells, items(i), table.factor).get_max_density();
      items(i) = choose_envelope_frame(cells, items(i).cell, table.factor);
      return make_cell_envelope(cells, items(i), table.factor).get_measure(cells.dimension, table.factor);
    });
  }
};

struct MeasureTerms {
  ArrayView<double> measures;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d origin() const { return {}; }
  KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<double, 1> operator()(Index i, Vec3d) const {
    return {{measures(i)}};
  }
};

/// Builds the table in `memory`, and fences `exec`. It has no items if the region has no volume or area.
template <ExecutionSpace Exec, class T, class MemorySpace>
GEOKOS_LAUNCHER SampleTable build_sample_table(Exec const& exec, CellMesh<T, MemorySpace> const& mesh,
                                               SampleRegion const& region, Arena<MemorySpace>& memory) {
  SampleTable table{mesh.impl_data().cells};
  table.factor = get_scale(mesh.impl_data().box.extent()).factor;
  table.is_boundary = region.tag != SampleRegion::no_tag;
  auto const list_items = [&](ArrayView<SampleItem> output) {
    Kokkos::parallel_scan("geokos::PointSampler::list", make_range(exec, mesh.cell_count()),
                          ListSampleItems{table.cells, mesh.impl_data().links, region, output}, table.count);
  };
  list_items({});
  if (table.count == 0) return {};
  ArrayView<SampleItem> items;
  ArrayView<std::uint64_t> weight_sums;
  std::tie(items, weight_sums) =
      memory.template allocate_arrays<SampleItem, std::uint64_t>(exec, table.count, table.count);
  table.items = items.data();
  table.weight_sums = weight_sums.data();
  list_items(items);

  auto scratch = make_scratch_arena<Exec>();
  auto const measures = scratch.template allocate_array<double>(exec, table.count);
  Kokkos::parallel_for("geokos::PointSampler::measure", make_range(exec, table.count),
                       MeasureSampleItems{table, items, measures});
  double const total =
      sum_reproducibly<1>("geokos::PointSampler::sum", exec, table.count, MeasureTerms{measures}).values[0];
  if (!(total > 0)) return {};
  Kokkos::parallel_scan(
      "geokos::PointSampler::scan", make_range(exec, table.count),
      KOKKOS_LAMBDA(Index i, std::uint64_t& sum, bool is_final) {
        sum +=
            static_cast<std::uint64_t>(measures(i) / total * power_of_two<double, SampleTable::weight_bits>);
        if (is_final) weight_sums(i) = sum;
      });

  SamplerQuery<T> const query(mesh.query(), table);
  auto const failure = find_first(
      "geokos::PointSampler::check", exec, 1, KOKKOS_LAMBDA(int, Index& first) {
        if (!query.sample_point(0, 0).found()) first = 0;
      });
  return failure ? SampleTable{} : table;
}

}  // namespace geokos::impl
