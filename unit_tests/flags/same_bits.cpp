#include <cinttypes>
#include <cstdio>

#include "digest.hpp"

// CI builds this with each compiler, optimization level and contraction flag.
int main() {
  std::uint64_t const volatile seed = geokos::test::digest_seed;
  std::uint64_t const digest = geokos::test::compute_digest(seed);
  std::printf("digest %" PRIu64 "\n", digest);
  return digest == geokos::test::expected_digest ? 0 : 1;
}
