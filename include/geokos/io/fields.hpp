#pragma once

#include <iosfwd>

#include <geokos/core/grid.hpp>
#include <geokos/io/field.hpp>
#include <geokos/io/mesh.hpp>

// Numbers are written with round-trip precision. A failed write throws `Error`, and keeps any existing file.

namespace geokos::io {

/// Writes one value per line, without the name.
void write_values(std::ostream& stream, Field const& field);
void write_values(std::filesystem::path const& path, Field const& field);

/// Writes a table with a header. A vector field v has the columns v_x, v_y and v_z, or x, y and z if unnamed.
/// Throws `Errc::invalid_argument` if two columns have the same name.
void write_csv(std::filesystem::path const& path, Fields const& columns);

/// Writes a NumPy array. A scalar field has the shape (n,), or the extents of its rank-3 View. Otherwise the
/// shape is (n, k), with one column per scalar field and three per vector field.
void write_npy(std::filesystem::path const& path, Fields const& columns);

/// Writes a VTK image file for ParaView. A field has one value per grid point, or per cell between them, with
/// x varying fastest. An axis with one point has one layer of cells.
void write_vti(std::filesystem::path const& path, RegularGrid<double> const& grid, Fields const& on_points,
               Fields const& on_cells = {});

/// Writes a VTK unstructured grid of a mesh's `cells()`, of triangles, or of points.
void write_vtu(std::filesystem::path const& path, Mesh const& mesh, Fields const& on_nodes = {},
               Fields const& on_cells = {});
void write_vtu(std::filesystem::path const& path, TriangleMesh const& mesh, Fields const& on_vertices = {},
               Fields const& on_triangles = {});
void write_vtu(std::filesystem::path const& path, std::span<Vec3d const> points, Fields const& fields = {});

}  // namespace geokos::io
