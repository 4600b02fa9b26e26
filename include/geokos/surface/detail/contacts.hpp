#pragma once

#include <algorithm>
#include <vector>

#include <geokos/core/detail/copy.hpp>
#include <geokos/surface/detail/embedding_check.hpp>

// Where a welded surface touches itself.

namespace geokos::impl {

/// The tolerance of a triangle is `relative` times its largest absolute coordinate, and at least `floor`.
/// That of a pair is the larger of the two.
struct ContactTolerance {
  double relative = 0, floor = 0;
};

/// Input indices, with `first < second`.
struct TrianglePair {
  int first, second;

  friend bool operator==(TrianglePair a, TrianglePair b) {
    return a.first == b.first && a.second == b.second;
  }
  friend bool operator<(TrianglePair a, TrianglePair b) {
    return a.first != b.first ? a.first < b.first : a.second < b.second;
  }
};

/// Counts pairs, and stores those that fit in `buffer`.
struct AppendPair {
  ArrayView<TrianglePair> buffer;
  Index* count;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int a, int b) const {
    Index const slot = Kokkos::atomic_fetch_add(count, Index{1});
    if (slot < static_cast<Index>(buffer.size())) buffer(slot) = {min(a, b), max(a, b)};
  }
};

/// The criterion of `find_contacts`.
class NearContact {
 public:
  NearContact(ContactTolerance tolerance, BvhTransform const& to_bvh)
      : tolerance_(tolerance),
        slope_(static_cast<float>(tolerance.relative) * (1 + safety_margin) + conversion_margin),
        intercept_(
            to_bvh.round_length_up(max(tolerance.relative * max_norm(to_bvh.origin), tolerance.floor)) *
                (1 + safety_margin) +
            absolute_error) {}

  /// It includes the rounding of the box.
  template <class AnyBox>
  KOKKOS_FORCEINLINE_FUNCTION decltype(AnyBox::low.x) bound_tolerance(AnyBox const& box) const {
    auto const get_magnitude = [&](int axis)
                                   GEOKOS_INLINE_LAMBDA { return lane_max(-box.low[axis], box.high[axis]); };
    return slope_ * lane_max(lane_max(get_magnitude(0), get_magnitude(1)), get_magnitude(2)) + intercept_;
  }

  GEOKOS_OUT_OF_LINE_FUNCTION bool accepts(Vec3d const* vertices, TriangleIndices first,
                                           TriangleIndices second) const {
    if (is_collapsed(first) || is_collapsed(second)) return false;
    double magnitude = 0;
    for (int k = 0; k < 3; ++k)
      magnitude = max(magnitude, max(max_norm(vertices[first[k]]), max_norm(vertices[second[k]])));
    return may_touch(align_triangles(vertices, first, second),
                     max(tolerance_.relative * magnitude, tolerance_.floor));
  }

 private:
  ContactTolerance tolerance_;
  float slope_, intercept_;
};

/// The pairs of triangles that come within the tolerance apart from what they share, in ascending order:
///
/// - with no shared vertex, anywhere;
/// - with one, where the edge opposite it in either triangle comes that near the other triangle;
/// - with two, if they are folded onto each other;
/// - with three, always.
///
/// Pairs at a small multiple of the tolerance may be listed too. A triangle with a repeated vertex has no
/// contacts. It fences `exec`.
template <ExecutionSpace Exec>
std::vector<TrianglePair> find_contacts(Exec const& exec, TriangleBvh<Obb> const& mesh, int triangle_count,
                                        BvhTransform const& to_bvh, ContactTolerance tolerance) {
  auto scratch = make_scratch_arena<Exec>();
  auto const batch = make_self_batch<PairOrder::ascending>(
      "geokos::Surface::find_contacts", exec, mesh, triangle_count, NearContact(tolerance, to_bvh), scratch);
  auto const count = scratch.template allocate_array<Index>(exec, 1);
  ArrayView<TrianglePair> buffer;
  auto const run_search = [&](Index capacity) {
    buffer = scratch.template allocate_array<TrianglePair>(exec, capacity);
    copy_from_host(exec, std::vector<Index>{0}, count.data());
    batch.run(CallbackOutput<AppendPair>{{buffer, count.data()}});
    return copy_to_host(exec, count)[0];
  };
  Index const pair_count = run_search(2 * Index{triangle_count});
  if (pair_count > std::ssize(buffer)) run_search(pair_count);
  auto pairs = copy_to_host(exec, buffer.data(), static_cast<std::size_t>(pair_count));
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

/// For a surface whose edges all cancel: whether it is one edge-connected component with two triangles at
/// each edge, in which `intersecting_triangles` finds nothing. Triangles with a repeated vertex belong to no
/// component. It fences `exec`.
template <ExecutionSpace Exec, class MemorySpace>
GEOKOS_LAUNCHER bool is_embedded_component(Exec const& exec, TriangleBvh<Obb> const& mesh, int triangle_count,
                                           Arena<MemorySpace>& scratch) {
  if (triangle_count == 0) return false;
  auto const scope = scratch.open_scope();
  auto const [parents, flags] = scratch.template allocate_arrays<int, int>(exec, triangle_count, 1);
  ConcurrentUnionFind const components{parents};
  int* const has_defect = flags.data();
  Kokkos::parallel_for(
      "geokos::Surface::reset_components", make_range(exec, triangle_count), KOKKOS_LAMBDA(int i) {
        components.parents(i) = i;
        if (i == 0) *has_defect = 0;
      });
  launch_packets<Registers::many, PacketLanes<Exec>>(
      "geokos::Surface::check_embedding", exec, triangle_count,
      EmbeddingCheck{{mesh, find_fan_hubs(exec, mesh, scratch), {}}, triangle_count, components, has_defect});

  int component_count = 0;
  SortedTriangle const* const triangles = mesh.triangles;
  Kokkos::parallel_reduce(
      "geokos::Surface::count_components", make_range(exec, triangle_count),
      KOKKOS_LAMBDA(int i, int& count) {
        count += int{components.parents(i) == i && !is_collapsed(triangles[i].corners) && *has_defect == 0};
      },
      component_count);
  return component_count == 1;
}

}  // namespace geokos::impl
