#pragma once

#include <geokos/cells/transfer.hpp>
#include <geokos/mpi/detail/owner_search.hpp>

namespace geokos::impl {

struct OwnerRouter {
  ArrayView<OwnerCell> owners;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Packet<Lanes> const& packet, PacketSender<Lanes> send) const {
    Mask mask = 0;
    for_each_lane<Lanes>(
        packet.active, [&](int lane) { mask |= Mask{owners(send.first + lane).global_index >= 0} << lane; });
    send.add(mask, [&](int i) { return owners(i).rank; });
  }
};

/// Locations in this rank's mesh of owned cells.
struct LocationArrays {
  ArrayView<int> cells;
  ArrayView<Vec3d> coordinates;
};

/// The state of an `mpi::InterpolationPlan`. A `mesh` parameter is this rank's mesh of owned cells.
template <class MemorySpace>
struct TransferPlan {
  using ComponentTable = Kokkos::View<double**, Kokkos::LayoutRight, MemorySpace, Kokkos::MemoryUnmanaged>;

  Arena<MemorySpace> memory{"geokos::mpi::plan"};
  LocationArrays local;        ///< of each of this rank's points; the cell is -1 unless this rank owns it
  LocationArrays remote;       ///< of the other ranks' points that lie in this rank's cells
  ArrayView<int> sent_points;  ///< this rank's points in the cells of other ranks, grouped by rank
  ExchangePattern pattern;     ///< from the points to the ranks that own their cells
  std::size_t outside_count = 0;

  template <class Call, class Cells, PointArray Points>
  GEOKOS_LAUNCHER void build(Call const& call, Cells const& cells, Points const& points) {
    Index const count = TwoOrThreeColumns<Points>{points}.count_points("points", cells.is_planar);
    std::tie(local.cells, local.coordinates) =
        memory.template allocate_arrays<int, Vec3d>(call.exec, count, count);
    auto const found = find_owners(call, cells, points, CellIndexing::local, local.cells, local.coordinates);
    auto const distributor = route_points(call, found.list, OwnerRouter{found.owners});
    auto const received = send_values(call, distributor, found.owners);
    pattern = distributor.pattern;
    int const receive_count = pattern.receive_count(), send_count = pattern.send_count();
    std::tie(remote.cells, remote.coordinates, sent_points) =
        memory.template allocate_arrays<int, Vec3d, int>(call.exec, receive_count, receive_count, send_count);
    LocationArrays const target = remote;
    Kokkos::parallel_for(
        "geokos::mpi::plan::received", make_range(call.exec, receive_count), KOKKOS_LAMBDA(int i) {
          target.cells(i) = received(i).local_index;
          target.coordinates(i) = received(i).coordinates;
        });
    auto const sent = sent_points, entries = distributor.points, local_cells = local.cells;
    Kokkos::parallel_for(
        "geokos::mpi::plan::sent", make_range(call.exec, send_count), KOKKOS_LAMBDA(int k) {
          sent(k) = found.list.sources(entries(k));
          local_cells(sent(k)) = -1;
        });
    outside_count = count_outside(call.exec, local.cells, cells.local.cell_count()) - sent.size();
  }

  /// Checks the fields of a transfer on all ranks, and returns the pattern for all their components.
  template <class Call, class Mesh, Field Nodal, Field Values>
  ExchangePattern check_fields(Call const& call, Mesh const& mesh, Nodal const& nodal,
                               Values const& values) const {
    make_transfer(call.exec, mesh, local.cells, local.coordinates, nodal, values);
    bool const is_empty = nodal.extent(0) == 0 && values.extent(0) == 0;
    Index const width = call.communicator.all_reduce(is_empty ? 0 : count_components(values), MPI_MAX);
    if (!is_empty && count_components(values) != width) {
      throw_error(Errc::wrong_extent, format_label("values", values.label()), " has ",
                  count_components(values), " components, but has ", width, " on another rank");
    }
    ExchangePattern scaled = pattern;
    for (int& offset : scaled.send_offsets) offset = check_count(offset * width);
    for (int& offset : scaled.receive_offsets) offset = check_count(offset * width);
    return scaled;
  }

  template <class Call, class Mesh, Field Nodal, Field Values>
  GEOKOS_LAUNCHER void interpolate(Call const& call, Mesh const& mesh, Nodal const& nodal,
                                   Values const& values) const {
    ExchangePattern const reverse = check_fields(call, mesh, nodal, values).get_reverse();
    int const width = count_components(values);
    auto const outgoing = allocate_scratch<double>(call, reverse.send_count());
    ComponentTable const table(outgoing.data(), remote.cells.size(), width);
    geokos::interpolate(call.exec, mesh, remote.cells, remote.coordinates, nodal, table);
    auto const received = exchange_array(call, reverse, outgoing);
    geokos::interpolate(call.exec, mesh, local.cells, local.coordinates, nodal, values);
    auto const sent = sent_points;
    Kokkos::parallel_for(
        "geokos::mpi::unpack_values", make_range(call.exec, reverse.receive_count()), KOKKOS_LAMBDA(int i) {
          auto& value = get_component(values, sent(i / width), i % width);
          value = static_cast<std::remove_reference_t<decltype(value)>>(received(i));
        });
  }

  template <class Call, class Mesh, Field Values, Field Nodal>
  GEOKOS_LAUNCHER void deposit(Call const& call, Mesh const& mesh, Values const& values,
                               Nodal const& nodal) const {
    ExchangePattern const forward = check_fields(call, mesh, nodal, values);
    int const width = count_components(values);
    auto const sent = sent_points;
    auto const packed = generate_array<double>(
        "geokos::mpi::pack_values", call, forward.send_count(),
        KOKKOS_LAMBDA(int i) { return widen(get_component(values, sent(i / width), i % width)); });
    ComponentTable const received(exchange_array(call, forward, packed).data(), remote.cells.size(), width);
    sum_into_field(call.exec, call.scratch, nodal, [&](auto const& sums) {
      add_deposits(call.exec, mesh, local.cells, local.coordinates, values, sums);
      add_deposits(call.exec, mesh, remote.cells, remote.coordinates, received, sums);
    });
  }
};

}  // namespace geokos::impl
