#pragma once

#include <geokos/core/points.hpp>

#include "backends.hpp"

// The layouts of the point arrays that the library accepts.

namespace geokos::test {

template <class Points>
struct LoadPoint {
  Points points;
  KOKKOS_FUNCTION auto operator()(int i) const { return load(points, i); }
};

template <class Exec, PointArray Points>
auto points_to_host(Exec const& exec, Points const& points) {
  std::vector<int> indices(points.extent(0));
  for (int i = 0; i < std::ssize(indices); ++i) indices[i] = i;
  return map_in_kernel<Vec3<ScalarOf<Points>>>(exec, indices, LoadPoint<Points>{points});
}

/// A new array of the same type as `prototype`. It is filled on the host, without `store`.
template <class Exec, PointArray Points, class T>
Points make_like(Exec const& exec, Points const& /*model*/, std::vector<Vec3<T>> const& values) {
  std::size_t const n = values.size();
  if constexpr (impl::is_components<Points>) {
    std::vector<T> x, y, z;
    for (auto const& p : values) {
      x.push_back(p.x);
      y.push_back(p.y);
      z.push_back(p.z);
    }
    return {to_device(exec, x), to_device(exec, y), to_device(exec, z)};
  } else if constexpr (Points::rank() == 1) {
    return to_device(exec, values);
  } else {
    // A strided array is columns 1 to 3 of a wider one.
    constexpr bool strided = std::same_as<typename Points::array_layout, Kokkos::LayoutStride>;
    using Layout = std::conditional_t<strided, Kokkos::LayoutRight, typename Points::array_layout>;
    Kokkos::View<T**, Layout, typename Exec::memory_space> const view("points", n, strided ? 5 : 3);
    auto const host = Kokkos::create_mirror_view(view);
    for (std::size_t i = 0; i < n; ++i) {
      for (int axis = 0; axis < 3; ++axis) host(i, axis + int{strided}) = values[i][axis];
    }
    Kokkos::deep_copy(view, host);
    if constexpr (strided) {
      return Kokkos::subview(view, Kokkos::ALL, Kokkos::pair(1, 4));
    } else {
      return view;
    }
  }
}

template <class Exec, class T, class Action>
void for_each_point_layout(Exec const& exec, std::vector<Vec3<T>> const& values, Action const& action) {
  using Space = typename Exec::memory_space;
  action(make_like(exec, Kokkos::View<T* [3], Kokkos::LayoutLeft, Space>{}, values));
  action(make_like(exec, Kokkos::View<T**, Kokkos::LayoutStride, Space>{}, values));
  action(make_like(exec, Array<Exec, Vec3<T>>{}, values));
  action(make_like(exec, Components<Array<Exec, T>>{}, values));
}

}  // namespace geokos::test
