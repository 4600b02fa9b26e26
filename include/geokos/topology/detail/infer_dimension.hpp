#pragma once

#include <geokos/core/dimension.hpp>
#include <geokos/shapes/box.hpp>
#include <geokos/topology/mixed_connectivity.hpp>

namespace geokos::impl {

inline constexpr ElementRole polygon_role{"cells", face_role.sizes, "a planar cell has at least 3"};
inline constexpr ElementRole edge_role{"faces", 1 << 2, "a face of a planar mesh has 2"};

/// The box around the finite nodes of some elements.
struct UsedNodeBounds {
  Box<double> box;

  KOKKOS_FORCEINLINE_FUNCTION void join(UsedNodeBounds const& other) { box.include(other.box); }
};

template <ExecutionSpace Exec, PointArray Points, class Validated>
GEOKOS_LAUNCHER Box<double> bound_used_nodes(Exec const& exec, Points const& nodes, Validated const& elements,
                                             Index element_count) {
  auto const include_element = KOKKOS_LAMBDA(Index element, UsedNodeBounds & bounds) {
    for (int k = 0; k < elements.corners(element); ++k) {
      if (Vec3d const p = widen(load(nodes, elements(element, k))); is_finite(p)) bounds.box.include(p);
    }
  };
  return reduce<UsedNodeBounds>("geokos::infer_dimension", exec, element_count, include_element).box;
}

/// Whether the z extent of a box of `T` coordinates is at most rounding plus `slope` times its width.
template <Real T>
bool is_flat_in_z(Box<double> const& box, double slope = 0) {
  constexpr double tolerance = 8 * roundoff<T>;
  Vec3d const extent = box.extent();
  return extent.z <= max((slope + tolerance) * max(extent.x, extent.y), tolerance * abs(box.low.z));
}

/// The validated connectivity of a mesh whose nodes may have two columns, unless `dimension` is three.
template <ExecutionSpace Exec, PointArray Points, class Input>
auto check_elements(Exec const& exec, Points const& nodes, Input const& input, Dimension dimension) {
  require_accessible<Exec, Points>();
  Index const node_count =
      TwoOrThreeColumns<Points>{nodes}.count_points("vertices", dimension != Dimension::three);
  return check_connectivity(exec, input, node_count);
}

/// Replaces `Dimension::automatic` by two or three, for which it may fence `exec`.
template <ExecutionSpace Exec, PointArray Points, class Validated>
Dimension infer_dimension(Exec const& exec, Points const& nodes, Validated const& elements,
                          Dimension dimension) {
  if (dimension != Dimension::automatic) return dimension;
  if (TwoOrThreeColumns<Points>{nodes}.has_two_columns()) return Dimension::two;
  // The first few elements decide for almost every volume mesh.
  constexpr Index sample_size = 16;
  using T = ScalarOf<Points>;
  Box<double> box = bound_used_nodes(exec, nodes, elements, min(elements.size(), sample_size));
  if (!box.is_empty() && !is_flat_in_z<T>(box, 0x1p-10)) return Dimension::three;
  if (elements.size() > sample_size) box = bound_used_nodes(exec, nodes, elements, elements.size());
  bool const has_width = box.low.x < box.high.x || box.low.y < box.high.y;
  return has_width && is_flat_in_z<T>(box) ? Dimension::two : Dimension::three;
}

}  // namespace geokos::impl
