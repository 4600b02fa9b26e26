#pragma once

#include <geokos/cells/cell_mesh.hpp>
#include <geokos/mpi/detail/ownership.hpp>
#include <geokos/mpi/detail/top_level_bvh.hpp>

namespace geokos::impl {

/// The mesh of the owned cells only, in their order.
template <class Mesh, ExecutionSpace Exec, PointArray Nodes, class Checked>
GEOKOS_LAUNCHER Mesh build_owned_mesh(Exec const& exec, Nodes const& nodes, Checked const& input,
                                      OwnedElements const& owned, Dimension dimension) {
  auto scratch = make_scratch_arena<Exec>();
  auto const arrays = scratch.template allocate_arrays<Index, int>(
      exec, owned.count + 1, Index(std::bit_width(input.sizes())) * owned.count);
  auto const offsets = std::get<0>(arrays);
  auto const corners = std::get<1>(arrays);
  Index total = 0;
  Kokkos::parallel_scan(
      "geokos::mpi::copy_owned_cells", make_range(exec, owned.count + 1),
      KOKKOS_LAMBDA(int i, Index& next, bool is_final) {
        int const size = i < owned.count ? input.corners(owned.input_indices(i)) : 0;
        if (is_final) offsets(i) = next;
        for (int k = 0; k < size && is_final; ++k) corners(next + k) = int(input(owned.input_indices(i), k));
        next += size;
      },
      total);
  MixedConnectivity const cells(exec, view_of<Exec>(offsets.data(), offsets.size()),
                                view_of<Exec>(corners.data(), std::size_t(total)), nodes.extent(0));
  try {
    return Mesh(exec, nodes, cells, dimension);
  } catch (Error const& error) {
    if (error.code() != Errc::non_manifold) throw;
    throw_error(Errc::non_manifold, error.what(),
                " (these index the rank's owned cells, sorted by global index)");
  }
}

/// The box around the nodes that the cells use.
template <ExecutionSpace Exec, class GetNode, class Checked>
GEOKOS_LAUNCHER Box<double> bound_cell_nodes(Exec const& exec, GetNode const& get_node,
                                             Checked const& cells) {
  auto const include_cell = KOKKOS_LAMBDA(Index cell, UsedNodeBounds & bounds) {
    for (int k = 0; k < cells.corners(cell); ++k) bounds.box.include(get_node(cells(cell, k)));
  };
  return reduce<UsedNodeBounds>("geokos::mpi::bound_nodes", exec, cells.size(), include_cell).box;
}

/// The state that the copies of an `mpi::CellMesh` share.
template <class T, class MemorySpace>
struct DistributedCells {
  using Mesh = CellMesh<T, MemorySpace>;

  Channel<MemorySpace> channel;
  Arena<MemorySpace> memory{"geokos::mpi::CellMesh"};
  OwnedElements owned;
  Mesh local;  ///< of the owned cells, with all the caller's nodes

  Index cell_count = 0;
  Box<double> box;
  bool is_planar = false;
  BvhTransform to_bvh;
  TopLevelBvh<NoBound> remote;  ///< without this rank, which searches its own cells first

  explicit DistributedCells(mpi::Ranks ranks) : channel{Communicator(ranks)} {}

  template <class Call, PointArray Nodes, class Cells, class Indices>
  void build(Call const& call, Nodes const& nodes, Cells const& unchecked, Indices const& indices,
             PeriodicBox const& periodic) {
    Communicator& communicator = call.communicator;
    require_valid(periodic);
    TwoOrThreeColumns<Nodes> const positions{nodes};
    int const node_count = check_count(positions.count_points("nodes"));
    auto const input = check_connectivity(call.exec, unchecked, node_count);
    std::string const name = format_label("nodes", nodes.label());
    validate_vertices(call.exec, name, node_count, positions);
    Box<double> const local_box = bound_cell_nodes(call.exec, positions, input);
    auto const boxes = communicator.gather(std::array{local_box, Box<double>{periodic.low, periodic.high}});
    for (auto const& pair : boxes) box.include(pair[0]);
    if (periodic.low != boxes[0][1].low || periodic.high != boxes[0][1].high)
      throw_error(Errc::invalid_argument, "the periodic box differs from that of rank 0");
    is_planar = !box.is_empty() && is_flat_in_z<ScalarOf<Nodes>>(box);
    if (!is_planar && input.size() > 0 && local_box.low.z == local_box.high.z)
      throw_error(Errc::invalid_argument, name, ": all have the same z, but those of other ranks differ");
    if (is_planar) box.low.z = box.high.z = 0;
    require_sizes(call.exec, input, is_planar ? polygon_role : solid_cell_role);
    if (!box.is_empty()) require_inside_periodic_box(box, periodic);

    owned = find_owned(call, nodes, input, indices, memory);
    cell_count = communicator.sum(owned.count);
    Dimension const dimension = is_planar        ? Dimension::two
                                : box.is_empty() ? Dimension::automatic
                                                 : Dimension::three;
    local = owned.is_identity ? Mesh(call.exec, nodes, input, dimension)
                              : build_owned_mesh<Mesh>(call.exec, nodes, input, owned, dimension);
    // The periodic box is checked against the whole mesh, not against this rank's part.
    auto& data = const_cast<CellData&>(local.impl_data());
    data.periodic = periodic;
    require_separate_seam_nodes(call.exec, data.cells, box, periodic, input.label());
    is_planar = local.is_planar();
    if (communicator.size() == 1 || cell_count == 0) return;

    to_bvh = BvhTransform(box, box.center());
    // The bounds move from the local BVH space to the global one, padded by their rounding error.
    auto const convert = [&](Vec3f p, double margin) {
      return to_bvh.round_point(data.to_bvh.origin + (widen(p) + margin) * data.to_bvh.unit);
    };
    auto bounds = find_rank_bounds(call, BvhPair<NoBound>{data.bvh, {}}, get_bounds_per_rank(communicator));
    for (auto& bound : bounds)
      bound.aabb = {convert(bound.aabb.low, -0x1p-22), convert(bound.aabb.high, 0x1p-22)};
    bounds = communicator.concatenate(bounds);
    std::erase_if(bounds, [&](auto const& bound) { return bound.rank == communicator.rank(); });
    remote = build_top_level_bvh(call.exec, bounds, memory);
  }
};

}  // namespace geokos::impl
