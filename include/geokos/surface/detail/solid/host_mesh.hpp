#pragma once

#include <algorithm>
#include <charconv>
#include <string_view>
#include <vector>

#include <geokos/shapes/measures.hpp>
#include <geokos/surface/detail/contacts.hpp>

namespace geokos::impl {

/// The number of significant digits in the shortest decimal form that reads back as `x`.
inline int count_decimal_digits(double x) {
  char text[32];
  std::string_view const mantissa(
      text,
      std::find(text, std::to_chars(text, text + sizeof text, abs(x), std::chars_format::scientific).ptr,
                'e'));
  return max(static_cast<int>(mantissa.size()) - 1, 1);
}

/// The number of significant bits of `x`, which is not zero.
inline int count_binary_digits(double x) {
  return digits<double> -
         countr_zero_builtin(bit_cast<std::uint64_t>(x) | std::uint64_t{1} << (digits<double> - 1));
}

/// The distance within which two parts count as touching: a few units in the last place of the coordinates.
///
/// The coordinates count as rounded to float, or to d decimal digits, if all fit that format and a third of
/// their distinct values fill it. Otherwise they count as rounded to double, so a gap that a user typed stays
/// open.
inline ContactTolerance derive_tolerance(std::vector<Vec3d> const& vertices,
                                         std::vector<TriangleIndices> const& triangles) {
  std::vector<double> values;
  for (std::size_t i = 0; i < triangles.size(); i += triangles.size() / 512 | 1) {
    for (int k = 0; k < 9; ++k) values.push_back(abs(vertices[triangles[i][k / 3]][k % 3]));
  }
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  std::erase(values, 0.0);
  // The digit count of the format that the values fill, or 0.
  auto const find_format = [&](auto const& count_digits, int margin) {
    int longest = 0;
    int full_count = 0;
    for (double const x : values) longest = max(longest, count_digits(x));
    for (double const x : values) full_count += int{count_digits(x) >= longest - margin};
    return full_count >= 6 && 3 * full_count >= std::ssize(values) ? longest : 0;
  };
  int const bits = find_format(count_binary_digits, 2);
  int const decimals = find_format(count_decimal_digits, 1);
  double const float_tolerance = 4 * widen(roundoff<float>);
  if (bits > digits<float> - 3 && bits <= digits<float>) return {.relative = float_tolerance};
  if (decimals < 6 || decimals > 15) return {.relative = min_relative_tolerance};
  // Up to nine digits are usually those of a float. A fixed-point format rounds small values as coarsely as
  // typical ones.
  double const relative = max(2 * std::pow(10.0, 1 - decimals), decimals <= 9 ? float_tolerance : 0);
  return {relative, relative * values[values.size() / 2]};
}

/// Welded triangles on the host. Their coordinates are scaled by a power of two, so that volumes cannot
/// overflow.
struct HostMesh {
  std::vector<Vec3d> vertices;
  std::vector<TriangleIndices> triangles;
  Box<double> box;
  ContactTolerance tolerance;

  int size() const { return static_cast<int>(triangles.size()); }

  Kokkos::Array<Vec3d, 3> get_corners(int triangle) const {
    auto const [a, b, c] = triangles[triangle];
    return {vertices[a], vertices[b], vertices[c]};
  }

  Vec3d get_area_vector(int triangle) const {
    auto const corners = get_corners(triangle);
    return cross_accurate(corners[1] - corners[0], corners[2] - corners[0]) / 2;
  }

  double get_tolerance(Vec3d p) const { return max(tolerance.relative * max_norm(p), tolerance.floor); }
  double get_tolerance(Box<double> const& bounds) const {
    return max(get_tolerance(bounds.low), get_tolerance(bounds.high));
  }

  double get_tolerance(int triangle) const {
    auto const corners = get_corners(triangle);
    return get_tolerance(make_bounding_box(corners[0], corners[1], corners[2]));
  }

  /// Whether a triangle has exactly no area, and so is crossed by no ray.
  bool is_degenerate(TriangleIndices t) const {
    return is_collinear(vertices[t.x], vertices[t.y], vertices[t.z]);
  }
};

/// The median of `get_value(triangle, size)` over a sample of the triangles that are not points, or 0.
template <class GetValue>
double estimate_median(HostMesh const& mesh, GetValue const& get_value) {
  std::vector<double> values;
  for (int i = 0; i < mesh.size(); i += mesh.size() / 1024 | 1) {
    auto const corners = mesh.get_corners(i);
    double const size = max_norm(make_bounding_box(corners[0], corners[1], corners[2]).extent());
    if (size > 0) values.push_back(get_value(i, size));
  }
  std::sort(values.begin(), values.end());
  return values.empty() ? 0 : values[values.size() / 2];
}

/// `vertices` end with the corners of `box`. Throws if that is too large beside the triangles.
inline HostMesh make_host_mesh(std::vector<Vec3d> const& vertices,
                               std::vector<TriangleIndices> const& triangles, Box<double> const& box,
                               double inverse_unit) {
  HostMesh mesh{vertices,
                triangles,
                {box.low * inverse_unit, box.high * inverse_unit},
                derive_tolerance(vertices, triangles)};
  for (Vec3d& vertex : mesh.vertices) vertex *= inverse_unit;
  mesh.tolerance.floor *= inverse_unit;
  double const range =
      estimate_median(mesh, [&](int, double size) { return max_norm(mesh.box.extent()) / size; });
  if (range > max_solid_range) {
    throw_error(Errc::too_large, "Surface: the range of the coordinates is 1e",
                static_cast<int>(std::log10(min(range, 1e308))),
                " times the size of the median triangle, but the limit is 1e",
                std::lround(std::log10(max_solid_range)), "; remove the stray triangles");
  }
  // However coarse the coordinates are, a closed gap is narrow beside a typical triangle.
  double const excess =
      estimate_median(mesh, [&](int i, double size) { return 256 * mesh.get_tolerance(i) / size; });
  if (excess > 1)
    mesh.tolerance = {max(mesh.tolerance.relative / excess, min_relative_tolerance),
                      mesh.tolerance.floor / excess};
  return mesh;
}

inline TriangleIndices reverse_triangle(TriangleIndices triangle) {
  return {triangle.x, triangle.z, triangle.y};
}

/// Appends a triangle |weight| times, reversed if `weight` is negative.
inline void append_weighted(std::vector<TriangleIndices>& triangles, TriangleIndices triangle, int weight) {
  triangles.insert(triangles.end(), static_cast<std::size_t>(std::abs(weight)),
                   weight > 0 ? triangle : reverse_triangle(triangle));
}

}  // namespace geokos::impl
