#pragma once

#include <geokos/surface/detail/solid/caps.hpp>
#include <geokos/topology/detail/hash_table.hpp>

// Separates parts that share edges. Files list one part after another, so a run of patches that uses each
// junction an even number of times is a part.

namespace geokos::impl {

/// The sets of patches that junctions connect.
inline UnionFind find_complexes(Patches const& patches) {
  UnionFind complexes(patches.patches.size());
  for (auto const& uses : patches.junctions) {
    for (EdgeUse const& use : uses)
      complexes.unite(patches.patch_of[uses[0].face], patches.patch_of[use.face]);
  }
  return complexes;
}

struct PatchGroup {
  std::vector<SignedPatch> terms;
  bool is_oriented;  ///< whether its uses of each junction cancel
};

/// Whether all the triangles of some patches are parallel.
inline bool are_parallel(HostMesh const& mesh, Patches const& patches, std::span<SignedPatch const> terms) {
  Vec3d first{};
  for (SignedPatch const term : terms) {
    for (int const triangle : patches.patches[term.patch].triangles) {
      Vec3d const normal = normalized(mesh.get_area_vector(triangle));
      if (max_norm(cross(first, normal)) > 0.01) return false;
      if (first == Vec3d{}) first = normal;
    }
  }
  return true;
}

/// A complex that does not divide into such runs has no groups, like one with single inner walls. Nor is a
/// flat run of several patches a group: it may be one face of a double-sided solid.
inline std::vector<PatchGroup> group_patches(HostMesh const& mesh, Patches const& patches) {
  struct Checksum {
    std::uint64_t parity = 0;
    std::uint64_t sum = 0;

    void add(Checksum other) {
      parity ^= other.parity;
      sum += other.sum;
    }
  };
  std::vector<Checksum> checksums(patches.patches.size());
  for (std::size_t i = 0; i < patches.junctions.size(); ++i) {
    std::uint64_t const hash = mix_bits(i + 1);
    for (EdgeUse const& use : patches.junctions[i])
      checksums[patches.patch_of[use.face]].add({hash, patches.get_direction(use) > 0 ? hash : -hash});
  }
  UnionFind complexes = find_complexes(patches);
  std::vector<std::uint64_t> complex_sums(checksums.size());
  for (int patch = 0; patch < std::ssize(checksums); ++patch)
    complex_sums[complexes.find_root(patch).index] += checksums[patch].sum;
  std::vector<Checksum> totals(checksums.size());  // of the current run of each complex
  std::vector<std::vector<SignedPatch>> runs(checksums.size());
  std::vector<PatchGroup> groups;
  for (int patch = 0; patch < std::ssize(checksums); ++patch) {
    int const complex = complexes.find_root(patch).index;
    runs[complex].push_back({patch, 1});
    totals[complex].add(checksums[patch]);
    // In a consistently oriented complex, a run must also cancel. That holds in any order of the triangles.
    if (totals[complex].parity == 0 && (complex_sums[complex] != 0 || totals[complex].sum == 0))
      groups.push_back({std::exchange(runs[complex], {}), std::exchange(totals[complex], {}).sum == 0});
  }
  std::erase_if(groups, [&](PatchGroup const& group) {
    return !runs[complexes.find_root(group.terms[0].patch).index].empty() ||
           (group.terms.size() > 1 && are_parallel(mesh, patches, group.terms));
  });
  return groups;
}

}  // namespace geokos::impl
