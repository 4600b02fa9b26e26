#pragma once

#include <geokos/core/grid.hpp>
#include <geokos/math/vec2.hpp>

namespace geokos {
namespace impl {

template <class T>
inline constexpr bool is_vec2 = false;
template <Real T>
inline constexpr bool is_vec2<Vec2<T>> = true;

}  // namespace impl

/// `View<T*[2]>` or `View<T**>` in any layout, or `View<Vec2<T>*>`.
template <class Points>
concept PlanarPointArray = (ArrayOfRank<Points, 2> && Real<typename Points::non_const_value_type>) ||
                           (ArrayOfRank<Points, 1> && impl::is_vec2<typename Points::non_const_value_type>);

/// A planar point array, or a grid whose z is ignored.
template <class T>
concept PlanarQueryPoints = PlanarPointArray<T> || Grid<T>;

namespace impl {

template <PlanarPointArray Points>
KOKKOS_FORCEINLINE_FUNCTION auto load_planar(Points const& points, Index i) {
  if constexpr (Points::rank() == 1) {
    return points(i);
  } else {
    return Vec2{points(i, 0), points(i, 1)};
  }
}

template <PlanarPointArray Points>
KOKKOS_FORCEINLINE_FUNCTION void prefetch_planar(Points const& points, Index i) {
  if constexpr (Points::rank() == 1) {
    prefetch(&points(i));
  } else {
    for (int axis = 0; axis < 2; ++axis) prefetch(&points(i, axis));
  }
}

/// The number of rows. Throws `Errc::wrong_extent` for a rank-2 array that does not have two columns.
template <class Array>
Index count_planar(char const* role, Array const& array) {
  if constexpr (ArrayOfRank<Array, 2>) {
    if (array.extent(1) != 2 && array.extent(0) != 0) {
      throw_error(Errc::wrong_extent, format_label(role, array.label()), ": extent 1 is ", array.extent(1),
                  ", but must be 2");
    }
  }
  return static_cast<Index>(array.extent(0));
}

}  // namespace impl
}  // namespace geokos
