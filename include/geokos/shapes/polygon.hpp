#pragma once

#include <geokos/shapes/measures.hpp>

// A polygon is anything with `size()` and `[]` that gives at least three points. It may be concave. If it is
// warped, its surface is the fan of triangles about the mean of its corners, which for four corners encloses
// the same volume as the bilinear patch.

namespace geokos {
namespace impl {

/// Calls `visit(a, b, c)` for each triangle of a polygon's surface, minus `origin` and in its precision.
template <class Polygon, Real W, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_triangle(Polygon const& polygon, Vec3<W> origin,
                                                   Visit const& visit) {
  auto const corner = [&](std::size_t i) { return vec3_cast<W>(polygon[i]) - origin; };
  std::size_t const size = polygon.size();
  if (size == 3) return visit(corner(0), corner(1), corner(2));
  Vec3<W> mean{};
  for (std::size_t i = 0; i < size; ++i) mean += corner(i);
  mean /= size;
  for (std::size_t i = 0; i < size; ++i) visit(mean, corner(i), corner(i + 1 < size ? i + 1 : 0));
}

/// A polygon's vector area, with each edge first multiplied by `scale`, a power of two.
template <class Polygon, Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> get_scaled_normal(Polygon const& p, T scale) {
  std::size_t const last = p.size() - 1;
  if (last == 3) return cross_accurate((p[2] - p[0]) * scale, (p[last] - p[1]) * scale);
  Vec3<T> sum = cross_accurate((p[1] - p[0]) * scale, (p[2] - p[0]) * scale);
  for (std::size_t i = 3; i <= last; ++i)
    sum += cross_accurate((p[i - 1] - p[0]) * scale, (p[i] - p[0]) * scale);
  return sum;
}

/// The same, as if computed in twice the precision.
template <class Polygon, Real T>
KOKKOS_INLINE_FUNCTION Vec3<T> get_compensated_normal(Polygon const& p, T scale) {
  auto const get_offset = [&](std::size_t corner, int axis) {
    auto const offset = two_sum(p[corner][axis], -p[0][axis]);
    return ValueAndError<T>{offset.value * scale, offset.error * scale};
  };
  Vec3<T> normal{};
  for (int axis = 0; axis < 3; ++axis) {
    T sum = 0, error = 0;
    auto const add_product = [&](T sign, ValueAndError<T> a, ValueAndError<T> b) {
      auto const product = two_product(sign * a.value, b.value);
      auto const next = two_sum(sum, product.value);
      sum = next.value;
      error += next.error + product.error + sign * (a.value * b.error + a.error * b.value);
    };
    for (std::size_t i = 2; i < std::size_t(p.size()); ++i) {
      add_product(1, get_offset(i - 1, (axis + 1) % 3), get_offset(i, (axis + 2) % 3));
      add_product(-1, get_offset(i - 1, (axis + 2) % 3), get_offset(i, (axis + 1) % 3));
    }
    normal[axis] = sum + error;
  }
  return normal;
}

/// Sums over the triangles of a polygon's surface, relative to its first corner. Areas are doubled, and their
/// edges multiplied by `factor`.
template <Real T>
struct FanMoments {
  Vec3<T> mean{}, moment{};
  T area = 0, unsigned_area = 0;  ///< as seen along a normal
  T magnitude = 0;                ///< of the vector areas
  T factor = 0;
};

template <class Polygon, Real T>
KOKKOS_FORCEINLINE_FUNCTION FanMoments<T> integrate_fan(Polygon const& polygon, Vec3<T> normal) {
  FanMoments<T> sums;
  for_each_triangle(polygon, polygon[0], [&](Vec3<T> apex, Vec3<T> a, Vec3<T> b) {
    if (sums.factor == 0) sums.factor = get_scale(apex, a, b).factor;
    Vec3<T> const vector_area = cross((a - apex) * sums.factor, (b - apex) * sums.factor);
    T const weight = dot(vector_area, normal);
    sums.mean = apex;
    sums.moment += weight * (apex + a + b);
    sums.area += weight;
    sums.unsigned_area += abs(weight);
    sums.magnitude += max_norm(vector_area);
  });
  return sums;
}

}  // namespace impl

/// The direction of `polygon_vector_area`, for a polygon of any size. It is zero if that area is.
template <class Polygon>
KOKKOS_FORCEINLINE_FUNCTION auto polygon_unit_normal(Polygon const& polygon) {
  using T = typename std::remove_cvref_t<decltype(polygon[0])>::value_type;
  Vec3<T> const normal = impl::get_scaled_normal(polygon, T{1});
  T const square = squared_norm(normal);
  if (square > impl::min_normal<T> / impl::roundoff<T> && square < impl::infinity<T>) [[likely]]
    return normal / impl::sqrt(square);
  T extent = 0;
  std::size_t const size = polygon.size();
  GEOKOS_UNROLL
  for (std::size_t i = 1; i < size; ++i) extent = impl::max(extent, max_norm(polygon[i] - polygon[0]));
  return normalized(impl::get_scaled_normal(polygon, impl::get_scale(extent).factor));
}

/// The center of a polygon's area A as seen along its normal. For n corners and a diameter D, it is within
/// 16 n u D^3 / A before its last rounding, also if its edges cross. If its area is zero, or cancels to
/// within 16 u of the unsigned area of its fan, it is the mean of the corners.
template <class Polygon>
KOKKOS_FORCEINLINE_FUNCTION auto polygon_centroid(Polygon const& polygon) {
  auto const origin = polygon[0];
  using Vector = std::remove_const_t<decltype(origin)>;
  constexpr auto third = typename Vector::value_type{1} / 3;
  if (polygon.size() == 3) return origin + ((polygon[1] - origin) + (polygon[2] - origin)) * third;
  auto moments = impl::integrate_fan(polygon, polygon_unit_normal(polygon));
  // Where the areas of the triangles cancel, as in a bow tie, the error of their sum would scale the result.
  if (2 * moments.area < moments.magnitude) [[unlikely]] {
    Vector const normal = impl::get_compensated_normal(polygon, moments.factor);
    moments = impl::integrate_fan(polygon, normalized(normal));
    moments.area = norm(normal);
  }
  bool const has_area =
      moments.area > 16 * impl::roundoff<typename Vector::value_type> * moments.unsigned_area;
  return origin + (has_area ? moments.moment / (3 * moments.area) : moments.mean);
}

}  // namespace geokos
