#pragma once

#include <string>

#include <geokos/core/detail/fetch.hpp>
#include <geokos/core/error.hpp>
#include <geokos/math/vec3.hpp>

namespace geokos {

/// Points held as three separate Views: `geokos::Components{x, y, z}`.
template <ArrayOfRank<1> View>
struct Components {
  using memory_space = typename View::memory_space;
  using non_const_value_type = typename View::non_const_value_type;

  View x, y, z;

  KOKKOS_INLINE_FUNCTION std::size_t extent(int) const { return x.extent(0); }
  std::string label() const { return x.label(); }
};

template <class View>
Components(View, View, View) -> Components<View>;

namespace impl {

template <class T>
inline constexpr bool is_vec3 = false;
template <Real T>
inline constexpr bool is_vec3<Vec3<T>> = true;

template <class T>
inline constexpr bool is_components = false;
template <class View>
inline constexpr bool is_components<Components<View>> = Real<typename View::non_const_value_type>;

}  // namespace impl

/// `View<T*[3]>` or `View<T**>` in any layout, `View<Vec3<T>*>`, or `Components`.
template <class Points>
concept PointArray = (ArrayOfRank<Points, 2> && Real<typename Points::non_const_value_type>) ||
                     (ArrayOfRank<Points, 1> && impl::is_vec3<typename Points::non_const_value_type>) ||
                     impl::is_components<Points>;

/// Point i of an array.
template <PointArray Points>
KOKKOS_FORCEINLINE_FUNCTION auto load(Points const& points, std::integral auto i) {
  if constexpr (impl::is_components<Points>) {
    return Vec3{points.x(i), points.y(i), points.z(i)};
  } else if constexpr (Points::rank() == 1) {
    return points(i);
  } else {
    return Vec3{points(i, 0), points(i, 1), points(i, 2)};
  }
}

/// `float` or `double`, as the array holds.
template <PointArray Points>
using ScalarOf = typename decltype(load(std::declval<Points>(), 0))::value_type;

/// Sets point i of an array.
template <PointArray Points>
KOKKOS_FORCEINLINE_FUNCTION void store(Points const& points, std::integral auto i, Vec3<ScalarOf<Points>> p) {
  if constexpr (impl::is_components<Points>) {
    points.x(i) = p.x;
    points.y(i) = p.y;
    points.z(i) = p.z;
  } else if constexpr (Points::rank() == 1) {
    points(i) = p;
  } else {
    points(i, 0) = p.x;
    points(i, 1) = p.y;
    points(i, 2) = p.z;
  }
}

namespace impl {

template <PointArray Points>
KOKKOS_FORCEINLINE_FUNCTION void prefetch_point(Points const& points, Index i) {
  if constexpr (is_components<Points>) {
    for (auto const* const coordinate : {&points.x(i), &points.y(i), &points.z(i)}) prefetch(coordinate);
  } else if constexpr (Points::rank() == 1) {
    prefetch(&points(i));
  } else {
    for (int axis = 0; axis < 3; ++axis) prefetch(&points(i, axis));
  }
}

/// Point `begin + i` of an array, in double.
template <PointArray Points>
struct PointLoader {
  Points points;
  Index begin = 0;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(Index i) const { return widen(load(points, begin + i)); }
};

/// The number of points. Throws `Errc::wrong_extent` if the array's other extents are invalid.
template <PointArray Points>
Index count_points(char const* role, Points const& points) {
  if constexpr (is_components<Points>) {
    if (points.y.extent(0) != points.x.extent(0) || points.z.extent(0) != points.x.extent(0)) {
      throw_error(Errc::wrong_extent, format_label(role, points.label()), ": x, y and z have the lengths ",
                  points.x.extent(0), ", ", points.y.extent(0), " and ", points.z.extent(0),
                  ", which must be equal");
    }
  } else if constexpr (Points::rank() == 2) {
    if (points.extent(1) != 3 && points.extent(0) != 0) {
      throw_error(Errc::wrong_extent, format_label(role, points.label()), ": extent 1 is ", points.extent(1),
                  ", but must be 3");
    }
  }
  return static_cast<Index>(points.extent(0));
}

/// A point array that may have two columns, as those of a planar mesh do. Its z is then 0.
template <PointArray Points>
struct TwoOrThreeColumns {
  Points points;

  KOKKOS_FORCEINLINE_FUNCTION bool has_two_columns() const {
    return ArrayOfRank<Points, 2> && points.extent(1) == 2;
  }

  Index count_points(char const* role, bool is_planar = true) const {
    return has_two_columns() && is_planar ? static_cast<Index>(points.extent(0))
                                          : impl::count_points(role, points);
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(Index i) const {
    if constexpr (ArrayOfRank<Points, 2>) {
      if (has_two_columns()) return {widen(points(i, 0)), widen(points(i, 1)), 0};
    }
    return widen(load(points, i));
  }

  KOKKOS_FORCEINLINE_FUNCTION void set(Index i, Vec3d p) const {
    auto const rounded = vec3_cast<ScalarOf<Points>>(p);
    if constexpr (ArrayOfRank<Points, 2>) {
      if (has_two_columns()) {
        for (int axis = 0; axis < 2; ++axis) points(i, axis) = rounded[axis];
        return;
      }
    }
    store(points, i, rounded);
  }
};

/// Returns `count`. Throws `Errc::too_large` if it exceeds `max_count`.
inline int check_limit(char const* type_name, char const* item_name, Index count, Index max_count) {
  if (count > max_count)
    throw_error(Errc::too_large, type_name, ": got ", count, ' ', item_name, "; expected at most ",
                max_count);
  return static_cast<int>(count);
}

/// Throws unless extent 0 of `array` is `count`. `source` names the argument that determines `count`.
template <class Array>
void require_row_count(char const* role, Array const& array, Index count, char const* source = nullptr) {
  if (static_cast<Index>(array.extent(0)) == count) return;
  throw_error(Errc::wrong_extent, format_label(role, array.label()), ": extent 0 is ", array.extent(0),
              ", but must be ", count, source != nullptr ? std::string(" to match ") + source : "");
}

/// The same, and checks the other extents of a point array.
template <class Array>
void require_count(char const* role, Array const& array, Index count, char const* source = nullptr) {
  if constexpr (PointArray<Array>) count_points(role, array);
  require_row_count(role, array, count, source);
}

}  // namespace impl
}  // namespace geokos
