#pragma once

#include <geokos/math/basis.hpp>
#include <geokos/surface/detail/solid/shells.hpp>

// Splits the triangles into convex fragments, each of which is either wholly buried or wholly exposed. The
// fragments are never connected to each other, so rounding their corners cannot break a topology.

namespace geokos::impl {

using Polygon = std::vector<Vec3d>;

/// A segment along which another triangle crosses or touches a triangle.
struct Cut {
  Vec3d from, to;
  Vec3d normal;  ///< a unit vector in the triangle's plane
};

inline Vec3d interpolate_zero(Vec3d a, double value_a, Vec3d b, double value_b) {
  return a + (b - a) * (value_a / (value_a - value_b));
}

/// A coplanar triangle has no cut; the neighbors that leave the plane outline it.
inline std::optional<Cut> find_cut(HostMesh const& mesh, int triangle, int other, double tolerance) {
  auto const corners = mesh.get_corners(triangle);
  auto const blade = mesh.get_corners(other);
  Vec3d const normal = normalized(mesh.get_area_vector(triangle));
  Vec3d const blade_normal = normalized(mesh.get_area_vector(other));
  Vec3d heights;
  Vec3d blade_heights;
  for (int k = 0; k < 3; ++k) {
    heights[k] = dot(corners[k] - blade[0], blade_normal);
    blade_heights[k] = dot(blade[k] - corners[0], normal);
  }
  bool const straddles = max(max(heights.x, heights.y), heights.z) > tolerance &&
                         min(min(heights.x, heights.y), heights.z) < -tolerance;
  if (!straddles || max_norm(blade_heights) <= tolerance) return std::nullopt;

  Vec3d ends[2];
  for (int k = 0, next = 1; k < 3; ++k, next = (k + 1) % 3) {
    if ((heights[k] > 0) != (heights[next] > 0))
      ends[int{heights[k] > 0}] = interpolate_zero(corners[k], heights[k], corners[next], heights[next]);
  }
  // The chord is clipped to the blade, widened by the uncertainty of a crossing at a shallow angle.
  Vec3d const slope = blade_normal - dot(blade_normal, normal) * normal;
  double const margin = get_sample_offset(tolerance) / norm(slope);
  for (int k = 0; k < 3; ++k) {
    Vec3d const inward = normalized(cross(blade_normal, blade[(k + 1) % 3] - blade[k]));
    double const depths[] = {dot(ends[0] - blade[k], inward) + margin,
                             dot(ends[1] - blade[k], inward) + margin};
    if (depths[0] < 0 && depths[1] < 0) return std::nullopt;
    if (depths[0] < 0 || depths[1] < 0)
      ends[int{depths[1] < 0}] = interpolate_zero(ends[0], depths[0], ends[1], depths[1]);
  }
  return Cut{ends[0], ends[1], normalized(slope)};
}

/// A node of a binary space partition of a triangle.
struct PartitionNode {
  Polygon polygon;
  std::vector<Cut> cuts;
};

/// Splits a node along the line of `cut`. Returns false if the polygon is on one side, to within `tolerance`.
inline bool split_node(PartitionNode const& node, Cut const& cut, double tolerance,
                       PartitionNode (&halves)[2]) {
  auto const get_height = [&](Vec3d p) {
    double const height = dot(p - cut.from, cut.normal);
    return abs(height) <= tolerance ? 0 : height;
  };
  bool has_corner[2]{};
  for (std::size_t i = 0; i < node.polygon.size(); ++i) {
    Vec3d const p = node.polygon[i];
    Vec3d const next = node.polygon[(i + 1) % node.polygon.size()];
    double const height = get_height(p);
    double const next_height = get_height(next);
    if (height <= 0) halves[0].polygon.push_back(p);
    if (height >= 0) halves[1].polygon.push_back(p);
    if (height != 0) has_corner[int{height > 0}] = true;
    if (sign(height) * sign(next_height) >= 0) continue;
    for (PartitionNode& half : halves) half.polygon.push_back(interpolate_zero(p, height, next, next_height));
  }
  if (!has_corner[0] || !has_corner[1]) return false;
  for (Cut const& other : node.cuts) {
    double const from = get_height(other.from);
    double const to = get_height(other.to);
    if (sign(from) * sign(to) < 0) {
      Vec3d const crossing = interpolate_zero(other.from, from, other.to, to);
      halves[int{from > 0}].cuts.push_back({other.from, crossing, other.normal});
      halves[int{to > 0}].cuts.push_back({crossing, other.to, other.normal});
    } else if (from + to != 0) {
      halves[int{from + to > 0}].cuts.push_back(other);
    }
  }
  return true;
}

/// Cuts are taken in pseudorandom order, which gives O(n log n) fragments for n cuts (Paterson and Yao,
/// 1990).
inline std::vector<Polygon> split_polygon(Polygon polygon, std::vector<Cut> cuts, double tolerance) {
  std::vector<Polygon> fragments;
  std::vector<PartitionNode> stack{{std::move(polygon), std::move(cuts)}};
  while (!stack.empty()) {
    PartitionNode& node = stack.back();
    if (node.cuts.empty()) {
      fragments.push_back(std::move(node.polygon));
      stack.pop_back();
      continue;
    }
    Cut const cut = std::exchange(node.cuts[mix_bits(node.cuts.size()) % node.cuts.size()], node.cuts.back());
    node.cuts.pop_back();
    PartitionNode halves[2];
    if (!split_node(node, cut, tolerance, halves)) continue;
    node = std::move(halves[0]);
    stack.push_back(std::move(halves[1]));
  }
  return fragments;
}

struct Fragment {
  int triangle;
  Polygon polygon;
  Vec3d centroid;
  Basis<double> basis;
  double offset;   ///< of the samples of its sides
  bool is_narrow;  ///< whether those could fall in a closed gap at one of its edges

  int get_sample_pair_count() const { return is_narrow ? 3 : 1; }
};

struct Fragments {
  std::vector<Fragment> fragments;
  /// The fragments of each triangle. Connected triangles without contacts share that of the largest one.
  std::vector<ItemRange> ranges;
};

inline Fragment make_fragment(HostMesh const& mesh, int triangle, Polygon polygon, double tolerance) {
  double const offset = get_sample_offset(tolerance);
  Box<double> box;
  for (Vec3d const corner : polygon) box.include(corner);
  double area = 0;
  Vec3d moment{};  // about the first corner
  for (std::size_t k = 2; k < polygon.size(); ++k) {
    double const part = triangle_area(polygon[0], polygon[k - 1], polygon[k]);
    area += part;
    moment += part / 3 * ((polygon[k - 1] - polygon[0]) + (polygon[k] - polygon[0]));
  }
  bool const is_narrow = area <= 4 * offset * norm(box.extent());
  Vec3d const centroid = area > 0 ? polygon[0] + moment / area : box.center();
  return {triangle, std::move(polygon), centroid, orthonormal_basis(mesh.get_area_vector(triangle)),
          offset,   is_narrow};
}

/// Only triangles with a weight cut others. The caps among them have no edges in `table`. A triangle that
/// `is_isolated` has fragments of its own.
inline Fragments split_triangles(HostMesh const& mesh, EdgeTable<EdgeUse> const& table,
                                 std::vector<int> const& weights, std::vector<TrianglePair> const& contacts,
                                 std::vector<bool> is_isolated) {
  std::vector<Edge> directed;
  for (auto const [a, b] : contacts) {
    for (Edge const pair : {Edge{a, b}, Edge{b, a}}) {
      if (weights[pair.to] == 0) continue;
      directed.push_back(pair);
      is_isolated[pair.from] = true;
    }
  }
  EdgeTable const blades(std::move(directed));
  UnionFind regions(mesh.triangles.size());
  table.for_each_edge([&](EdgeUses uses) {
    if (uses.size() == 2 && !is_isolated[uses[0].face] && !is_isolated[uses[1].face] &&
        abs(double(weights[uses[0].face])) == abs(double(weights[uses[1].face])) &&
        (weights[uses[0].face] == 0 || sum_uses(uses, [&](int face) { return weights[face]; }) == 0))
      regions.unite(uses[0].face, uses[1].face);
  });
  std::vector<std::pair<double, int>> largest(mesh.triangles.size(), {-1, 0});
  for (int triangle = 0; triangle < mesh.size(); ++triangle) {
    auto& best = largest[regions.find_root(triangle).index];
    best = std::max(best, {squared_norm(mesh.get_area_vector(triangle)), triangle});
  }

  Fragments result{{}, std::vector<ItemRange>(mesh.triangles.size())};
  auto contact = blades.entries.begin();
  for (int triangle = 0; triangle < mesh.size(); ++triangle) {
    int const root = regions.find_root(triangle).index;
    if (root != triangle) {
      result.ranges[triangle] = result.ranges[root];
      continue;
    }
    int const source = largest[root].second;
    double tolerance = mesh.get_tolerance(source);
    std::vector<Cut> cuts;
    for (; contact != blades.entries.end() && contact->from == triangle; ++contact) {
      double const pair_tolerance = max(mesh.get_tolerance(triangle), mesh.get_tolerance(contact->to));
      tolerance = max(tolerance, pair_tolerance);
      if (auto const cut = find_cut(mesh, triangle, contact->to, pair_tolerance)) cuts.push_back(*cut);
    }
    auto const corners = mesh.get_corners(source);
    auto polygons = split_polygon({corners[0], corners[1], corners[2]}, std::move(cuts), tolerance);
    result.ranges[triangle] = {static_cast<int>(result.fragments.size()), static_cast<int>(polygons.size())};
    for (Polygon& polygon : polygons)
      result.fragments.push_back(make_fragment(mesh, source, std::move(polygon), tolerance));
  }
  return result;
}

}  // namespace geokos::impl
