#pragma once

#include <geokos/math/rotation.hpp>
#include <geokos/surface/distance.hpp>
#include <geokos/surface/mass_properties.hpp>

#include "support/library_meshes.hpp"
#include "support/query_results.hpp"

// The parts of test assemblies. They face outward.

namespace geokos::test {

/// A box whose face 2 * axis + side is cut into `divisions[face]` squares each way, or omitted if that is 0.
inline Mesh make_divided_box(Vec3d low, Vec3d high,
                             std::array<int, 6> const& divisions = {1, 1, 1, 1, 1, 1}) {
  Mesh mesh;
  for (int face = 0; face < 6; ++face) {
    int const n = divisions[face];
    int const axis = face / 2;
    for (int square = 0; square < n * n; ++square) {
      int const first = static_cast<int>(mesh.vertices.size());
      for (int corner = 0; corner < 4; ++corner) {
        Vec3<int> steps;
        steps[axis] = face % 2 * n;
        steps[(axis + 1 + face % 2) % 3] = square / n + corner / 2;
        steps[(axis + 2 - face % 2) % 3] = square % n + corner % 2;
        Vec3d const t = vec3_cast<double>(steps) / n;
        mesh.vertices.push_back(
            {std::lerp(low.x, high.x, t.x), std::lerp(low.y, high.y, t.y), std::lerp(low.z, high.z, t.z)});
      }
      mesh.triangles.insert(mesh.triangles.end(),
                            {{first, first + 1, first + 3}, {first, first + 3, first + 2}});
    }
  }
  return mesh;
}

/// A prism with `side_count` sides along z, within [-1, 1]^3.
inline Mesh make_cylinder(int side_count, bool has_ends = true) {
  Mesh mesh;
  for (int i = 0; i < side_count; ++i) {
    double const angle = 2 * impl::pi<double> * i / side_count;
    mesh.vertices.insert(mesh.vertices.end(),
                         {{std::cos(angle), std::sin(angle), -1}, {std::cos(angle), std::sin(angle), 1}});
    int const low = 2 * i;
    int const next = 2 * ((i + 1) % side_count);
    mesh.triangles.insert(mesh.triangles.end(), {{low, next, next + 1}, {low, next + 1, low + 1}});
    if (has_ends && low != 0 && next != 0)
      mesh.triangles.insert(mesh.triangles.end(), {{0, next, low}, {1, low + 1, next + 1}});
  }
  return mesh;
}

template <class Map>
Mesh map_vertices(Mesh mesh, Map const& map) {
  for (Vec3d& vertex : mesh.vertices) vertex = map(vertex);
  return mesh;
}

inline Mat3<double> draw_rotation(Random& random) {
  return rotation_matrix(random.next_vector(), 3 * random.next_real());
}

struct SolidResults {
  std::vector<double> distances;  ///< signed
  MassProperties<double> mass;
};

template <class Exec>
SolidResults measure_solid(Exec const& exec, Mesh const& mesh, std::vector<Vec3d> const& points = {}) {
  auto const surface = make_surface(exec, mesh);
  auto const compute = [&](auto const& output) {
    signed_distance(exec, surface, to_device(exec, points), output);
  };
  return {collect_output<double>(exec, points.size(), compute), mass_properties(exec, surface)};
}

}  // namespace geokos::test
