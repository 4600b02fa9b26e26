#pragma once

#include <geokos/topology/detail/hash_table.hpp>

namespace geokos::impl {

/// SplitMix64, started at a hash of a seed and an index, so that each sample has a stream of its own.
class RandomStream {
 public:
  KOKKOS_FORCEINLINE_FUNCTION RandomStream(std::uint64_t seed, std::uint64_t index)
      : state_(mix_bits(mix_bits(seed + increment) + index * increment)) {}

  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t draw_bits() { return mix_bits(state_ += increment); }

  /// Uniform in (0, 1).
  KOKKOS_FORCEINLINE_FUNCTION double draw_fraction() {
    return static_cast<double>(draw_bits() >> 11 | 1) * 0x1p-53;
  }

 private:
  static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15;

  std::uint64_t state_;
};

}  // namespace geokos::impl
