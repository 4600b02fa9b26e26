#pragma once

// The explicit instantiations in geokos::precompiled, each marked GEOKOS_PRECOMPILED or `PrecompiledTag`.

#include <geokos/config/compiler.hpp>

#ifdef GEOKOS_PRECOMPILED_TAG
#include <geokos/cells/cell_mesh.hpp>
#include <geokos/surface/detail/point_batch.hpp>

#ifndef GEOKOS_EXTERN
#define GEOKOS_EXTERN extern
#endif

namespace geokos::impl {

using HostExec = Kokkos::DefaultHostExecutionSpace;
using Kokkos::HostSpace;

GEOKOS_EXTERN template std::shared_ptr<std::byte> allocate<HostSpace>(HostExec const&, char const*,
                                                                      std::size_t, Lifetime);
GEOKOS_EXTERN template void copy_bytes<HostSpace, HostSpace>(HostExec const&, void*, void const*,
                                                             std::size_t);
GEOKOS_EXTERN template int count_nodes(HostExec const&, SpatialOrder const&, ArrayView<int>);
GEOKOS_EXTERN template void link_nodes(HostExec const&, SpatialOrder const&, ArrayView<int>, BvhNode<Aabb>*);
GEOKOS_EXTERN template void CellStorage<HostSpace>::finish_build(HostExec const&, std::string const&);
GEOKOS_EXTERN template void CellStorage<HostSpace>::fit_cells(HostExec const&);
GEOKOS_EXTERN template void CellStorage<HostSpace>::refit(HostExec const&);
GEOKOS_EXTERN template void CellStorage<HostSpace>::rebuild(HostExec const&);
GEOKOS_EXTERN template void find_representatives(HostExec const&, ArrayView<Vec3d const>, ArrayView<int>,
                                                 ArrayView<int>);
GEOKOS_EXTERN template void SurfaceStorage<HostSpace>::refit(HostExec const&, PointSummary const&);
GEOKOS_EXTERN template void SurfaceStorage<HostSpace>::build_bvhs(HostExec const&, BuildScratch<HostSpace>&,
                                                                  PointSummary const&, std::string const&);

#define GEOKOS_INSTANTIATE_FOR_LANES(Lanes)                                                       \
  GEOKOS_EXTERN template PerLane<Lanes, NearestTriangle> find_nearest(                            \
      TriangleBvh<Obb> const&, BvhTransform const&, Packet<Lanes> const&, double);                \
  GEOKOS_EXTERN template Mask find_gap_lanes(SurfaceData const&, Packet<Lanes> const&, Mask);     \
  GEOKOS_EXTERN template Mask classify_by_winding(SurfaceData const&, Packet<Lanes> const&, Mask, \
                                                  Lanes::Float);                                  \
  GEOKOS_EXTERN template PerLane<Lanes, double> compute_winding_numbers(SurfaceData const&,       \
                                                                        Packet<Lanes> const&, Mask);
GEOKOS_INSTANTIATE_FOR_LANES(OneLane)
GEOKOS_INSTANTIATE_FOR_LANES(SimdLanes<>)
#undef GEOKOS_INSTANTIATE_FOR_LANES

// The most common array types: Kokkos's default, and the result of `io::to_view`.
#define GEOKOS_INSTANTIATE_FOR_VIEW(...)                                                                     \
  GEOKOS_EXTERN template void SurfaceStorage<HostSpace>::build(                                              \
      HostExec const&, Kokkos::View<double __VA_ARGS__> const&, Kokkos::View<int __VA_ARGS__> const&,        \
      SurfaceOptions const&);                                                                                \
  GEOKOS_EXTERN template ArrayOrder<int> sort_queries(HostExec const&, Arena<HostSpace>&, int,               \
                                                      PointLoader<Kokkos::View<double __VA_ARGS__>> const&); \
  GEOKOS_EXTERN template void run_point_batch(                                                               \
      char const*, HostExec const&, Surface<double, HostSpace> const&,                                       \
      Kokkos::View<double __VA_ARGS__> const&, SignedDistanceQuery const&, Workspace<HostSpace>*,            \
      Kokkos::View<double*> const&);
GEOKOS_INSTANTIATE_FOR_VIEW(*[3])
GEOKOS_INSTANTIATE_FOR_VIEW(*[3], Kokkos::LayoutRight, HostSpace)
#undef GEOKOS_INSTANTIATE_FOR_VIEW

}  // namespace geokos::impl
#endif
