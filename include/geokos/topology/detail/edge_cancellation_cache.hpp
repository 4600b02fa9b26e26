#pragma once

#include <algorithm>
#include <bit>

#include <geokos/core/detail/arena.hpp>
#include <geokos/topology/detail/triangle_indices.hpp>

namespace geokos::impl {

/// Cancels opposite half-edges that are close together in a sequence, as nearly all are in spatial order. A
/// half-edge stays in a direct-mapped cache until its opposite cancels it or another evicts it, so threads
/// share only the output list.
class EdgeCancellationCache {
 public:
  /// Appends the half-edges of triangles [begin, end) that it could not cancel to `output`.
  template <class Triangles>
  void cancel_edges(Triangles const& triangles, Index begin, Index end, ArrayView<Edge> output,
                    int& output_count) {
    auto const append = [&](Packed const* edges, int count) {
      if (count == 0) return;
      std::transform(edges, edges + count, &output(Kokkos::atomic_fetch_add(&output_count, count)),
                     [](Packed edge) { return Edge{static_cast<int>(edge >> 32), static_cast<int>(edge)}; });
    };
    size_ = static_cast<std::uint32_t>(min(end - begin + 1, max_size));
    std::fill_n(slots_, size_, no_edge);
    while (begin != end) {
      int evicted_count = 0;
      for (Index const stop = begin + min(end - begin, batch_size); begin != stop; ++begin) {
        auto const [a, b, c] = vec3_cast<std::uint64_t>(triangles(begin));
        insert(a << 32 | b, evicted_count);
        insert(b << 32 | c, evicted_count);
        insert(c << 32 | a, evicted_count);
      }
      append(evicted_, evicted_count);
    }
    append(slots_, static_cast<int>(std::remove(slots_, slots_ + size_, no_edge) - slots_));
  }

 private:
  using Packed = std::uint64_t;
  static constexpr Packed no_edge = ~Packed{};
  static constexpr Index max_size = 8192, batch_size = 256;

  /// Branchless, because the outcome is unpredictable.
  void insert(Packed edge, int& evicted_count) {
    Packed const opposite = std::rotl(edge, 32);
    Packed& slot = slots_[(min(edge, opposite) * 0x9e3779b97f4a7c15 >> 32) * size_ >> 32];
    Packed const previous = slot;
    evicted_[evicted_count] = previous;
    evicted_count += int{previous != opposite} & int{previous != no_edge};
    slot = edge | -Packed{previous == opposite};
  }

  Packed slots_[max_size], evicted_[3 * batch_size];
  std::uint32_t size_;
};

}  // namespace geokos::impl
