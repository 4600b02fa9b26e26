#include <numeric>
#include <utility>

#include "../reserve.hpp"
#include "../text_reader.hpp"
#include "poly_mesh.hpp"

namespace geokos::io::impl::foam {
namespace {

bool is_processor_patch(Patch const& patch) {
  return patch.get_entry("type") == "processor";
}

/// The part of a cyclic patch whose other side is in another subdomain.
bool is_processor_cyclic(Patch const& patch) {
  return patch.get_entry("type") == "processorCyclic";
}

/// The patches of the whole mesh, and for each subdomain's patch the index of its own among them.
struct GlobalPatches {
  std::vector<Patch> patches;
  std::vector<std::vector<int>> indices;  ///< -1 for a processor patch
  int face_count = 0;
};

GlobalPatches merge_patches(std::string const& name, std::vector<Subdomain> const& subdomains) {
  GlobalPatches global;
  std::map<std::string, int> index_by_name;
  std::int64_t internal_side_count = 0;
  std::int64_t local_face_count = 0;
  for (Subdomain const& subdomain : subdomains) {
    local_face_count += std::ssize(subdomain.owner);
    if (local_face_count >= INT32_MAX)
      geokos::impl::throw_error(Errc::too_large, name, ": there are 2^31 faces or more");
    internal_side_count += 2 * std::int64_t{subdomain.count_internal_faces()};
    auto& indices = global.indices.emplace_back(subdomain.patches.size(), -1);
    for (std::size_t i = 0; i < indices.size(); ++i) {
      Patch const& patch = subdomain.patches[i];
      if (is_processor_patch(patch)) {
        internal_side_count += patch.count;
        continue;
      }
      std::string const patch_name = is_processor_cyclic(patch) ? patch.get_entry("referPatch") : patch.name;
      auto const [entry, is_new] =
          index_by_name.try_emplace(patch_name, static_cast<int>(global.patches.size()));
      if (is_new) global.patches.push_back({patch_name, 0, 0, patch.entries});
      indices[i] = entry->second;
      global.patches[entry->second].count += patch.count;
    }
  }
  global.face_count = static_cast<int>(internal_side_count / 2);
  for (Patch& patch : global.patches) {
    patch.start = global.face_count;
    global.face_count += patch.count;
  }
  return global;
}

int get_neighbor_rank(std::string const& name, Patch const& patch, std::size_t subdomain_count) {
  int rank = -1;
  if (!from_text(patch.get_entry("neighbProcNo"), rank) || rank < 0 ||
      std::cmp_greater_equal(rank, subdomain_count)) {
    throw_invalid(name, "patch ", quote_text(patch.name), " has neighbProcNo ",
                  quote_text(patch.get_entry("neighbProcNo")), ", but there are ", subdomain_count,
                  " processor directories");
  }
  return rank;
}

/// Rejects processor patches without a counterpart, and returns the patch for each (rank, neighbor rank).
std::map<std::pair<int, int>, Patch const*> pair_processor_patches(std::string const& name,
                                                                   std::vector<Subdomain> const& subdomains) {
  std::map<std::pair<int, int>, Patch const*> patches;
  for (int rank = 0; rank < std::ssize(subdomains); ++rank) {
    for (Patch const& patch : subdomains[rank].patches) {
      if (is_processor_patch(patch))
        patches[{rank, get_neighbor_rank(name, patch, subdomains.size())}] = &patch;
    }
  }
  for (auto const& [ranks, patch] : patches) {
    auto const other = patches.find({ranks.second, ranks.first});
    if (other == patches.end() || other->second->count != patch->count)
      throw_invalid(name, "patch ", quote_text(patch->name), " has no counterpart in processor",
                    ranks.second);
  }
  return patches;
}

/// One more than the highest index in the `addressing` of all subdomains.
std::size_t count_addressed(std::string const& name, char const* file_name,
                            std::vector<Subdomain> const& subdomains,
                            std::vector<int> Subdomain::* addressing) {
  std::size_t max_count = 0;
  for (Subdomain const& subdomain : subdomains) max_count += (subdomain.*addressing).size();
  std::size_t count = 0;
  for (Subdomain const& subdomain : subdomains) {
    for (int const index : subdomain.*addressing) {
      if (index < 0 || std::cmp_greater_equal(index, max_count))
        throw_invalid(name, file_name, " has the index ", index, "; expected one below ", max_count);
      count = std::max(count, static_cast<std::size_t>(index) + 1);
    }
  }
  return count;
}

std::vector<MeshField> merge_fields(std::string const& name, std::vector<Subdomain> const& subdomains,
                                    std::vector<MeshField> PolyMesh::* member,
                                    std::vector<int> Subdomain::* addressing, std::size_t count) {
  std::vector<MeshField> merged;
  for (MeshField const& first : subdomains[0].*member) {
    auto const width = static_cast<std::size_t>(first.component_count);
    MeshField field{first.name, first.component_count, std::vector<double>(count * width)};
    for (Subdomain const& subdomain : subdomains) {
      auto const part = std::ranges::find(subdomain.*member, first.name, &MeshField::name);
      if (part == (subdomain.*member).end() || part->component_count != first.component_count)
        throw_invalid(name, "processor", &subdomain - subdomains.data(), " lacks the field ", first.name);
      for (std::size_t i = 0; i < part->size(); ++i)
        std::copy_n(&part->values[i * width], width, &field.values[(subdomain.*addressing)[i] * width]);
    }
    merged.push_back(std::move(field));
  }
  return merged;
}

void merge_faces(std::string const& name, std::vector<Subdomain> const& subdomains,
                 GlobalPatches const& global, PolyMesh& mesh) {
  struct Source {
    int rank = -1;
    int face = 0;
    bool is_reversed = false;
  };
  std::vector<Source> sources(global.face_count);
  mesh.owner.assign(sources.size(), -1);
  mesh.neighbor.assign(sources.size(), -1);
  int const internal_count = mesh.count_internal_faces();
  std::size_t node_count = 0;
  for (int rank = 0; rank < std::ssize(subdomains); ++rank) {
    Subdomain const& part = subdomains[rank];
    node_count += part.faces.nodes.size();
    auto const add_faces = [&](int start, int count, int patch_index) {
      int const begin = patch_index < 0 ? 0 : global.patches[patch_index].start;
      int const end = patch_index < 0 ? internal_count : begin + global.patches[patch_index].count;
      for (int face = start; face < start + count; ++face) {
        std::int64_t const index = std::abs(std::int64_t{part.face_addressing[face]}) - 1;
        if (index < begin || index >= end)
          throw_invalid(name, "faceProcAddressing of processor", rank, " does not match its face ", face);
        bool const is_reversed = patch_index < 0 && part.face_addressing[face] < 0;
        (is_reversed ? mesh.neighbor : mesh.owner)[index] = part.cell_addressing[part.owner[face]];
        if (part.neighbor[face] >= 0)
          (is_reversed ? mesh.owner : mesh.neighbor)[index] = part.cell_addressing[part.neighbor[face]];
        if (!is_reversed || part.neighbor[face] >= 0) sources[index] = {rank, face, is_reversed};
      }
    };
    add_faces(0, part.count_internal_faces(), -1);
    for (std::size_t i = 0; i < part.patches.size(); ++i)
      add_faces(part.patches[i].start, part.patches[i].count, global.indices[rank][i]);
  }

  reserve_more(mesh.faces.offsets, sources.size());
  reserve_more(mesh.faces.nodes, node_count);
  for (int index = 0; index < global.face_count; ++index) {
    auto const [rank, face, is_reversed] = sources[index];
    if (rank < 0 || (index < internal_count && mesh.neighbor[index] < 0))
      throw_invalid(name, "no faceProcAddressing has both sides of face ", index);
    for (int const node : subdomains[rank].faces[face])
      mesh.faces.nodes.push_back(subdomains[rank].point_addressing[node]);
    mesh.faces.offsets.push_back(std::ssize(mesh.faces.nodes));
    if (is_reversed) reverse_last_face(mesh.faces);
  }
}

/// Numbers the points, and merges those that processor patches pair.
void derive_point_addressing(std::string const& name, std::vector<Subdomain>& subdomains) {
  std::vector<int> parents;
  for (Subdomain& subdomain : subdomains) {
    subdomain.point_addressing.resize(subdomain.points.size());
    std::iota(subdomain.point_addressing.begin(), subdomain.point_addressing.end(),
              static_cast<int>(parents.size()));
    parents.insert(parents.end(), subdomain.point_addressing.begin(), subdomain.point_addressing.end());
  }
  auto const find_root = [&](int rank, int node) {
    int point = subdomains[rank].point_addressing[node];
    for (; parents[point] != point; point = parents[point]) parents[point] = parents[parents[point]];
    return point;
  };
  auto const patches = pair_processor_patches(name, subdomains);
  for (auto const& [ranks, patch] : patches) {
    int const other_start = patches.at({ranks.second, ranks.first})->start;
    for (int i = 0; i < patch->count; ++i) {
      auto const face = subdomains[ranks.first].faces[patch->start + i];
      auto const other = subdomains[ranks.second].faces[other_start + i];
      if (face.size() != other.size())
        throw_invalid(name, "face ", i, " of patch ", quote_text(patch->name),
                      " differs from its counterpart");
      for (std::size_t k = 0; k < face.size(); ++k) {
        int const a = find_root(ranks.first, face[k]);
        int const b = find_root(ranks.second, other[(face.size() - k) % face.size()]);
        parents[std::max(a, b)] = std::min(a, b);
      }
    }
  }
  // A parent has a lower index, so it already holds its final index.
  int count = 0;
  for (int point = 0; point < std::ssize(parents); ++point)
    parents[point] = parents[point] == point ? count++ : parents[parents[point]];
  for (Subdomain& subdomain : subdomains) {
    for (int& point : subdomain.point_addressing) point = parents[point];
  }
}

void derive_face_addressing(std::string const& name, std::vector<Subdomain>& subdomains) {
  int next = 1;
  auto const number_faces = [&](int rank, int start, int count, int sign = 1) {
    for (int i = 0; i < count; ++i) subdomains[rank].face_addressing[start + i] = sign * (next + i);
    if (sign > 0) next += count;
  };
  GlobalPatches const global = merge_patches(name, subdomains);
  for (int rank = 0; rank < std::ssize(subdomains); ++rank) {
    subdomains[rank].face_addressing.resize(subdomains[rank].owner.size());
    number_faces(rank, 0, subdomains[rank].count_internal_faces());
  }
  auto const patches = pair_processor_patches(name, subdomains);
  for (auto const& [ranks, patch] : patches) {
    if (ranks.first > ranks.second) continue;
    number_faces(ranks.second, patches.at({ranks.second, ranks.first})->start, patch->count, -1);
    number_faces(ranks.first, patch->start, patch->count);
  }

  // The two sides of a cyclic pair get the same order: by the rank of one side, and then of the other.
  std::multimap<std::array<int, 3>, std::pair<int, Patch const*>> parts;
  for (int rank = 0; rank < std::ssize(subdomains); ++rank) {
    for (std::size_t i = 0; i < global.indices[rank].size(); ++i) {
      Patch const& patch = subdomains[rank].patches[i];
      int const index = global.indices[rank][i];
      if (index < 0) continue;
      int const other = is_processor_cyclic(patch) ? get_neighbor_rank(name, patch, subdomains.size()) : rank;
      bool const is_first = global.patches[index].name < global.patches[index].get_entry("neighbourPatch");
      parts.insert({{index, is_first ? rank : other, is_first ? other : rank}, {rank, &patch}});
    }
  }
  for (auto const& [key, part] : parts) number_faces(part.first, part.second->start, part.second->count);
}

}  // namespace

void derive_addressing(std::string const& name, std::vector<Subdomain>& subdomains) {
  derive_face_addressing(name, subdomains);
  derive_point_addressing(name, subdomains);
  int cell_count = 0;
  for (Subdomain& subdomain : subdomains) {
    subdomain.cell_addressing.resize(subdomain.cell_count);
    for (int& cell : subdomain.cell_addressing) cell = cell_count++;
  }
}

PolyMesh merge_subdomains(std::string const& name, std::vector<Subdomain> const& subdomains) {
  pair_processor_patches(name, subdomains);
  for (Subdomain const& part : subdomains) {
    if (part.point_addressing.size() != part.points.size() ||
        part.face_addressing.size() != part.owner.size() ||
        std::ssize(part.cell_addressing) != part.cell_count) {
      throw_invalid(name, "the ProcAddressing files of processor", &part - subdomains.data(),
                    " belong to another mesh; remove them");
    }
  }
  GlobalPatches const global = merge_patches(name, subdomains);
  PolyMesh mesh;
  mesh.patches = global.patches;
  mesh.points.resize(count_addressed(name, "pointProcAddressing", subdomains, &Subdomain::point_addressing));
  std::size_t const cell_count =
      count_addressed(name, "cellProcAddressing", subdomains, &Subdomain::cell_addressing);
  mesh.cell_count = static_cast<int>(cell_count);
  for (Subdomain const& part : subdomains) {
    for (std::size_t i = 0; i < part.points.size(); ++i)
      mesh.points[part.point_addressing[i]] = part.points[i];
    for (CellZone const& zone : part.zones) {
      auto merged = std::ranges::find(mesh.zones, zone.name, &CellZone::name);
      if (merged == mesh.zones.end()) merged = mesh.zones.insert(merged, {zone.name});
      for (int const cell : zone.cells) merged->cells.push_back(part.cell_addressing[cell]);
    }
  }
  merge_faces(name, subdomains, global, mesh);
  mesh.cell_fields =
      merge_fields(name, subdomains, &PolyMesh::cell_fields, &Subdomain::cell_addressing, cell_count);
  mesh.point_fields = merge_fields(name, subdomains, &PolyMesh::point_fields, &Subdomain::point_addressing,
                                   mesh.points.size());
  return mesh;
}

}  // namespace geokos::io::impl::foam
