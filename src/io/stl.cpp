#include <map>

#include "readers.hpp"
#include "record_reader.hpp"
#include "triangulate.hpp"

namespace geokos::io::impl {
namespace {

constexpr std::size_t header_size = 84, record_size = 50;

struct Solid {
  std::string_view name;
  std::size_t triangle_count = 0;
};

struct StlFile {
  TriangleMesh surface;
  std::vector<Solid> solids;
  bool is_binary = false;
};

template <class T>
T read_value(std::string_view bytes, std::size_t offset) {
  return decode<T>(bytes.data() + offset, std::endian::little);
}

/// The records of each solid. Gmsh concatenates several binary solids, and some writers pad the file by less
/// than a record.
std::vector<std::string_view> find_solids(std::string const& name, std::string_view bytes) {
  if (bytes.size() < header_size)
    throw_error(Errc::file_format, name, ": ends at byte ", bytes.size(), ", in the binary STL header");
  // A writer that streams its output may leave the count at 0.
  if (read_value<std::uint32_t>(bytes, header_size - 4) == 0 &&
      (bytes.size() - header_size) % record_size == 0)
    return {bytes.substr(header_size)};
  std::vector<std::string_view> solids;
  for (auto rest = bytes; rest.size() >= record_size;
       rest.remove_prefix(header_size + solids.back().size())) {
    std::size_t const count =
        rest.size() < header_size ? 0 : read_value<std::uint32_t>(rest, header_size - 4);
    // Undeclared trailing records may look like an empty solid.
    if (rest.size() < header_size + count * record_size || (count == 0 && !solids.empty())) {
      throw_error(Errc::file_format, name, ": as binary STL, its header declares ",
                  read_value<std::uint32_t>(bytes, header_size - 4), " triangles, but its ", bytes.size(),
                  " bytes hold ", (bytes.size() - header_size) / record_size,
                  "; it is truncated, corrupt, or text that must be saved as UTF-8");
    }
    solids.push_back(rest.substr(header_size, count * record_size));
  }
  return solids;
}

StlFile parse_binary(std::string const& name, std::string_view bytes) {
  auto const solids = find_solids(name, bytes);
  std::size_t const max_count = bytes.size() / record_size;
  if (max_count > INT32_MAX / 3)
    throw_error(Errc::too_large, name, ": ", max_count, " triangles are too many");

  StlFile file;
  file.is_binary = true;
  TriangleMesh& mesh = file.surface;
  reserve_more(mesh.vertices, 3 * max_count);
  reserve_more(mesh.triangles, max_count);
  file.solids.reserve(solids.size());
  for (std::string_view const records : solids) {
    file.solids.push_back({{}, records.size() / record_size});
    for (std::size_t start = 0; start < records.size(); start += record_size) {
      auto const first = static_cast<int>(mesh.vertices.size());
      for (std::size_t offset = start + 12; offset < start + 48; offset += 12) {  // Skips the normal.
        Vec3d const vertex{read_value<float>(records, offset), read_value<float>(records, offset + 4),
                           read_value<float>(records, offset + 8)};
        if (!is_finite(vertex))
          throw_error(Errc::file_format, name, ": the vertex at byte ",
                      records.data() + offset - bytes.data(), " is not finite");
        mesh.vertices.push_back(vertex);
      }
      mesh.triangles.push_back({first, first + 1, first + 2});
    }
  }
  return file;
}

/// Parses a text STL, in which newlines are significant only after a solid's name.
class TextParser {
 public:
  TextParser(std::string const& name, std::string_view bytes) : text_(name, bytes) {}

  StlFile parse() && {
    while (text_.read_line()) {
      constexpr std::string_view keyword = "solid";
      if (auto const first = text_.read_word(); !matches(first.substr(0, keyword.size()), keyword))
        text_.throw_unexpected("\"solid\"", first);
      solids_.push_back({trim(trim(text_.get_line()).substr(keyword.size()))});
      text_.skip_line();
      parse_facets();
    }
    return {std::move(faces_).finish(std::move(vertices_)), std::move(solids_)};
  }

 private:
  std::string_view read_word() {
    if (text_.get_rest().empty() && !text_.read_line())
      text_.throw_error("the file is truncated before \"endsolid\"");
    return text_.read_word();
  }

  /// Whether the keyword that starts with `word` is `first` followed by `second`, as one word or two.
  bool read_compound(std::string_view word, std::string_view first, std::string_view second) {
    if (!matches(word.substr(0, first.size()), first)) return false;
    std::string_view const rest = word.size() > first.size() ? word.substr(first.size()) : read_word();
    // The name of a solid may follow without a space.
    return matches(rest.substr(0, second == "solid" ? second.size() : rest.size()), second);
  }

  void parse_facets() {
    auto keyword = read_word();
    for (; matches(keyword, "facet"); keyword = read_word()) parse_facet();
    if (!read_compound(keyword, "end", "solid")) text_.throw_unexpected(R"("facet" or "endsolid")", keyword);
  }

  void parse_facet() {
    // The vertex order defines the orientation. The normal is ignored, and may even be NaN.
    auto keyword = read_word();
    for (int skipped = 0; skipped < 4 && !matches(keyword.substr(0, 5), "outer"); ++skipped)
      keyword = read_word();
    if (!read_compound(keyword, "outer", "loop")) text_.throw_unexpected("\"outer loop\"", keyword);
    corners_.clear();
    while (matches(keyword = read_word(), "vertex")) {
      corners_.push_back(static_cast<int>(vertices_.size()));
      vertices_.push_back(text_.read_vertex());
    }
    if (corners_.size() < 3 || !read_compound(keyword, "end", "loop"))
      text_.throw_unexpected(corners_.size() < 3 ? "\"vertex\"" : "\"endloop\"", keyword);
    keyword = read_word();
    if (!read_compound(keyword, "end", "facet")) text_.throw_unexpected("\"endfacet\"", keyword);
    solids_.back().triangle_count += corners_.size() - 2;
    faces_.add(corners_);
  }

  TextReader text_;
  std::vector<Vec3d> vertices_;
  Triangulator faces_;
  std::vector<int> corners_;
  std::vector<Solid> solids_;
};

StlFile parse_solids(std::string const& name, std::string_view bytes) {
  // A binary header may also start with "solid". Text has no zero byte, whereas a binary triangle count has
  // one unless it exceeds 2^24, and then the file size identifies the format.
  bool const is_binary =
      bytes.substr(0, header_size).find('\0') != std::string_view::npos ||
      (bytes.size() >= header_size &&
       bytes.size() == header_size + record_size * read_value<std::uint32_t>(bytes, header_size - 4));
  return is_binary ? parse_binary(name, bytes) : TextParser(name, bytes).parse();
}

}  // namespace

TriangleMesh parse_stl(std::string const& name, std::string_view bytes) {
  return parse_solids(name, bytes).surface;
}

Mesh parse_stl_mesh(std::string const& name, std::string_view bytes) {
  StlFile file = parse_solids(name, bytes);
  Mesh mesh;
  mesh.nodes = std::move(file.surface.vertices);
  ElementList& faces = mesh.elements[2];
  reserve_more(faces.nodes, 3 * file.surface.triangles.size());
  reserve_more(faces.offsets, file.surface.triangles.size());
  reserve_more(faces.tags, file.surface.triangles.size());
  std::map<std::string_view, int> tags_by_name;
  for (Solid const& solid : file.solids) {
    if (solid.triangle_count == 0) continue;
    int const next_tag = static_cast<int>(mesh.groups.size()) + 1;
    int tag = file.is_binary && file.solids.size() > 1 ? next_tag : 0;
    if (!solid.name.empty()) tag = tags_by_name.try_emplace(solid.name, next_tag).first->second;
    if (tag == next_tag) mesh.groups.push_back({2, tag, std::string(solid.name), {}});
    for (std::size_t i = 0; i < solid.triangle_count; ++i) {
      if (tag != 0) mesh.groups[tag - 1].elements.push_back(static_cast<int>(faces.size()));
      auto const [a, b, c] = file.surface.triangles[faces.size()];
      faces.append(std::array{a, b, c}, tag);
    }
  }
  return mesh;
}

}  // namespace geokos::io::impl
