#pragma once

#include <algorithm>
#include <vector>

namespace geokos::impl {

/// Disjoint sets in which each item has a parity relative to its root, the lowest item of the set. Path
/// halving makes an operation O(log n), amortized.
class UnionFind {
 public:
  struct Ancestor {
    int index;
    bool is_opposite;  ///< whether its parity differs from the item's
  };

  explicit UnionFind(std::size_t count) : parents_(count) {
    for (std::size_t i = 0; i < count; ++i) parents_[i].index = static_cast<int>(i);
  }

  Ancestor find_root(int item) {
    bool is_opposite = false;
    while (parents_[item].index != item) {
      Ancestor& parent = parents_[item];
      parent = {parents_[parent.index].index, parent.is_opposite != parents_[parent.index].is_opposite};
      is_opposite ^= parent.is_opposite;
      item = parent.index;
    }
    return {item, is_opposite};
  }

  /// Merges the sets of `a` and `b`. Returns false if they are in one set already, with the other parity.
  bool unite(int a, int b, bool are_opposite = false) {
    Ancestor const first = find_root(a), second = find_root(b);
    bool const roots_differ = (first.is_opposite != second.is_opposite) != are_opposite;
    if (first.index == second.index) return !roots_differ;
    parents_[std::max(first.index, second.index)] = {std::min(first.index, second.index), roots_differ};
    return true;
  }

 private:
  std::vector<Ancestor> parents_;
};

}  // namespace geokos::impl
