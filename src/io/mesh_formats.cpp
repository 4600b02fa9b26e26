#include "file.hpp"
#include "foam/foam_case.hpp"
#include "readers.hpp"
#include "text_reader.hpp"
#include "vtk_library.hpp"
#include "writers.hpp"

// Selects the reader or the writer of a mesh by the extension of its path.

namespace geokos::io {
namespace {

using impl::throw_error;
using Path = std::filesystem::path;

Mesh read_gmsh(Path const& path, ReadOptions const& options) {
  return impl::parse_file(path, [&](std::string const& name, std::string_view bytes) {
    return impl::parse_gmsh(name, bytes, options);
  });
}

Mesh read_triangles(Path const& path, ReadOptions const&) {
  TriangleMesh surface = read_surface(path);
  Mesh mesh;
  mesh.nodes = std::move(surface.vertices);
  for (auto const [a, b, c] : surface.triangles) mesh.elements[2].append(std::array{a, b, c});
  return mesh;
}

Mesh read_stl(Path const& path, ReadOptions const&) {
  return impl::parse_file(path, impl::parse_stl_mesh);
}

Mesh read_obj(Path const& path, ReadOptions const&) {
  return impl::parse_file(path, impl::parse_obj_mesh);
}

template <impl::VtkFormat Kind>
Mesh read_vtk(Path const& path, ReadOptions const& options) {
  return impl::read_with_vtk(path, Kind, options);
}

struct Format {
  std::string_view extension;
  Mesh (*read)(Path const&, ReadOptions const&);
  void (*write)(Path const&, Mesh const&);  ///< null for a read-only format
};

constexpr Format formats[] = {
    {".foam", impl::foam::read_case, impl::foam::write_case},
    {".msh", read_gmsh, impl::write_gmsh},
    {".obj", read_obj, impl::write_obj},
    {".ply", read_triangles, impl::write_ply},
    {".stl", read_stl, impl::write_stl},
    // scripts/lib/vtk.sh also lists these extensions.
    {".vtu", read_vtk<impl::VtkFormat::vtu>, impl::write_whole_vtu},
    {".pvtu", read_vtk<impl::VtkFormat::pvtu>, nullptr},
    {".vtp", read_vtk<impl::VtkFormat::vtp>, nullptr},
    {".pvtp", read_vtk<impl::VtkFormat::pvtp>, nullptr},
    {".vtk", read_vtk<impl::VtkFormat::legacy>, nullptr},
    {".e", read_vtk<impl::VtkFormat::exodus>, nullptr},
    {".ex2", read_vtk<impl::VtkFormat::exodus>, nullptr},
    {".exo", read_vtk<impl::VtkFormat::exodus>, nullptr},
    {".g", read_vtk<impl::VtkFormat::exodus>, nullptr},
    {".gen", read_vtk<impl::VtkFormat::exodus>, nullptr},
    {".cgns", read_vtk<impl::VtkFormat::cgns>, nullptr},
};

Format const& find_output_format(Path const& path) {
  std::string extensions;
  for (Format const& format : formats) {
    if (format.write == nullptr) continue;
    if (impl::has_extension(path, format.extension)) return format;
    extensions += ' ' + std::string(format.extension);
  }
  throw_error(Errc::invalid_argument, path.string(), ": cannot write a mesh; expected one of the extensions",
              extensions);
}

Mesh read_any_format(Path const& path, ReadOptions const& options) {
  if (std::error_code error; std::filesystem::is_directory(path, error))
    return impl::foam::read_case(path, options);
  for (Format const& format : formats) {
    if (impl::has_extension(path, format.extension)) return format.read(path, options);
  }
  return read_gmsh(path, options);
}

}  // namespace

bool impl::has_mesh_extension(Path const& path) {
  return std::ranges::any_of(formats,
                             [&](Format const& format) { return has_extension(path, format.extension); });
}

Mesh read_mesh(Path const& path, ReadOptions const& options) {
  Mesh mesh = read_any_format(path, options);
  if (!options.field_filter) return mesh;
  auto const is_excluded = [&](MeshField const& field) { return !options.field_filter(field.name); };
  std::erase_if(mesh.node_fields, is_excluded);
  for (ElementList& elements : mesh.elements) std::erase_if(elements.fields, is_excluded);
  return mesh;
}

void write_mesh(Path const& path, Mesh const& mesh) {
  Format const& format = find_output_format(path);
  impl::check_mesh(mesh);
  format.write(path, mesh);
}

void check_mesh_extension(Path const& path) {
  if (find_output_format(path).extension == ".foam") impl::foam::check_case_output(path);
}

}  // namespace geokos::io
