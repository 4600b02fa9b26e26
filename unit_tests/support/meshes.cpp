#include <cmath>
#include <numbers>
#include <utility>

#include <geokos/math/norm.hpp>

#include "meshes.hpp"

namespace geokos::test {
namespace {

/// The surface `position(i, j)` over a grid of cells. It closes on itself where positions repeat.
template <class Position>
Mesh make_sheet(int rows, int columns, Position const& position) {
  Mesh mesh;
  for (int i = 0; i <= rows; ++i) {
    for (int j = 0; j <= columns; ++j) {
      int const current = static_cast<int>(mesh.vertices.size()), next = current + columns + 1;
      mesh.vertices.push_back(position(i, j));
      if (i == rows || j == columns) continue;
      mesh.triangles.push_back({current, next, next + 1});
      mesh.triangles.push_back({current, next + 1, current + 1});
    }
  }
  return mesh;
}

double get_angle(int step, int steps) {
  return 2 * std::numbers::pi * (step % steps) / steps;
}

}  // namespace

Mesh make_octahedron() {
  return {{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
          {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4}, {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}}};
}

Mesh make_cube(int n) {
  Mesh mesh;
  for (int axis = 0; axis < 3; ++axis) {
    for (double const side : {-1.0, 1.0}) {
      Mesh const face = make_sheet(n, n, [&](int i, int j) {
        return impl::rotate_axes(Vec3d{(2.0 * i - n) / n, (2.0 * j - n) / n, side}, axis);
      });
      mesh = merge_meshes(mesh, side > 0 ? face : flip_mesh(face));
    }
  }
  return mesh;
}

Mesh make_sphere(int n) {
  Mesh mesh = make_cube(n);
  for (Vec3d& v : mesh.vertices) v /= std::sqrt(impl::fused_dot(v, v));
  return mesh;
}

Mesh make_torus(int major_count, int minor_count) {
  return make_sheet(major_count, minor_count, [&](int i, int j) {
    double const u = get_angle(i, major_count), v = get_angle(j, minor_count),
                 r = 0.3 + 0.05 * std::sin(5 * u) * std::sin(3 * v);
    return Vec3d{(1 + r * std::cos(v)) * std::cos(u), (1 + r * std::cos(v)) * std::sin(u), r * std::sin(v)};
  });
}

Mesh make_moebius_strip() {
  return make_sheet(12, 1, [](int i, int j) {
    double const u = get_angle(i, 12), w = (j == 0) == (i < 12) ? -0.2 : 0.2;
    return Vec3d{(1 + w * std::cos(u / 2)) * std::cos(u), (1 + w * std::cos(u / 2)) * std::sin(u),
                 w * std::sin(u / 2)};
  });
}

Mesh make_triangle_soup(Random& random, int count, double size) {
  Mesh mesh;
  for (int i = 0; i < count; ++i) {
    for (Vec3d const& corner : random.next_points(3, size, random.next_vector()))
      mesh.vertices.push_back(corner);
    mesh.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
  }
  return mesh;
}

Mesh merge_meshes(Mesh first, Mesh const& second) {
  for (auto const& triangle : second.triangles) first.triangles.push_back(triangle + first.vertices.size());
  first.vertices.insert(first.vertices.end(), second.vertices.begin(), second.vertices.end());
  return first;
}

Mesh flip_mesh(Mesh mesh) {
  for (auto& triangle : mesh.triangles) std::swap(triangle.y, triangle.z);
  return mesh;
}

Mesh unweld_mesh(Mesh const& mesh) {
  Mesh result;
  for (auto const& triangle : mesh.triangles) {
    result.triangles.push_back(Vec3<int>{0, 1, 2} + result.vertices.size());
    for (int corner = 0; corner < 3; ++corner) result.vertices.push_back(mesh.vertices[triangle[corner]]);
  }
  return result;
}

Mesh transform_mesh(Mesh mesh, double scale, Vec3d offset) {
  for (Vec3d& v : mesh.vertices) v = impl::multiply_add(scale, v, offset);
  return mesh;
}

Mesh remove_triangles(Mesh mesh, Random& random, int count) {
  for (int i = 0; i < count; ++i)
    mesh.triangles.erase(mesh.triangles.begin() +
                         random.next_int(0, static_cast<int>(mesh.triangles.size()) - 1));
  return mesh;
}

Mesh shuffle_triangles(Mesh mesh, Random& random) {
  for (int i = 0; i < std::ssize(mesh.triangles); ++i) {
    mesh.triangles[i] = impl::rotate_axes(mesh.triangles[i], random.next_int(0, 2));
    std::swap(mesh.triangles[i], mesh.triangles[random.next_int(0, i)]);
  }
  return mesh;
}

std::vector<Vec3d> sample_near_surface(Mesh const& mesh, Random& random, int count, double spread) {
  std::vector<Vec3d> points;
  for (int i = 0; i < count; ++i) {
    auto const [a, b, c] = mesh.triangles[random.next_int(0, static_cast<int>(mesh.triangles.size()) - 1)];
    int const first = random.next_int(0, 8), second = random.next_int(0, 8 - first);
    Vec3d p = impl::multiply_add(first / 8.0, mesh.vertices[b] - mesh.vertices[a], mesh.vertices[a]);
    p = impl::multiply_add(second / 8.0, mesh.vertices[c] - mesh.vertices[a], p);
    points.push_back(impl::multiply_add(spread, random.next_vector(), p));
  }
  return points;
}

std::vector<Vec3d> make_lattice(int inverse_unit) {
  std::vector<Vec3d> points;
  for (int i = -2 * inverse_unit; i <= 2 * inverse_unit; ++i) {
    for (int j = -2 * inverse_unit; j <= 2 * inverse_unit; ++j) {
      for (int k = -2 * inverse_unit; k <= 2 * inverse_unit; ++k)
        points.push_back(vec3_cast<double>(Vec3{i, j, k}) / inverse_unit);
    }
  }
  return points;
}

}  // namespace geokos::test
