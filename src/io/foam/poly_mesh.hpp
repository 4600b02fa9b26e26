#pragma once

#include <functional>

#include <geokos/io/mesh.hpp>

#include "foam_parser.hpp"

// A case is read in three steps: parse each subdomain to a `PolyMesh`, merge those, and convert to a `Mesh`.

namespace geokos::io::impl::foam {

struct Patch {
  std::string name;
  int start = 0;  ///< the index of its first face
  int count = 0;
  Entries entries{};  ///< all but `nFaces` and `startFace`

  /// The value of `keyword`, or an empty string.
  std::string get_entry(std::string const& keyword) const {
    auto const found = entries.find(keyword);
    return found == entries.end() ? "" : found->second;
  }
};

struct CellZone {
  std::string name;
  std::vector<int> cells{};
};

/// A mesh in OpenFOAM's face order: the internal faces, and then those of each patch.
struct PolyMesh : Polyhedra {
  std::vector<Vec3d> points;
  int cell_count = 0;
  std::vector<Patch> patches;
  std::vector<CellZone> zones;
  std::vector<MeshField> cell_fields;
  std::vector<MeshField> point_fields;

  int count_internal_faces() const {
    return patches.empty() ? static_cast<int>(owner.size()) : patches[0].start;
  }
};

/// Opens a file by name, or returns nothing if it does not exist.
using FileOpener = std::function<std::optional<Parser>(std::string const&)>;

/// Parses and validates the files that `open` gives for "points", "faces" and so on. `name` is that of their
/// directory, for error messages.
PolyMesh parse_poly_mesh(std::string const& name, FileOpener const& open);

/// A class of field files, such as volVectorField for the `type` "Vector".
struct FieldType {
  std::string_view type;
  std::string_view list_type;
  int tuple_size;  ///< 0 for a scalar
};

inline constexpr FieldType field_types[] = {{"Scalar", "List<scalar>", 0},
                                            {"Vector", "List<vector>", 3},
                                            {"SymmTensor", "List<symmTensor>", 6},
                                            {"Tensor", "List<tensor>", 9},
                                            {"SphericalTensor", "List<sphericalTensor>", 1}};

/// For each component of a symmetric tensor in VTK's order, its index in OpenFOAM's: xx xy xz yy yz zz.
inline constexpr int symmetric_tensor_order[] = {0, 3, 5, 1, 4, 2};

/// Whether `file` has a cell field or a point field.
bool is_field(Parser const& file);

/// Adds the `internalField` of such a file to `mesh`. `open` takes the path of an `#include`.
void parse_field(Parser file, std::string const& field_name, FileOpener const& open, PolyMesh& mesh);

/// The part of a mesh that one processor directory has, with the global index of each item.
struct Subdomain : PolyMesh {
  std::vector<int> point_addressing{};
  std::vector<int> cell_addressing{};
  std::vector<int> face_addressing{};  ///< one-based, and negative if the face is reversed
};

/// Sets the addressing of subdomains that were meshed in parallel, from their processor patches.
void derive_addressing(std::string const& name, std::vector<Subdomain>& subdomains);

PolyMesh merge_subdomains(std::string const& name, std::vector<Subdomain> const& subdomains);

/// The result has standard cells if they can represent the mesh, and polyhedra otherwise.
Mesh convert_to_mesh(std::string const& name, PolyMesh poly_mesh);

PolyMesh convert_to_poly_mesh(std::string const& name, Mesh const& mesh);

/// Reverses a face, and keeps its first node, as OpenFOAM does.
inline void reverse_last_face(ElementList& faces) {
  std::reverse(faces.nodes.begin() + faces.offsets[faces.size() - 1] + 1, faces.nodes.end());
}

template <class... Args>
[[noreturn]] void throw_invalid(std::string const& name, Args const&... args) {
  geokos::impl::throw_error(Errc::file_format, name, ": ", args...);
}

}  // namespace geokos::io::impl::foam
