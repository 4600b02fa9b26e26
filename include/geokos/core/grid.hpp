#pragma once

#include <geokos/core/points.hpp>

namespace geokos {

/// The points origin + (i, j, k) * spacing, each coordinate rounded once.
template <Real T>
struct RegularGrid {
  using value_type = T;

  Vec3<T> origin;
  Vec3<T> spacing;
  Vec3<int> counts;

  KOKKOS_FORCEINLINE_FUNCTION int extent(int axis) const { return counts[axis]; }

  KOKKOS_FORCEINLINE_FUNCTION Vec3<T> operator()(int i, int j, int k) const {
    return {impl::fma(T(i), spacing.x, origin.x), impl::fma(T(j), spacing.y, origin.y),
            impl::fma(T(k), spacing.z, origin.z)};
  }
};

/// The points (x(i), y(j), z(k)), from three Views of coordinates.
template <ArrayOfRank<1> View>
struct StretchedGrid {
  using value_type = typename View::non_const_value_type;
  using memory_space = typename View::memory_space;

  View x, y, z;

  KOKKOS_FORCEINLINE_FUNCTION int extent(int axis) const {
    return (axis == 0 ? x : axis == 1 ? y : z).extent_int(0);
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec3<value_type> operator()(int i, int j, int k) const {
    return {x(i), y(j), z(k)};
  }
};

template <class View>
StretchedGrid(View, View, View) -> StretchedGrid<View>;

template <class G>
concept Grid = !ArrayOfRank<G, 3> && requires(G const grid) {
  { grid(0, 0, 0) } -> std::same_as<Vec3<typename G::value_type>>;
  { grid.extent(0) } -> std::same_as<int>;
};

/// A point array or a grid.
template <class T>
concept QueryPoints = PointArray<T> || Grid<T>;

namespace impl {

template <QueryPoints Points, class Key>
KOKKOS_FORCEINLINE_FUNCTION auto load_point(Points const& points, Key key) {
  if constexpr (Grid<Points>) {
    return points(key.x, key.y, key.z);
  } else {
    return load(points, key);
  }
}

/// The cells of a grid, each represented by its first corner. Its last corner is at the next index.
template <Grid G>
struct GridCells : G {
  KOKKOS_FORCEINLINE_FUNCTION int extent(int axis) const { return max(G::extent(axis) - 1, 0); }
};

/// Throws unless a View has an element for each point of a grid. One of rank 2 has a single layer.
template <class Output, Grid G>
void require_extents(Output const& output, G const& grid, char const* source) {
  for (int axis = 0; axis < 3; ++axis) {
    int const extent = axis < int{Output::rank()} ? output.extent_int(axis) : 1;
    if (extent == grid.extent(axis)) continue;
    throw_error(Errc::wrong_extent, format_label("output", output.label()), ": extent ", axis, " is ", extent,
                ", but ", source, ' ', grid.extent(axis));
  }
}

}  // namespace impl
}  // namespace geokos
