#pragma once

#include <geokos/bvh/detail/principal_axes.hpp>
#include <geokos/cells/detail/node_cells.hpp>
#include <geokos/core/detail/arena.hpp>
#include <geokos/parallel/detail/inlier_bounds.hpp>

namespace geokos::impl {

/// An affine map of a mesh into the unit cube. It scales the mesh's box and, if the cells are thin along a
/// common slanted direction, turns that direction onto an axis.
struct CellFrame {
  struct Rotation {
    Mat3d matrix;  ///< its rows are scaled to fit the unit cube
    Vec3d offset;
  };

  Vec3d low{};
  Vec3d inverse_extent{};
  Rotation const* rotation = nullptr;  ///< null if there is none

  /// The frame stays valid for a mesh that is translated or scaled as a whole.
  void set_box(Box<double> const& box) {
    low = box.low;
    for (int axis = 0; axis < 3; ++axis)
      inverse_extent[axis] = box.extent()[axis] > 0 ? 1 / box.extent()[axis] : 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(Vec3d p) const {
    Vec3d const x = (p - low) * inverse_extent;
    if (rotation == nullptr) return x;
    return closest_point_in_box(rotation->matrix * x + rotation->offset, Box<double>{{}, Vec3d::filled(1)});
  }
};

struct CovarianceSum {
  Symmetric<double> sum{};

  KOKKOS_INLINE_FUNCTION void join(CovarianceSum const& other) {
    sum.diagonal += other.sum.diagonal;
    sum.off += other.sum.off;
  }
};

/// The mean covariance of the nodes of a sample of cells, each scaled to a trace of 1. It fences `exec`.
template <ExecutionSpace Exec>
GEOKOS_LAUNCHER Symmetric<double> measure_cell_covariance(Exec const& exec, CellRecords cells,
                                                          CellFrame frame) {
  int const count = std::min(cells.count, 256);
  auto const add_cell = KOKKOS_LAMBDA(int i, CovarianceSum& partial) {
    int const cell = get_sample_index(i, cells.count);
    Vec3d const centroid = frame(cells.get_centroid(cell));
    CovarianceSum own;
    cells.for_each_node(cell, [&](int node) {
      Vec3d const x = frame(cells.get_position(node)) - centroid;
      own.join(CovarianceSum{{x * x, x * Vec3d{x.y, x.z, x.x}}});
    });
    double const weight = 1 / (dot(own.sum.diagonal, Vec3d::filled(count)) + min_normal<double>);
    partial.join(CovarianceSum{{own.sum.diagonal * weight, own.sum.off * weight}});
  };
  return reduce<CovarianceSum>("geokos::CellFrame::sample", exec, count, add_cell).sum;
}

struct RotatedNode {
  CellArrays cells;
  CellFrame frame;
  Mat3d rotation;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(int node) const {
    return rotation * frame(cells.get_position(node));
  }
};

/// The frame of one or more cells in `box`. A rotation is allocated in `memory`. It fences `exec`.
template <ExecutionSpace Exec, class MemorySpace>
CellFrame fit_cell_frame(Exec const& exec, CellRecords const& cells, Box<double> const& box,
                         Arena<MemorySpace>& memory) {
  constexpr double min_volume_ratio = 8;
  CellFrame frame;
  frame.set_box(box);
  Symmetric<double> covariance = measure_cell_covariance(exec, cells, frame);
  if (cells.is_planar()) covariance.diagonal.z = 2;
  auto const axes = compute_principal_axes<double>(covariance);
  Mat3d rotation = Mat3d::from_rows(axes.bitangent, axes.normal, axes.tangent);
  double variance_ratio = 1;
  for (int axis = 0; axis < 3; ++axis) {
    Vec3d const direction = rotation.rows[axis];
    variance_ratio *=
        covariance.diagonal[axis] / max(dot(direction, covariance * direction), roundoff<double>);
  }
  if (!(variance_ratio > square(min_volume_ratio))) return frame;

  CellFrame rotated;
  rotated.set_box(summarize_used_nodes(exec, RotatedNode{cells, frame, rotation}, cells).points.box);
  for (int axis = 0; axis < 3; ++axis)
    rotation.rows[axis] = rotation.rows[axis] * rotated.inverse_extent[axis];
  std::vector const host_copy{CellFrame::Rotation{rotation, -rotated.low * rotated.inverse_extent}};
  frame.rotation = copy_to_arena(exec, host_copy, memory).data();
  return frame;
}

}  // namespace geokos::impl
