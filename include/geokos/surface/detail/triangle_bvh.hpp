#pragma once

#include <geokos/bvh/detail/bvh_storage.hpp>
#include <geokos/core/points.hpp>
#include <geokos/surface/detail/precomputed_triangle.hpp>
#include <geokos/topology/detail/triangle_indices.hpp>

namespace geokos::impl {

/// A triangle at its sorted index. The corners are in the caller's order.
struct alignas(16) SortedTriangle {
  TriangleIndices corners;
  unsigned index : 31;      ///< in the input
  unsigned is_flipped : 1;  ///< by the orientation repair

  KOKKOS_FORCEINLINE_FUNCTION TriangleIndices get_oriented() const {
    return {corners.x, is_flipped ? corners.z : corners.y, is_flipped ? corners.y : corners.z};
  }
};

struct OrientedCorners {
  SortedTriangle const* triangles;

  KOKKOS_FORCEINLINE_FUNCTION TriangleIndices operator()(Index i) const {
    return triangles[i].get_oriented();
  }
};

using RoundedTriangle = Kokkos::Array<Vec3f, 3>;

KOKKOS_FORCEINLINE_FUNCTION Box<float> get_rounded_box(RoundedTriangle const& points) {
  Float3 const a = to_float3(points[0]), b = to_float3(points[1]), c = to_float3(points[2]);
  return {to_vec3(component_min(component_min(a, b), c)), to_vec3(component_max(component_max(a, b), c))};
}

/// Triangles in leaf order.
struct SortedTriangles {
  PrecomputedTriangle* precomputed = nullptr;
  SortedTriangle* triangles = nullptr;
  RoundedTriangle* rounded = nullptr;  ///< the corners in BVH space
  Vec3d const* vertices = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Vec3d, 3> get_oriented(Index sorted_index) const {
    auto const [a, b, c] = fetch(triangles[sorted_index]).get_oriented();
    return {vertices[a], vertices[b], vertices[c]};
  }
};

/// The kernel-side view of a BVH over triangles.
template <class Bound>
struct TriangleBvh : BvhPair<Bound>, SortedTriangles {};

struct TriangleCentroid {
  Vec3d const* vertices;
  ArrayView<TriangleIndices> triangles;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(int triangle) const {
    auto const [a, b, c] = triangles(triangle);
    return vertices[a] + ((vertices[b] - vertices[a]) + (vertices[c] - vertices[a])) * (1.0 / 3);
  }
};

/// Stores the float data of each sorted triangle.
struct PrecomputeTriangles {
  SortedTriangles mesh;
  int count;
  BvhTransform to_bvh;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes, Index first) const {
    auto const end = min<Index>(first + Lanes::per_thread, count);
    for (Index next = end; Tuning::prefetches && next < min<Index>(end + Lanes::per_thread, count); ++next) {
      for (int k = 0; k < 3; ++k) prefetch(mesh.vertices + mesh.triangles[next].corners[k]);
    }
    auto const size = static_cast<int>(end - first);
    LaneVectors<Lanes> corners[3]{};
    for (int lane = 0; lane < size; ++lane) {
      auto const exact = mesh.get_oriented(first + lane);
      for (int k = 0; k < 3; ++k) {
        Vec3f const corner = vec3_cast<float>(to_bvh(exact[k]));
        mesh.rounded[first + lane][k] = corner;
        corners[k].set(lane, corner);
      }
    }
    PrecomputedLanes<Lanes> const precomputed(corners[0].load(), corners[1].load(), corners[2].load());
    for (int lane = 0; lane < size; ++lane) mesh.precomputed[first + lane] = precomputed[lane];
  }
};

/// The scratch memory of a build. It borrows that of the triangles' float data, so it is valid until `refit`.
template <class MemorySpace>
struct BuildScratch {
  Arena<MemorySpace> arena;
  ArrayView<TriangleIndices> triangles;  ///< in input order
};

/// Owns a `TriangleBvh`, less its vertices. The steps of a build are `reserve`, filling the scratch
/// triangles, `build` and `refit`.
template <class Bound, class MemorySpace>
class TriangleBvhStorage {
 public:
  template <ExecutionSpace Exec>
  BuildScratch<MemorySpace> reserve(Exec const& exec, Vec3d const* vertices, int count) {
    auto const [triangles, precomputed, rounded] =
        leaves_.template allocate_arrays<SortedTriangle, PrecomputedTriangle, RoundedTriangle>(exec, count,
                                                                                               count, count);
    mesh_ = {precomputed.data(), triangles.data(), rounded.data(), vertices};
    count_ = count;
    auto arena = borrow_scratch();
    auto const input = arena.template allocate_array<TriangleIndices>(exec, count);
    return {std::move(arena), input};
  }

  /// An arena in the memory of the triangles' float data. After any use of it, queries need a `refit`.
  Arena<MemorySpace> borrow_scratch() {
    return Arena<MemorySpace>("geokos::build::scratch", mesh_.precomputed, mesh_.rounded + count_);
  }

  /// Sorts the triangles, which lie in `box`, and builds the topology.
  template <ExecutionSpace Exec>
  GEOKOS_LAUNCHER TriangleBvh<Bound> build(Exec const& exec, BuildScratch<MemorySpace>& scratch,
                                           Box<double> const& box) {
    if (count_ == 0) return {};
    auto const scope = scratch.arena.open_scope();
    auto const input = scratch.triangles;
    auto const order =
        sort_spatially(exec, scratch.arena, count_, box, TriangleCentroid{mesh_.vertices, input}, 0);
    bvh_.build(exec, order, scratch.arena);
    SortedTriangle* const sorted = mesh_.triangles;
    auto const items = order.items;
    Kokkos::parallel_for(
        "geokos::Surface::permute", make_range(exec, count_),
        KOKKOS_LAMBDA(int i) { sorted[i] = {input(items(i)), static_cast<unsigned>(items(i)), 0}; });
    return {bvh_.get_bvhs(), mesh_};
  }

  /// Flips the triangles that are marked in `flipped`, which is in input order.
  template <ExecutionSpace Exec>
  GEOKOS_LAUNCHER void flip_triangles(Exec const& exec, Arena<MemorySpace>& scratch,
                                      std::vector<std::uint8_t> const& flipped) const {
    auto const scope = scratch.open_scope();
    auto const marks = scratch.template allocate_array<std::uint8_t>(exec, count_);
    copy_from_host(exec, flipped, marks.data());
    SortedTriangle* const sorted = mesh_.triangles;
    Kokkos::parallel_for(
        "geokos::Surface::flip", make_range(exec, count_),
        KOKKOS_LAMBDA(int i) { sorted[i].is_flipped = marks(static_cast<int>(sorted[i].index)) != 0; });
  }

  /// Computes the float data and the bounds from the current vertices.
  template <ExecutionSpace Exec>
  void refit(Exec const& exec, BvhTransform const& to_bvh) {
    if (count_ == 0) return;
    for_each_lane_group("geokos::Surface::precompute", exec, count_,
                        PrecomputeTriangles{mesh_, count_, to_bvh});
    bvh_.refit(exec, to_bvh, static_cast<RoundedTriangle const*>(mesh_.rounded));
  }

  /// All the steps, for triangles on the host. `flipped` may be empty. It fences `exec`.
  template <ExecutionSpace Exec>
  TriangleBvh<Bound> build(Exec const& exec, Vec3d const* vertices,
                           std::vector<TriangleIndices> const& triangles, Box<double> const& box,
                           BvhTransform const& to_bvh, std::vector<std::uint8_t> const& flipped = {}) {
    auto scratch = reserve(exec, vertices,
                           check_limit("Surface", "triangles with its caps and fragments",
                                       std::ssize(triangles), NodeRef::max_items));
    copy_from_host(exec, triangles, scratch.triangles.data());
    auto const bvh = build(exec, scratch, box);
    if (!flipped.empty()) flip_triangles(exec, scratch.arena, flipped);
    refit(exec, to_bvh);
    exec.fence("geokos::Surface::build");
    return bvh;
  }

  template <ExecutionSpace Exec>
  bool needs_rebuild(Exec const& exec) const {
    return bvh_.needs_rebuild(exec);
  }

  std::size_t bytes() const { return leaves_.bytes() + bvh_.bytes(); }

 private:
  Arena<MemorySpace> leaves_{"geokos::Surface::triangles"};
  BvhStorage<Bound, MemorySpace> bvh_{"geokos::Surface::tree"};
  SortedTriangles mesh_;
  int count_ = 0;
};

}  // namespace geokos::impl
