#pragma once

#include <geokos/core/detail/validate_vertices.hpp>
#include <geokos/core/grid.hpp>
#include <geokos/parallel/detail/spatial_order.hpp>

namespace geokos::impl {

/// Assigns queries to `size()` slots, so that adjacent slots, which form a packet, are near in space. A key
/// identifies the input of a query. `find_key(slot, key)` returns false for an empty slot.
template <class Order>
concept QueryOrder = requires(Order const order, Index slot, typename Order::Key key) {
  { order.size() } -> std::same_as<Index>;
  { order.find_key(slot, key) } -> std::same_as<bool>;
  order.get_output_index(key);
};

/// The queries of an array, in input order.
struct InputOrder {
  using Key = Index;

  Index count;

  Index size() const { return count; }
  KOKKOS_FORCEINLINE_FUNCTION Key get_output_index(Key key) const { return key; }

  KOKKOS_FORCEINLINE_FUNCTION bool find_key(Index slot, Key& key) const {
    key = slot;
    return slot < count;
  }
};

/// The queries `begin` to `begin + count - 1` of an array. An empty permutation is the identity.
template <std::integral Integer>
struct ArrayOrder {
  using Key = Integer;

  int count;
  ArrayView<int> permutation{};
  Key begin = 0;

  Index size() const { return count; }
  KOKKOS_FORCEINLINE_FUNCTION Key get_output_index(Key key) const { return key; }

  KOKKOS_FORCEINLINE_FUNCTION bool find_key(Index slot, Key& key) const {
    if (slot >= count) return false;
    key = begin + (permutation.data() != nullptr ? permutation(slot) : static_cast<Key>(slot));
    return true;
  }
};

/// The items of a BVH as queries, in leaf order. A key is a sorted index, and `Item::index` an input index.
template <class Item>
struct LeafOrder : ArrayOrder<int> {
  Item const* items;

  KOKKOS_FORCEINLINE_FUNCTION int get_output_index(int key) const {
    return static_cast<int>(items[key].index);
  }
};

/// The most queries that one sort takes.
inline constexpr int max_sorted_query_count = 1 << 30;

/// Sorts the queries by `get_point(i)` in `arena`, unless they are too few to gain.
template <ExecutionSpace Exec, class MemorySpace, class GetPoint>
GEOKOS_PRECOMPILED GEOKOS_LAUNCHER ArrayOrder<int> sort_queries(Exec const& exec, Arena<MemorySpace>& arena,
                                                                int count, GetPoint const& get_point) {
  if (count < TuningFor<Exec>::min_sorted_query_count) return {count};
  // The few queries outside the box of a sample are sorted as if they were on its sides.
  int const sample_count = count > 1 << 16 ? count / 32 : count;
  auto const summary = reduce<PointSummary>(
      "geokos::sort::bound_queries", exec, sample_count, KOKKOS_LAMBDA(int i, PointSummary& partial) {
        Vec3d const p = get_point(sample_count == count ? i : get_sample_index(i, count));
        if (is_finite(p)) partial.box.include(p);
      });
  return {count, sort_spatially(exec, arena, count, summary.box, get_point, count / 64).items};
}

/// A grid in tiles of `packet_block` points, which needs no sort. Each bit of a slot's index within its tile
/// goes to the axis on which the tile is shortest, so that narrower packets are compact too.
class GridOrder {
 public:
  using Key = Vec3<int>;

  template <Grid G>
  explicit GridOrder(G const& grid) : counts_{grid.extent(0), grid.extent(1), grid.extent(2)} {
    Vec3d spacing{1, 1, 1};
    if constexpr (requires { grid.spacing; }) spacing = component_abs(widen(grid.spacing));
    auto const get_length = [&](int axis) {
      return tile_size_[axis] < counts_[axis] ? tile_size_[axis] * spacing[axis] : infinity<double>;
    };
    for (int& step : steps_) {
      int const axis = find_largest_axis(-Vec3d{get_length(0), get_length(1), get_length(2)});
      step = tile_size_[axis] << 8 * axis;
      tile_size_[axis] *= 2;
    }
    for (int axis = 0; axis < 3; ++axis) tile_counts_[axis] = ceil_div(counts_[axis], tile_size_[axis]);
  }

  Index size() const { return Index{tile_counts_.x} * tile_counts_.y * tile_counts_.z * packet_block; }

  KOKKOS_FORCEINLINE_FUNCTION bool find_key(Index slot, Key& key) const {
    auto const [x_count, y_count, z_count] = vec3_cast<unsigned>(tile_counts_);
    auto const tile = static_cast<unsigned>(slot / packet_block), row = tile / x_count;
    int offsets = 0;  // a byte for each axis
    for (int bit = 0; bit < tile_bits; ++bit) offsets += (slot >> bit & 1) != 0 ? steps_[bit] : 0;
    key = Key{int(tile % x_count), int(row % y_count), int(row / y_count)} * tile_size_ +
          Key{offsets & 255, offsets >> 8 & 255, offsets >> 16};
    return key.x < counts_.x && key.y < counts_.y && key.z < counts_.z;
  }

  KOKKOS_FORCEINLINE_FUNCTION Key get_output_index(Key key) const { return key; }

 private:
  static constexpr int tile_bits = 6;
  static_assert(1 << tile_bits == packet_block);

  Vec3<int> counts_, tile_size_{1, 1, 1}, tile_counts_{};
  int steps_[tile_bits]{};
};

}  // namespace geokos::impl
