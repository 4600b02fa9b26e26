#include <set>

#include <geokos/io/to_cell_mesh.hpp>

#include "../io/file.hpp"
#include "input.hpp"

namespace geokos::cli {

using io::impl::has_extension;

namespace {

void require_field(MeshFile const& file, io::Mesh const& mesh, std::string const& name,
                   std::set<std::string> const& other_names) {
  auto const has_name = [&](io::MeshField const& field) { return field.name == name; };
  if (std::ranges::any_of(mesh.node_fields, has_name) || std::ranges::any_of(mesh.cells().fields, has_name))
    return;
  std::string list;
  for (std::string const& other : other_names)
    list += (list.empty() ? "; the others are \"" : ", \"") + other + '"';
  impl::throw_error(Errc::invalid_argument, file.path, ": no node or cell field is named \"", name, '"',
                    list);
}

}  // namespace

bool is_surface_format(std::string const& path) {
  return has_extension(path, ".stl") || has_extension(path, ".obj") || has_extension(path, ".ply");
}

io::Mesh read_mesh(MeshFile const& file) {
  std::set<std::string> other_names;
  auto const is_selected = [&](std::string const& name) {
    if (file.reads_all_fields || std::ranges::count(file.field_names, name) > 0) return true;
    other_names.insert(name);
    return false;
  };
  io::Mesh mesh = io::read_mesh(file.path, {.linearize = file.linearize, .field_filter = is_selected});
  if (mesh.dimension() < 2) {
    impl::throw_error(
        Errc::file_format, file.path, ": the file has no faces or cells",
        has_extension(file.path, ".msh") ? "; if physical groups exist, Gmsh saves only their elements" : "");
  }
  for (std::string const& name : file.field_names) require_field(file, mesh, name, other_names);
  return mesh;
}

Input read_input(MeshFile const& file) {
  if (!is_surface_format(file.path)) return read_mesh(file);
  auto surface = io::read_surface(file.path);
  if (surface.triangles.empty()) impl::throw_error(Errc::file_format, file.path, ": the file has no faces");
  return surface;
}

void require_cells(MeshFile const& file, io::Mesh const& mesh) {
  if (mesh.dimension() == 3 &&
      std::ranges::all_of(mesh.nodes, [&](Vec3d p) { return p.z == mesh.nodes[0].z; }))
    impl::throw_error(Errc::file_format, file.path, ": its volume cells are all flat");
  if (mesh.dimension() == 3 || io::is_planar(mesh)) return;
  impl::throw_error(Errc::file_format, file.path, ": no volume cells, and the faces do not share one z",
                    has_extension(file.path, ".msh")
                        ? "; mesh with -3, and if physical groups exist, add the volumes to one"
                        : "");
}

bool is_planar(MeshFile const& file, Input const& input) {
  return !is_surface_format(file.path) && io::is_planar(std::get<io::Mesh>(input));
}

void check_mesh_output(std::string const& output) {
  io::check_mesh_extension(output);
  // That has checked the directory of an OpenFOAM case, which need not exist.
  if (!has_extension(output, ".foam")) io::impl::check_writable(output);
}

}  // namespace geokos::cli
