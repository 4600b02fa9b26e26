#pragma once

#include <bit>

#include <geokos/core/detail/arena.hpp>
#include <geokos/core/detail/fetch.hpp>
#include <geokos/math/vec3.hpp>
#include <geokos/parallel/detail/tuning.hpp>

namespace geokos::impl {

/// The finalizer of SplitMix64.
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

/// Equal for points that compare equal, so +0 and -0 have the same hash.
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t hash_point(Vec3d p) {
  auto const fold = [](double x) {
    std::uint64_t const bits = x == 0 ? 1 : bit_cast<std::uint64_t>(x);
    return bits ^ bits >> 32;
  };
  return mix_bits(fold(p.x) * 0x9e3779b97f4a7c15 + fold(p.y) * 0xc2b2ae3d27d4eb4f +
                  fold(p.z) * 0xd6e8feb86659fd93);
}

/// A concurrent open-addressing table that groups equal items. A slot stores the index of one item of its
/// group, and the caller compares items, so keys are never stored. The bits above the index hold a
/// fingerprint of the hash, which rejects most other groups without reading their keys.
struct HashTable {
  static constexpr int empty_slot = -1;

  ArrayView<int> slots;
  std::uint32_t size;
  int item_mask;

  /// For the items 0 to `count - 1`. The caller sets the slots to `empty_slot`.
  HashTable(ArrayView<int> storage, int count)
      : slots(storage),
        size(static_cast<std::uint32_t>(storage.size())),
        item_mask(INT32_MAX >> (std::countl_zero(unsigned(count) | 1) - 1)) {}

  /// A slot count that keeps the probe sequences of `count` distinct items short.
  static std::uint32_t get_size_for(Index count) {
    return static_cast<std::uint32_t>(count + count / 3 + 2 * window_size);
  }

  /// The representative of a slot's group, or `empty_slot`.
  KOKKOS_FORCEINLINE_FUNCTION int get_representative(Index slot) const {
    int const stored = slots(slot);
    return stored == empty_slot ? stored : stored & item_mask;
  }

  /// Makes `item` the representative of its group, unless that has a lower index.
  KOKKOS_FORCEINLINE_FUNCTION void keep_lowest(std::uint32_t slot, int item) const {
    int const stored = load_relaxed(&slots(slot)), candidate = (stored & ~item_mask) | item;
    if (candidate < stored) Kokkos::atomic_min(&slots(slot), candidate);
  }

  /// Prefetches the first slot that `find_or_add` will probe, which another core may have written last.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_slot(std::uint32_t locality, std::uint64_t hash) const {
    prefetch<Access::write>(&slots(get_window_slot(locality, hash)));
  }

  /// The slot of the item's group, which `item` claims if it is the first; `empty_slot` makes this a lookup.
  /// The first probes are in a window at `locality` / 2^32 of the table, so that neighbors in a mesh share
  /// cache lines. Equal items must have the same `locality` and `hash`.
  template <class IsEqual>
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t find_or_add(int item, std::uint32_t locality, std::uint64_t hash,
                                                        IsEqual const& is_equal) const {
    int const fingerprint = static_cast<int>(hash & INT32_MAX) & ~item_mask;
    auto const try_slot = [&](std::uint32_t slot) {
      int stored = Tuning::loads_before_swap ? load_relaxed(&slots(slot)) : +empty_slot;
      if (stored == empty_slot)
        stored = Kokkos::atomic_compare_exchange(&slots(slot), +empty_slot, fingerprint | item);
      return stored == empty_slot || ((stored & ~item_mask) == fingerprint && is_equal(stored & item_mask));
    };
    for (std::uint32_t step = 0; step < window_probe_count; ++step) {
      if (auto const slot = get_window_slot(locality, hash + step); try_slot(slot)) return slot;
    }
    // Full windows can form long clusters, so each later probe rehashes.
    for (;; hash = mix_bits(hash + 0x9e3779b97f4a7c15)) {
      if (auto const slot = static_cast<std::uint32_t>((hash >> 32) * size >> 32); try_slot(slot))
        return slot;
    }
  }

 private:
  static constexpr std::uint32_t window_size = 32, window_probe_count = 8;

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t get_window_slot(std::uint32_t locality,
                                                            std::uint64_t hash) const {
    return static_cast<std::uint32_t>(std::uint64_t{locality} * (size - window_size) >> 32) +
           static_cast<std::uint32_t>(hash % window_size);
  }
};

}  // namespace geokos::impl
