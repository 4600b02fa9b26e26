#include <map>
#include <numeric>

#include <gtest/gtest.h>

#include <geokos/topology/detail/edge_table.hpp>
#include <geokos/topology/detail/union_find.hpp>

#include "support/random.hpp"

namespace geokos::test {

// A large stride puts several vertices in one row of the table.
TEST(EdgeTable, GroupsEdgesAsAMapDoes) {
  Random random(72);
  for (int const count : {0, 1, 50, 3000}) {
    for (int const stride : {1, INT32_MAX / 40}) {
      std::vector<impl::EdgeUse> uses;
      std::map<impl::Edge, std::vector<int>> expected, actual;
      for (int face = 0; face < count; ++face) {
        impl::Edge const edge{random.next_int(0, 39) * stride, random.next_int(0, 39)};
        uses.push_back({edge, face, false});
        expected[edge].push_back(face);
      }
      impl::EdgeTable const table(uses);
      table.for_each_edge([&](std::span<impl::EdgeUse const> group) {
        EXPECT_TRUE(actual.empty() || actual.rbegin()->first < group[0]);
        for (auto const& use : group) actual[group[0]].push_back(use.face);
        std::ranges::sort(actual[group[0]]);
        auto const first = std::ranges::find(table.entries, group[0].from, &impl::Edge::from);
        EXPECT_EQ(table.find_first_from(group[0].from), first - table.entries.begin());
      });
      EXPECT_TRUE(actual == expected);
    }
  }
}

TEST(UnionFind, MatchesRelabelingOfWholeSets) {
  Random random(73);
  int const count = 200;
  impl::UnionFind sets(count);
  std::vector<int> roots(count);
  std::vector<bool> parities(count);
  std::iota(roots.begin(), roots.end(), 0);
  for (int step = 0; step < 3 * count; ++step) {
    int const a = random.next_int(0, count - 1), b = random.next_int(0, count - 1);
    bool const are_opposite = random.next_int(0, 1) == 0;
    bool const flips = (parities[a] != parities[b]) != are_opposite;
    int const low = std::min(roots[a], roots[b]), high = std::max(roots[a], roots[b]);
    ASSERT_EQ(sets.unite(a, b, are_opposite), low != high || !flips);
    for (int i = 0; i < count && low != high; ++i) {
      if (roots[i] != high) continue;
      roots[i] = low;
      parities[i] = parities[i] != flips;
    }
    // Rare lookups let long paths form.
    for (int i = 0; i < count && step % 50 == 49; ++i) {
      auto const [root, is_opposite] = sets.find_root(i);
      ASSERT_EQ(root, roots[i]);
      ASSERT_EQ(is_opposite, parities[i]);
    }
  }
}

}  // namespace geokos::test
