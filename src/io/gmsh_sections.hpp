#pragma once

#include "gmsh_reader.hpp"
#include "mesh_builder.hpp"

// The optional sections of a Gmsh file. They may reference nodes and elements that the file lacks, as those
// of one partition do. Such entries are skipped.

namespace geokos::io::impl {

void parse_periodic_links(GmshReader& file, MeshBuilder& mesh);

/// Marks the elements that belong to a partition in another file.
void parse_ghost_elements(GmshReader& file, MeshBuilder& mesh);

/// Parses $NodeData or $ElementData sections, and keeps the last time step of each field.
class GmshFieldParser {
 public:
  enum class Location { nodes, elements };

  explicit GmshFieldParser(Location location) : location_(location) {}

  void parse_section(GmshReader& file, MeshBuilder& mesh);

 private:
  struct Header {
    std::string name;
    double time = 0;
    int step = 0;
    int component_count = 0;
    std::size_t entry_count = 0;
    int partition = 0;
  };

  /// The sections of one field so far.
  struct FieldState {
    Header last_header;
    std::array<int, 4> indices{-1, -1, -1, -1};  ///< into the fields of each dimension
  };

  static Header parse_header(GmshReader& file);
  std::vector<MeshField>& get_fields(Mesh& mesh, int dimension) const;
  FieldState& begin_section(Header header, Mesh& mesh);

  Location location_;
  std::map<std::string, FieldState> states_;
};

}  // namespace geokos::io::impl
