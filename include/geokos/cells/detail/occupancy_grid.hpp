#pragma once

#include <geokos/bvh/detail/bvh_transform.hpp>
#include <geokos/bvh/detail/traversal.hpp>
#include <geokos/parallel/detail/inlier_bounds.hpp>

// A mesh that fills little of its box, such as a pipe network, gets a bit for each voxel of that box. One
// load then rejects most of the points outside, for which a walk and a traversal would cost more than for one
// inside.

namespace geokos::impl {

struct OccupancyGrid {
  std::uint32_t* bits = nullptr;  ///< null if the mesh has no such grid
  Vec3d density{};                ///< voxels per unit length
  int side = 0;                   ///< voxels along each axis

  /// `offset` leads from the low corner of the mesh's box to a point in it.
  KOKKOS_FORCEINLINE_FUNCTION bool may_contain(Vec3d offset) const {
    if (bits == nullptr) return true;
    Vec3<int> const at = component_min(vec3_cast<int>(offset * density), Vec3<int>::filled(side - 1));
    int const voxel = at.x + side * (at.y + side * at.z);
    return (bits[voxel / 32] >> voxel % 32 & 1) != 0;
  }
};

/// Whether a leaf of the BVH touches a voxel.
struct IsVoxelOccupied {
  Bvh<Aabb> bvh;
  BvhTransform to_bvh;
  Box<double> box;
  int side;

  KOKKOS_INLINE_FUNCTION bool operator()(int voxel) const {
    Vec3d const size = box.extent() / side;
    Vec3d const low =
        box.low + size * vec3_cast<double>(Vec3<int>{voxel % side, voxel / side % side, voxel / side / side});
    Vec3d const margin = 16 * roundoff<double> * (component_abs(box.low) + component_abs(box.high));
    Box<float> const rounded{to_bvh.round_point(low - margin), to_bvh.round_point(low + size + margin)};
    bool is_occupied = false;
    traverse(
        bvh, [&](BvhNode<Aabb> const& node) { return !is_occupied && node.bound.to_box().overlaps(rounded); },
        [&](int, int) { is_occupied = true; });
    return is_occupied;
  }
};

/// The words that the grid of a mesh may need: at most a bit for every fourth cell, and none for a small
/// mesh.
inline int count_occupancy_words(int cell_count) {
  return cell_count < 1 << 13 ? 0 : std::min(cell_count / 4, 1 << 18) / 32;
}

/// Fills `words`, unless a sample shows that most voxels are occupied. It fences `exec`.
template <ExecutionSpace Exec>
GEOKOS_LAUNCHER OccupancyGrid fit_occupancy_grid(Exec const& exec, Bvh<Aabb> bvh, BvhTransform const& to_bvh,
                                                 Box<double> const& box, ArrayView<std::uint32_t> words) {
  constexpr int sample_count = 128;
  if (words.size() == 0) return {};
  bool const is_planar = box.extent().z == 0;
  auto const side = static_cast<int>(std::pow(32.0 * words.extent_int(0), is_planar ? 0.5 : 1.0 / 3));
  int const voxel_count = side * side * (is_planar ? 1 : side);
  IsVoxelOccupied const is_occupied{bvh, to_bvh, box, side};
  int occupied_count = 0;
  Kokkos::parallel_reduce(
      "geokos::CellMesh::sample_voxels", make_range(exec, sample_count),
      KOKKOS_LAMBDA(int i, int& sum) { sum += int{is_occupied(get_sample_index(i, voxel_count))}; },
      occupied_count);
  Vec3d const density = side / Vec3d{box.extent().x, box.extent().y, is_planar ? 1 : box.extent().z};
  if (occupied_count > sample_count / 2 || !is_finite(density)) return {};
  Kokkos::parallel_for(
      "geokos::CellMesh::clear_voxels", make_range(exec, words.extent_int(0)),
      KOKKOS_LAMBDA(int word) { words(word) = 0; });
  Kokkos::parallel_for(
      "geokos::CellMesh::mark_voxels", make_range(exec, voxel_count), KOKKOS_LAMBDA(int voxel) {
        if (is_occupied(voxel)) Kokkos::atomic_or(&words(voxel / 32), std::uint32_t{1} << voxel % 32);
      });
  return {words.data(), density, side};
}

}  // namespace geokos::impl
