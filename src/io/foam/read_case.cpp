#include <set>

#ifdef GEOKOS_HAS_ZLIB
#include <zlib.h>
#endif

#include "../file.hpp"
#include "../reserve.hpp"
#include "../text_reader.hpp"
#include "foam_case.hpp"
#include "poly_mesh.hpp"

namespace geokos::io::impl::foam {
namespace {

namespace fs = std::filesystem;

std::string read_gzip_file(std::string const& name) {
#ifdef GEOKOS_HAS_ZLIB
  std::unique_ptr<gzFile_s, int (*)(gzFile)> const file(gzopen(name.c_str(), "rb"), gzclose);
  if (!file)
    throw_error(Errc::file_access, name, ": cannot be read: ", std::generic_category().message(errno));
  constexpr unsigned chunk_size = 1U << 18;
  gzbuffer(file.get(), chunk_size / 4);
  std::string bytes;
  reserve_more(bytes, 4 * fs::file_size(name));
  for (int count = 1; count > 0;) {
    std::size_t const size = bytes.size();
    reserve_more(bytes, chunk_size);
    bytes.resize(size + chunk_size);
    count = gzread(file.get(), bytes.data() + size, chunk_size);
    bytes.resize(size + static_cast<std::size_t>(std::max(count, 0)));
  }
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status != Z_OK)
    throw_invalid(name, "the gzip data is ", status == Z_BUF_ERROR ? "truncated" : "corrupt");
  return bytes;
#else
  throw_invalid(name, "geokos was built without zlib; install it and build again, or decompress the file");
#endif
}

bool has_file(fs::path const& path) {
  return fs::is_regular_file(path) || fs::is_regular_file(path.string() + ".gz");
}

std::optional<Parser> open_file(std::string const& name) {
  if (fs::is_regular_file(name)) return Parser(name, read_file(name));
  if (has_file(name)) return Parser(name + ".gz", read_gzip_file(name + ".gz"));
  return std::nullopt;
}

/// A directory with `constant` and time directories: a case, or one of its processor directories.
class CaseDirectory {
 public:
  explicit CaseDirectory(fs::path path) : path_(std::move(path)) {
    for (auto const& entry : fs::directory_iterator(path_)) {
      std::string const name = entry.path().filename().string();
      double time = 0;
      if (entry.is_directory() && from_text(name, time) && geokos::impl::is_finite(time)) times_[time] = name;
    }
  }

  double get_latest_time() const { return times_.empty() ? -HUGE_VAL : times_.begin()->first; }

  /// The relative path of the newest polyMesh file `name`. A moving mesh has newer points than faces.
  std::string find_mesh_file(std::string const& name) const {
    std::string const marker = name == "points" || name == "boundary" ? name : "faces";
    for (auto const& [time, directory] : times_) {
      if (has_file(path_ / directory / "polyMesh" / marker))
        return (fs::path(directory) / "polyMesh" / name).string();
    }
    return "constant/polyMesh/" + name;
  }

  bool has_mesh_file(std::string const& name) const { return has_file(path_ / find_mesh_file(name)); }

  /// The relative paths of the files of the latest time, but for backups.
  std::set<std::string> list_latest_files() const {
    std::set<std::string> paths;
    if (times_.empty()) return paths;
    for (auto const& entry : fs::directory_iterator(path_ / times_.begin()->second)) {
      fs::path const file = entry.path().extension() == ".gz" ? entry.path().stem() : entry.path().filename();
      std::string const name = file.string();
      bool is_backup = name.starts_with('.') || name.starts_with('#') || name.ends_with('~');
      for (char const* const extension : {".bak", ".old", ".orig", ".save", ".template"})
        is_backup = is_backup || has_extension(file, extension);
      if (entry.is_regular_file() && !is_backup) paths.insert(times_.begin()->second + '/' + name);
    }
    return paths;
  }

 private:
  fs::path path_;
  std::map<double, std::string, std::greater<>> times_;
};

/// Reads the mesh and the fields that `open` gives for the relative paths of `layout`.
PolyMesh read_domain(std::string const& name, CaseDirectory const& layout, FileOpener const& open,
                     ReadOptions const& options) {
  PolyMesh mesh =
      parse_poly_mesh(name, [&](std::string const& file) { return open(layout.find_mesh_file(file)); });
  for (std::string const& path : layout.list_latest_files()) {
    std::string const field_name = fs::path(path).filename().string();
    if (options.field_filter && !options.field_filter(field_name)) continue;
    auto file = open(path);
    if (file && file->get_header().class_name.empty() && file->is_at_end())
      throw_invalid(file->get_name(), "the file is empty; expected a field");
    if (file && is_field(*file)) parse_field(*std::move(file), field_name, open_file, mesh);
  }
  return mesh;
}

/// The processor directories of a case: processor0, processor1 and so on, or one collated processorsN.
class Decomposition {
 public:
  explicit Decomposition(fs::path const& root) : root_(root) {
    while (fs::is_directory(get_directory(count_))) ++count_;
    if (count_ > 0) return;
    for (auto const& entry : fs::directory_iterator(root)) {
      std::string const name = entry.path().filename().string();
      int count = 0;
      if (!name.starts_with("processors") || !from_text(name.substr(10), count)) continue;
      if (!collated_name_.empty())
        throw_invalid(root.string(), "has both ", collated_name_, " and ", name,
                      "; expected one decomposition");
      collated_name_ = name;
      count_ = count;
    }
  }

  bool is_empty() const { return count_ <= 0; }

  fs::path get_directory(int rank) const {
    return root_ / (collated_name_.empty() ? "processor" + std::to_string(rank) : collated_name_);
  }

  PolyMesh read_mesh(CaseDirectory const& layout, ReadOptions const& options) {
    bool const has_addressing = layout.has_mesh_file("faceProcAddressing");
    std::vector<Subdomain> subdomains;
    for (int rank = 0; rank < count_; ++rank) {
      std::string const name = get_directory(rank).string();
      FileOpener const open = [&](std::string const& path) { return open_part(rank, path); };
      Subdomain subdomain{read_domain(name, layout, open, options)};
      auto const read_addressing = [&](std::string const& file_name, std::vector<int>& addressing) {
        auto file = open(layout.find_mesh_file(file_name));
        if (!file) throw_invalid(name, "the polyMesh has no file \"", file_name, '"');
        file->read_labels(addressing, 1);
        file->expect_end();
      };
      if (has_addressing) {
        read_addressing("pointProcAddressing", subdomain.point_addressing);
        read_addressing("faceProcAddressing", subdomain.face_addressing);
        read_addressing("cellProcAddressing", subdomain.cell_addressing);
      }
      subdomains.push_back(std::move(subdomain));
    }
    if (!has_addressing) derive_addressing(root_.string(), subdomains);
    return merge_subdomains(root_.string(), subdomains);
  }

 private:
  std::optional<Parser> open_part(int rank, std::string const& path) {
    std::string const name = (get_directory(rank) / path).string();
    if (collated_name_.empty()) return open_file(name);
    if (!blocks_.contains(path)) {
      auto file = open_file(name);
      if (!file || file->get_header().class_name != "decomposedBlockData") return file;
      blocks_[path] = file->read_blocks();
    }
    std::vector<Parser>& blocks = blocks_[path];
    if (std::ssize(blocks) != count_)
      throw_invalid(name, "has ", blocks.size(), " blocks; expected ", count_);
    return std::move(blocks[rank]);
  }

  fs::path root_;
  int count_ = 0;
  std::string collated_name_;
  std::map<std::string, std::vector<Parser>> blocks_;  ///< of each collated file; each block is read once
};

[[noreturn]] void throw_missing_mesh(fs::path const& root) {
  if (fs::is_directory(root / "constant")) {
    for (auto const& entry : fs::directory_iterator(root / "constant")) {
      if (has_file(entry.path() / "polyMesh/faces"))
        throw_invalid(root.string(), "the case has regions; name one, such as ",
                      (entry.path() / "polyMesh").string());
    }
  }
  throw_invalid(root.string(),
                "is a directory without constant/polyMesh/faces or processor0; expected a mesh file, "
                "or an OpenFOAM case that has a mesh");
}

PolyMesh read_poly_mesh(fs::path const& root, ReadOptions const& options) {
  auto const open = [&](std::string const& path) { return open_file((root / path).string()); };
  if (has_file(root / "faces")) return parse_poly_mesh(root.string(), open);

  CaseDirectory const serial(root);
  bool const has_serial_mesh = serial.has_mesh_file("faces");
  if (Decomposition decomposition(root); !decomposition.is_empty()) {
    CaseDirectory const parallel(decomposition.get_directory(0));
    // Meshing in parallel removes the addressing, and leaves the background mesh in the case directory.
    bool const is_remeshed = parallel.has_mesh_file("faces") && !parallel.has_mesh_file("faceProcAddressing");
    if (!has_serial_mesh || parallel.get_latest_time() > serial.get_latest_time() ||
        (is_remeshed && serial.get_latest_time() <= std::max(parallel.get_latest_time(), 0.0)))
      return decomposition.read_mesh(parallel, options);
  }
  if (!has_serial_mesh) throw_missing_mesh(root);
  return read_domain(root.string(), serial, open, options);
}

}  // namespace

Mesh read_case(fs::path const& path, ReadOptions const& options) try {
  fs::path const root = get_case_directory(path);
  return convert_to_mesh(root.string(), read_poly_mesh(root, options));
} catch (fs::filesystem_error const& error) {
  throw_error(Errc::file_access, error.path1().string(), ": cannot be read: ", error.code().message());
} catch (std::bad_alloc const&) {
  throw_error(Errc::out_of_memory, path.string(), ": there is not enough memory to read it");
}

}  // namespace geokos::io::impl::foam
