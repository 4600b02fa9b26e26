#pragma once

#include <geokos/cells/locate.hpp>
#include <geokos/core/detail/aliasing.hpp>
#include <geokos/core/field.hpp>

// Moves fields between the nodes of a mesh and points that `locate` has found in it.

namespace geokos {

namespace impl {

/// The kernels of `interpolate` and `deposit`.
template <CellIds Ids, PointArray Coordinates, Field Nodal, Field Values>
struct Transfer {
  CellRecords cells;
  Ids cell_ids;
  TwoOrThreeColumns<Coordinates> coordinates;
  Nodal nodal;
  Values values;

  struct Interpolate {};
  struct Deposit {};

  /// Standard cells have their own kernel, which needs few registers.
  template <class Job, bool HasReferenceCells>
  struct Tag {};

  template <class Job, ExecutionSpace Exec>
  void run(char const* label, Exec const& exec, std::size_t count) const {
    dispatch_topology_on_host(cells, [&]<class Topology>(Topology const&) {
      using Policy =
          Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>, Tag<Job, Topology::has_reference_cells>>;
      Kokkos::parallel_for(label, Policy(exec, 0, static_cast<Index>(count)), *this);
    });
  }

  template <bool HasReferenceCells>
  KOKKOS_FORCEINLINE_FUNCTION NodeWeights<double> get_weights(Index i) const {
    int const last = count_components(nodal) - 1;
    if (last >= 0)
      cells.prefetch_ahead(
          i, cell_ids.extent(0), [&](Index later) { return load_cell_id(cell_ids, later); },
          [&](Index node) GEOKOS_INLINE_LAMBDA {
            prefetch(&get_component(nodal, node, 0));
            prefetch(&get_component(nodal, node, last));
          });
    Location<double> const at{load_cell_id(cell_ids, i), coordinates(i)};
    if constexpr (HasReferenceCells) {
      return cells.topology == TopologyKind::tetrahedra ? TetrahedronTopology(cells).get_weights(at)
                                                        : MixedTopology(cells).get_weights(at);
    } else {
      return cells.is_planar() ? PolygonTopology(cells).get_weights(at)
                               : PolyhedronTopology(cells).get_weights(at);
    }
  }

  template <bool HasReferenceCells>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Tag<Interpolate, HasReferenceCells>, Index i) const {
    auto const at = get_weights<HasReferenceCells>(i);
    for (int c = 0; c < count_components(values); ++c) {
      double sum = at.count == 0 ? +not_a_number<double> : 0;
      GEOKOS_UNROLL
      for (int k = 0; k < 8; ++k) {
        if (k < at.count) sum += at.weights[k] * widen(get_component(nodal, at.nodes[k], c));
      }
      auto& value = get_component(values, i, c);
      value = static_cast<std::remove_reference_t<decltype(value)>>(sum);
    }
  }

  template <bool HasReferenceCells>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Tag<Deposit, HasReferenceCells>, Index i) const {
    auto const at = get_weights<HasReferenceCells>(i);
    for (int c = 0; c < count_components(values); ++c) {
      double const value = widen(get_component(values, i, c));
      GEOKOS_UNROLL
      for (int k = 0; k < 8; ++k) {
        if (k >= at.count) continue;
        auto& sum = get_component(nodal, at.nodes[k], c);
        Kokkos::atomic_add(&sum, static_cast<std::remove_reference_t<decltype(sum)>>(at.weights[k] * value));
      }
    }
  }
};

template <ExecutionSpace Exec, class Mesh, CellIds Ids, PointArray Coordinates, Field Nodal, Field Values>
Transfer<Ids, Coordinates, Nodal, Values> make_transfer(Exec const&, Mesh const& mesh, Ids const& cell_ids,
                                                        Coordinates const& coordinates, Nodal const& nodal,
                                                        Values const& values) {
  require_accessible<Exec, Mesh, Ids, Coordinates, Nodal, Values>();
  auto const count = static_cast<Index>(cell_ids.extent(0));
  require_points("coordinates", mesh, coordinates, count);
  require_row_count("nodal", nodal, mesh.node_count(), "the nodes");
  require_row_count("values", values, count, "the points");
  require_matching_fields("values", values, "nodal", nodal);
  return {mesh.impl_data().cells, cell_ids, {coordinates}, nodal, values};
}

/// Adds the values at these locations to `sums`.
template <ExecutionSpace Exec, class Mesh, CellIds Ids, PointArray Coordinates, Field Values, Field Sums>
void add_deposits(Exec const& exec, Mesh const& mesh, Ids const& cell_ids, Coordinates const& coordinates,
                  Values const& values, Sums const& sums) {
  auto const transfer = make_transfer(exec, mesh, cell_ids, coordinates, sums, values);
  transfer.template run<typename decltype(transfer)::Deposit>("geokos::deposit", exec, cell_ids.extent(0));
}

template <ExecutionSpace Exec, Field Sums>
GEOKOS_LAUNCHER void clear_sums(Exec const& exec, Sums const& sums) {
  Kokkos::parallel_for(
      "geokos::deposit::clear", make_range(exec, static_cast<Index>(sums.extent(0))),
      KOKKOS_LAMBDA(Index node) {
        for (int c = 0; c < count_components(sums); ++c) get_component(sums, node, c) = 0;
      });
}

template <ExecutionSpace Exec, Field Sums, Field Nodal>
GEOKOS_LAUNCHER void round_sums(Exec const& exec, Sums const& sums, Nodal const& nodal) {
  Kokkos::parallel_for(
      "geokos::deposit::round", make_range(exec, static_cast<Index>(sums.extent(0))),
      KOKKOS_LAMBDA(Index node) {
        for (int c = 0; c < count_components(sums); ++c)
          get_component(nodal, node, c) = static_cast<float>(sums(node, c));
      });
}

/// Sets `nodal` to what `add(sums)` adds to a field of zeros. A float field is summed in double, in `arena`.
template <ExecutionSpace Exec, class MemorySpace, Field Nodal, class Add>
void sum_into_field(Exec const& exec, [[maybe_unused]] Arena<MemorySpace>& arena, Nodal const& nodal,
                    Add const& add) {
  if constexpr (std::same_as<decltype(get_component(nodal, 0, 0)), float&>) {
    using Sums = Kokkos::View<double**, Kokkos::LayoutRight, MemorySpace, Kokkos::MemoryUnmanaged>;
    auto const node_count = static_cast<Index>(nodal.extent(0));
    int const width = count_components(nodal);
    Sums const sums(arena.template allocate_array<double>(exec, node_count * width).data(), node_count,
                    width);
    clear_sums(exec, sums);
    add(sums);
    round_sums(exec, sums, nodal);
  } else {
    clear_sums(exec, nodal);
    add(nodal);
  }
}

/// The number of points that have no cell. Throws for a cell index that is too high.
template <ExecutionSpace Exec, CellIds Ids>
GEOKOS_LAUNCHER std::size_t count_outside(Exec const& exec, Ids const& cell_ids, int cell_count) {
  Index first_invalid = no_index;
  Index outside_count = 0;
  Kokkos::parallel_reduce(
      "geokos::deposit::check", make_range(exec, static_cast<Index>(cell_ids.extent(0))),
      KOKKOS_LAMBDA(Index i, Index & first, Index & outside) {
        if (cell_ids(i) >= cell_count) first = min(first, i);
        outside += Index{cell_ids(i) < 0};
      },
      Kokkos::Min<Index>(first_invalid), Kokkos::Sum<Index>(outside_count));
  if (first_invalid != no_index) {
    throw_error(Errc::index_out_of_range, format_label("cell_ids", cell_ids.label()), ": entry ",
                first_invalid, " is not one of the ", cell_count, " cells");
  }
  return static_cast<std::size_t>(outside_count);
}

}  // namespace impl

/// Sets `values` to the nodal field at each point, by the cell's shape functions. Linear fields are
/// reproduced to rounding. A point with no cell gets NaN. `values` may overwrite `coordinates` in place; any
/// other aliasing of `values` throws `Errc::invalid_argument`.
template <ExecutionSpace Exec, class T, class Space, CellIds Ids, PointArray Coordinates, Field Nodal,
          Field Values>
void interpolate(Exec const& exec, CellMesh<T, Space> const& mesh, Ids const& cell_ids,
                 Coordinates const& coordinates, Nodal const& nodal, Values const& values) {
  auto const transfer = impl::make_transfer(exec, mesh, cell_ids, coordinates, nodal, values);
  impl::require_no_alias("values", values, "cell_ids", cell_ids);
  impl::require_no_alias("values", values, "coordinates", coordinates, impl::InPlace::allowed);
  transfer.template run<typename decltype(transfer)::Interpolate>("geokos::interpolate", exec,
                                                                  cell_ids.extent(0));
}

/// The transpose of `interpolate`: sets `nodal` to the particles' values, shared among the nodes of their
/// cells. That conserves their sum, to rounding. Returns the number of particles skipped for having no cell.
/// A float `nodal` is summed in 8 bytes of scratch per entry, and rounded once. Throws
/// `Errc::invalid_argument` if `nodal` aliases an input.
template <ExecutionSpace Exec, class T, class Space, CellIds Ids, PointArray Coordinates, Field Values,
          Field Nodal>
std::size_t deposit(Exec const& exec, CellMesh<T, Space> const& mesh, Ids const& cell_ids,
                    Coordinates const& coordinates, Values const& values,
                    QueryOptions<typename Exec::memory_space> const& options, Nodal const& nodal) {
  impl::make_transfer(exec, mesh, cell_ids, coordinates, nodal, values);
  impl::require_no_alias("nodal", nodal, "cell_ids", cell_ids);
  impl::require_no_alias("nodal", nodal, "coordinates", coordinates);
  std::size_t const outside = impl::count_outside(exec, cell_ids, mesh.cell_count());
  impl::CallScratch scratch(options.workspace);
  impl::sum_into_field(exec, scratch.arena, nodal, [&](auto const& sums) {
    impl::add_deposits(exec, mesh, cell_ids, coordinates, values, sums);
  });
  return outside;
}

template <ExecutionSpace Exec, class T, class Space, CellIds Ids, PointArray Coordinates, Field Values,
          Field Nodal>
std::size_t deposit(Exec const& exec, CellMesh<T, Space> const& mesh, Ids const& cell_ids,
                    Coordinates const& coordinates, Values const& values, Nodal const& nodal) {
  return geokos::deposit(exec, mesh, cell_ids, coordinates, values, {}, nodal);
}

}  // namespace geokos
