#pragma once

#include <utility>

#include "mesh_assembler.hpp"

namespace geokos::io::impl {

/// Converts the cells of one VTK data set to elements.
class VtkPartBuilder {
 public:
  VtkPartBuilder(std::string file_name, ReadOptions const& options, std::int64_t node_count,
                 std::int64_t cell_count);

  /// Sets the nodes of the next cell or face, and rejects an index that is out of range.
  void set_nodes(auto const* indices, std::int64_t count) {
    nodes_.resize(count);
    for (std::int64_t k = 0; k < count; ++k) {
      if (indices[k] < 0 || indices[k] >= node_count_) throw_invalid_node(indices[k]);
      nodes_[k] = static_cast<int>(indices[k]);
    }
  }

  /// Adds a cell of a VTK type. Returns false for a polyhedron, whose faces must follow.
  bool add_cell(int type);

  void add_polyhedron_face();

  MeshPart part;
  std::int64_t cell_index = 0;                   ///< of the current cell in the data set
  std::array<std::vector<int>, 4> source_cells;  ///< of each element: its `cell_index`

 private:
  [[noreturn]] void throw_invalid_node(std::int64_t node) const;
  void check_node_count(int type, std::size_t min_count, std::size_t max_count) const;
  void add_element(int dimension, std::span<int const> nodes);
  void add_linear_cell(int type, int dimension, std::size_t node_count);
  void add_corners(int type, int dimension, std::size_t corner_count);
  void add_sequence(int type, int dimension);

  std::string file_name_;
  ReadOptions const& options_;
  std::int64_t node_count_;
  std::vector<int> nodes_;
};

/// Moves the ID of an Exodus block or set from VTK's field "ObjectId" to `group_tag`, and gives an unnamed
/// one the name block_ID or set_ID.
void apply_exodus_id(MeshPart& part);

}  // namespace geokos::io::impl
