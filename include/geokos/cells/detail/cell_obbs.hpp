#pragma once

#include <geokos/bvh/detail/bvh_transform.hpp>
#include <geokos/bvh/detail/fit_bounds.hpp>
#include <geokos/bvh/detail/obb.hpp>
#include <geokos/cells/detail/seed_cell_table.hpp>

// Thin cells that are slanted against the axes have AABBs that overlap without limit. Such a mesh gets an OBB
// for each node of its BVH too.

namespace geokos::impl {

/// Fits the OBB of a node whose AABB is fitted, for `fit_bounds`.
struct FitCellObb {
  static constexpr int first_tier = 2 * NodeRef::max_leaf_size;

  BvhNode<Aabb> const* aabbs;
  Obb* obbs;
  CellRecords cells;
  SeedCellTable::Entry const* entries;
  BvhTransform to_bvh;

  template <class Lanes, class Parts>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes, int first, Mask active_mask, Parts const& parts) const {
    for_each_lane<Lanes>(active_mask, [&](int lane) { fit_node(first + lane, parts); });
  }

  template <class Parts>
  GEOKOS_OUT_OF_LINE_FUNCTION void fit_node(int node, Parts const& parts) const {
    Box<float> const box = aabbs[node].bound.to_box();
    Moments moments;
    moments.start_at(box.center());
    parts(node, [&](auto part) { add_part(moments, part); });
    auto const axes = compute_principal_axes<float>(moments.get_covariance());
    auto const for_each_part = [&](auto& visit) { parts(node, [&](auto part) { visit_part(visit, part); }); };
    obbs[node] =
        Obb::enclose(for_each_part, box, Frame::from_axes(axes.tangent, axes.bitangent, axes.normal));
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_part(Moments& moments, ItemRange items) const {
    visit_part(moments, items);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_part(Moments& moments, int node) const {
    moments.add(aabbs[node].bound.to_box(), obbs[node].frame, obbs[node].half);
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void visit_part(Visit& visit, ItemRange items) const {
    for (int item = items.first; item < items.first + items.count; ++item) {
      cells.for_each_node(entries[item].cell, [&](int node) {
        visit(Kokkos::Array<Vec3f, 1>{{vec3_cast<float>(to_bvh(cells.get_position(node)))}});
      });
    }
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void visit_part(Visit& visit, int node) const {
    visit(obbs[node]);
  }
};

/// Whether the centroids of a sample of the cells are in many leaves of the BVH. It fences `exec`.
template <ExecutionSpace Exec>
GEOKOS_LAUNCHER bool has_loose_aabbs(Exec const& exec, CellRecords cells, Bvh<Aabb> bvh,
                                     BvhTransform const& to_bvh) {
  constexpr int max_mean_leaf_count = 40;
  constexpr int max_leaf_count = 4 * max_mean_leaf_count;
  int const sample_count = std::min(cells.count / 64, 128);
  int total = 0;
  Kokkos::parallel_reduce(
      "geokos::CellMesh::measure_overlap", make_range(exec, sample_count),
      KOKKOS_LAMBDA(int i, int& sum) {
        Vec3f const p = to_bvh.round_point(cells.get_centroid(get_sample_index(i, cells.count)));
        int leaf_count = 0;
        traverse(
            bvh,
            [&](BvhNode<Aabb> const& node) {
              return leaf_count < max_leaf_count && node.bound.to_box().contains(p);
            },
            [&](int, int) { ++leaf_count; });
        sum += leaf_count;
      },
      total);
  return total > max_mean_leaf_count * sample_count;
}

}  // namespace geokos::impl
