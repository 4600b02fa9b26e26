#pragma once

#include <span>

#include <geokos/shapes/detail/cone_moments.hpp>
#include <geokos/surface/detail/solid/assembly.hpp>

// The boundary of a solid as weighted triangles, over which the divergence theorem integrates.

namespace geokos::impl {

/// A triangle that faces out of the solid.
struct WeightedTriangle {
  TriangleIndices corners;
  int source;     ///< the input triangle, or -1 for a cap or the bridge of a crack
  double weight;  ///< below 1 where faces coincide
};

/// The kernel-side view of a `BoundaryMesh`.
struct SolidBoundary {
  Vec3d const* vertices = nullptr;
  WeightedTriangle const* triangles = nullptr;
  int count = 0;
};

struct BoundaryMesh {
  std::vector<Vec3d> vertices;
  std::vector<WeightedTriangle> triangles;  ///< those without a source come last

  /// A negative weight reverses the triangle.
  void add_triangle(TriangleIndices corners, int source, double weight) {
    if (weight != 0)
      triangles.push_back({weight > 0 ? corners : reverse_triangle(corners), source, abs(weight)});
  }

  void add_polygon(Polygon const& polygon, int source, double weight) {
    if (weight == 0) return;
    int const first = append_corners(polygon, 0, vertices);
    for (int k = 2; k < std::ssize(polygon); ++k)
      add_triangle({first, first + k - 1, first + k}, source, weight);
  }
};

/// Adds the slivers whose corners all belong to exposed triangles. Slivers can fold over each other, so their
/// own winding numbers would leave the boundary open.
inline void add_slivers(Assembly const& assembly, BoundaryMesh& boundary) {
  HostMesh const& mesh = assembly.mesh;
  auto const is_smaller = [](double a, double b) { return abs(a) < abs(b); };
  std::vector<double> shares(mesh.vertices.size());
  for (int triangle = 0; triangle < mesh.size(); ++triangle) {
    auto const [first, count] = assembly.split.ranges[triangle];
    for (Exposure const exposure : std::span(assembly.exposures).subspan(first, count)) {
      for (int k = 0; k < 3; ++k) {
        double& share = shares[mesh.triangles[triangle][k]];
        share = std::max(share, exposure.share, is_smaller);
      }
    }
  }
  for (std::size_t i = 0; i < assembly.slivers.size(); ++i) {
    auto const [a, b, c] = assembly.slivers[i];
    double const share = std::min({shares[a], shares[b], shares[c]}, is_smaller);
    boundary.add_triangle(assembly.slivers[i], -1,
                          assembly.shells.weights[mesh.triangles.size() + i] * share);
  }
}

/// The coordinates of the classified `assembly` have this `unit`. Its first `input_count` triangles are
/// input.
inline BoundaryMesh list_boundary(Assembly const& assembly, int input_count, double unit) {
  HostMesh const& mesh = assembly.mesh;
  BoundaryMesh boundary{mesh.vertices, {}};
  for (int triangle = 0; triangle < mesh.size(); ++triangle) {
    auto const [first, count] = assembly.split.ranges[triangle];
    auto const exposures = std::span(assembly.exposures).subspan(first, count);
    int const source = triangle < input_count ? triangle : -1;
    int const weight = assembly.shells.weights[triangle];
    if (std::ranges::adjacent_find(exposures, std::not_equal_to{}, &Exposure::share) == exposures.end()) {
      boundary.add_triangle(mesh.triangles[triangle], source, weight * exposures[0].share);
      continue;
    }
    for (int i = 0; i < count; ++i)
      boundary.add_polygon(assembly.split.fragments[first + i].polygon, source, weight * exposures[i].share);
  }
  if (!assembly.slivers.empty()) add_slivers(assembly, boundary);
  for (Vec3d& vertex : boundary.vertices) vertex *= unit;
  return boundary;
}

inline SolidMoments integrate_boundary(BoundaryMesh const& boundary, Vec3d origin) {
  long double sums[10]{};
  for (WeightedTriangle const& triangle : boundary.triangles) {
    auto const get_corner = [&](int k) { return boundary.vertices[triangle.corners[k]] - origin; };
    Kokkos::Array<double, 10> terms{};
    add_cone_moments(get_corner(0), get_corner(1), get_corner(2), terms);
    for (int k = 0; k < 10; ++k) sums[k] += terms[k] * triangle.weight;
  }
  SolidMoments moments{{}, origin};
  for (int k = 0; k < 10; ++k) moments.values[k] = static_cast<double>(sums[k]);
  return moments;
}

}  // namespace geokos::impl
