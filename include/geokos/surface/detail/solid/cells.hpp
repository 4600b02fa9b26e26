#pragma once

#include <geokos/math/basis.hpp>
#include <geokos/surface/detail/solid/caps.hpp>

// Where orientations say nothing, as at single inner walls, the cells between the patches follow from the
// angular order of the faces around each junction (Zhou et al., 2016).

namespace geokos::impl {

/// A face at a junction.
struct RadialFace {
  double angle, angle_error;
  int patch;
  int direction;  ///< +1 if its front faces toward increasing angles, and otherwise -1
  Index shift;    ///< an infinitesimal displacement toward decreasing angles
};

/// Coincident faces are ordered as if each patch were moved backward by this many infinitesimals. That is the
/// same order at every junction. A curved patch moves furthest, toward its own inside, which leaves a gap
/// between parts that touch.
inline Index get_patch_shift(HostMesh const& mesh, Patches const& patches, int index) {
  Patch const& patch = patches.patches[index];
  double const volume = patch.area > 0 ? patch.get_volume(patch.area_moment / patch.area) : 0;
  if (abs(volume) <= patch.area * mesh.get_tolerance(patch.box)) return index + 1;
  return sign(volume) * (std::ssize(patches.patches) + index + 1);
}

inline std::vector<RadialFace> sort_radially(HostMesh const& mesh, Patches const& patches, EdgeUses uses) {
  Vec3d const start = mesh.vertices[uses[0].from];
  auto const basis = orthonormal_basis(mesh.vertices[uses[0].to] - start);
  std::vector<RadialFace> faces;
  for (EdgeUse const& use : uses) {
    Vec3d const inward = cross(mesh.get_area_vector(use.face), basis.normal) * (use.is_reversed ? -1 : 1);
    auto const corners = mesh.get_corners(use.face);
    double const diameter = norm(make_bounding_box(corners[0], corners[1], corners[2]).extent());
    faces.push_back(
        {atan2(dot(inward, basis.bitangent), dot(inward, basis.tangent)),
         min(mesh.get_tolerance(use.face) * diameter / norm(inward), 0.01), patches.patch_of[use.face],
         patches.get_direction(use),
         patches.get_direction(use) * get_patch_shift(mesh, patches, patches.patch_of[use.face])});
  }
  std::sort(faces.begin(), faces.end(),
            [](RadialFace const& a, RadialFace const& b) { return a.angle < b.angle; });
  auto const are_apart = [](RadialFace const& a, RadialFace const& b) {
    return abs(std::remainder(b.angle - a.angle, 2 * pi<double>)) > a.angle_error + b.angle_error;
  };
  // Start at a gap, so that no run of coincident faces wraps around.
  if (auto const gap = std::adjacent_find(faces.begin(), faces.end(), are_apart); gap != faces.end())
    std::rotate(faces.begin(), gap + 1, faces.end());
  for (auto begin = faces.begin(), end = begin; begin != faces.end(); begin = end) {
    end = std::adjacent_find(begin, faces.end(), are_apart);
    if (end != faces.end()) ++end;
    std::sort(begin, end, [](RadialFace const& a, RadialFace const& b) { return a.shift > b.shift; });
  }
  return faces;
}

/// The boundary of each cell, oriented out of it. A patch without junctions has a cell on each side.
inline std::vector<std::vector<SignedPatch>> find_cells(HostMesh const& mesh, Patches const& patches) {
  auto const side_count = static_cast<int>(2 * patches.patches.size());
  // A patch has the index 2 * patch for its back, and the next for its front.
  UnionFind sides(static_cast<std::size_t>(side_count));
  for (auto const& uses : patches.junctions) {
    auto const faces = sort_radially(mesh, patches, uses);
    for (std::size_t i = 0; i < faces.size(); ++i) {
      RadialFace const& face = faces[i];
      RadialFace const& next = faces[(i + 1) % faces.size()];
      sides.unite(2 * face.patch + int{face.direction > 0}, 2 * next.patch + int{next.direction < 0});
    }
  }
  std::vector<std::vector<SignedPatch>> cells(static_cast<std::size_t>(side_count));
  for (int side = 0; side < side_count; ++side)
    cells[sides.find_root(side).index].push_back({side / 2, side % 2 == 0 ? 1 : -1});
  std::erase_if(cells, [](auto const& cell) { return cell.empty(); });
  return cells;
}

}  // namespace geokos::impl
