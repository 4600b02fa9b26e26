#include <utility>

#include <geokos/math/orientation.hpp>

#include "ear_clipping.hpp"
#include "monotone_sweep.hpp"
#include "triangulate.hpp"

namespace geokos::io::impl {
namespace {

constexpr std::size_t max_small_corner_count = 16;

/// Projects the corners along the dominant axis of the polygon's normal, so that they are counterclockwise.
void project_polygon(std::span<int const> corners, std::vector<Vec3d> const& vertices,
                     std::vector<Vec2d>& points) {
  Vec3d const origin = vertices[corners[0]];
  Vec3d normal{};
  for (std::size_t i = 2; i < corners.size(); ++i)
    normal += cross(vertices[corners[i - 1]] - origin, vertices[corners[i]] - origin);
  int const axis = geokos::impl::find_largest_axis(component_abs(normal));
  points.clear();
  for (int const corner : corners) {
    Vec2d const p = drop_axis(vertices[corner], axis);
    points.push_back(normal[axis] < 0 ? Vec2d{p.y, p.x} : p);
  }
}

bool is_convex(std::span<Vec2d const> points) {
  Vec2d a = points[points.size() - 2], b = points.back();
  for (Vec2d const c : points) {
    if (orient2d(a, b, c) <= 0) return false;
    a = std::exchange(b, c);
  }
  return true;
}

}  // namespace

TriangleMesh Triangulator::finish(std::vector<Vec3d> vertices) && {
  std::vector<int> corners;
  std::vector<Vec2d> points;
  for (Fan const polygon : polygons_) {
    auto const triangles = std::span(triangles_).subspan(polygon.first_triangle, polygon.corner_count - 2);
    corners = {triangles[0].x, triangles[0].y};
    for (auto const& triangle : triangles) corners.push_back(triangle.z);
    project_polygon(corners, vertices, points);
    if (is_convex(points)) continue;
    // Ear clipping has less overhead and accepts a self-intersecting polygon, but can take quadratic time.
    if (corners.size() <= max_small_corner_count || !triangulate_by_sweep(corners, points, triangles))
      clip_ears(corners, points, triangles);
  }
  return {std::move(vertices), std::move(triangles_)};
}

}  // namespace geokos::io::impl
