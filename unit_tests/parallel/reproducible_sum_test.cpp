#include <algorithm>

#include <geokos/parallel/detail/reproducible_sum.hpp>

#include "support/backends.hpp"
#include "support/random.hpp"
#include "support/rational.hpp"

namespace geokos::test {

// Threads differ only in how they order and group the terms.
TEST(BinnedSum, SameBitsInAnyOrderAndGrouping) {
  Random random(212);
  for (int trial = 0; trial < 200; ++trial) {
    int const base_exponent = random.next_int(-1000, 800), spread = random.next_int(0, 200);
    std::vector<double> terms;
    Rational exact_sum = 0, max_term = 0;
    for (int i = 0; i < 60; ++i) {
      terms.push_back(i % 3 == 2
                          ? -terms.back()
                          : std::ldexp(random.next_real(), base_exponent + random.next_int(-spread, spread)));
      exact_sum += to_rational(terms.back());
      max_term = std::max<Rational>(max_term, abs(to_rational(terms.back())));
    }
    impl::BinnedSum serial, groups[5];
    for (double const term : terms) serial.add(term);
    for (int i = 0; i < 60; ++i) groups[random.next_int(0, 4)].add(terms[i * 37 % 60]);
    for (int i = 4; i > 0; --i) groups[random.next_int(0, i - 1)].join(groups[i]);
    ASSERT_EQ(serial.get_value(), groups[0].get_value());
    ASSERT_LE(count_roundoffs<double>(to_rational(serial.get_value()) - exact_sum,
                                      abs(exact_sum) + max_term / 64 + to_rational(impl::min_normal<double>)),
              3);
  }
}

}  // namespace geokos::test
