#pragma once

#include <geokos/parallel/detail/lanes.hpp>

namespace geokos::impl {

/// An item that may be the nearest, with a lower bound on its distance from each lane.
template <class Float>
struct alignas(2 * sizeof(float)) alignas(Float) Candidate {
  Float lower_bound;
  int sorted_index;
};

/// The items that a traversal in float could not cull. Only those that remain at its end are measured in
/// double, which keeps a GPU's loop in registers. The storage is separate, so that the counters stay there.
template <class Lanes>
class CandidateList {
  using Float = typename Lanes::Float;
  static constexpr int capacity = Lanes::per_thread == 1 ? 48 : 256;

 public:
  using Storage = Candidate<Float>[capacity];

  KOKKOS_FORCEINLINE_FUNCTION CandidateList(Storage& storage, Mask active_mask)
      : candidates_(storage), active_mask_(active_mask) {}

  /// Candidates beyond `radius` may be dropped.
  KOKKOS_FORCEINLINE_FUNCTION void add(int sorted_index, Float lower_bound, Float radius) {
    Candidate<Float> candidate{lower_bound, sorted_index};
    if constexpr (Tuning::caches_candidate) {
      Kokkos::kokkos_swap(candidate, newest_);
      if (test_radius(candidate, radius) == 0) return;
    }
    candidates_[count_] = candidate;
    count_ += int{test_radius(candidate, radius) != 0};
    if (count_ < capacity) [[likely]]
      return;
    prune(radius);
    if (count_ <= capacity * 3 / 4) return;
    active_mask_ = 0;
    count_ = 0;
  }

  /// Calls `measure(lane, sorted_index)` for each candidate within `radius`, or returns false on overflow.
  template <class Measure>
  KOKKOS_FORCEINLINE_FUNCTION bool for_each(Float radius, Measure const& measure) {
    prune(radius);
    for (int i = Tuning::caches_candidate ? -1 : 0; i < count_; ++i) {
      Candidate<Float> candidate = newest_;
      if (i >= 0) candidate = candidates_[i];
      for_each_lane<Lanes>(test_radius(candidate, radius),
                           [&](int lane) GEOKOS_INLINE_LAMBDA { measure(lane, candidate.sorted_index); });
    }
    return active_mask_ != 0;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Mask test_radius(Candidate<Float> const& candidate, Float radius) const {
    return not_greater(candidate.lower_bound, radius) & active_mask_;
  }

  KOKKOS_FORCEINLINE_FUNCTION void prune(Float radius) {
    int kept = 0;
    for (int i = 0; i < count_; ++i) {
      Candidate<Float> const candidate = candidates_[i];
      candidates_[kept] = candidate;
      kept += int{test_radius(candidate, radius) != 0};
    }
    count_ = kept;
  }

  Candidate<Float>* candidates_;
  /// Most candidates are culled by the next one, so a GPU never stores them.
  Candidate<Float> newest_{splat<Float>(infinity<float>), 0};
  Mask active_mask_;
  int count_ = 0;
};

}  // namespace geokos::impl
