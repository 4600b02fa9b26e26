#pragma once

#include <geokos/arrays/detail/cell_operations.hpp>
#include <geokos/arrays/detail/planar_operations.hpp>

// For meshes of tetrahedra, pyramids, wedges and hexahedra, distinguished by their node counts, and for
// planar meshes of polygons. Without a `Dimension`, a function infers it, which may fence `exec`. A cell with
// a non-finite node gives NaN.

namespace geokos {

/// Signed volumes. In a planar mesh they are areas, positive for a counterclockwise cell.
template <ExecutionSpace Exec, PointArray Points, AnyElements Cells, ScalarArray Output>
void volumes(Exec const& exec, Points const& nodes, Cells const& cells, Dimension dimension,
             Output const& output) {
  impl::measure_cells<impl::Volume, impl::PlanarArea>("geokos::volumes", exec, nodes, cells, dimension,
                                                      output);
}

template <ExecutionSpace Exec, PointArray Points, AnyElements Cells, ScalarArray Output>
void volumes(Exec const& exec, Points const& nodes, Cells const& cells, Output const& output) {
  geokos::volumes(exec, nodes, cells, Dimension::automatic, output);
}

template <ExecutionSpace Exec, PointArray Points, class Faces, ScalarArray Output>
void volumes(Exec const& exec, Points const& nodes, Polyhedra<Faces> const& cells, Output const& output) {
  impl::map_polyhedra<impl::CellMeasure::volume>("geokos::volumes", exec, nodes, cells, output);
}

template <ExecutionSpace Exec, PointArray Points, AnyElements Cells, PointArray Output>
void cell_centroids(Exec const& exec, Points const& nodes, Cells const& cells, Dimension dimension,
                    Output const& output) {
  impl::measure_cells<impl::Centroid, impl::PlanarCentroid>("geokos::cell_centroids", exec, nodes, cells,
                                                            dimension, output);
}

template <ExecutionSpace Exec, PointArray Points, AnyElements Cells, PointArray Output>
void cell_centroids(Exec const& exec, Points const& nodes, Cells const& cells, Output const& output) {
  geokos::cell_centroids(exec, nodes, cells, Dimension::automatic, output);
}

template <ExecutionSpace Exec, PointArray Points, class Faces, PointArray Output>
void cell_centroids(Exec const& exec, Points const& nodes, Polyhedra<Faces> const& cells,
                    Output const& output) {
  impl::map_polyhedra<impl::CellMeasure::centroid>("geokos::cell_centroids", exec, nodes, cells, output);
}

template <ExecutionSpace Exec, PointArray Points, AnyElements Cells, ScalarArray Output>
void scaled_jacobians(Exec const& exec, Points const& nodes, Cells const& cells, Dimension dimension,
                      Output const& output) {
  impl::measure_cells<impl::ScaledJacobian, impl::PlanarScaledJacobian>("geokos::scaled_jacobians", exec,
                                                                        nodes, cells, dimension, output);
}

template <ExecutionSpace Exec, PointArray Points, AnyElements Cells, ScalarArray Output>
void scaled_jacobians(Exec const& exec, Points const& nodes, Cells const& cells, Output const& output) {
  geokos::scaled_jacobians(exec, nodes, cells, Dimension::automatic, output);
}

template <ExecutionSpace Exec, PointArray Points, AnyElements Cells, ScalarArray Output>
void aspect_ratios(Exec const& exec, Points const& nodes, Cells const& cells, Dimension dimension,
                   Output const& output) {
  impl::measure_cells<impl::AspectRatio, impl::PlanarAspectRatio>("geokos::aspect_ratios", exec, nodes, cells,
                                                                  dimension, output);
}

template <ExecutionSpace Exec, PointArray Points, AnyElements Cells, ScalarArray Output>
void aspect_ratios(Exec const& exec, Points const& nodes, Cells const& cells, Output const& output) {
  geokos::aspect_ratios(exec, nodes, cells, Dimension::automatic, output);
}

/// `output` holds `bool` or any arithmetic type.
template <ExecutionSpace Exec, PointArray Points, AnyElements Cells, ArrayOfRank<1> Output>
void inverted_cells(Exec const& exec, Points const& nodes, Cells const& cells, Dimension dimension,
                    Output const& output) {
  impl::measure_cells<impl::IsInverted, impl::IsPlanarInverted>("geokos::inverted_cells", exec, nodes, cells,
                                                                dimension, output);
}

template <ExecutionSpace Exec, PointArray Points, AnyElements Cells, ArrayOfRank<1> Output>
void inverted_cells(Exec const& exec, Points const& nodes, Cells const& cells, Output const& output) {
  geokos::inverted_cells(exec, nodes, cells, Dimension::automatic, output);
}

}  // namespace geokos
