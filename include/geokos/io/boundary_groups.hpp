#pragma once

#include <geokos/cells/cell_mesh.hpp>
#include <geokos/io/to_view.hpp>

// Boundary tags from the named groups of faces of a mesh file.

namespace geokos::io {
namespace impl {

inline PhysicalGroup const& find_face_group(Mesh const& mesh, std::string const& group_name) {
  std::string known_names;
  for (PhysicalGroup const& group : mesh.groups) {
    if (group.dimension != mesh.dimension() - 1 || group.name.empty()) continue;
    if (group.name == group_name) return group;
    known_names += (known_names.empty() ? "expected one of \"" : ", \"") + group.name + '"';
  }
  geokos::impl::throw_error(Errc::invalid_argument, "group_name is \"", group_name, "\"; ",
                            known_names.empty() ? "the mesh has no named group of faces" : known_names);
}

}  // namespace impl

/// The tag of a group of faces. Throws `Errc::invalid_argument` if none is named `group_name`.
inline int find_boundary_tag(Mesh const& mesh, std::string const& group_name) {
  return impl::find_face_group(mesh, group_name).tag;
}

/// Gives each face that `source` lists its first physical tag. `mesh` must have the nodes of `source`.
template <ExecutionSpace Exec, class... Parameters>
void tag_boundary(Exec const& exec, CellMesh<Parameters...>& mesh, Mesh const& source) {
  mesh.tag_boundary(exec, to_connectivity(exec, source.faces(), source.nodes.size()),
                    to_view(exec, source.faces().tags, "tags"));
}

/// Gives the faces of the named groups the tags of those groups. A face in several of them gets the tag of
/// the first. Throws `Errc::invalid_argument` for a name that no group of faces has, before any tag changes.
template <ExecutionSpace Exec, class... Parameters>
void tag_boundary(Exec const& exec, CellMesh<Parameters...>& mesh, Mesh const& source,
                  std::vector<std::string> const& group_names) {
  ElementList faces;
  // A face that is listed twice gets its last tag, so the first group goes last.
  for (std::size_t i = group_names.size(); i > 0; --i) {
    PhysicalGroup const& group = impl::find_face_group(source, group_names[i - 1]);
    for (int const face : group.elements)
      faces.append(source.faces()[static_cast<std::size_t>(face)], group.tag);
  }
  mesh.tag_boundary(exec, to_connectivity(exec, faces, source.nodes.size()),
                    to_view(exec, faces.tags, "tags"));
}

}  // namespace geokos::io
