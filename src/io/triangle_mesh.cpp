
#include "file.hpp"
#include "readers.hpp"
#include "triangulate.hpp"

namespace geokos::io {

using geokos::impl::throw_error;

namespace {

struct TaggedFace {
  int face, tag;
};

PhysicalGroup const& find_face_group(Mesh const& mesh, std::string const& group_name) {
  std::string names;
  for (PhysicalGroup const& group : mesh.groups) {
    if (group.dimension != 2) continue;
    if (group.name == group_name) return group;
    names += " \"" + group.name + '"';
  }
  throw_error(Errc::invalid_argument, "no group of faces is named \"", group_name, "\"; the mesh has",
              names.empty() ? " none" : names);
}

TaggedTriangleMesh triangulate_faces(Mesh const& mesh, std::vector<TaggedFace> const& selected) {
  impl::Triangulator triangulator;
  std::vector<int> tags, faces;
  for (auto const [face, tag] : selected) {
    auto const corners = mesh.elements[2][face];
    triangulator.add(corners);
    for (std::size_t k = 2; k < corners.size(); ++k) {
      tags.push_back(tag);
      faces.push_back(face);
    }
  }
  return {std::move(triangulator).finish(mesh.nodes), std::move(tags), std::move(faces)};
}

}  // namespace

TriangleMesh triangulate(Mesh const& mesh) {
  impl::Triangulator faces;
  for (std::size_t face = 0; face < mesh.elements[2].size(); ++face) faces.add(mesh.elements[2][face]);
  return std::move(faces).finish(mesh.nodes);
}

TriangleMesh triangulate(Mesh const& mesh, std::string const& group_name) {
  impl::Triangulator faces;
  for (int const face : find_face_group(mesh, group_name).elements) faces.add(mesh.elements[2][face]);
  return std::move(faces).finish(mesh.nodes);
}

TaggedTriangleMesh triangulate_groups(Mesh const& mesh) {
  ElementList const& faces = mesh.elements[2];
  std::vector<TaggedFace> selected;
  selected.reserve(faces.size());
  for (std::size_t face = 0; face < faces.size(); ++face)
    selected.push_back({static_cast<int>(face), face < faces.tags.size() ? faces.tags[face] : 0});
  return triangulate_faces(mesh, selected);
}

TaggedTriangleMesh triangulate_groups(Mesh const& mesh, std::vector<std::string> const& group_names) {
  std::vector<TaggedFace> selected;
  std::vector<bool> is_selected(mesh.elements[2].size());
  for (std::string const& name : group_names) {
    PhysicalGroup const& group = find_face_group(mesh, name);
    for (int const face : group.elements) {
      if (!is_selected[face]) selected.push_back({face, group.tag});
      is_selected[face] = true;
    }
  }
  return triangulate_faces(mesh, selected);
}

TriangleMesh read_surface(std::filesystem::path const& path) {
  std::string const name = path.string();
  if (impl::has_extension(path, ".obj")) return impl::parse_file(path, impl::parse_obj);
  if (impl::has_extension(path, ".ply")) return impl::parse_file(path, impl::parse_ply);
  if (impl::has_extension(path, ".stl")) return impl::parse_file(path, impl::parse_stl);
  if (!impl::has_mesh_extension(path))
    throw_error(Errc::file_format, name,
                ": expected the extension .stl, .obj, .ply or .msh, or that of a format that VTK reads");
  Mesh const mesh = read_mesh(path);
  if (mesh.dimension() == 3)
    throw_error(Errc::file_format, name, ": this is a volume mesh; use read_mesh and boundary_surface");
  return triangulate(mesh);
}

}  // namespace geokos::io
