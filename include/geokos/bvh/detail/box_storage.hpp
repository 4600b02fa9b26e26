#pragma once

#include <geokos/bvh/detail/bvh_storage.hpp>
#include <geokos/core/detail/published.hpp>
#include <geokos/core/detail/validate_vertices.hpp>

namespace geokos::impl {

/// A box at its sorted index, in BVH space.
struct alignas(16) SortedBox {
  Aabb bound;
  int index;  ///< in the input
};

/// The kernel-side view of a BVH over boxes. `BoxStorage` owns the memory.
struct BoxData {
  Bvh<Aabb> bvh;
  SortedBox* items = nullptr;
  Box<double>* boxes = nullptr;  ///< at each sorted index
  int count = 0;
  BvhTransform to_bvh;
  Box<double> bounds;
};

template <class Boxes>
KOKKOS_FORCEINLINE_FUNCTION Box<double> load_box(Boxes const& boxes, Index i) {
  return {widen(boxes(i).low), widen(boxes(i).high)};
}

template <class Boxes>
struct BoxCenter {
  Boxes boxes;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(Index i) const { return load_box(boxes, i).center(); }
};

template <class Boxes>
struct BoxCorner {
  Boxes boxes;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(Index i) const {
    return widen(i % 2 == 0 ? boxes(i / 2).low : boxes(i / 2).high);
  }
};

struct SortedBoxBound {
  SortedBox const* items;

  KOKKOS_FORCEINLINE_FUNCTION Box<float> operator()(int sorted_index) const {
    return fetch(items[sorted_index]).bound.to_box();
  }
};

/// Throws for a box that is empty or not finite, and fences `exec`.
template <ExecutionSpace Exec, class Boxes>
GEOKOS_LAUNCHER PointSummary validate_box_array(Exec const& exec, Boxes const& boxes, int count) {
  std::string const name = format_label("boxes", boxes.label());
  auto const invalid = find_first(
      "geokos::Bvh::validate", exec, count, KOKKOS_LAMBDA(int i, Index& first) {
        if (boxes(i).is_empty() || !are_finite(boxes(i).low, boxes(i).high)) first = min<Index>(first, i);
      });
  if (invalid)
    throw_error(Errc::invalid_argument, name, ": box ", *invalid,
                " is empty or not finite; expected finite corners with low <= high");
  return validate_vertices(exec, name, 2 * Index{count}, BoxCorner<Boxes>{boxes});
}

/// Stores each box at its sorted index. With an empty `permutation`, the order stays as it is.
template <ExecutionSpace Exec, class Boxes>
GEOKOS_LAUNCHER void store_boxes(Exec const& exec, Boxes const& boxes, ArrayView<int> permutation,
                                 BoxData const& data) {
  Kokkos::parallel_for(
      "geokos::Bvh::store", make_range(exec, data.count), KOKKOS_LAMBDA(int i) {
        SortedBox item{{}, permutation.size() != 0 ? permutation(i) : data.items[i].index};
        Box<double> const box = load_box(boxes, item.index);
        item.bound.set({data.to_bvh.round_point(box.low), data.to_bvh.round_point(box.high)});
        data.items[i] = item;
        data.boxes[i] = box;
      });
}

/// Builds, updates and owns a `BoxData`.
template <class MemorySpace>
class BoxStorage {
 public:
  BoxData data;
  Published<BoxData> published;

  template <ExecutionSpace Exec, class Boxes>
  void build(Exec const& exec, Boxes const& boxes) {
    data.count = check_limit("Bvh", "boxes", static_cast<Index>(boxes.extent(0)), NodeRef::max_items);
    PointSummary const summary = validate_box_array(exec, boxes, data.count);
    if (data.count == 0) return;
    auto const [items, copies, copy] =
        memory_.template allocate_arrays<SortedBox, Box<double>, BoxData>(exec, data.count, data.count, 1);
    data.items = items.data();
    data.boxes = copies.data();
    published = {copy.data()};
    rebuild(exec, boxes, summary);
  }

  template <ExecutionSpace Exec, class Boxes>
  void update(Exec const& exec, Boxes const& boxes) {
    require_row_count("boxes", boxes, data.count, "the BVH");
    PointSummary const summary = validate_box_array(exec, boxes, data.count);
    if (data.count == 0) return;
    refit(exec, boxes, summary, {});
    if (bvh_.needs_rebuild(exec)) rebuild(exec, boxes, summary);
  }

  std::size_t bytes() const { return memory_.bytes() + bvh_.bytes(); }

 private:
  /// If it throws, the old BVH remains.
  template <ExecutionSpace Exec, class Boxes>
  void rebuild(Exec const& exec, Boxes const& boxes, PointSummary const& summary) {
    Arena<MemorySpace> scratch("geokos::build::sort");
    SpatialOrder const order =
        sort_spatially(exec, scratch, data.count, summary.box, BoxCenter<Boxes>{boxes}, data.count / 256);
    bvh_.build(exec, order, scratch);
    data.bvh = bvh_.get_bvhs().aabbs;
    refit(exec, boxes, summary, order.items);
    exec.fence("geokos::Bvh::build");
  }

  template <ExecutionSpace Exec, class Boxes>
  void refit(Exec const& exec, Boxes const& boxes, PointSummary const& summary, ArrayView<int> permutation) {
    data.bounds = summary.box;
    data.to_bvh = BvhTransform(summary.box, summary.mean);
    store_boxes(exec, boxes, permutation, data);
    bvh_.refit(exec, data.to_bvh, SortedBoxBound{data.items});
    publish(exec, data, published);
  }

  Arena<MemorySpace> memory_{"geokos::Bvh::boxes"};
  BvhStorage<Aabb, MemorySpace> bvh_{"geokos::Bvh::tree"};
};

}  // namespace geokos::impl
