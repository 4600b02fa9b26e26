#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>

#include <geokos/io/triangle_mesh.hpp>

namespace geokos::io {

/// A field that a mesh file stores, with one tuple per node or element.
struct MeshField {
  std::string name;
  int component_count = 1;
  std::vector<double> values{};  ///< component c of item i at `i * component_count + c`; NaN if undefined
  bool is_integer = false;       ///< whether the file stores the values as integers

  std::size_t size() const { return values.size() / static_cast<std::size_t>(component_count); }
};

/// Elements of one dimension in CSR form, in file order. The node count determines an element's kind.
struct ElementList {
  std::vector<std::int64_t> offsets{0};  ///< element e has `nodes[offsets[e]]` up to `nodes[offsets[e + 1]]`
  std::vector<int> nodes;                ///< zero-based, in the node order of `Cell`
  std::vector<int> tags;                 ///< the first physical tag of each element, or 0
  /// MSH 2.2 duplicates an element for each additional group. This has the element's index per duplicate.
  std::vector<int> duplicates;
  std::vector<MeshField> fields{};  ///< with one tuple per element

  std::size_t size() const { return offsets.size() - 1; }

  std::span<int const> operator[](std::size_t element) const {
    return {nodes.data() + offsets[element], nodes.data() + offsets[element + 1]};
  }

  void append(std::span<int const> element_nodes, int tag = 0) {
    for (int const node : element_nodes) nodes.push_back(node);
    offsets.push_back(std::ssize(nodes));
    tags.push_back(tag);
  }

  /// The index of `element` if the file's duplicates are counted. -1 maps to -1.
  int place_in_file(int element) const {
    auto const end = std::lower_bound(duplicates.begin(), duplicates.end(), element);
    return element + static_cast<int>(end - duplicates.begin());
  }
};

/// A tagged set of elements, such as an inlet or a material.
struct PhysicalGroup {
  int dimension = 0, tag = 0;
  std::string name;           ///< empty if unnamed
  std::vector<int> elements;  ///< ascending indices into `Mesh::elements[dimension]`
  /// The entries of an OpenFOAM patch, such as "type" and "neighbourPatch", each with the text of its value.
  std::map<std::string, std::string> attributes{};
};

/// Volume cells of any shape, as a list of all faces. A face that two cells share appears once.
struct Polyhedra {
  ElementList faces;          ///< counterclockwise as seen from outside the owner; `tags` is not used
  std::vector<int> owner;     ///< of each face: a cell index
  std::vector<int> neighbor;  ///< of each face: the other cell, or -1 on the boundary
};

/// Two parts of a periodic boundary. In each pair, the first index is the image of the second.
struct PeriodicLink {
  int dimension = 0;                        ///< of the two parts
  std::vector<std::array<int, 2>> nodes{};  ///< node pairs, if the file lists them
  std::vector<std::array<int, 2>> faces{};  ///< pairs of indices into `Mesh::faces()`, if the file lists them
  /// The row-major 4 x 4 affine map from the second part to the first, if the file has it.
  std::optional<std::array<double, 16>> transform{};
};

/// A volume, surface or planar mesh as stored in a file.
struct Mesh {
  std::vector<Vec3d> nodes;
  /// By dimension: points; segments; polygons; tetrahedra, pyramids, wedges, hexahedra.
  std::array<ElementList, 4> elements;
  std::vector<PhysicalGroup> groups;  ///< sorted by dimension, then by tag
  std::vector<MeshField> node_fields{};
  /// Empty, unless some volume cell is a general polyhedron. Then it describes all volume cells, and each
  /// entry of `elements[3]` has its tag and field values, but no nodes.
  Polyhedra polyhedra{};
  std::vector<PeriodicLink> periodic_links{};

  bool has_polyhedra() const { return !polyhedra.owner.empty(); }

  /// The highest dimension that has elements, and at least 1.
  int dimension() const { return elements[3].size() > 0 ? 3 : elements[2].size() > 0 ? 2 : 1; }

  ElementList const& cells() const { return elements[dimension()]; }

  /// The elements one dimension below the cells: the faces, or in 2-D the edges, that the file lists.
  ElementList const& faces() const { return elements[dimension() - 1]; }
};

struct ReadOptions {
  bool linearize = false;  ///< keep the corner nodes of higher-order elements, instead of rejecting them
  /// If set, it takes the name of each field, and returns whether to keep that field.
  std::function<bool(std::string const&)> field_filter{};
};

/// Reads a mesh in the format that the extension selects. Any other file is read as Gmsh.
/// Throws `Error` with the file name and the line number or byte offset if parsing fails.
Mesh read_mesh(std::filesystem::path const& path, ReadOptions const& options = {});

/// Writes `mesh` with its fields and groups, in the format that the extension selects.
void write_mesh(std::filesystem::path const& path, Mesh const& mesh);

/// Throws the `Error` of `write_mesh` if the extension of `path` selects no format.
void check_mesh_extension(std::filesystem::path const& path);

/// Triangulates the polygons of `mesh`, and keeps all of its nodes.
TriangleMesh triangulate(Mesh const& mesh);

/// Triangulates one group of faces. Throws `Errc::invalid_argument` if none is named `group_name`.
TriangleMesh triangulate(Mesh const& mesh, std::string const& group_name);

/// Triangulates all faces, each with its first physical tag.
TaggedTriangleMesh triangulate_groups(Mesh const& mesh);

/// Triangulates the named groups of faces, in that order. A face in several of them appears once, with the
/// tag of the first. Throws `Errc::invalid_argument` for a name that no group of faces has.
TaggedTriangleMesh triangulate_groups(Mesh const& mesh, std::vector<std::string> const& group_names);

}  // namespace geokos::io
