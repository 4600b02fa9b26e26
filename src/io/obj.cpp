#include <array>
#include <map>

#include "readers.hpp"
#include "text_reader.hpp"
#include "triangulate.hpp"

namespace geokos::io::impl {
namespace {

/// Statements that do not affect the geometry of a surface. Points and lines have no area.
bool is_ignored(std::string_view keyword) {
  static constexpr std::array keywords{"vt",     "vn",       "vp",       "s",          "mg",       "usemtl",
                                       "mtllib", "usemap",   "maplib",   "l",          "p",        "lod",
                                       "bevel",  "c_interp", "d_interp", "shadow_obj", "trace_obj"};
  return std::ranges::any_of(keywords, [&](char const* known) { return matches(keyword, known); });
}

/// Reads the v of a corner v, v/vt, v//vn or v/vt/vn. Returns false at the end of the statement.
bool read_corner(TextReader& text, int& value) {
  if (text.accept_number(value)) return true;
  std::string_view const corner = text.read_word();
  if (corner.empty()) return false;
  std::size_t const length = read_leading_number(corner, value);
  if (length == 0 || (length != corner.size() && corner[length] != '/'))
    text.throw_unexpected("a vertex index", corner);
  return true;
}

/// Makes the v of a corner zero-based. A negative v is relative to the end.
int convert_vertex_index(TextReader const& text, int value, std::size_t vertex_count) {
  if (value == 0) text.throw_error("a face references vertex 0, but OBJ indices are one-based");
  if (value > 0) return value - 1;
  auto const index = static_cast<long long>(vertex_count) + value;
  if (index < 0) text.throw_error("a face references vertex ", value, ", but ", vertex_count, " precede it");
  return static_cast<int>(index);
}

/// Tracks the current object and groups. A name gets the next tag, from 1, when it gets its first face.
class ObjGroups {
 public:
  void parse_object(TextReader& text) {
    object_name_ = text.get_rest();
    names_.clear();
    tags_.clear();
    if (!object_name_.empty()) names_.push_back(object_name_);
  }

  void parse_groups(TextReader& text) {
    names_.clear();
    tags_.clear();
    for (auto name = text.read_word(); !name.empty(); name = text.read_word()) names_.push_back(name);
    if (!object_name_.empty()) names_.push_back(object_name_);
  }

  void add_face(Mesh& mesh, std::span<int const> corners) {
    for (std::size_t i = tags_.size(); i < names_.size(); ++i) {
      auto const [entry, is_new] =
          tags_by_name_.try_emplace(names_[i], static_cast<int>(mesh.groups.size()) + 1);
      if (is_new) mesh.groups.push_back({2, entry->second, std::string(names_[i]), {}});
      tags_.push_back(entry->second);
    }
    int const face = static_cast<int>(mesh.elements[2].size());
    mesh.elements[2].append(corners, tags_.empty() ? 0 : tags_[0]);
    for (int const tag : tags_) {
      std::vector<int>& members = mesh.groups[tag - 1].elements;
      if (members.empty() || members.back() != face) members.push_back(face);
    }
  }

 private:
  std::string_view object_name_;
  std::vector<std::string_view> names_;
  std::vector<int> tags_;  ///< of `names_`, once they have a face
  std::map<std::string_view, int> tags_by_name_;
};

/// Returns the vertices. Calls `add_face(corners)` for each face, and passes `o` and `g` statements to
/// `groups`.
std::vector<Vec3d> parse_obj_statements(std::string const& name, std::string_view bytes, ObjGroups& groups,
                                        auto add_face) {
  TextReader text(name, bytes);
  std::vector<Vec3d> vertices;
  std::vector<int> corners;
  int max_index = -1;
  std::size_t max_index_line = 0;
  while (text.read_line()) {
    auto const keyword = text.read_word();
    if (matches(keyword, "v")) {
      reserve_more(vertices, 1);
      vertices.push_back(text.read_vertex());
    } else if (matches(keyword, "f")) {
      corners.clear();
      for (int value = 0; read_corner(text, value);) {
        corners.push_back(convert_vertex_index(text, value, vertices.size()));
        if (corners.back() > max_index) max_index_line = text.line_number();
        max_index = std::max(max_index, corners.back());
      }
      if (corners.size() < 3) text.throw_error("a face needs at least 3 corners, but has ", corners.size());
      add_face(corners);
    } else if (matches(keyword, "g")) {
      groups.parse_groups(text);
    } else if (matches(keyword, "o")) {
      groups.parse_object(text);
      while (text.get_rest().ends_with('\\') && text.read_line()) {
      }
    } else if (is_ignored(keyword)) {
      while (text.get_rest().ends_with('\\') && text.read_line()) {
      }
    } else {
      text.throw_error(quote_text(keyword), " is not a statement of a polygonal OBJ file");
    }
  }
  if (max_index >= std::ssize(vertices))
    text.throw_error_at(max_index_line, "a face references vertex ", max_index + 1, " of ", vertices.size());
  return vertices;
}

}  // namespace

TriangleMesh parse_obj(std::string const& name, std::string_view bytes) {
  ObjGroups groups;
  Triangulator faces;
  auto vertices =
      parse_obj_statements(name, bytes, groups, [&](std::span<int const> corners) { faces.add(corners); });
  return std::move(faces).finish(std::move(vertices));
}

Mesh parse_obj_mesh(std::string const& name, std::string_view bytes) {
  ObjGroups groups;
  Mesh mesh;
  mesh.nodes = parse_obj_statements(name, bytes, groups,
                                    [&](std::span<int const> corners) { groups.add_face(mesh, corners); });
  return mesh;
}

}  // namespace geokos::io::impl
