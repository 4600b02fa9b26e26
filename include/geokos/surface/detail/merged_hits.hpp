#pragma once

#include <geokos/surface/detail/hit_point.hpp>

namespace geokos::impl {

/// The side on which a ray passes an edge that it intersects, after a symbolic perturbation by (e, e^2, e^3).
/// That is the sign of a component of direction x (b - a), which shows in how the ray passes a and b as
/// projected along that axis.
GEOKOS_OUT_OF_LINE_FUNCTION inline int get_perturbed_side(RaySegment ray, Vec3d a, Vec3d b) {
  for (int axis = 0; axis < 3; ++axis) {
    auto const get_side = [&](Vec3d low) {
      Vec3d high = low;
      low[axis] = 0;
      high[axis] = 1;
      return ray.get_side(low, high);
    };
    if (int const difference = get_side(b) - get_side(a); difference != 0) return difference > 0 ? 1 : -1;
  }
  return 0;
}

/// The signed crossing counts of two copies of a ray, which are perturbed in opposite directions. They differ
/// only at the boundary of an open surface, and where the ray begins or ceases to lie in a triangle.
struct PerturbedCounts {
  int positive, negative;

  KOKKOS_FORCEINLINE_FUNCTION void add(PerturbedCounts other) {
    positive += other.positive;
    negative += other.negative;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_zero() const { return positive == 0 && negative == 0; }

  /// The value between the two counts that is nearest to zero.
  KOKKOS_FORCEINLINE_FUNCTION int get_common_count() const {
    return clamp(0, min(positive, negative), max(positive, negative));
  }
};

/// The hits of all triangles at exactly one point of a ray. It has no default values, so that a list of them
/// costs nothing to construct.
struct MergedHit {
  double t;
  Kokkos::Array<double, 3> barycentric;
  int triangle;  ///< the lowest index; `t`, `barycentric` and `ref` are that triangle's
  HitRef ref;
  bool is_interior;  ///< whether the point is on no edge or vertex of these triangles
  int triangle_count;
  int facing_sum;
  PerturbedCounts counts;
  HitInterval interval;

  KOKKOS_FORCEINLINE_FUNCTION void merge(MergedHit const& other) {
    if (other.triangle < triangle) {
      t = other.t;
      barycentric = other.barycentric;
      triangle = other.triangle;
      ref = other.ref;
    }
    is_interior = is_interior && other.is_interior;
    triangle_count += other.triangle_count;
    facing_sum += other.facing_sum;
    counts.add(other.counts);
    interval = {max(interval.low, other.interval.low), min(interval.high, other.interval.high)};
  }

  /// The net crossing, unless the ray begins or ceases to lie in a triangle here. Triangles are closed sets,
  /// so a ray through the boundary of an open surface crosses it.
  KOKKOS_FORCEINLINE_FUNCTION int get_net_facing() const {
    if (counts.is_zero()) return facing_sum / triangle_count;  // 0 unless all the facings are equal
    return counts.positive + counts.negative - counts.get_common_count();
  }
};

/// A ray on which only the points strictly after `last_hit` count.
struct ResumableRay : RaySegment {
  HitRef last_hit{};
  HitInterval last_interval{-infinity<double>, -infinity<double>};  ///< before every hit, if there is no last

  KOKKOS_FORCEINLINE_FUNCTION HitInterval get_start_interval() const {
    return {max(range.min_t, last_interval.low), max(range.min_t, last_interval.high)};
  }
};

/// The first few distinct hit points so far, in exact order. The range of the ray is not applied.
class MergedHitList {
 public:
  static constexpr int capacity = 8;

  // NOLINTNEXTLINE(modernize-use-equals-default): value initialization would then fill `hits_`
  KOKKOS_FORCEINLINE_FUNCTION MergedHitList() {}

  KOKKOS_FORCEINLINE_FUNCTION int size() const { return count_; }
  KOKKOS_FORCEINLINE_FUNCTION MergedHit const& operator[](int i) const { return hits_[i]; }

  template <class Filter>
  KOKKOS_FORCEINLINE_FUNCTION void test(SortedTriangles const& mesh, int candidate, ResumableRay const& ray,
                                        Filter const& /*filter*/) {
    SortedTriangle const sorted = fetch(mesh.triangles[candidate]);
    Vec3d const a = mesh.vertices[sorted.corners.x], b = mesh.vertices[sorted.corners.y],
                c = mesh.vertices[sorted.corners.z];
    auto const hit = ray.intersect(a, b, c);
    if (!hit) return;
    int const facing = sorted.is_flipped ? -hit.facing : hit.facing;
    MergedHit next{hit.t,
                   hit.barycentric,
                   static_cast<int>(sorted.index),
                   {candidate, hit.feature, static_cast<std::int8_t>(hit.facing)},
                   hit.feature == Feature::face,
                   1,
                   facing,
                   {facing, facing},
                   get_hit_interval(ray, a, b, c)};
    if (next.interval.low <= ray.last_interval.high &&
        compare_hits_exactly(mesh, ray, next.ref, ray.last_hit) <= 0)
      return;
    if (!next.is_interior) [[unlikely]] {
      auto const clip_counts = [&](int opposite_corner, Vec3d from, Vec3d to) {
        if ((static_cast<int>(hit.feature) >> opposite_corner & 1) != 0) return;
        (get_perturbed_side(ray, from, to) == hit.facing ? next.counts.negative : next.counts.positive) = 0;
      };
      clip_counts(0, b, c);
      clip_counts(1, c, a);
      clip_counts(2, a, b);
    }
    insert(mesh, ray, next);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void insert(SortedTriangles const& mesh, RaySegment const& ray,
                                          MergedHit const& next) {
    int position = count_;
    for (; position > 0; --position) {
      MergedHit& previous = hits_[position - 1];
      if (next.interval.low > previous.interval.high) break;
      if (next.interval.high < previous.interval.low) continue;
      int const order = compare_hits_exactly(mesh, ray, next.ref, previous.ref);
      if (order == 0) return previous.merge(next);
      if (order > 0) break;
    }
    if (position == capacity) return;
    count_ = min(count_ + 1, +capacity);
    for (int i = count_ - 1; i > position; --i) hits_[i] = hits_[i - 1];
    hits_[position] = next;
  }

  MergedHit hits_[capacity];
  int count_ = 0;
};

}  // namespace geokos::impl
