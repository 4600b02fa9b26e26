#pragma once

#include <geokos/io/mesh.hpp>

#include "vtk_file.hpp"

namespace geokos::io::impl {

/// The cell arrays of a VTK unstructured grid.
class VtkCells {
 public:
  /// The node count must be valid in `dimension`. The order of `Cell` is that of VTK 9.7, also for a wedge.
  void add_cell(int dimension, std::span<int const> nodes);

  /// Adds the elements of one dimension of a mesh that `check_mesh` accepts. Polyhedra must be added first.
  void add_elements(Mesh const& mesh, int dimension);

  /// Each of `constants` has one tuple.
  void write(std::filesystem::path const& path, std::span<Vec3d const> points,
             std::vector<VtkArray> const& on_points, std::vector<VtkArray> const& on_cells,
             std::vector<VtkArray> const& constants = {}) const;

 private:
  void add_polyhedra(Polyhedra const& polyhedra, std::size_t cell_count);

  std::vector<int> nodes_;
  std::vector<std::int64_t> ends_;
  std::vector<std::uint8_t> types_;
  std::vector<std::int64_t>
      face_stream_;                      ///< per polyhedron: the face count, then each face's size and nodes
  std::vector<std::int64_t> face_ends_;  ///< -1 for a cell that is not a polyhedron
};

}  // namespace geokos::io::impl
