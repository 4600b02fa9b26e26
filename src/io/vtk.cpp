#include <array>
#include <sstream>
#include <utility>

#include <geokos/io/fields.hpp>
#include <geokos/math/streams.hpp>

#include "check_fields.hpp"
#include "vtk_cells.hpp"
#include "writers.hpp"

namespace geokos::io {
namespace {

using impl::throw_error;

/// Requires `count` values per field.
std::vector<impl::VtkArray> convert_to_arrays(Fields const& fields, double count, char const* items) {
  impl::check_fields(fields, count, items);
  std::vector<impl::VtkArray> arrays;
  arrays.reserve(fields.size());
  for (Field const& field : fields)
    std::visit([&](auto values) { arrays.emplace_back(field.name, values); }, field.values);
  return arrays;
}

void write_grid(std::filesystem::path const& path, impl::VtkCells const& cells, std::size_t cell_count,
                std::span<Vec3d const> points, Fields const& on_points, Fields const& on_cells) {
  auto const point_arrays = convert_to_arrays(on_points, static_cast<double>(points.size()), "points");
  cells.write(path, points, point_arrays,
              convert_to_arrays(on_cells, static_cast<double>(cell_count), "cells"));
}

}  // namespace

void write_vti(std::filesystem::path const& path, RegularGrid<double> const& grid, Fields const& on_points,
               Fields const& on_cells) {
  auto const [nx, ny, nz] = grid.counts;
  if (std::min({nx, ny, nz}) < 0)
    throw_error(Errc::wrong_extent, "a grid cannot have ", nx, " x ", ny, " x ", nz, " points");
  auto const point_arrays = convert_to_arrays(on_points, double(nx) * ny * nz, "points");
  impl::check_extents(on_points, grid.counts);
  auto const count_cells = [](int point_count) { return point_count > 1 ? point_count - 1 : point_count; };
  Vec3<int> const cells{count_cells(nx), count_cells(ny), count_cells(nz)};
  auto const cell_arrays = convert_to_arrays(on_cells, double(cells.x) * cells.y * cells.z, "cells");
  impl::check_extents(on_cells, cells);
  std::string const extent =
      "0 " + std::to_string(nx - 1) + " 0 " + std::to_string(ny - 1) + " 0 " + std::to_string(nz - 1);
  auto const format_vector = [](Vec3d v) { return (std::ostringstream() << v).str(); };
  impl::VtkFile file("ImageData", impl::format_attribute("WholeExtent", extent) +
                                      impl::format_attribute("Origin", format_vector(grid.origin)) +
                                      impl::format_attribute("Spacing", format_vector(grid.spacing)));
  file.add_markup("<Piece" + impl::format_attribute("Extent", extent) + '>');
  file.add_arrays("PointData", point_arrays);
  file.add_arrays("CellData", cell_arrays);
  file.add_markup("</Piece>");
  file.write(path);
}

void write_vtu(std::filesystem::path const& path, Mesh const& mesh, Fields const& on_nodes,
               Fields const& on_cells) {
  impl::check_elements(mesh, mesh.dimension());
  impl::VtkCells cells;
  cells.add_elements(mesh, mesh.dimension());
  write_grid(path, cells, mesh.cells().size(), mesh.nodes, on_nodes, on_cells);
}

void write_vtu(std::filesystem::path const& path, TriangleMesh const& mesh, Fields const& on_vertices,
               Fields const& on_triangles) {
  impl::VtkCells cells;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    auto const [a, b, c] = mesh.triangles[i];
    std::array const nodes{a, b, c};
    impl::check_cell_nodes(i, nodes, mesh.vertices.size());
    cells.add_cell(2, nodes);
  }
  write_grid(path, cells, mesh.triangles.size(), mesh.vertices, on_vertices, on_triangles);
}

void write_vtu(std::filesystem::path const& path, std::span<Vec3d const> points, Fields const& fields) {
  if (points.size() > INT32_MAX)
    throw_error(Errc::too_large, path.string(), ": ", points.size(), " points are too many");
  impl::VtkCells cells;
  for (int i = 0; i < std::ssize(points); ++i) cells.add_cell(0, std::array{i});
  write_grid(path, cells, points.size(), points, fields, {});
}

}  // namespace geokos::io
