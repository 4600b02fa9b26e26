#pragma once

#include <geokos/surface/detail/solid/stitch.hpp>

namespace geokos::impl {

/// The vertices of a triangle in ascending order, which its copies of either orientation share.
inline std::array<int, 3> sort_corners(TriangleIndices triangle) {
  std::array corners{triangle.x, triangle.y, triangle.z};
  std::sort(corners.begin(), corners.end());
  return corners;
}

/// Consistently oriented triangles that must be parts of the same shell.
struct Patch {
  std::vector<int> triangles;  ///< in ascending order
  std::vector<Edge> boundary;  ///< its edges that no other patch has
  Box<double> box;
  double area = 0;
  Vec3d origin{};
  Vec3d area_vector{}, area_moment{};
  double volume = 0;  ///< of the cone from `origin`

  double get_volume(Vec3d apex) const { return volume - dot(apex - origin, area_vector) / 3; }
};

/// Divides triangles into patches. They are in the order of their first triangles, and each has the
/// orientation of the majority of its area.
class Patches {
 public:
  std::vector<Patch> patches;
  /// The edges at which three or more faces, or duplicates, remain.
  std::vector<std::vector<EdgeUse>> junctions;
  std::vector<int> patch_of;  ///< for each triangle, or -1
  std::vector<int> signs;     ///< -1 for a triangle that is opposite to its patch, and otherwise +1

  /// Only triangles with the same value in `parts` are neighbors, and those with a negative one are omitted.
  Patches(HostMesh const& mesh, EdgeTable<EdgeUse> const& table, std::vector<int> const& parts)
      : patch_of(parts.size(), -1), signs(parts.size(), 1), mesh_(mesh), sets_(parts.size()) {
    std::vector<EdgeUse> sorted;
    auto const is_before = [&](EdgeUse const& a, EdgeUse const& b) { return parts[a.face] < parts[b.face]; };
    table.for_each_edge([&](EdgeUses uses) {
      sorted.assign(uses.begin(), uses.end());
      std::sort(sorted.begin(), sorted.end(), is_before);
      for (auto begin = sorted.begin(), end = begin; begin != sorted.end(); begin = end) {
        end = std::upper_bound(begin, sorted.end(), *begin, is_before);
        if (parts[begin->face] < 0) continue;
        // Neighbors that agree are joined first, so that a one-sided defect cannot flip a consistent region.
        bool const agrees = end - begin == 2 && begin[0].is_reversed != begin[1].is_reversed;
        if (!(agrees && resolve_edge({begin, end}))) junctions.emplace_back(begin, end);
      }
    });
    // A patch that passes through a junction leaves it to the others, which may then join. Few passes settle
    // that.
    for (int pass = 0, count = 0; pass < 16 && count != std::ssize(junctions); ++pass) {
      count = static_cast<int>(junctions.size());
      std::erase_if(junctions, [&](std::vector<EdgeUse> const& uses) { return resolve_edge(uses); });
      for (auto& uses : junctions) count += cancel_uses(uses);
    }
    orient_patches(parts);
    for (EdgeUse const& use : boundary_) {
      bool const is_forward = get_direction(use) > 0;
      patches[patch_of[use.face]].boundary.push_back(is_forward ? Edge{use.from, use.to}
                                                                : Edge{use.to, use.from});
    }
  }

  /// +1 if the patch of a face traverses the edge forward, and otherwise -1.
  int get_direction(EdgeUse const& use) const { return use.is_reversed ? -signs[use.face] : signs[use.face]; }

 private:
  /// Joins the two faces of an edge, or lists it as boundary. Returns false for a junction.
  bool resolve_edge(EdgeUses uses) {
    if (uses.size() > 2) return false;
    if (uses.size() == 2) {
      int const a = uses[0].face;
      int const b = uses[1].face;
      if (a != b && sort_corners(mesh_.triangles[a]) == sort_corners(mesh_.triangles[b])) return false;
      if (sets_.unite(a, b, uses[0].is_reversed == uses[1].is_reversed)) return true;
    }
    boundary_.insert(boundary_.end(), uses.begin(), uses.end());
    return true;
  }

  /// Removes the pairs of opposite uses by one patch, and returns their number.
  int cancel_uses(std::vector<EdgeUse>& uses) {
    auto const get_key = [&](EdgeUse const& use) {
      auto const [root, is_opposite] = sets_.find_root(use.face);
      return 2 * root + int{is_opposite != use.is_reversed};
    };
    std::sort(uses.begin(), uses.end(),
              [&](EdgeUse const& a, EdgeUse const& b) { return get_key(a) < get_key(b); });
    std::size_t kept = 0;
    for (EdgeUse const use : uses) {
      if (kept > 0 && (get_key(uses[kept - 1]) ^ get_key(use)) == 1) {
        --kept;
      } else {
        uses[kept++] = use;
      }
    }
    auto const pair_count = static_cast<int>((uses.size() - kept) / 2);
    uses.resize(kept);
    return pair_count;
  }

  void orient_patches(std::vector<int> const& parts) {
    std::vector<double> majorities;
    for (int triangle = 0; triangle < std::ssize(parts); ++triangle) {
      if (parts[triangle] < 0) continue;
      auto const [root, is_opposite] = sets_.find_root(triangle);
      auto const corners = mesh_.get_corners(triangle);
      if (root == triangle) {
        patch_of[root] = static_cast<int>(patches.size());
        patches.emplace_back().origin = corners[0];
        majorities.push_back(0);
      }
      Patch& patch = patches[patch_of[triangle] = patch_of[root]];
      signs[triangle] = is_opposite ? -1 : 1;
      Vec3d const area_vector = mesh_.get_area_vector(triangle) * signs[triangle];
      double const area = norm(area_vector);
      patch.triangles.push_back(triangle);
      patch.box.include(make_bounding_box(corners[0], corners[1], corners[2]));
      patch.area += area;
      patch.area_vector += area_vector;
      patch.area_moment += area / 3 * (corners[0] + corners[1] + corners[2]);
      patch.volume += dot(corners[0] - patch.origin, area_vector) / 3;
      majorities[patch_of[root]] += area * signs[triangle];
    }
    for (std::size_t i = 0; i < patches.size(); ++i) {
      if (majorities[i] >= 0) continue;
      for (int const triangle : patches[i].triangles) signs[triangle] *= -1;
      patches[i].area_vector *= -1;
      patches[i].volume *= -1;
    }
  }

  HostMesh const& mesh_;
  UnionFind sets_;
  std::vector<EdgeUse> boundary_;
};

}  // namespace geokos::impl
