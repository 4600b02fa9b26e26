#pragma once

#include <geokos/io/detail/view_copy.hpp>
#include <geokos/io/mesh.hpp>
#include <geokos/topology/mixed_connectivity.hpp>

// Copies between host vectors and Views in the memory space of `exec`. Each function fences `exec`.

namespace geokos::io {

/// Copies points or triangles to a new `View<T*[3]>`.
template <ExecutionSpace Exec, class T>
auto to_view(Exec const& exec, std::vector<Vec3<T>> const& rows,
             std::string const& label = "geokos::io::to_view") {
  using View = Kokkos::View<T* [3], Kokkos::LayoutRight, typename Exec::memory_space>;
  return geokos::impl::copy_to_view<View>(exec, rows, label);
}

/// Copies scalars to a new `View<T*>`.
template <ExecutionSpace Exec, Arithmetic T>
auto to_view(Exec const& exec, std::vector<T> const& values,
             std::string const& label = "geokos::io::to_view") {
  return geokos::impl::copy_to_view<Kokkos::View<T*, typename Exec::memory_space>>(exec, values, label);
}

/// Copies cells or faces, whose indices are below `node_count`, to a `MixedConnectivity` that owns its Views.
template <ExecutionSpace Exec>
auto to_connectivity(Exec const& exec, ElementList const& elements, std::size_t node_count) {
  return MixedConnectivity(exec, to_view(exec, elements.offsets, "geokos::io::offsets"),
                           to_view(exec, elements.nodes, "geokos::io::nodes"), node_count);
}

/// Copies a point array in any layout to a `std::vector<Vec3d>`.
template <ExecutionSpace Exec, PointArray Points>
std::vector<Vec3d> to_vector(Exec const& exec, Points const& points) {
  geokos::impl::count_points("points", points);
  return geokos::impl::pack_to_host<Vec3d>(exec, points);
}

/// Copies a rank-1 View in any layout to a `std::vector`. Its elements are scalars, or structs such as
/// `SurfacePoint`.
template <ExecutionSpace Exec, ArrayOfRank<1> View>
  requires(!PointArray<View>)
auto to_vector(Exec const& exec, View const& values) {
  return geokos::impl::pack_to_host<typename View::non_const_value_type>(exec, values);
}

}  // namespace geokos::io
