#pragma once

#include <geokos/cells/locate.hpp>
#include <geokos/mpi/detail/distributed_cells.hpp>
#include <geokos/mpi/detail/distributor.hpp>

// A rank searches its own cells first. A point that is certainly inside one is not sent. Any other goes to
// each rank with a bound that contains it, and the lowest global index wins.

namespace geokos::impl {

/// A cell of some rank that contains a point.
struct OwnerCell {
  Index global_index = -1;  ///< -1 for none
  Vec3d coordinates{};
  int rank = 0, local_index = -1;
};

/// The points that were sent to other ranks, each with the reply, if any, that beats this rank's own cell.
struct RemoteOwners {
  PointList list;
  ArrayView<OwnerCell> owners;
};

struct ContainmentRouter {
  TopLevelBvh<NoBound> top;
  BvhTransform to_bvh;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Packet<Lanes> const& packet, PacketSender<Lanes> send) const {
    auto const p = packet.to_bvh_space(to_bvh, 2).point;
    auto const test = [&](Aabb const& box) GEOKOS_INLINE_LAMBDA {
      auto const gap = lane_max(lane_max(box.get_gap(p.x, 0), box.get_gap(p.y, 1)), box.get_gap(p.z, 2));
      return not_greater(gap, typename Lanes::Float{}) & packet.active;
    };
    for_each_rank(top, top.aabbs, test, send);
  }
};

/// Whether a rank in `remote` may own the cell of p, given the local `cell`. `rounded` is p in BVH space.
KOKKOS_INLINE_FUNCTION bool may_be_remote(CellRecords const& cells, int cell, Vec3d p, Bvh<Aabb> remote,
                                          Vec3f rounded) {
  if (cell < 0) return remote.nodes[root_node].bound.to_box().contains(rounded);
  bool is_near = false;
  auto const test = [&](BvhNode<Aabb> const& node) {
    return !is_near && node.bound.to_box().contains(rounded);
  };
  traverse(remote, test, [&](int, int) { is_near = true; });
  return is_near && cells.probe(cell, p).face != PointInCellResult::inside;
}

enum class CellIndexing { local, global };

/// Locates `points` in this rank's own cells, into the outputs, and then queries the other ranks.
template <class Call, class Mesh, PointArray Points, CellIds Ids, class Coordinates>
GEOKOS_LAUNCHER RemoteOwners find_owners(Call const& call, Mesh const& mesh, Points const& points,
                                         CellIndexing indexing, Ids const& cell_ids,
                                         Coordinates const& coordinates) {
  OwnedElements const owned = mesh.owned;
  ContainmentRouter const router{mesh.remote, mesh.to_bvh};
  auto const count = static_cast<Index>(points.extent(0));
  auto const is_undecided =
      allocate_scratch<bool>(call, router.top.aabbs.is_empty() ? 0 : check_count(count));
  // Nothing is allocated between search and conversion, so a failure leaves no local index in the output.
  run_locate_batch(call.exec, mesh.local, points, {}, cell_ids, coordinates);
  CellData const local = mesh.local.impl_data();
  TwoOrThreeColumns<Points> const input{points};
  auto const get_point = KOKKOS_LAMBDA(int i) {
    return local.canonicalize_point(input(i));
  };
  Kokkos::parallel_for(
      "geokos::mpi::locate::mark", make_range(call.exec, is_undecided.extent_int(0)), KOKKOS_LAMBDA(int i) {
        Vec3d const p = local.canonicalize_point(input(i));
        is_undecided(i) =
            may_be_remote(local.cells, int(cell_ids(i)), p, router.top.aabbs, router.to_bvh.round_point(p));
      });
  bool const converts = indexing == CellIndexing::global && owned.global_offset != 0;
  Kokkos::parallel_for(
      "geokos::mpi::locate::to_global", make_range(call.exec, converts ? count : 0), KOKKOS_LAMBDA(Index i) {
        cell_ids(i) = static_cast<typename Ids::value_type>(owned.to_global(cell_ids(i)));
      });

  PointList const list = select_points(call, get_point, is_undecided);
  auto const distributor = route_points(call, list, router);
  auto const received = send_values(call, distributor, list.points);
  int const received_count = received.extent_int(0), rank = call.communicator.rank();
  auto const cells = allocate_scratch<int>(call, received_count);
  auto const found = allocate_scratch<Vec3d>(call, received_count);
  geokos::locate(call.exec, mesh.local, received, cells, found);
  auto const results = generate_array<OwnerCell>(
      "geokos::mpi::locate::reply", call, received_count,
      KOKKOS_LAMBDA(int i) { return OwnerCell{owned.to_global(cells(i)), found(i), rank, cells(i)}; });
  auto const replies = send_replies(call, distributor, results);
  auto const get_owner = KOKKOS_LAMBDA(int k) {
    Index const cell = cell_ids(list.sources(k));
    auto lowest = std::uint64_t(converts ? cell : owned.to_global(cell));  // As unsigned, -1 is the highest.
    OwnerCell owner;
    replies.for_each(k, [&](OwnerCell const& reply) {
      if (std::uint64_t(reply.global_index) < lowest) owner = reply;
      lowest = min(lowest, std::uint64_t(reply.global_index));
    });
    return owner;
  };
  return {list, generate_array<OwnerCell>("geokos::mpi::locate::compare", call, list.size(), get_owner)};
}

template <class Call, class Mesh, PointArray Points, CellIds Ids, class Coordinates = NoOutput>
GEOKOS_LAUNCHER void locate_globally(Call const& call, Mesh const& mesh, Points const& points,
                                     Ids const& cell_ids, Coordinates const& coordinates = {}) {
  Index const count = TwoOrThreeColumns<Points>{points}.count_points("points", mesh.is_planar);
  require_count("cell_ids", cell_ids, count, "the points");
  if constexpr (PointArray<Coordinates>) require_points("coordinates", mesh.local, coordinates, count);
  if (mesh.owned.max_global_index > std::numeric_limits<typename Ids::value_type>::max()) {
    throw_error(Errc::too_large, format_label("cell_ids", cell_ids.label()), " cannot hold the global index ",
                mesh.owned.max_global_index, "; use 64-bit integers");
  }
  call.communicator.check_rank_errors();
  RemoteOwners const remote = find_owners(call, mesh, points, CellIndexing::global, cell_ids, coordinates);
  StoreLocation<Ids, Coordinates, NoOutput> const output{cell_ids, coordinates, {}};
  Kokkos::parallel_for(
      "geokos::mpi::locate::store", make_range(call.exec, remote.list.size()), KOKKOS_LAMBDA(int k) {
        OwnerCell const& owner = remote.owners(k);
        if (owner.global_index >= 0)
          output.store_cell(remote.list.sources(k), owner.global_index, owner.coordinates);
      });
}

}  // namespace geokos::impl
