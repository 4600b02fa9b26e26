#pragma once

#include <map>
#include <unordered_map>

#include <geokos/io/mesh.hpp>

namespace geokos::io::impl {

/// A piece, block or zone of a file that VTK reads.
struct MeshPart {
  /// Without nodes, it has those of the previous part. `polyhedra` has each face once per cell, in
  /// cell order and without `neighbor`, and omits the cells that have nodes.
  Mesh mesh;
  std::string group_name;                   ///< if not empty, all elements join the group of this name
  int group_tag = 0;                        ///< the tag of that group, unless it is 0 or in use
  std::vector<std::string> constant_names;  ///< of VTK's field data arrays
  bool has_unused_nodes = false;            ///< because ghost cells or higher-order nodes were dropped
};

/// Joins parts into one mesh. A node is merged with one of an earlier part that has the same coordinates.
class MeshAssembler {
 public:
  explicit MeshAssembler(std::string file_name) : file_name_(std::move(file_name)) {}

  bool has_nodes() const { return !mesh_.nodes.empty(); }

  void add_part(MeshPart part);

  Mesh finish() &&;

 private:
  struct PointHash {
    std::size_t operator()(Vec3d point) const;
  };

  void merge_nodes(Mesh& part);
  void append_elements(Mesh& part);
  void add_to_group(MeshPart& part);
  MeshField& find_or_add_field(std::vector<MeshField>& fields, MeshField const& model,
                               std::size_t item_count) const;
  PhysicalGroup& get_group(int dimension, int tag);
  void parse_group_names(std::vector<std::string> const& constant_names);
  void extract_groups(int dimension);

  std::string file_name_;
  Mesh mesh_;
  std::unordered_map<Vec3d, int, PointHash> node_indices_;
  std::size_t indexed_node_count_ = 0;
  std::vector<int> merged_indices_;  ///< of each node of the last part; empty for the first part
  std::map<std::pair<int, int>, PhysicalGroup> groups_;
  std::map<std::pair<int, std::string>, int> tags_by_name_;
  bool has_unused_nodes_ = false;
};

}  // namespace geokos::io::impl
