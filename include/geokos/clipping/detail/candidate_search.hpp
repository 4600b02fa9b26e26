#pragma once

#include <geokos/bvh/detail/batch.hpp>
#include <geokos/cells/detail/cell_search.hpp>
#include <geokos/clipping/detail/cell_intersection.hpp>

// Finds the source cells that may overlap each target cell, in float.

namespace geokos::impl {

/// For each lane, a conservative hull of a cell in the BVH space of another mesh: its AABB, and a slab along
/// each of four faces. AABBs alone would accept many tetrahedra that do not overlap, and all thin
/// slanted layers.
template <class Lanes>
class CellHulls {
  using Float = typename Lanes::Float;
  static constexpr int slab_count = 4;

 public:
  Mask active = 0;

  template <CellTopology Topology>
  KOKKOS_FORCEINLINE_FUNCTION CellHulls(Topology const& cells, PerLane<Lanes, int> const& indices, Mask mask,
                                        BvhTransform const& to_bvh)
      : active(mask) {
    LaneVectors<Lanes> lows{}, highs{}, normals[slab_count]{};
    PerLane<Lanes, float> slab_lows[slab_count]{}, slab_highs[slab_count]{};
    for_each_lane<Lanes>(mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      int const cell = indices[lane];
      Box<double> const box = cells.get_box(cell);
      lows.set(lane, to_bvh.round_point(box.low));
      highs.set(lane, to_bvh.round_point(box.high));
      // A source point that matters is in the box, and so no farther than this from the origin.
      float const margin = get_error_bound(2 * max(max_norm(lows[lane]), max_norm(highs[lane])));
      Vec3d const factor = Vec3d::filled(get_scale(box.extent()).factor);
      GEOKOS_UNROLL
      for (int k = 0; k < slab_count; ++k) {
        Vec3f const normal = vec3_cast<float>(
            normalize_exponent(get_face_normal(
                cells, cells.get_face(cell, min(k, cells.get_face_count(cell) - 1)), factor)) /
            4);
        double low = infinity<double>;
        double high = -infinity<double>;
        cells.for_each_node(cell, [&](int node) GEOKOS_INLINE_LAMBDA {
          double const height = dot(widen(normal), to_bvh(cells.get_position(node)));
          low = min(height, low);
          high = max(height, high);
        });
        normals[k].set(lane, normal);
        double const error = 32 * roundoff<double> * max_norm(box.extent()) * to_bvh.inverse_unit;
        slab_lows[k][lane] = float(clamp(low - error, -4.0, 4.0)) - margin;
        slab_highs[k][lane] = float(clamp(high + error, -4.0, 4.0)) + margin;
      }
    });
    low_ = lows.load();
    high_ = highs.load();
    GEOKOS_UNROLL
    for (int k = 0; k < slab_count; ++k)
      slabs_[k] = {normals[k].load(), to_lanes<Lanes>(slab_lows[k]), to_lanes<Lanes>(slab_highs[k])};
  }

  KOKKOS_FORCEINLINE_FUNCTION Mask may_overlap(Aabb const& aabb) const {
    Box<float> const box = aabb.to_box();
    Mask const mask = overlap_boxes(box);
    if (mask == 0 || aabb.item_count <= NodeRef::max_leaf_size) return mask;
    Vec3f const half = box.extent() / 2 + get_error_bound(max(max_norm(box.low), max_norm(box.high)));
    return mask & overlap_slabs(box.center(), [&](Vec3<Float> const& normal) GEOKOS_INLINE_LAMBDA {
             return abs(normal.x) * half.x + abs(normal.y) * half.y + abs(normal.z) * half.z;
           });
  }

  KOKKOS_FORCEINLINE_FUNCTION Mask may_overlap(Obb const& obb) const {
    Vec3f const center = obb.frame.get_origin();
    Vec3f const half = obb.half + get_error_bound(2 * (max_norm(center) + max_norm(obb.half)));
    return overlap_slabs(center, [&](Vec3<Float> const& normal) GEOKOS_INLINE_LAMBDA {
      Vec3<Float> const local = obb.frame.to_local(normal);
      return abs(local.x) * half.x + abs(local.y) * half.y + abs(local.z) * half.z;
    });
  }

  /// For the convex hull of a source cell.
  template <CellTopology Topology>
  KOKKOS_FORCEINLINE_FUNCTION Mask may_overlap(Topology const& cells, int cell,
                                               BvhTransform const& to_bvh) const {
    Box<float> box;
    Float lows[slab_count], highs[slab_count];
    GEOKOS_UNROLL
    for (int k = 0; k < slab_count; ++k) {
      lows[k] = splat<Float>(infinity<float>);
      highs[k] = -lows[k];
    }
    cells.for_each_node(cell, [&](int node) GEOKOS_INLINE_LAMBDA {
      Vec3f const p = vec3_cast<float>(to_bvh(cells.get_position(node)));
      box.include(p);
      GEOKOS_UNROLL
      for (int k = 0; k < slab_count; ++k) {
        Float const height = slabs_[k].get_height(p);
        lows[k] = lane_min(height, lows[k]);
        highs[k] = lane_max(height, highs[k]);
      }
    });
    auto gap = splat<Float>(-infinity<float>);
    GEOKOS_UNROLL
    for (int k = 0; k < slab_count; ++k)
      gap = lane_max(gap, lane_max(lows[k] - slabs_[k].high, slabs_[k].low - highs[k]));
    return overlap_boxes(box) &
           not_greater(gap, splat<Float>(get_error_bound(max(max_norm(box.low), max_norm(box.high)))));
  }

 private:
  struct Slab {
    Vec3<Float> normal;  ///< of at most unit length
    Float low, high;

    KOKKOS_FORCEINLINE_FUNCTION Float get_height(Vec3f p) const {
      return normal.x * p.x + normal.y * p.y + normal.z * p.z;
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION Mask overlap_boxes(Box<float> const& box) const {
    return active & not_greater(get_box_gap(low_, high_, box), Float{});
  }

  /// For a symmetric shape that extends `get_radius(normal)` from its center.
  template <class GetRadius>
  KOKKOS_FORCEINLINE_FUNCTION Mask overlap_slabs(Vec3f center, GetRadius const& get_radius) const {
    auto gap = splat<Float>(-infinity<float>);
    GEOKOS_UNROLL
    for (Slab const& slab : slabs_) {
      Float const height = slab.get_height(center);
      gap = lane_max(gap, lane_max(height - slab.high, slab.low - height) - get_radius(slab.normal));
    }
    return active & not_greater(gap, Float{});
  }

  Vec3<Float> low_, high_;
  Slab slabs_[slab_count];
};

/// The `BatchQuery` of the candidates. A key is an index into `target_order`. The only
/// candidate of a flat target cell is the source cell at its centroid.
template <bool OnlyTetrahedra>
struct CandidateQuery {
  using Result = int;
  static constexpr LaunchOptions launch{Registers::many, Packets::simd};

  CellData const* source;  ///< in the kernel's memory
  MeasuredCells target;
  SeedCellTable::Entry const* target_order;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int) const {}

  template <class Lanes, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes, PerLane<Lanes, int> const& keys, Mask active_mask,
                                              Emit const& emit) const {
    Bvh<Aabb> const bvh = source->bvh;
    Obb const* const obbs = source->obbs;
    BvhTransform const to_bvh = source->to_bvh;
    PerLane<Lanes, int> cells{};
    Mask solid_mask = 0;
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      cells[lane] = target_order[keys[lane]].cell;
      if (target.bodies[cells[lane]].shape != CellShape::flat) {
        solid_mask |= Mask{1} << lane;
      } else if (int const cell = locate_flat_cell(cells[lane]); cell >= 0) {
        emit(lane, cell);
      }
    });
    auto const hulls = dispatch(target.records, [&](auto const& topology) GEOKOS_INLINE_LAMBDA {
      return CellHulls<Lanes>(topology, cells, solid_mask, to_bvh);
    });
    CellArrays const source_cells = source->cells;
    SeedCellTable::Entry const* const entries = source->seeds.entries;
    traverse(
        bvh,
        [&](BvhNode<Aabb> const& node) GEOKOS_INLINE_LAMBDA {
          Mask const mask = hulls.may_overlap(node.bound);
          return mask != 0 && (obbs == nullptr || (mask & hulls.may_overlap(obbs[&node - bvh.nodes])) != 0);
        },
        for_each_item([&](int item) GEOKOS_INLINE_LAMBDA {
          int const cell = entries[item].cell;
          Mask const mask = dispatch(source_cells, [&](auto const& topology) GEOKOS_INLINE_LAMBDA {
            return hulls.may_overlap(topology, cell, to_bvh);
          });
          for_each_lane<Lanes>(mask, [&](int lane) GEOKOS_INLINE_LAMBDA { emit(lane, cell); });
        }));
  }

 private:
  template <class Action>
  KOKKOS_FORCEINLINE_FUNCTION static auto dispatch(CellArrays const& cells, Action const& action) {
    if constexpr (OnlyTetrahedra) {
      return action(TetrahedronTopology(cells));
    } else {
      return dispatch_topology(cells, action);
    }
  }

  KOKKOS_INLINE_FUNCTION int locate_flat_cell(int cell) const {
    return find_cell_near(*source, target.records.get_centroid(cell),
                          max_norm(target.records.get_box(cell).extent()));
  }

  /// Rounding may have moved the centroid of a flat cell on the boundary out of the mesh.
  GEOKOS_OUT_OF_LINE_FUNCTION static int find_cell_near(CellData const& mesh, Vec3d p, double size) {
    int const cell =
        locate_in_bvh(mesh.cells, mesh.bvh, mesh.obbs, mesh.seeds.entries, mesh.to_bvh.round_point(p), p, 0)
            .cell;
    return cell >= 0 ? cell : find_nearest_cell(mesh, p, 1024 * roundoff<double> * (max_norm(p) + size)).cell;
  }
};

}  // namespace geokos::impl
