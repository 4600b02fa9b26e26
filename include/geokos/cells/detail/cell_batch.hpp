#pragma once

#include <geokos/bvh/detail/batch.hpp>
#include <geokos/cells/cell_mesh.hpp>

namespace geokos::impl {

/// Entry i of an array of cell indices of any width, as an `int` that is valid only if the entry is.
template <class Ids>
KOKKOS_FORCEINLINE_FUNCTION int load_cell_id(Ids const& cell_ids, Index i) {
  return static_cast<int>(clamp<Index>(cell_ids(i), -1, INT32_MAX));
}

/// Throws unless a point array for this mesh has `count` points.
template <class Mesh, PointArray Points>
void require_points(char const* role, Mesh const& mesh, Points const& points, Index count) {
  TwoOrThreeColumns<Points>{points}.count_points(role, mesh.is_planar());
  require_row_count(role, points, count);
}

/// Unless `Distances` is `NoOutput`, a point outside the mesh gets its closest point within `max_distance`.
template <CellTopology Topology, class Points, class Ids, class Distances>
struct LocateQuery {
  using Result = NearestLocation<double>;
  static constexpr LaunchOptions launch{Registers::many, Packets::simd};

  CellData mesh;
  TwoOrThreeColumns<Points> points;
  Ids hints;
  bool use_hints;
  double max_distance;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(Index) const {}

  template <class Lanes, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes, PerLane<Lanes, Index> const& keys, Mask active_mask,
                                              Emit const& emit) const {
    PerLane<Lanes, Vec3d> canonical{};
    PerLane<Lanes, int> starts{};
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      canonical[lane] = mesh.canonicalize_point(points(keys[lane]));
      starts[lane] = use_hints ? load_cell_id(hints, keys[lane]) : -1;
    });
    PerLane<Lanes, Location<double>> found;
    locate_lanes<Topology, Lanes>(mesh, canonical, active_mask, starts, found);
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      if constexpr (std::same_as<Distances, NoOutput>) {
        emit(lane, Result{mesh.convert_location<double>(found[lane])});
      } else {
        auto const nearest = locate_or_project<typename Distances::value_type>(mesh, found[lane],
                                                                               canonical[lane], max_distance);
        emit(lane, Result{{nearest.cell, widen(nearest.coordinates)}, widen(nearest.distance)});
      }
    });
  }
};

template <class Ids, class Coordinates, class Distances>
struct StoreLocation {
  Ids cell_ids;
  Coordinates coordinates;
  Distances distances;

  KOKKOS_FORCEINLINE_FUNCTION void store_cell(Index i, Index cell, [[maybe_unused]] Vec3d at) const {
    cell_ids(i) = static_cast<typename Ids::value_type>(cell);
    if constexpr (PointArray<Coordinates>) TwoOrThreeColumns<Coordinates>{coordinates}.set(i, at);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index i, NearestLocation<double> const& location) const {
    store_cell(i, location.cell, location.coordinates);
    if constexpr (!std::same_as<Distances, NoOutput>) store_result(distances, i, location.distance);
  }
};

struct LocateParameters {
  bool use_hints = false;
  double max_distance = 0;
};

template <ExecutionSpace Exec, class Mesh, PointArray Points, class Ids, class Coordinates = NoOutput,
          class Distances = NoOutput>
void run_locate_batch(Exec const& exec, Mesh const& mesh, Points const& points, LocateParameters parameters,
                      Ids const& cell_ids, Coordinates const& coordinates = {},
                      Distances const& distances = {}) {
  static_assert(sizeof(typename Ids::value_type) >= sizeof(int),
                "geokos: a cell index needs at least 32 bits.");
  require_accessible<Exec, Mesh, Points, Ids>();
  Index const count = TwoOrThreeColumns<Points>{points}.count_points("points", mesh.is_planar());
  require_count("cell_ids", cell_ids, count, "the points");
  if constexpr (PointArray<Coordinates>) {
    require_accessible<Exec, Coordinates>();
    require_points("coordinates", mesh, coordinates, count);
  }
  dispatch_topology_on_host(mesh.impl_data().cells, [&]<class Topology>(Topology const&) {
    LocateQuery<Topology, Points, Ids, Distances> const query{
        mesh.impl_data(), {points}, cell_ids, parameters.use_hints, parameters.max_distance};
    using Store = StoreLocation<Ids, Coordinates, Distances>;
    Batch{"geokos::locate", exec, InputOrder{count}, query}.run(
        CallbackOutput<Store>{{cell_ids, coordinates, distances}});
  });
}

template <Real T, class Starts, class Ends, class Ids>
struct TraceQuery {
  using Result = TraceEnd<T>;
  static constexpr LaunchOptions launch{Registers::many, Packets::none};

  CellData mesh;
  TwoOrThreeColumns<Starts> starts;
  TwoOrThreeColumns<Ends> ends;
  Ids hints;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(Index) const {}

  template <class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(OneLane, PerLane<OneLane, Index> const& keys, Mask,
                                              Emit const& emit) const {
    Index const i = keys[0];
    mesh.cells.prefetch_ahead(i, hints.extent(0), [&](Index later) { return load_cell_id(hints, later); });
    emit(0, trace_segment<T>(mesh, starts(i), ends(i), load_cell_id(hints, i), IgnoreVisit{}));
  }
};

}  // namespace geokos::impl
