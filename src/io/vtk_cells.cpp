#include <numeric>

#include "vtk_cells.hpp"

namespace geokos::io::impl {

void VtkCells::add_cell(int dimension, std::span<int const> nodes) {
  // The VTK cell type, indexed by dimension and node count.
  static constexpr std::uint8_t cell_types[4][9] = {
      {0, 1}, {0, 0, 3}, {0, 0, 0, 5, 9}, {0, 0, 0, 0, 10, 14, 13, 0, 12}};
  constexpr std::uint8_t polygon_type = 7;
  for (int const node : nodes) nodes_.push_back(node);
  ends_.push_back(std::ssize(nodes_));
  types_.push_back(dimension == 2 && nodes.size() > 4 ? polygon_type : cell_types[dimension][nodes.size()]);
  if (!face_ends_.empty()) face_ends_.push_back(-1);
}

void VtkCells::add_elements(Mesh const& mesh, int dimension) {
  ElementList const& list = mesh.elements[dimension];
  if (dimension == 3 && mesh.has_polyhedra()) return add_polyhedra(mesh.polyhedra, list.size());
  for (std::size_t i = 0; i < list.size(); ++i) add_cell(dimension, list[i]);
}

void VtkCells::add_polyhedra(Polyhedra const& polyhedra, std::size_t cell_count) {
  constexpr std::uint8_t polyhedron_type = 42;
  // The faces of each cell, in CSR form.
  std::vector<std::size_t> offsets(cell_count + 2);
  for (auto const* cells : {&polyhedra.owner, &polyhedra.neighbor}) {
    for (int const cell : *cells) offsets[cell + 2] += cell >= 0 ? 1 : 0;
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<std::size_t> cell_faces(offsets.back());
  for (std::size_t face = 0; face < polyhedra.owner.size(); ++face) {
    for (int const cell : {polyhedra.owner[face], polyhedra.neighbor[face]}) {
      if (cell >= 0) cell_faces[offsets[cell + 1]++] = face;
    }
  }
  for (std::size_t cell = 0; cell < cell_count; ++cell) {
    auto const first_node = std::ssize(nodes_);
    face_stream_.push_back(static_cast<std::int64_t>(offsets[cell + 1] - offsets[cell]));
    for (std::size_t k = offsets[cell]; k < offsets[cell + 1]; ++k) {
      auto const nodes = polyhedra.faces[cell_faces[k]];
      face_stream_.push_back(std::ssize(nodes));
      face_stream_.insert(face_stream_.end(), nodes.begin(), nodes.end());
      if (polyhedra.owner[cell_faces[k]] != static_cast<int>(cell))
        std::reverse(face_stream_.end() - std::ssize(nodes), face_stream_.end());
      nodes_.insert(nodes_.end(), nodes.begin(), nodes.end());
    }
    std::sort(nodes_.begin() + first_node, nodes_.end());
    nodes_.erase(std::unique(nodes_.begin() + first_node, nodes_.end()), nodes_.end());
    ends_.push_back(std::ssize(nodes_));
    types_.push_back(polyhedron_type);
    face_ends_.push_back(std::ssize(face_stream_));
  }
}

void VtkCells::write(std::filesystem::path const& path, std::span<Vec3d const> points,
                     std::vector<VtkArray> const& on_points, std::vector<VtkArray> const& on_cells,
                     std::vector<VtkArray> const& constants) const {
  std::vector<VtkArray> cell_arrays{{"connectivity", nodes_}, {"offsets", ends_}, {"types", types_}};
  if (!face_ends_.empty()) {
    cell_arrays.emplace_back("faces", face_stream_);
    cell_arrays.emplace_back("faceoffsets", face_ends_);
  }
  VtkFile file("UnstructuredGrid", "");
  file.add_arrays("FieldData", constants);
  file.add_markup("<Piece" + format_attribute("NumberOfPoints", std::to_string(points.size())) +
                  format_attribute("NumberOfCells", std::to_string(types_.size())) + '>');
  file.add_arrays("Points", {VtkArray("Points", points)});
  file.add_arrays("Cells", cell_arrays);
  file.add_arrays("PointData", on_points);
  file.add_arrays("CellData", on_cells);
  file.add_markup("</Piece>");
  file.write(path);
}

}  // namespace geokos::io::impl
