#include <geokos/core/error.hpp>

#include "../io/triangulate.hpp"
#include "face_selection.hpp"

namespace geokos::cli {
namespace {

bool has_patch_group(io::PhysicalGroup const& group, std::string const& name) {
  auto const type = group.attributes.find("type");
  if (type != group.attributes.end() && type->second == name) return true;
  auto const entry = group.attributes.find("inGroups");
  if (entry == group.attributes.end()) return false;
  std::string words = entry->second.substr(std::min(entry->second.find('('), entry->second.size()));
  std::ranges::replace_if(words, [](char c) { return c == '(' || c == ')'; }, ' ');
  return words.find(' ' + name + ' ') != std::string::npos;
}

std::vector<io::PhysicalGroup const*> find_groups(std::string const& path, io::Mesh const& mesh,
                                                  int dimension, std::string const& name) {
  std::vector<io::PhysicalGroup const*> groups;
  auto const find_all = [&](auto const& matches) {
    for (io::PhysicalGroup const& group : mesh.groups) {
      if (group.dimension == dimension && matches(group)) groups.push_back(&group);
    }
    return !groups.empty();
  };
  if (find_all([&](auto const& group) { return group.name == name; }) ||
      find_all([&](auto const& group) { return std::to_string(group.tag) == name; }) ||
      find_all([&](auto const& group) { return has_patch_group(group, name); }))
    return groups;

  std::string list;
  for (io::PhysicalGroup const& group : mesh.groups) {
    if (group.dimension != dimension) continue;
    list += list.empty() ? "expected one of " : ", ";
    list += group.name.empty() ? std::to_string(group.tag) : '"' + group.name + '"';
  }
  impl::throw_error(Errc::invalid_argument, path, ": no group of ", dimension == 1 ? "edges" : "faces",
                    " is named \"", name, "\"; ", list.empty() ? "the mesh has none" : list);
}

}  // namespace

FaceSelection select_faces(std::string const& path, io::Mesh const& mesh, int dimension,
                           std::vector<std::string> const& names) {
  io::ElementList const& elements = mesh.elements[dimension];
  FaceSelection selection;
  io::impl::Triangulator triangulator;
  std::vector<bool> is_selected(elements.size());
  for (std::string const& name : names) {
    for (io::PhysicalGroup const* const group : find_groups(path, mesh, dimension, name)) {
      for (int const face : group->elements) {
        if (is_selected[face]) continue;
        is_selected[face] = true;
        auto const nodes = elements[face];
        if (dimension == 1) {
          selection.segments.insert(selection.segments.end(), {nodes[0], nodes[1]});
        } else {
          triangulator.add(nodes);
        }
        std::size_t const count = dimension == 1 ? 1 : nodes.size() - 2;
        selection.tags.insert(selection.tags.end(), count, group->tag);
        selection.faces.insert(selection.faces.end(), count, face);
      }
    }
  }
  if (selection.faces.empty())
    impl::throw_error(Errc::invalid_argument, path, ": the groups of --group are empty");
  selection.surface = std::move(triangulator).finish(mesh.nodes);
  return selection;
}

}  // namespace geokos::cli
