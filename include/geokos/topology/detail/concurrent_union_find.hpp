#pragma once

#include <geokos/core/detail/arena.hpp>
#include <geokos/core/detail/fetch.hpp>
#include <geokos/math/vec3.hpp>

namespace geokos::impl {

/// Disjoint sets that the threads of a kernel merge without locks (Jaiganesh and Burtscher, 2018). A parent
/// is never above its child, so there are no cycles. The caller sets `parents(i)` to i.
struct ConcurrentUnionFind {
  ArrayView<int> parents;

  /// It halves the path. Racing stores are harmless, because each stores an item of the same set.
  KOKKOS_FORCEINLINE_FUNCTION int find_root(int item) const {
    for (;;) {
      int const parent = load_relaxed(&parents(item));
      int const grandparent = load_relaxed(&parents(parent));
      if (grandparent == parent) return parent;
      store_relaxed(&parents(item), grandparent);
      item = grandparent;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void unite(int a, int b) const {
    for (;;) {
      a = find_root(a);
      b = find_root(b);
      int const high = max(a, b);
      if (a == b || Kokkos::atomic_compare_exchange(&parents(high), high, min(a, b)) == high) return;
    }
  }
};

}  // namespace geokos::impl
