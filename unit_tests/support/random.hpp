#pragma once

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include <geokos/math/accurate.hpp>

namespace geokos::test {

/// SplitMix64. Its sequence is the same with every compiler and flag.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next_bits() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
  }

  /// From `low` to `high`, inclusive.
  int next_int(int low, int high) {
    return low + static_cast<int>(next_bits() % static_cast<std::uint64_t>(high - low + 1));
  }

  /// In [-1, 1), with every digit of T random.
  template <Real T = double>
  T next_real() {
    T const high = T(static_cast<std::int64_t>(next_bits())) * T(0x1p-63);
    return sizeof(T) > sizeof(double) ? high + T(next_bits()) * T(0x1p-127) : high;
  }

  template <Real T = double>
  Vec3<T> next_vector() {
    return {next_real<T>(), next_real<T>(), next_real<T>()};
  }

  /// Uniform in the cube of `half_width` about `center`.
  std::vector<Vec3d> next_points(int count, double half_width, Vec3d center = {}) {
    std::vector<Vec3d> result(static_cast<std::size_t>(count));
    for (Vec3d& p : result) p = impl::multiply_add(half_width, next_vector(), center);
    return result;
  }

 private:
  std::uint64_t state_;
};

/// `default_count`, unless the environment variable GEOKOS_TRIALS overrides it.
inline int get_trial_count(int default_count) {
  char const* const text = std::getenv("GEOKOS_TRIALS");
  return text != nullptr ? static_cast<int>(std::strtol(text, nullptr, 10)) : default_count;
}

}  // namespace geokos::test
