#pragma once

#include <cstdint>

#include <geokos/shapes/box.hpp>

namespace geokos::impl {

/// The Hilbert curve through the cube around a box. The code of a point has up to three 30-bit digits. Each
/// leading bit halves the cube by a plane, and neighbors on the curve are neighbors in space.
class HilbertCurve {
 public:
  static constexpr int max_digits = 3;
  static constexpr int digit_bits = 30;

  HilbertCurve() = default;
  explicit HilbertCurve(Box<double> const& box)
      : low_(box.low), scale_(cell_count / max_norm(box.extent())) {}

  /// The integer coordinates of any point, finite or not.
  KOKKOS_FORCEINLINE_FUNCTION Vec3<std::uint32_t> get_cell(Vec3d p) const {
    Vec3d const inside =
        component_min(component_max((p - low_) * scale_, Vec3d{}), Vec3d::filled(cell_count - 1));
    return vec3_cast<std::uint32_t>(vec3_cast<int>(inside));
  }

  /// One digit of a cell's code (Skilling, 2004). It is branch-free, so `Word` may be a SIMD vector.
  template <class Word>
  KOKKOS_FORCEINLINE_FUNCTION static Word get_digit(Word x, Word y, Word z, int position) {
    int const unused = levels * (max_digits - 1 - position);
    GEOKOS_UNROLL_WITH_BREAK
    for (int level = levels * max_digits - 1; level > 0; --level) {
      if (level == unused) break;
      std::uint32_t const lower = (1U << level) - 1;
      auto const rotate_axis = [&](Word& axis) GEOKOS_INLINE_LAMBDA {
        Word const reflect = 0U - (axis >> level & 1U);
        Word const exchange = (x ^ axis) & lower & ~reflect;
        x ^= exchange | (lower & reflect);
        axis ^= exchange;
      };
      x ^= lower & (0U - (x >> level & 1U));
      rotate_axis(y);
      rotate_axis(z);
    }
    // Gray decoding: each bit of the interleaved code becomes the parity of itself and all above it.
    y ^= x;
    z ^= y;
    Word above = z >> 1;
    for (int shift = 1; shift < 32; shift *= 2) above ^= above >> shift;
    return spread_bits((x ^ above) >> unused) << 2 | spread_bits((y ^ above) >> unused) << 1 |
           spread_bits((z ^ above) >> unused);
  }

 private:
  static constexpr int levels = digit_bits / 3;
  static constexpr double cell_count = 1 << (levels * max_digits);

  /// Moves the low ten bits to every third bit.
  template <class Word>
  KOKKOS_FORCEINLINE_FUNCTION static Word spread_bits(Word bits) {
    bits &= 0x3ffU;
    bits = (bits | bits << 16) & 0x030000ffU;
    bits = (bits | bits << 8) & 0x0300f00fU;
    bits = (bits | bits << 4) & 0x030c30c3U;
    return (bits | bits << 2) & 0x09249249U;
  }

  Vec3d low_{};
  double scale_ = 0;
};

}  // namespace geokos::impl
