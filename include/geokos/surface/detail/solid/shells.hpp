#pragma once

#include <functional>

#include <geokos/surface/detail/solid/cells.hpp>
#include <geokos/surface/detail/solid/groups.hpp>

// Gives each triangle an integer weight, so that each shell has a positive winding number in what it
// encloses.

namespace geokos::impl {

/// A point at which a winding number is needed.
struct WindingSample {
  Vec3d point;
  int shell = 0;  ///< for `CountCrossings`
};

struct Shell {
  Box<double> box;
  double area = 0, volume = 0;
  double outward_area = 0;  ///< of the input triangles that face out of it, less those that face into it
  std::vector<Edge> holes;
  std::vector<TriangleIndices> caps;

  /// +1 if the input faces outward, -1 if inward, and 0 if it is double-sided or mixed.
  int get_facing() const { return abs(outward_area) > area / 2 ? sign(outward_area) : 0; }
};

struct Shells {
  std::vector<Shell> shells;
  /// For each triangle. It is 0 for an inner wall, a duplicate, or a sheet that encloses nothing.
  std::vector<int> weights;
  std::vector<int> labels;  ///< the shell of each triangle that has a weight
};

/// Returns, for each sample, the signed crossings of a ray with the weighted triangles of its shell.
using CountCrossings = std::function<std::vector<int>(Shells const&, std::vector<WindingSample> const&)>;

/// The distance from a face at which its sides are sampled: beyond any gap that counts as closed.
inline double get_sample_offset(double tolerance) {
  return 4 * tolerance;
}

class ShellFinder {
 public:
  Shells result;

  /// The orientation of the input is trusted where it is consistent, so that a correct surface never changes.
  /// The triangles that this leaves are taken without their duplicates and orientations.
  ShellFinder(HostMesh const& mesh, EdgeTable<EdgeUse> const& table, Patches const& patches,
              CountCrossings const& count_crossings)
      : result{{}, std::vector<int>(mesh.triangles.size()), std::vector<int>(mesh.triangles.size())},
        mesh_(mesh),
        parts_(mesh.triangles.size()),
        votes_(mesh.triangles.size(), 1) {
    add_oriented_shells(patches, count_crossings);
    if (*std::max_element(parts_.begin(), parts_.end()) == settled) return;
    merge_duplicates();
    add_unoriented_shells(Patches(mesh, table, parts_));
  }

 private:
  using Group = std::vector<SignedPatch>;

  static constexpr int settled = -1;

  void set_part(Patches const& patches, Group const& group, int part) {
    for (SignedPatch const term : group) {
      for (int const triangle : patches.patches[term.patch].triangles) parts_[triangle] = part;
    }
  }

  /// Marks the closed groups that pass through a junction more than once, and whose winding number takes both
  /// signs or is zero on both sides of a patch.
  std::vector<bool> find_mixed_groups(Patches const& patches, std::vector<Group> const& groups,
                                      CountCrossings const& count_crossings) const {
    Shells trial{{}, patches.signs, std::vector<int>(patches.signs.size(), -2)};
    for (int group = 0; group < std::ssize(groups); ++group) {
      for (SignedPatch const term : groups[group]) {
        for (int const triangle : patches.patches[term.patch].triangles) trial.labels[triangle] = group;
      }
    }
    std::vector<bool> is_ambiguous(groups.size());
    std::vector<bool> is_mixed(groups.size());
    std::vector<int> use_counts(groups.size());
    for (auto const& uses : patches.junctions) {
      for (EdgeUse const& use : uses) {
        if (int const group = trial.labels[use.face]; group >= 0 && ++use_counts[group] > 2)
          is_ambiguous[group] = true;
      }
      for (EdgeUse const& use : uses) {
        if (int const group = trial.labels[use.face]; group >= 0) use_counts[group] = 0;
      }
    }
    std::vector<WindingSample> samples;
    auto const is_closed = [&](SignedPatch term) { return patches.patches[term.patch].boundary.empty(); };
    for (int group = 0; group < std::ssize(groups); ++group) {
      if (!is_ambiguous[group] || !std::all_of(groups[group].begin(), groups[group].end(), is_closed))
        continue;
      for (SignedPatch const term : groups[group])
        add_side_samples(patches.patches[term.patch], group, samples);
    }
    auto const windings = count_crossings(trial, samples);
    std::vector<int> signs(groups.size());
    for (std::size_t i = 0; i < samples.size(); ++i) {
      int const group = samples[i].shell;
      if (windings[i] * signs[group] < 0 || (windings[i] == 0 && windings[i ^ 1] == 0))
        is_mixed[group] = true;
      if (windings[i] != 0) signs[group] = windings[i];
    }
    return is_mixed;
  }

  /// A point on each side of the largest triangle, away from the symmetric positions at which other faces may
  /// cross it.
  void add_side_samples(Patch const& patch, int group, std::vector<WindingSample>& samples) const {
    int const largest = *std::max_element(patch.triangles.begin(), patch.triangles.end(), [&](int a, int b) {
      return squared_norm(mesh_.get_area_vector(a)) < squared_norm(mesh_.get_area_vector(b));
    });
    auto const corners = mesh_.get_corners(largest);
    Vec3d const p =
        corners[0] + (corners[1] - corners[0]) / pi<double> + (corners[2] - corners[0]) / sqrt(7.0);
    Vec3d const step =
        normalized(mesh_.get_area_vector(largest)) * get_sample_offset(mesh_.get_tolerance(largest));
    samples.insert(samples.end(), {{p + step, group}, {p - step, group}});
  }

  void add_oriented_shells(Patches const& patches, CountCrossings const& count_crossings) {
    std::vector<Group> groups;
    for (PatchGroup& group : group_patches(mesh_, patches)) {
      set_part(patches, group.terms, group.terms[0].patch + 1);
      if (group.is_oriented) groups.push_back(std::move(group.terms));
    }
    auto const is_mixed = patches.junctions.empty() ? std::vector<bool>(groups.size())
                                                    : find_mixed_groups(patches, groups, count_crossings);
    // A group that is mostly open has no outside of its own, so all of them keep their relative orientation.
    Group open_terms;
    for (std::size_t group = 0; group < groups.size(); ++group) {
      if (is_mixed[group]) continue;
      ClosedChain const chain = close_chain(mesh_, patches, groups[group]);
      // A group without volume may be a double-sided solid.
      if (chain.volume == 0 && groups[group].size() > 1) continue;
      set_part(patches, groups[group], settled);
      if (!chain.holes.empty() && measure_holes(mesh_, chain.holes) > chain.area / 2) {
        open_terms.insert(open_terms.end(), groups[group].begin(), groups[group].end());
      } else if (chain.volume != 0) {
        add_chain(patches, groups[group], chain, add_shell());
      }
    }
    if (ClosedChain const chain = close_chain(mesh_, patches, open_terms); chain.volume != 0)
      add_chain(patches, open_terms, chain, add_shell());
    measure_shells(patches, 0);
  }

  /// Keeps one copy of each triangle that is left in a part, and lets it vote for the net orientation of all.
  void merge_duplicates() {
    std::vector<std::pair<std::array<int, 4>, int>> keys;
    for (int triangle = 0; triangle < mesh_.size(); ++triangle) {
      auto const [a, b, c] = sort_corners(mesh_.triangles[triangle]);
      if (parts_[triangle] != settled) keys.push_back({{a, b, c, parts_[triangle]}, triangle});
    }
    std::sort(keys.begin(), keys.end());
    for (std::size_t first = 0, i = 1; i < keys.size(); ++i) {
      if (keys[i].first != keys[first].first) first = i;
      if (first == i) continue;
      int const original = keys[first].second;
      int const copy = keys[i].second;
      votes_[original] += sign(dot(mesh_.get_area_vector(original), mesh_.get_area_vector(copy)));
      parts_[copy] = settled;
    }
  }

  /// The bounded cells of a complex are one shell. Of a patch without junctions, one side is taken.
  void add_unoriented_shells(Patches const& patches) {
    std::size_t const first_shell = result.shells.size();
    UnionFind complexes = find_complexes(patches);
    std::vector<int> shell_of(patches.patches.size(), -1);
    for (Group const& cell : find_cells(mesh_, patches)) {
      int& shell = shell_of[complexes.find_root(cell[0].patch).index];
      bool const is_reverse_side = cell.size() == 1 && cell[0].sign < 0 && shell >= 0;
      ClosedChain const chain = close_chain(mesh_, patches, cell);
      if (chain.volume <= 0 ||
          (is_reverse_side && result.weights[patches.patches[cell[0].patch].triangles[0]] != 0))
        continue;
      if (shell < 0) shell = add_shell();
      add_chain(patches, cell, chain, shell);
    }
    measure_shells(patches, first_shell);
  }

  int add_shell() {
    result.shells.emplace_back();
    return static_cast<int>(result.shells.size()) - 1;
  }

  /// Adds a chain to a shell, reversed if its volume is negative.
  void add_chain(Patches const& patches, Group const& terms, ClosedChain const& chain, int label) {
    int const orientation = sign(chain.volume);
    for (auto const [patch, coefficient] : terms) {
      for (int const triangle : patches.patches[patch].triangles) {
        result.weights[triangle] += orientation * coefficient * patches.signs[triangle];
        result.labels[triangle] = label;
      }
    }
    Shell& shell = result.shells[label];
    shell.box.include(chain.box);
    shell.volume += abs(chain.volume);
    for (TriangleIndices const cap : chain.caps) append_weighted(shell.caps, cap, orientation);
    for (Edge const edge : chain.holes)
      shell.holes.push_back(orientation > 0 ? edge : Edge{edge.to, edge.from});
  }

  void measure_shells(Patches const& patches, std::size_t first_shell) {
    for (Patch const& patch : patches.patches) {
      int const first = patch.triangles[0];
      if (result.weights[first] == 0 || std::cmp_less(result.labels[first], first_shell)) continue;
      Shell& shell = result.shells[result.labels[first]];
      bool const has_votes =
          std::any_of(patch.triangles.begin(), patch.triangles.end(), [&](int t) { return votes_[t] != 0; });
      shell.area += patch.area;
      if (has_votes)
        shell.outward_area += patch.area * sign(double(result.weights[first] * patches.signs[first]));
    }
  }

  HostMesh const& mesh_;
  std::vector<int>
      parts_;  ///< of each triangle: `settled`, 0 if it is in no group, or else a number for its group
  std::vector<int> votes_;
};

}  // namespace geokos::impl
