#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include <geokos/mpi/detail/distributed_boundary.hpp>
#include <geokos/parallel/detail/reproducible_sum.hpp>
#include <geokos/topology/detail/orientation_repair.hpp>

// The distributed form of `repair_orientation`. Each rank splits its partition into locally connected
// fragments. These form a forest across the ranks, by hooking roots to lower roots and pointer jumping
// (Shiloach and Vishkin, 1982), until each component is one tree whose root has its first triangle.

namespace geokos::impl {

/// A reference to a triangle or a fragment on some rank, with the relative orientation of the referrer.
struct RemoteRef {
  Index global = -1;  ///< the index of the triangle, or of the fragment's first triangle; -1 for none
  int rank = 0, local = 0;
  bool is_opposite = false;

  RemoteRef flip_if(bool flip) const { return {global, rank, local, is_opposite != flip}; }
};

/// For each of `targets`, the entry of `table` on its rank, oriented for the referrer. Each is fetched once.
inline std::vector<RemoteRef> fetch_refs(Communicator& communicator, std::vector<RemoteRef> const& targets,
                                         std::vector<RemoteRef> const& table) {
  std::map<std::pair<int, int>, std::size_t> request_indices;
  std::vector<int> ranks, entries;
  for (RemoteRef const& target : targets) {
    if (!request_indices.emplace(std::pair(target.rank, target.local), ranks.size()).second) continue;
    ranks.push_back(target.rank);
    entries.push_back(target.local);
  }
  HostDistributor distributor(communicator, ranks.size(), [&](std::size_t i) { return ranks[i]; });
  std::vector<RemoteRef> answers, found;
  for (int const entry : distributor.send(entries)) answers.push_back(table[entry]);
  answers = distributor.reply(answers);
  for (RemoteRef const& target : targets)
    found.push_back(answers[request_indices[{target.rank, target.local}]].flip_if(target.is_opposite));
  return found;
}

class DistributedRepair {
 public:
  std::vector<std::uint8_t> flipped;             ///< for each triangle
  std::optional<std::array<Index, 2>> conflict;  ///< as in `OrientationRepair`; equal on all ranks

  /// `triangles` are welded, and in the order of their `global` indices.
  DistributedRepair(Communicator& communicator, std::vector<Vec3d> const& vertices,
                    std::vector<TriangleIndices> const& triangles, std::vector<Index> const& global,
                    double inverse_unit)
      : communicator_(communicator), global_(global), fragments_(triangles.size()) {
    find_fragments(vertices, triangles);
    remote_fragments_ = fetch_refs(communicator, remote_fragments_, fragments_);
    while (hook_roots()) jump_to_roots();
    for (auto const& found : communicator.gather(conflict))
      conflict = found && (!conflict || found < conflict) ? found : conflict;
    if (!conflict) flip_minority(vertices, triangles, inverse_unit);
  }

 private:
  struct Areas {
    BinnedSum by_parity[2];  ///< oriented as the root, and opposite to it
    Index root;

    Index key() const { return root; }
    std::uint64_t hash() const { return mix_bits(static_cast<std::uint64_t>(root)); }
  };

  struct Link {
    std::size_t triangle;
    Index neighbor;
  };

  RemoteRef get_root(std::size_t triangle) const {
    return parents_[fragments_[triangle].local].flip_if(fragments_[triangle].is_opposite);
  }

  void record_conflict(Index a, Index b) { conflict = conflict.value_or(std::array{min(a, b), max(a, b)}); }

  /// Unites the local neighbors and links the remote ones, across edges with two triangles on all ranks.
  void find_fragments(std::vector<Vec3d> const& vertices, std::vector<TriangleIndices> const& triangles) {
    struct LocalEdge : DirectedEdge {  // as the first of its triangles traverses it
      Vec3d opposite;
      Index global;
      int triangle, use_count;
    };
    auto const table = build_edge_table(triangles);
    std::vector<LocalEdge> edges;
    table.for_each_edge([&](std::span<EdgeUse const> uses) {
      EdgeUse const use = uses[0];
      DirectedEdge edge{{vertices[use.from]}, {vertices[use.to]}};
      if (use.is_reversed) std::swap(edge.from, edge.to);
      edges.push_back({edge, vertices[get_opposite_vertex(triangles, use)], global_[use.face], use.face,
                       static_cast<int>(uses.size())});
    });
    // The answer for an edge that only one rank has is a triangle of that rank.
    auto const neighbors = group_by_key<RemoteRef>(communicator_, edges, [](auto const& group) {
      std::size_t const last = group.size() - 1;
      if (last > 1 || (last == 1 && (group[0].use_count + group[1].use_count != 2 ||
                                     group[0].opposite == group[1].opposite)))
        return;
      bool const are_opposite = group[0].direction() == group[last].direction();
      for (std::size_t k = 0; k <= last; ++k)
        group.result(last - k) = {group[k].global, group.get_sender(k), group[k].triangle, are_opposite};
    });
    UnionFind sets(triangles.size());
    auto next = neighbors.begin();
    table.for_each_edge([&](std::span<EdgeUse const> uses) {
      RemoteRef const neighbor = *next++;
      if (neighbor.global < 0) return;
      if (neighbor.rank != communicator_.rank()) {
        links_.push_back({static_cast<std::size_t>(uses[0].face), neighbor.global});
        remote_fragments_.push_back(neighbor);
      } else if (!unite_neighbors(triangles, uses, sets)) {
        record_conflict(global_[uses[0].face], global_[uses[1].face]);
      }
    });
    for (int i = 0; i < std::ssize(triangles); ++i) {
      auto const [root, is_opposite] = sets.find_root(i);
      if (root == i)
        parents_.push_back({global_[i], communicator_.rank(), static_cast<int>(parents_.size())});
      fragments_[i] = root == i ? parents_.back() : fragments_[root].flip_if(is_opposite);
    }
  }

  /// Hooks each root to the lowest root that is adjacent to its tree. Returns whether any rank hooked one.
  bool hook_roots() {
    struct Hook {
      RemoteRef root, parent;
    };
    auto const remote_roots = fetch_refs(communicator_, remote_fragments_, parents_);
    std::map<Index, Hook> lowest;
    for (std::size_t i = 0; i < links_.size(); ++i) {
      RemoteRef const root = get_root(links_[i].triangle);
      RemoteRef const other = remote_roots[i].flip_if(root.is_opposite);
      if (other.global == root.global && other.is_opposite)
        record_conflict(global_[links_[i].triangle], links_[i].neighbor);
      if (other.global >= root.global) continue;
      RemoteRef& parent = lowest.try_emplace(root.global, Hook{root, other}).first->second.parent;
      if (other.global < parent.global) parent = other;
    }
    std::vector<Hook> hooks;
    hooks.reserve(lowest.size());
    for (auto const& [global, hook] : lowest) hooks.push_back(hook);
    HostDistributor distributor(communicator_, hooks.size(),
                                [&](std::size_t i) { return hooks[i].root.rank; });
    for (auto const& [root, parent] : distributor.send(hooks)) {
      if (parent.global < parents_[root.local].global) parents_[root.local] = parent;
    }
    return communicator_.any(!hooks.empty());
  }

  void jump_to_roots() {
    for (bool changed = true; changed;) {
      auto const previous = std::exchange(parents_, fetch_refs(communicator_, parents_, parents_));
      changed = communicator_.any(!std::equal(previous.begin(), previous.end(), parents_.begin(),
                                              [](RemoteRef a, RemoteRef b) { return a.global == b.global; }));
    }
  }

  void flip_minority(std::vector<Vec3d> const& vertices, std::vector<TriangleIndices> const& triangles,
                     double inverse_unit) {
    // One sum for each component on this rank, so that no rank receives all fragments of a component.
    std::map<Index, std::size_t> by_root;
    std::vector<Areas> sums;
    std::vector<std::size_t> sum_indices;  // of each fragment
    for (RemoteRef const& root : parents_) {
      auto const [entry, is_new] = by_root.try_emplace(root.global, sums.size());
      if (is_new) sums.push_back({{}, root.global});
      sum_indices.push_back(entry->second);
    }
    for (std::size_t i = 0; i < triangles.size(); ++i)
      sums[sum_indices[fragments_[i].local]].by_parity[int{get_root(i).is_opposite}].add(
          get_area_weight(vertices, triangles[i], inverse_unit));
    auto const flips_root = group_by_key<std::uint8_t>(communicator_, sums, [](auto const& group) {
      BinnedSum totals[2];
      for (std::size_t k = 0; k < group.size(); ++k) {
        for (int const parity : {0, 1}) totals[parity].join(group[k].by_parity[parity]);
      }
      for (std::size_t k = 0; k < group.size(); ++k)
        group.result(k) = totals[1].get_value() > totals[0].get_value();
    });
    for (std::size_t i = 0; i < triangles.size(); ++i)
      flipped.push_back(get_root(i).is_opposite != (flips_root[sum_indices[fragments_[i].local]] != 0));
  }

  Communicator& communicator_;
  std::vector<Index> const& global_;
  std::vector<RemoteRef> fragments_;         ///< of each triangle
  std::vector<RemoteRef> parents_;           ///< of each fragment
  std::vector<Link> links_;                  ///< the edges that lead to other ranks
  std::vector<RemoteRef> remote_fragments_;  ///< the fragment across each link
};

}  // namespace geokos::impl
