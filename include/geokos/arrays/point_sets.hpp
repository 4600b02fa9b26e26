#pragma once

#include <geokos/arrays/detail/point_operations.hpp>
#include <geokos/math/transform.hpp>

// Each function applies its primitive to element i of the inputs, with that primitive's error bound. An input
// may be a single `Vec3`, and an output may alias an input. A non-finite input or result gives NaN.

namespace geokos {

template <ExecutionSpace Exec, PointOrArray A, ScalarArray Output>
void norms(Exec const& exec, A const& vectors, Output const& lengths) {
  impl::map_points("geokos::norms", exec, impl::Norm{}, lengths, vectors);
}

template <ExecutionSpace Exec, PointOrArray A, PointArray Output>
void normalize(Exec const& exec, A const& vectors, Output const& units) {
  impl::map_points("geokos::normalize", exec, impl::Normalized{}, units, vectors);
}

template <ExecutionSpace Exec, PointOrArray A, PointOrArray B, ScalarArray Output>
void dot_products(Exec const& exec, A const& a, B const& b, Output const& products) {
  impl::map_points("geokos::dot_products", exec, impl::Dot{}, products, a, b);
}

template <ExecutionSpace Exec, PointOrArray A, PointOrArray B, PointArray Output>
void cross_products(Exec const& exec, A const& a, B const& b, Output const& products) {
  impl::map_points("geokos::cross_products", exec, impl::Cross{}, products, a, b);
}

/// `output(i)` is the distance from a(i) to b(i).
template <ExecutionSpace Exec, PointOrArray A, PointOrArray B, ScalarArray Output>
void distances(Exec const& exec, A const& a, B const& b, Output const& output) {
  impl::map_points("geokos::distances", exec, impl::DistanceBetween{}, output, a, b);
}

/// `output(i, j)` is the distance from a(i) to b(j).
template <ExecutionSpace Exec, PointArray A, PointArray B, ArrayOfRank<2> Output>
GEOKOS_LAUNCHER void distances(Exec const& exec, A const& a, B const& b, Output const& output) {
  impl::require_accessible<Exec, A, B, Output>();
  auto const rows = static_cast<impl::Index>(output.extent(0));
  auto const columns = static_cast<impl::Index>(output.extent(1));
  impl::require_count("input", a, rows, "the output");
  impl::require_count("input", b, columns, "a row of the output");
  constexpr auto order = std::same_as<typename Output::array_layout, Kokkos::LayoutLeft>
                             ? Kokkos::Iterate::Left
                             : Kokkos::Iterate::Right;
  using Policy = Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2, order, order>, Kokkos::IndexType<impl::Index>>;
  Kokkos::parallel_for(
      "geokos::distances", Policy(exec, {0, 0}, {rows, columns}),
      KOKKOS_LAMBDA(impl::Index i, impl::Index j) {
        auto const distance = norm(load(a, i) - load(b, j));
        output(i, j) = static_cast<typename Output::value_type>(distance + impl::propagate_nan(distance));
      });
}

template <ExecutionSpace Exec, PointOrArray P, PointOrArray A, PointOrArray B, ScalarArray Output>
void distances_to_line(Exec const& exec, P const& points, A const& a, B const& b, Output const& output) {
  char const* const label = "geokos::distances_to_line";
  if constexpr (impl::is_vec3<A> && impl::is_vec3<B>) {
    impl::map_points(label, exec, impl::DistanceToFixedLine<typename A::value_type>{a, normalized(b - a)},
                     output, points);
  } else {
    impl::map_points(label, exec, impl::DistanceToLine{}, output, points, a, b);
  }
}

template <ExecutionSpace Exec, PointOrArray P, PointOrArray A, PointOrArray B, PointOrArray C,
          ScalarArray Output>
void distances_to_plane(Exec const& exec, P const& points, A const& a, B const& b, C const& c,
                        Output const& output) {
  impl::map_plane<impl::DistanceToFixedPlane, impl::DistanceToPlane>("geokos::distances_to_plane", exec,
                                                                     points, a, b, c, output);
}

template <ExecutionSpace Exec, PointOrArray P, PointOrArray A, PointOrArray B, PointOrArray C,
          PointArray Output>
void project_onto_plane(Exec const& exec, P const& points, A const& a, B const& b, C const& c,
                        Output const& output) {
  impl::map_plane<impl::ProjectOntoFixedPlane, impl::ProjectOntoPlane>("geokos::project_onto_plane", exec,
                                                                       points, a, b, c, output);
}

/// Applies an `AffineTransform` or a `RigidTransform`.
template <ExecutionSpace Exec, PointOrArray P, PointArray Output>
void transform(Exec const& exec, P const& points, AffineTransform<ScalarOf<Output>> const& map,
               Output const& output) {
  impl::map_points("geokos::transform", exec, map, output, points);
}

/// About an axis through the origin.
template <ExecutionSpace Exec, PointOrArray P, PointArray Output>
void rotate(Exec const& exec, P const& points, Vec3<ScalarOf<Output>> axis, ScalarOf<Output> angle,
            Output const& output) {
  geokos::transform(exec, points, {rotation_matrix(axis, angle), {}}, output);
}

/// In a plane through the origin.
template <ExecutionSpace Exec, PointOrArray P, PointArray Output>
void mirror(Exec const& exec, P const& points, Vec3<ScalarOf<Output>> normal, Output const& output) {
  geokos::transform(exec, points, {mirror_matrix(normal), {}}, output);
}

}  // namespace geokos
