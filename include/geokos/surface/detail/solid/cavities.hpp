#pragma once

#include <geokos/surface/detail/boundary_term.hpp>
#include <geokos/surface/detail/solid/fragments.hpp>

namespace geokos::impl {

/// For each shell, the larger ones whose boxes contain its box, in ascending order of volume.
inline std::vector<std::vector<int>> list_possible_parents(HostMesh const& mesh,
                                                           std::vector<Shell> const& shells,
                                                           std::vector<int> const& by_volume) {
  std::vector<PointTree::Item> centers;
  centers.reserve(by_volume.size());
  for (int const shell : by_volume) centers.push_back({shells[shell].box.center(), shell});
  PointTree const tree(std::move(centers));
  std::vector<std::vector<int>> parents(shells.size());
  for (int const parent : by_volume) {
    Shell const& outer = shells[parent];
    double const tolerance = get_sample_offset(mesh.get_tolerance(outer.box));
    Box<double> const box{outer.box.low - tolerance, outer.box.high + tolerance};
    tree.for_each([&](Box<double> const& node) { return box.overlaps(node); },
                  [&](PointTree::Item item) {
                    Shell const& inner = shells[item.index];
                    if (box.contains(inner.box.low) && box.contains(inner.box.high) &&
                        inner.volume < outer.volume - outer.area * tolerance / 4)
                      parents[item.index].push_back(parent);
                  });
  }
  return parents;
}

/// A point just inside each fragment of each shell. The caps, from `first_cap` on, have none.
inline std::vector<std::vector<Vec3d>> list_inner_points(Shells const& shells, Fragments const& split,
                                                         int first_cap) {
  std::vector<std::vector<Vec3d>> points(shells.shells.size());
  for (bool const is_narrow : {false, true}) {  // Narrow fragments serve only for a shell that has no others.
    for (Fragment const& fragment : split.fragments) {
      int const weight = shells.weights[fragment.triangle];
      if (weight == 0 || fragment.triangle >= first_cap || fragment.is_narrow != is_narrow) continue;
      auto& list = points[shells.labels[fragment.triangle]];
      if (!is_narrow || list.empty())
        list.push_back(fragment.centroid -
                       fragment.basis.normal * (weight > 0 ? fragment.offset : -fragment.offset));
    }
  }
  return points;
}

/// A shell is a cavity if the smallest shell that contains it is a part, and faces the other way.
inline std::vector<bool> find_cavities(HostMesh const& mesh, Shells const& all, Fragments const& split,
                                       int first_cap, CountCrossings const& count_crossings) {
  auto const& shells = all.shells;
  std::vector<bool> is_cavity(shells.size());
  auto const faces_inward = [](Shell const& shell) { return shell.get_facing() < 0; };
  if (std::all_of(shells.begin(), shells.end(), faces_inward) ||
      std::none_of(shells.begin(), shells.end(), faces_inward))
    return is_cavity;

  std::vector<int> by_volume(shells.size());
  std::iota(by_volume.begin(), by_volume.end(), 0);
  std::sort(by_volume.begin(), by_volume.end(),
            [&](int a, int b) { return std::pair(shells[a].volume, a) < std::pair(shells[b].volume, b); });
  auto const candidates = list_possible_parents(mesh, shells, by_volume);
  auto const inner_points = list_inner_points(all, split, first_cap);

  // Each round tests the next candidate of every shell that has no parent yet.
  std::vector<int> parents(shells.size(), -1);
  std::vector<int> pending = by_volume;
  for (std::size_t round = 0; !pending.empty(); ++round) {
    std::erase_if(pending,
                  [&](int shell) { return parents[shell] >= 0 || round >= candidates[shell].size(); });
    std::vector<WindingSample> samples;
    std::vector<int> owners;
    for (int const shell : pending) {
      int const parent = parents[shell] = candidates[shell][round];
      // A sample costs a pass over the holes of the parent.
      std::size_t const stride = shells[parent].holes.empty() ? 1 : inner_points[shell].size() / 64 + 1;
      for (std::size_t i = 0; i < inner_points[shell].size(); i += stride)
        samples.push_back({inner_points[shell][i], parent});
      owners.resize(samples.size(), shell);
    }
    auto const crossings = count_crossings(all, samples);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      auto const& holes = shells[samples[i].shell].holes;
      double const winding =
          crossings[i] + compute_boundary_term(samples[i].point, holes.data(), static_cast<int>(holes.size()),
                                               mesh.vertices.data());
      if (abs(winding) <= 0.5) parents[owners[i]] = -1;
    }
  }
  std::reverse(by_volume.begin(), by_volume.end());
  for (int const shell : by_volume) {
    int const parent = parents[shell];
    is_cavity[shell] = parent >= 0 && !is_cavity[parent] &&
                       shells[shell].get_facing() == (faces_inward(shells[parent]) ? 1 : -1);
  }
  return is_cavity;
}

}  // namespace geokos::impl
