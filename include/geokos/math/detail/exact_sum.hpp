#pragma once

#include <cstdint>

#include <geokos/config/scalar.hpp>

// Sums of products of floating-point numbers, in integers. Nothing rounds, overflows or allocates.

namespace geokos::impl {

/// The number +-limbs * 2^exponent, with the least significant limb first.
template <int Limbs>
struct Dyadic {
  std::uint32_t limbs[Limbs];
  int exponent;
  bool negative;

  KOKKOS_INLINE_FUNCTION bool is_zero() const {
    std::uint32_t bits = 0;
    for (std::uint32_t const limb : limbs) bits |= limb;
    return bits == 0;
  }
};

template <Real T>
inline constexpr int limb_count = (digits<T> + 31) / 32;

/// `x` must be finite.
template <Real T>
KOKKOS_INLINE_FUNCTION Dyadic<limb_count<T>> to_dyadic(T x) {
  if constexpr (std::same_as<T, double>) {
    auto const bits = bit_cast<std::uint64_t>(x);
    int const biased = static_cast<int>(bits >> 52 & 0x7ff);
    auto const high = static_cast<std::uint32_t>(bits >> 32 & 0xfffff) | (biased != 0 ? 0x100000 : 0);
    return {{static_cast<std::uint32_t>(bits), high}, max(biased, 1) - 1075, bits >> 63 != 0};
  } else {
    Dyadic<limb_count<T>> result{{}, 0, x < 0};
    T mantissa = frexp(abs(x), &result.exponent);
    for (int i = limb_count<T> - 1; i >= 0; --i) {
      mantissa *= T(0x1p32);
      result.limbs[i] = static_cast<std::uint32_t>(mantissa);
      mantissa -= result.limbs[i];
      result.exponent -= 32;
    }
    return result;
  }
}

template <int M, int N>
KOKKOS_FORCEINLINE_FUNCTION Dyadic<M + N> operator*(Dyadic<M> const& a, Dyadic<N> const& b) {
  Dyadic<M + N> product{{}, a.exponent + b.exponent, a.negative != b.negative};
  for (int j = 0; j < N; ++j) {
    std::uint64_t carry = 0;
    for (int i = 0; i < M; ++i) {
      carry += std::uint64_t{a.limbs[i]} * b.limbs[j] + product.limbs[i + j];
      product.limbs[i + j] = static_cast<std::uint32_t>(carry);
      carry >>= 32;
    }
    product.limbs[M + j] = static_cast<std::uint32_t>(carry);
  }
  return product;
}

/// The minimum and maximum exponent of a set of non-zero factors.
struct ExponentRange {
  int low = 1 << 20;
  int high = -(1 << 20);

  template <int Limbs>
  KOKKOS_INLINE_FUNCTION void include(Dyadic<Limbs> const& factor) {
    if (factor.is_zero()) return;
    low = min(low, factor.exponent);
    high = max(high, factor.exponent);
  }
};

/// The number mantissa * 2^exponent, which may be outside the range of double.
struct ScaledValue {
  double mantissa = 0;
  int exponent = 0;
};

/// A two's-complement accumulator for up to 2^30 products of `Degree` values of type T.
/// Its capacity covers the whole range of T; it uses only the words that exponents in `factors` can affect.
template <Real T, int Degree>
class ExactSum {
 public:
  using Term = Dyadic<Degree * limb_count<T>>;

  KOKKOS_INLINE_FUNCTION explicit ExactSum(ExponentRange factors)
      : exponent_(Degree * factors.low),
        word_count_(Degree * max(factors.high - factors.low, 0) / 32 + term_words + 2) {
    for (int i = 0; i < word_count_; ++i) words_[i] = 0;
  }

  /// `term` must not be zero.
  KOKKOS_INLINE_FUNCTION void add(Term const& term) {
    int const shift = term.exponent - exponent_;
    int word = shift / 32;
    std::uint64_t shifted = 0;
    std::int64_t carry = 0;
    for (int i = 0; i <= term_words; ++i, ++word) {
      if (i < term_words) shifted |= std::uint64_t{term.limbs[i]} << shift % 32;
      auto const limb = static_cast<std::int64_t>(shifted & 0xffffffff);
      carry = add_to_word(word, carry + (term.negative ? -limb : limb));
      shifted >>= 32;
    }
    for (; carry != 0 && word < word_count_; ++word) carry = add_to_word(word, carry);
  }

  KOKKOS_INLINE_FUNCTION int get_sign() const {
    if (words_[word_count_ - 1] >> 31 != 0) return -1;
    for (int i = 0; i < word_count_; ++i) {
      if (words_[i] != 0) return 1;
    }
    return 0;
  }

  /// The absolute value, within 2 roundoffs of double.
  KOKKOS_INLINE_FUNCTION ScaledValue get_magnitude() const {
    bool const is_negative = words_[word_count_ - 1] >> 31 != 0;
    ScaledValue value;
    double partial_sum = 0;
    std::uint64_t carry = is_negative ? 1 : 0;
    for (int i = 0; i < word_count_; ++i, carry >>= 32) {
      carry += is_negative ? ~words_[i] : words_[i];
      auto const word = static_cast<std::uint32_t>(carry);
      partial_sum = partial_sum * 0x1p-32 + word;
      if (word != 0) value = {partial_sum, exponent_ + 32 * i};
    }
    return value;
  }

  /// The exact sign of a b - c d. The four sums must have the same `factors`.
  KOKKOS_INLINE_FUNCTION static int compare_products(ExactSum const& a, ExactSum const& b, ExactSum const& c,
                                                     ExactSum const& d) {
    std::int64_t carry = 0;
    std::uint32_t word = 0, any_bits = 0;
    for (int column = 0; column < 2 * a.word_count_; ++column) {
      std::int64_t low = carry, high = 0;
      for (int i = 0; i <= column; ++i) {
        std::uint64_t const left = a.get_word(i) * b.get_word(column - i);
        std::uint64_t const right = c.get_word(i) * d.get_word(column - i);
        low += static_cast<std::int64_t>(left & 0xffffffff) - static_cast<std::int64_t>(right & 0xffffffff);
        high += static_cast<std::int64_t>(left >> 32) - static_cast<std::int64_t>(right >> 32);
      }
      word = static_cast<std::uint32_t>(low);
      any_bits |= word;
      carry = (low >> 32) + high;
    }
    return word >> 31 != 0 ? -1 : int{any_bits != 0};
  }

 private:
  static constexpr int term_words = Degree * limb_count<T>;

  /// Word i of the sign-extended sum.
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t get_word(int i) const {
    return i < word_count_ ? words_[i] : (words_[word_count_ - 1] >> 31) * 0xffffffffU;
  }

  /// Returns the carry.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t add_to_word(int word, std::int64_t addend) {
    addend += words_[word];
    words_[word] = static_cast<std::uint32_t>(addend);
    return addend >> 32;
  }

  int exponent_;
  int word_count_;
  std::uint32_t words_[Degree * (2 * max_exponent<T> + digits<T>) / 32 + term_words + 2];
};

}  // namespace geokos::impl
