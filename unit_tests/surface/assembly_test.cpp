#include <geokos/shapes/closest_on_triangle.hpp>

#include "solid_parts.hpp"

// Seeded random assemblies, against their analytic union.

namespace geokos::test {
namespace {

using ConvexPolygon = std::vector<Vec3d>;

ConvexPolygon get_polygon(Mesh const& mesh, Vec3<int> triangle) {
  return {mesh.vertices[triangle.x], mesh.vertices[triangle.y], mesh.vertices[triangle.z]};
}

double get_height(ConvexPolygon const& face, Vec3d p) {
  return dot(p - face[0], unit_normal(face[0], face[1], face[2]));
}

ConvexPolygon clip_polygon(ConvexPolygon const& polygon, ConvexPolygon const& face, double side) {
  ConvexPolygon clipped;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    Vec3d const p = polygon[i];
    Vec3d const q = polygon[(i + 1) % polygon.size()];
    // The offset keeps the second triangle of a planar face from clipping slivers.
    double const from = side * (get_height(face, p) - 1e-14);
    double const to = side * (get_height(face, q) - 1e-14);
    if (from > 0) clipped.push_back(p);
    if ((from > 0) != (to > 0)) clipped.push_back(p + (q - p) * (from / (from - to)));
  }
  return clipped;
}

/// The parts of `polygons` outside a convex part.
std::vector<ConvexPolygon> subtract_part(std::vector<ConvexPolygon> const& polygons, Mesh const& part) {
  std::vector<ConvexPolygon> outside;
  for (ConvexPolygon remainder : polygons) {
    for (Vec3<int> const triangle : part.triangles) {
      ConvexPolygon const face = get_polygon(part, triangle);
      if (auto piece = clip_polygon(remainder, face, 1); !piece.empty()) outside.push_back(std::move(piece));
      remainder = clip_polygon(remainder, face, -1);
    }
  }
  return outside;
}

/// The boundary of the union of convex parts in general position.
std::vector<Triangle<double>> find_union_boundary(std::vector<Mesh> const& parts) {
  std::vector<Triangle<double>> boundary;
  for (Mesh const& part : parts) {
    std::vector<ConvexPolygon> polygons;
    polygons.reserve(part.triangles.size());
    for (Vec3<int> const triangle : part.triangles) polygons.push_back(get_polygon(part, triangle));
    for (Mesh const& other : parts) {
      if (&other != &part) polygons = subtract_part(polygons, other);
    }
    for (ConvexPolygon const& polygon : polygons) {
      for (std::size_t k = 2; k < polygon.size(); ++k)
        boundary.push_back({polygon[0], polygon[k - 1], polygon[k]});
    }
  }
  return boundary;
}

bool is_in_part(Mesh const& part, Vec3d p) {
  return std::ranges::all_of(
      part.triangles, [&](Vec3<int> triangle) { return get_height(get_polygon(part, triangle), p) <= 0; });
}

std::array<int, 6> draw_divisions(Random& random, int max_count) {
  std::array<int, 6> divisions{};
  for (int& count : divisions) count = random.next_int(1, max_count);
  return divisions;
}

/// Boxes with integer corners in [0, 4]^3, and the unit voxels that they fill.
struct LatticeAssembly {
  Mesh mesh;
  bool has_overlaps;
  bool is_filled[6][6][6]{};  ///< with an empty layer on each side

  /// If `has_flips`, some triangles are flipped. So are some boxes, unless one box contains another.
  LatticeAssembly(Random& random, int box_count, bool has_flips) {
    std::vector<Box<double>> boxes;
    for (int i = 0; i < box_count; ++i) {
      Vec3<int> low;
      Vec3<int> high;
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = random.next_int(0, 2);
        high[axis] = low[axis] + random.next_int(1, 2);
      }
      boxes.push_back({vec3_cast<double>(low), vec3_cast<double>(high)});
      for (int voxel = 0; voxel < 64; ++voxel) {
        Vec3<int> const v{voxel % 4, voxel / 4 % 4, voxel / 16};
        is_filled[v.x + 1][v.y + 1][v.z + 1] |=
            component_max(v, low) == v && component_min(v + 1, high) == v + 1;
      }
    }
    auto const is_nested = [&](Box<double> const& inner) {
      return std::ranges::count_if(boxes, [&](Box<double> const& box) {
               return box.contains(inner.low) && box.contains(inner.high);
             }) > 1;
    };
    bool const may_flip = has_flips && std::ranges::none_of(boxes, is_nested);
    double volume = 0;
    for (Box<double> const& box : boxes) {
      Mesh const part = make_divided_box(box.low, box.high, draw_divisions(random, 3));
      mesh = merge_meshes(mesh, may_flip && random.next_int(0, 2) == 0 ? flip_mesh(part) : part);
      volume += box.extent().x * box.extent().y * box.extent().z;
    }
    has_overlaps = volume > count_voxels();
    for (std::size_t i = 0; has_flips && i < mesh.triangles.size(); i += random.next_int(10, 100))
      std::swap(mesh.triangles[i].x, mesh.triangles[i].y);
  }

  int count_voxels() const {
    int count = 0;
    for (int voxel = 0; voxel < 216; ++voxel) count += int{is_filled[voxel % 6][voxel / 6 % 6][voxel / 36]};
    return count;
  }

  double compute_signed_distance(Vec3d p) const {
    double distances[] = {HUGE_VAL, HUGE_VAL};  // to the empty voxels, and to the filled ones
    for (int voxel = 0; voxel < 216; ++voxel) {
      Vec3<int> const v{voxel % 6, voxel / 6 % 6, voxel / 36};
      double& nearest = distances[int{is_filled[v.x][v.y][v.z]}];
      nearest = std::min(nearest,
                         norm(p - closest_point_in_box(p, {vec3_cast<double>(v) - 1, vec3_cast<double>(v)})));
    }
    return distances[1] - distances[0];
  }
};

}  // namespace

BACKEND_TEST(Assembly, RotatedBoxesAndCylinders) {
  for (int seed = 0; seed < get_trial_count(40); ++seed) {
    Random random(seed);
    std::vector<Mesh> parts;
    Mesh mesh;
    for (int i = random.next_int(2, 5); i > 0; --i) {
      Vec3d const size = 0.6 + 0.4 * random.next_vector();
      Vec3d const center = 0.7 * random.next_vector();
      auto const rotation = draw_rotation(random);
      Mesh const shape = i % 2 == 0 ? make_cylinder(random.next_int(3, 12))
                                    : make_divided_box({-1, -1, -1}, {1, 1, 1}, draw_divisions(random, 2));
      parts.push_back(map_vertices(shape, [&](Vec3d p) { return rotation * (p * size) + center; }));
    }
    // A part inside another would be a cavity if the two faced differently.
    auto const is_within = [](Mesh const& inner, Mesh const& outer) {
      return &inner != &outer &&
             std::ranges::all_of(inner.vertices, [&](Vec3d p) { return is_in_part(outer, p); });
    };
    auto const is_nested = [&](Mesh const& part) {
      return std::ranges::any_of(parts, [&](Mesh const& other) { return is_within(part, other); });
    };
    bool const may_flip = std::ranges::none_of(parts, is_nested);
    for (Mesh const& part : parts)
      mesh = merge_meshes(mesh, may_flip && random.next_int(0, 2) == 0 ? flip_mesh(part) : part);

    auto const points = random.next_points(40, 1.2);
    auto const results = measure_solid(exec, shuffle_triangles(mesh, random), points);
    auto const boundary = find_union_boundary(parts);
    double volume = 0;
    for (auto const& [a, b, c] : boundary) volume += dot(a, cross(b, c)) / 6;
    ASSERT_NEAR(results.mass.volume, volume, 1e-10) << "seed " << seed;
    for (std::size_t i = 0; i < points.size(); ++i) {
      double distance = HUGE_VAL;
      for (auto const& [a, b, c] : boundary)
        distance = std::min(distance, norm(points[i] - closest_point_on_triangle(points[i], a, b, c).point));
      bool const is_inside =
          std::ranges::any_of(parts, [&](Mesh const& part) { return is_in_part(part, points[i]); });
      ASSERT_NEAR(results.distances[i], is_inside ? -distance : distance, 1e-10) << "seed " << seed;
    }
  }
}

BACKEND_TEST(Assembly, TouchingBoxesWithTJunctions) {
  for (int seed = 0; seed < get_trial_count(120); ++seed) {
    Random random(seed);
    bool const has_flips = seed % 2 == 0;
    LatticeAssembly const assembly(random, random.next_int(2, 8), has_flips);
    // The variants are aligned with the axes, rotated, and rotated and rounded to float as in binary STL.
    int const variant = seed % 3;
    auto const rotation = variant == 0 ? Mat3<double>::identity() : draw_rotation(random);
    Mesh const mesh = map_vertices(assembly.mesh, [&](Vec3d p) {
      return variant == 2 ? vec3_cast<double>(vec3_cast<float>(rotation * p)) : rotation * p;
    });
    double const tolerance = variant == 2 ? 1e-4 : 1e-12;

    // Half of the coordinates are integers, so many points are on buried faces and edges.
    std::vector<Vec3d> points = random.next_points(100, 2.5, {2, 2, 2});
    std::vector<Vec3d> rotated;
    for (Vec3d& p : points) {
      for (int axis = 0; axis < 3; ++axis)
        p[axis] = random.next_int(0, 1) == 0 ? std::round(p[axis]) : p[axis];
      rotated.push_back(rotation * p);
    }
    // Only the order of the triangles separates parts that overlap, share edges and have flips.
    bool const is_shuffled = seed % 4 < 2 && !(has_flips && assembly.has_overlaps);
    auto const results = measure_solid(exec, is_shuffled ? shuffle_triangles(mesh, random) : mesh, rotated);
    ASSERT_NEAR(results.mass.volume, assembly.count_voxels(), 100 * tolerance) << "seed " << seed;
    for (std::size_t i = 0; i < points.size(); ++i) {
      ASSERT_NEAR(results.distances[i], assembly.compute_signed_distance(points[i]), tolerance)
          << "seed " << seed << " at " << testing::PrintToString(points[i]);
    }
  }
}

}  // namespace geokos::test
