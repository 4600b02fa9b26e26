#pragma once

#include <cstdint>
#include <string>

#include <geokos/core/detail/reduce.hpp>
#include <geokos/math/detail/exact_sum.hpp>
#include <geokos/math/vec3.hpp>
#include <geokos/parallel/detail/tuning.hpp>

namespace geokos::impl {

/// An order-independent sum of up to 2^31 doubles, after Demmel and Nguyen (2015). The exponent range is cut
/// into fixed bins of 32 bits, and the part of each term in a bin is added as an integer. The four highest
/// bins are kept, which hold at least 64 bits below the leading bit of the largest term.
class BinnedSum {
 public:
  KOKKOS_FORCEINLINE_FUNCTION void add(double term) {
    if (!is_finite(term)) {
      non_finite_ += term;
      return;
    }
    auto const parts = to_dyadic(term);
    int const position = parts.exponent + bias;
    std::uint64_t const low = std::uint64_t{parts.limbs[0]} << position % 32;
    std::uint64_t const high = std::uint64_t{parts.limbs[1]} << position % 32 | low >> 32;
    std::int64_t const direction = parts.negative ? -1 : 1;
    BinnedSum single;
    single.top_ = position / 32 + 2;
    single.bins_[0] = direction * std::int64_t(high >> 32);
    single.bins_[1] = direction * std::int64_t(high & 0xffffffff);
    single.bins_[2] = direction * std::int64_t(low & 0xffffffff);
    join(single);
  }

  KOKKOS_FORCEINLINE_FUNCTION void join(BinnedSum other) {
    shift_to(other.top_);
    other.shift_to(top_);
    for (int i = 0; i < size; ++i) bins_[i] += other.bins_[i];
    non_finite_ += other.non_finite_;
  }

  double get_value() const {
    // Carrying first leaves nothing for the conversion to cancel.
    std::int64_t digits[size], carry = 0;
    for (int i = size - 1; i >= 0; --i) {
      digits[i] = bins_[i] + carry;
      carry = i > 0 ? digits[i] / (std::int64_t{1} << 32) : 0;
      digits[i] -= carry * (std::int64_t{1} << 32);
    }
    double sum = 0;
    for (std::int64_t const digit : digits) sum = sum * 0x1p32 + static_cast<double>(digit);
    return std::ldexp(sum, 32 * (top_ - (size - 1)) - bias) + non_finite_;
  }

 private:
  static constexpr int size = 4, bias = 1088;

  KOKKOS_FORCEINLINE_FUNCTION void shift_to(int top) {
    for (int step = min(top - top_, int{size}); step > 0; --step) {
      for (int i = size - 1; i > 0; --i) bins_[i] = bins_[i - 1];
      bins_[0] = 0;
    }
    top_ = max(top_, top);
  }

  std::int64_t bins_[size]{};  ///< the highest first
  double non_finite_ = 0;      ///< the sum of the terms that are not finite
  int top_ = 0;
};

/// Reproducible on a GPU, where the user does not choose the thread count and threads join in a fixed order.
struct PlainSum {
  double sum = 0;

  KOKKOS_FORCEINLINE_FUNCTION void add(double term) { sum += term; }
  KOKKOS_FORCEINLINE_FUNCTION void join(PlainSum other) { sum += other.sum; }
  double get_value() const { return sum; }
};

template <class Sum, std::size_t N>
struct Totals {
  Sum sums[N];
  Vec3d origin{};  ///< zero in all but the first group

  KOKKOS_FORCEINLINE_FUNCTION void join(Totals const& other) {
    for (std::size_t k = 0; k < N; ++k) sums[k].join(other.sums[k]);
    origin += other.origin;
  }
};

/// Adds up a fixed group of elements in a fixed order, and adds the result to the totals.
/// On a CPU, a group is consecutive elements. On a GPU, the groups interleave.
template <class Sum, std::size_t N, class Terms, int Stride>
struct GroupSum {
  Terms terms;
  Index count;
  int group_size;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index group, Totals<Sum, N>& total) const {
    Index const first = group / Stride * Stride * group_size + group % Stride;
    Index const end = min(first + Index{Stride} * group_size, count);
    Vec3d const origin = terms.origin();
    Kokkos::Array<double, N> sums{};
    for (Index i = first; i < end; i += Stride) {
      auto const values = terms(i, origin);
      GEOKOS_UNROLL
      for (int k = 0; k < int{N}; ++k) sums[k] += values[k];
    }
    for (std::size_t k = 0; k < N; ++k) total.sums[k].add(sums[k]);
    if (group == 0) total.origin = origin;
  }
};

template <std::size_t N>
struct ReproducibleSums {
  Kokkos::Array<double, N> values;
  Vec3d origin;
};

/// The N sums of `terms(i, origin)`, with the same bits for any number of threads. `terms.origin()` is their
/// reference point, which only a kernel can read. It fences `exec`.
template <std::size_t N, ExecutionSpace Exec, class Terms>
ReproducibleSums<N> sum_reproducibly(std::string const& label, Exec const& exec, Index count,
                                     Terms const& terms) {
  constexpr int stride = TuningFor<Exec>::sum_stride, group_size = TuningFor<Exec>::sum_group_size;
  using Sum = std::conditional_t<runs_on_host<Exec>, BinnedSum, PlainSum>;
  constexpr Index block_size = Index{stride} * group_size;
  Index const groups = count / block_size * stride + min<Index>(count % block_size, stride);
  auto const total =
      reduce<Totals<Sum, N>>(label, exec, groups, GroupSum<Sum, N, Terms, stride>{terms, count, group_size});
  ReproducibleSums<N> result{{}, total.origin};
  for (std::size_t k = 0; k < N; ++k) result.values[k] = total.sums[k].get_value();
  return result;
}

}  // namespace geokos::impl
