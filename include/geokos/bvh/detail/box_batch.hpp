#pragma once

#include <geokos/bvh/bvh.hpp>
#include <geokos/bvh/detail/csr_output.hpp>

// The `BatchQuery` of each traversal of a `BoxData`.

namespace geokos::impl {

template <class Boxes>
struct OverlapBoxQuery {
  using Result = int;
  static constexpr LaunchOptions launch{Registers::few, Packets::simd};

  BoxData data;
  Boxes boxes;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int key) const { impl::prefetch(&boxes(key)); }

  template <class Lanes, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes lanes, PerLane<Lanes, int> const& keys, Mask active_mask,
                                              Emit const& emit) const {
    PerLane<Lanes, Box<double>> queries;
    for_each_lane<Lanes>(active_mask,
                         [&](int lane) GEOKOS_INLINE_LAMBDA { queries[lane] = load_box(boxes, keys[lane]); });
    find_overlapping_boxes(lanes, data, queries, active_mask, emit);
  }
};

template <PointArray Points>
struct NearBoxQuery {
  using Result = NearBox;
  static constexpr LaunchOptions launch{Registers::few, Packets::simd};

  BoxData data;
  Points points;
  double max_distance;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int key) const { prefetch_point(points, key); }

  template <class Lanes, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes lanes, PerLane<Lanes, int> const& keys, Mask active_mask,
                                              Emit const& emit) const {
    Packet<Lanes> packet{lanes};
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      packet.set(lane, widen(load(points, keys[lane])));
    });
    find_near_boxes(data, packet, max_distance, emit);
  }
};

template <RaysOrSegments Paths>
struct HitBoxQuery {
  using Result = HitBox;
  static constexpr LaunchOptions launch{Registers::many, Packets::simd};

  BoxData data;
  Paths paths;
  HitRange range;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int key) const { prefetch_path(paths, key); }

  /// The point by which ray i is sorted. Most rays end early among boxes that fill a volume.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(int i) const {
    return get_ray_sort_point(make_ray_segment(paths(i), range), data.bounds, data.to_bvh, 1.0 / 64);
  }

  template <class Lanes, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes lanes, PerLane<Lanes, int> const& keys, Mask active_mask,
                                              Emit const& emit) const {
    PerLane<Lanes, RaySegment> rays{};
    for_each_lane<Lanes>(active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA {
      rays[lane] = make_ray_segment(paths(keys[lane]), range);
    });
    find_hit_boxes(lanes, data, rays, active_mask, emit);
  }
};

/// Orders the query boxes in `scratch`.
template <ExecutionSpace Exec, class Space, BoxArray Boxes>
auto make_box_overlap_batch(Exec const& exec, CallScratch<Space>& scratch, BoxData const& data,
                            Boxes const& boxes) {
  int const count = check_query_count(static_cast<Index>(boxes.extent(0)));
  return Batch{"geokos::Bvh::overlaps", exec,
               sort_queries(exec, scratch.arena, count, BoxCenter<Boxes>{boxes}),
               OverlapBoxQuery<Boxes>{data, boxes}};
}

/// The boxes of another BVH are in a spatial order already.
template <ExecutionSpace Exec, class Space>
auto make_box_overlap_batch(Exec const& exec, CallScratch<Space>&, BoxData const& data,
                            geokos::Bvh<Space> const& queries) {
  BoxData const& other = queries.impl_data();
  using Boxes = ArrayView<Box<double>>;
  return Batch{"geokos::Bvh::overlaps", exec, LeafOrder<SortedBox>{{other.count}, other.items},
               OverlapBoxQuery<Boxes>{data, Boxes(other.boxes, other.count)}};
}

}  // namespace geokos::impl
