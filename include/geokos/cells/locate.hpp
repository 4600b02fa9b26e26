#pragma once

#include <geokos/cells/detail/cell_batch.hpp>
#include <geokos/core/options.hpp>

// Each function runs on `exec` only, allocates nothing, and may return before it has finished. It throws
// `Error` before it writes anything. An outside or non-finite point gives the cell -1 and NaN coordinates.

namespace geokos {

/// A rank-1 View of signed integers, with the cell of each point.
template <class View>
concept CellIds = IndexList<View> && std::signed_integral<typename View::non_const_value_type>;

/// The optional arguments of `locate`.
struct LocateOptions {
  /// Whether `cell_ids` holds, on input, a cell near each point, such as a particle's last one, or with -1.
  bool use_hints = false;
};

/// The cell that contains each point and, optionally, the point's reference coordinates in it. On a face, an
/// edge or a node, it is the cell of lowest index among those that share it.
template <ExecutionSpace Exec, class T, class Space, PointArray Points, CellIds Ids,
          PointArray... Coordinates>
  requires(sizeof...(Coordinates) <= 1)
void locate(Exec const& exec, CellMesh<T, Space> const& mesh, Points const& points, LocateOptions options,
            Ids const& cell_ids, Coordinates const&... coordinates) {
  impl::run_locate_batch(exec, mesh, points, {.use_hints = options.use_hints}, cell_ids, coordinates...);
}

template <ExecutionSpace Exec, class T, class Space, PointArray Points, CellIds Ids,
          PointArray... Coordinates>
void locate(Exec const& exec, CellMesh<T, Space> const& mesh, Points const& points, Ids const& cell_ids,
            Coordinates const&... coordinates) {
  geokos::locate(exec, mesh, points, LocateOptions{}, cell_ids, coordinates...);
}

/// As `locate`, but a point outside gets the mesh's nearest point within `max_distance`. Its distance marks
/// it: that is 0 in the mesh, positive near it, and infinite where there is no cell.
template <ExecutionSpace Exec, class T, class Space, PointArray Points, CellIds Ids, PointArray Coordinates,
          ArrayOfRank<1> Distances>
  requires Real<typename Distances::value_type>
void locate_nearest(Exec const& exec, CellMesh<T, Space> const& mesh, Points const& points,
                    double max_distance, LocateOptions options, Ids const& cell_ids,
                    Coordinates const& coordinates, Distances const& distances) {
  impl::require_accessible<Exec, Distances>();
  impl::require_count("distances", distances, static_cast<impl::Index>(points.extent(0)), "the points");
  impl::run_locate_batch(exec, mesh, points, {options.use_hints, impl::require_positive(max_distance)},
                         cell_ids, coordinates, distances);
}

template <ExecutionSpace Exec, class T, class Space, PointArray Points, CellIds Ids, PointArray Coordinates,
          ArrayOfRank<1> Distances>
void locate_nearest(Exec const& exec, CellMesh<T, Space> const& mesh, Points const& points,
                    double max_distance, Ids const& cell_ids, Coordinates const& coordinates,
                    Distances const& distances) {
  geokos::locate_nearest(exec, mesh, points, max_distance, LocateOptions{}, cell_ids, coordinates, distances);
}

/// Follows each segment from cell to cell, until it ends or hits the boundary, into a View of `TraceEnd<T>`.
/// `cell_ids` holds the cell of each start, a cell near it, or -1.
template <ExecutionSpace Exec, class T, class Space, PointArray Starts, PointArray Ends, CellIds Ids,
          ArrayOfRank<1> Output>
  requires std::same_as<typename Output::value_type, TraceEnd<T>>
void trace(Exec const& exec, CellMesh<T, Space> const& mesh, Starts const& starts, Ends const& ends,
           Ids const& cell_ids, Output const& traced) {
  using namespace impl;
  require_accessible<Exec, CellMesh<T, Space>, Starts, Ends, Ids, Output>();
  Index const count = TwoOrThreeColumns<Starts>{starts}.count_points("starts", mesh.is_planar());
  require_points("ends", mesh, ends, count);
  require_count("cell_ids", cell_ids, count, "the starts");
  require_count("output", traced, count, "the starts");
  TraceQuery<T, Starts, Ends, Ids> const query{mesh.impl_data(), {starts}, {ends}, cell_ids};
  Batch{"geokos::trace", exec, InputOrder{count}, query}.run(ArrayOutput<Output>{traced});
}

}  // namespace geokos
