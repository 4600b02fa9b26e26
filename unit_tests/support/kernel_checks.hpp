#pragma once

#include "backends.hpp"

/// A test whose body runs inside a kernel on every backend. It uses CHECK and ends with `return 0`. Its
/// argument `one` is 1 at run time, which prevents constant folding.
#define KERNEL_TEST(suite, name)                                                         \
  struct suite##name##Body {                                                             \
    KOKKOS_FUNCTION int operator()(double one) const;                                    \
  };                                                                                     \
  BACKEND_TEST(suite, name) {                                                            \
    int const line = map_in_kernel<int>(exec, std::vector{1.0}, suite##name##Body{})[0]; \
    EXPECT_EQ(line, 0) << "the check at " << __FILE__ << ':' << line << " fails";        \
  }                                                                                      \
  KOKKOS_FUNCTION int suite##name##Body::operator()(double one) const

#define CHECK(...) \
  if (!(__VA_ARGS__)) return __LINE__

namespace geokos::test {

KOKKOS_INLINE_FUNCTION bool is_near(double value, double expected) {
  return impl::abs(value - expected) <= 1e-15 * impl::abs(expected);
}

}  // namespace geokos::test
