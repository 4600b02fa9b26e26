#include <ostream>
#include <set>

#include "../file.hpp"
#include "../text_reader.hpp"
#include "foam_case.hpp"
#include "poly_mesh.hpp"

namespace geokos::io::impl::foam {
namespace {

namespace fs = std::filesystem;

/// Turns names into distinct OpenFOAM words that are also valid file names.
class WordSet {
 public:
  std::string add(std::string name) {
    for (char& c : name) {
      bool const is_letter = to_lower(c) >= 'a' && to_lower(c) <= 'z';
      if (!is_letter && (c < '0' || c > '9') && c != '.' && c != '-' && c != ':') c = '_';
    }
    if (name.empty() || name[0] < 'A') name.insert(0, "_");
    std::string word = name;
    for (int suffix = 2; !words_.insert(word).second; ++suffix) word = name + '_' + std::to_string(suffix);
    return word;
  }

 private:
  std::set<std::string> words_;
};

template <class T>
void write_list(std::ostream& stream, std::vector<T> const& values, std::size_t count,
                std::size_t width = 1) {
  stream << std::to_string(count) << '\n';
  if (count == 0) return;
  stream << '(';
  stream.write(reinterpret_cast<char const*>(values.data()),
               static_cast<std::streamsize>(count * width * sizeof(T)));
  stream << ")\n";
}

/// Creates the files of a case. Unless it is committed, it removes all that it created.
class CaseWriter {
 public:
  explicit CaseWriter(fs::path root) : root_(std::move(root)) {}
  CaseWriter(CaseWriter const&) = delete;
  CaseWriter& operator=(CaseWriter const&) = delete;

  ~CaseWriter() {
    std::error_code ignored;
    for (; !created_.empty(); created_.pop_back()) fs::remove(created_.back(), ignored);
  }

  void commit() { created_.clear(); }

  bool exists(fs::path const& path) const {
    return fs::exists(root_ / path) || fs::exists((root_ / path) += ".gz");
  }

  /// Writes a file with a header, unless `class_name` is empty.
  void write(fs::path const& path, std::string const& class_name,
             std::function<void(std::ostream&)> const& write_body) {
    if (exists(path))
      throw_error(Errc::file_access, (root_ / path).string(), ": exists; choose another case directory");
    fs::path directory = root_;
    create_directory(directory);
    for (fs::path const& part : path.parent_path()) create_directory(directory /= part);
    bool const is_text = class_name == "dictionary" || class_name == "polyBoundaryMesh";
    write_file(root_ / path, [&](std::ostream& stream) {
      if (class_name.empty()) return;
      stream << "FoamFile\n{\n    version 2.0;\n    format " << (is_text ? "ascii" : "binary")
             << ";\n    arch \"" << (std::endian::native == std::endian::little ? "LSB" : "MSB")
             << ";label=32;scalar=64\";\n    class " << class_name << ";\n    object "
             << path.filename().string() << ";\n}\n\n";
      write_body(stream);
    });
    created_.push_back(root_ / path);
  }

 private:
  void create_directory(fs::path const& path) {
    if (fs::create_directory(path)) created_.push_back(path);
  }

  fs::path root_;
  std::vector<fs::path> created_;
};

void write_boundary(std::ostream& stream, std::vector<Patch> const& patches) {
  stream << std::to_string(patches.size()) << "\n(\n";
  for (Patch const& patch : patches) {
    Entries entries = patch.entries;
    entries.try_emplace("type", "patch");
    entries["nFaces"] = std::to_string(patch.count);
    entries["startFace"] = std::to_string(patch.start);
    stream << "    " << patch.name << "\n    {\n";
    for (auto const& [keyword, value] : entries)
      stream << "        " << keyword << ' ' << value << (value.starts_with('{') ? "\n" : ";\n");
    stream << "    }\n";
  }
  stream << ")\n";
}

void write_poly_mesh(CaseWriter& writer, PolyMesh const& mesh) {
  fs::path const directory = "constant/polyMesh";
  writer.write(directory / "points", "vectorField",
               [&](std::ostream& stream) { write_list(stream, mesh.points, mesh.points.size()); });
  writer.write(directory / "owner", "labelList",
               [&](std::ostream& stream) { write_list(stream, mesh.owner, mesh.owner.size()); });
  writer.write(directory / "neighbour", "labelList",
               [&](std::ostream& stream) { write_list(stream, mesh.neighbor, mesh.count_internal_faces()); });
  writer.write(directory / "boundary", "polyBoundaryMesh",
               [&](std::ostream& stream) { write_boundary(stream, mesh.patches); });
  if (!mesh.zones.empty()) {
    writer.write(directory / "cellZones", "regIOobject", [&](std::ostream& stream) {
      WordSet names;
      stream << std::to_string(mesh.zones.size()) << "\n(\n";
      for (CellZone const& zone : mesh.zones) {
        stream << names.add(zone.name) << "\n{\ntype cellZone;\ncellLabels List<label> ";
        write_list(stream, zone.cells, zone.cells.size());
        stream << ";\n}\n";
      }
      stream << ")\n";
    });
  }
  // Last, so that an interrupted case has no mesh.
  writer.write(directory / "faces", "faceCompactList", [&](std::ostream& stream) {
    std::vector<int> const offsets(mesh.faces.offsets.begin(), mesh.faces.offsets.end());
    write_list(stream, offsets, offsets.size());
    write_list(stream, mesh.faces.nodes, mesh.faces.nodes.size());
  });
}

/// A field must have the type of a constraint patch.
bool is_constraint(std::string const& type) {
  return type == "empty" || type == "wedge" || type == "overset" || type.starts_with("symmetry") ||
         type.starts_with("cyclic") || type.starts_with("processor") || type.starts_with("nonConformal");
}

/// `prefix` is "vol" or "point". A field that matches no OpenFOAM type becomes one scalar field per
/// component.
void write_fields(CaseWriter& writer, WordSet& names, std::vector<Patch> const& patches,
                  std::string const& prefix, std::vector<MeshField> const& fields) {
  auto const write_field = [&](std::string const& name, FieldType const& type,
                               std::vector<double> const& values) {
    auto const width = static_cast<std::size_t>(std::max(type.tuple_size, 1));
    writer.write(
        "0/" + names.add(name), prefix + std::string(type.type) + "Field", [&](std::ostream& stream) {
          stream << "dimensions [0 0 0 0 0 0 0];\n\ninternalField nonuniform " << type.list_type << ' ';
          write_list(stream, values, values.size() / width, width);
          stream << ";\n\nboundaryField\n{\n";
          for (Patch const& patch : patches) {
            std::string const patch_type = patch.get_entry("type");
            stream << "    " << patch.name << " { type "
                   << (is_constraint(patch_type) ? patch_type : "zeroGradient") << "; }\n";
          }
          stream << "}\n";
        });
  };
  for (MeshField const& field : fields) {
    auto const width = static_cast<std::size_t>(field.component_count);
    auto const* const type =
        std::ranges::find(field_types, width == 1 ? 0 : field.component_count, &FieldType::tuple_size);
    std::vector<double> values = field.values;
    if (type != std::end(field_types)) {
      for (std::size_t i = 0; width == 6 && i < values.size(); ++i)
        values[i - i % 6 + symmetric_tensor_order[i % 6]] = field.values[i];
      write_field(field.name, *type, values);
      continue;
    }
    values.resize(field.size());
    for (std::size_t component = 0; component < width; ++component) {
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = field.values[i * width + component];
      write_field(field.name + '_' + std::to_string(component), field_types[0], values);
    }
  }
}

/// The minimal settings that OpenFOAM's utilities need.
void write_system(CaseWriter& writer) {
  for (auto const& [path, text] :
       {std::pair("system/controlDict",
                  "startFrom latestTime;\nstartTime 0;\nstopAt endTime;\nendTime 1;\ndeltaT 1;\n"
                  "writeControl timeStep;\nwriteInterval 1;\nwriteFormat binary;\n"),
        std::pair("system/fvSchemes",
                  "ddtSchemes {}\ngradSchemes {}\ndivSchemes {}\nlaplacianSchemes {}\n"
                  "interpolationSchemes {}\nsnGradSchemes {}\n"),
        std::pair("system/fvSolution", "")}) {
    if (!writer.exists(path)) writer.write(path, "dictionary", [&](std::ostream& stream) { stream << text; });
  }
}

}  // namespace

void check_case_output(fs::path const& path) {
  fs::path const root = get_case_directory(path);
  std::error_code error;
  check_writable(fs::is_directory(root, error) ? root / "constant.new" : root);
  if (fs::is_regular_file(root, error))
    throw_error(Errc::file_access, root.string(), ": is a file; expected a directory");
  for (char const* const part : {"constant/polyMesh", "processor0"}) {
    if (fs::exists(root / part, error))
      throw_error(Errc::file_access, path.string(), ": the case already has ", part,
                  "; remove it, or choose another directory");
  }
}

void write_case(fs::path const& path, Mesh const& mesh) try {
  check_case_output(path);
  PolyMesh poly_mesh = convert_to_poly_mesh(path.string(), mesh);
  if (poly_mesh.faces.nodes.size() > INT32_MAX)
    throw_error(Errc::too_large, path.string(), ": the faces have more points than 32-bit labels can count");
  WordSet patch_names;
  for (Patch& patch : poly_mesh.patches) patch.name = patch_names.add(patch.name);

  CaseWriter writer(get_case_directory(path));
  if (!fs::exists(path)) writer.write(path.filename(), "", {});
  write_system(writer);
  WordSet field_names;
  write_fields(writer, field_names, poly_mesh.patches, "vol", poly_mesh.cell_fields);
  write_fields(writer, field_names, poly_mesh.patches, "point", poly_mesh.point_fields);
  write_poly_mesh(writer, poly_mesh);
  writer.commit();
} catch (fs::filesystem_error const& error) {
  throw_error(Errc::file_access, error.path1().string(), ": cannot be written: ", error.code().message());
}

}  // namespace geokos::io::impl::foam
