#include "readers.hpp"
#include "record_reader.hpp"
#include "triangulate.hpp"

namespace geokos::io::impl {
namespace {

enum class Type { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };

struct TypeName {
  std::string_view sized, classic;
  std::size_t bytes;
};

constexpr std::array<TypeName, 10> type_names{{{"int8", "char", 1},
                                               {"uint8", "uchar", 1},
                                               {"int16", "short", 2},
                                               {"uint16", "ushort", 2},
                                               {"int32", "int", 4},
                                               {"uint32", "uint", 4},
                                               {"int64", "int64", 8},
                                               {"uint64", "uint64", 8},
                                               {"float32", "float", 4},
                                               {"float64", "double", 8}}};

std::size_t get_size(Type type) {
  return type_names[static_cast<std::size_t>(type)].bytes;
}

enum class Role { x, y, z, corners, none };

struct Property {
  Role role = Role::none;
  Type type{};
  std::optional<Type> length_type;  ///< for a list
};

struct Element {
  std::string name;
  std::uint64_t count = 0;
  std::vector<Property> properties;

  bool has_one(Role role) const { return std::ranges::count(properties, role, &Property::role) == 1; }
};

class PlyParser {
 public:
  PlyParser(std::string const& name, std::string_view bytes) : file_(name, bytes) {}

  TriangleMesh parse() && {
    parse_header();
    for (Element const& element : elements_) parse_records(element);
    // Some writers append a newline to a binary file.
    if (file_.byte_order ? file_.text.get_unread().find_first_not_of("\r\n") != std::string_view::npos
                         : file_.text.read_line())
      file_.throw_error("unexpected data after the records that the header declares");
    return std::move(faces_).finish(std::move(vertices_));
  }

 private:
  std::string_view read_keyword() {
    if (!file_.text.read_line()) file_.throw_error("the file is truncated before \"end_header\"");
    return file_.text.read_word();
  }

  void parse_header() {
    TextReader& text = file_.text;
    if (auto const first = read_keyword(); !matches(first, "ply")) text.throw_unexpected("\"ply\"", first);
    std::string format;
    for (auto keyword = read_keyword(); !matches(keyword, "end_header"); keyword = read_keyword()) {
      if (matches(keyword, "format")) {
        format = to_lower(text.read_word());
      } else if (matches(keyword, "element")) {
        elements_.push_back({to_lower(text.read_word()), text.read_number<std::uint64_t>("a count"), {}});
      } else if (matches(keyword, "property") && !elements_.empty()) {
        parse_property(elements_.back());
      } else if (double value = 0;
                 to_lower(keyword).find("property") != std::string::npos || from_text(keyword, value)) {
        // Any other line is a comment, since some exporters omit that keyword.
        text.throw_unexpected(R"("format", "element", its "property", "comment" or "end_header")", keyword);
      }
    }
    check_elements();
    if (format == "binary_little_endian" || format == "binary_big_endian") {
      file_.byte_order = format == "binary_big_endian" ? std::endian::big : std::endian::little;
    } else if (format != "ascii") {
      text.throw_error("the format is ", quote_text(format),
                       "; expected ascii or binary_{little,big}_endian");
    }
  }

  Type parse_type(std::string_view name) const {
    auto const found = std::ranges::find_if(
        type_names, [&](auto& type) { return matches(name, type.sized) || matches(name, type.classic); });
    if (found == type_names.end()) file_.text.throw_unexpected("a numeric type", name);
    return static_cast<Type>(found - type_names.begin());
  }

  void parse_property(Element& element) {
    Property& property = element.properties.emplace_back();
    auto word = file_.text.read_word();
    if (matches(word, "list")) {
      property.length_type = parse_type(file_.text.read_word());
      word = file_.text.read_word();
    }
    property.type = parse_type(word);
    std::string const name = to_lower(file_.text.read_word());
    if (property.length_type) {
      if (element.name == "face" && (name == "vertex_indices" || name == "vertex_index"))
        property.role = Role::corners;
    } else if (element.name == "vertex" && (name == "x" || name == "y" || name == "z")) {
      property.role = static_cast<Role>(name[0] - 'x');
    }
  }

  void check_elements() {
    for (Element const& element : elements_) {
      if (element.count == 0) continue;
      if (element.name == "vertex") {
        if (vertex_count_ != 0) file_.throw_error("the header has two vertex elements");
        if (!element.has_one(Role::x) || !element.has_one(Role::y) || !element.has_one(Role::z))
          file_.throw_error("the header must declare the vertex properties x, y and z once each");
        vertex_count_ = static_cast<int>(std::min<std::uint64_t>(element.count, INT32_MAX));
      } else if (element.name == "face" && !element.has_one(Role::corners)) {
        file_.throw_error("the header must declare one face list named vertex_indices");
      } else if (element.name == "tristrips") {
        file_.throw_error("triangle strips are not supported; save the file with faces");
      }
    }
  }

  void parse_records(Element const& element) {
    if (element.properties.empty()) return;
    std::size_t bytes = 0;
    for (Property const& property : element.properties)
      bytes += get_size(property.length_type.value_or(property.type));
    std::size_t const count = file_.check_count(element.count, quote_text(element.name) + " records",
                                                element.properties.size(), bytes);
    bool const is_vertex = element.name == "vertex";
    if (is_vertex) reserve_more(vertices_, count);
    if (element.name == "face") faces_.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      file_.advance();
      std::array<double, 5> by_role{};
      for (Property const& property : element.properties) {
        if (property.length_type) {
          parse_list(property, read_index(*property.length_type));
        } else {
          by_role[static_cast<std::size_t>(property.role)] = read_number(property.type);
        }
      }
      file_.end_record();
      if (is_vertex) file_.require_finite(vertices_.emplace_back(Vec3d{by_role[0], by_role[1], by_role[2]}));
    }
  }

  void parse_list(Property const& list, int length) {
    if (list.role != Role::corners) {
      for (int k = 0; k < length; ++k) read_number(list.type);
      return;
    }
    if (length < 3) file_.throw_error("a face needs at least 3 corners, but has ", length);
    corners_.clear();
    for (int k = 0; k < length; ++k) {
      int const corner = read_index(list.type);
      if (corner >= vertex_count_)
        file_.throw_error("a face references vertex ", corner, "; expected an index below ", vertex_count_);
      corners_.push_back(corner);
    }
    faces_.add(corners_);
  }

  /// Text is parsed in double precision, whatever type the header declares.
  double read_number(Type type) {
    char const* const expected = "a number";
    switch (file_.byte_order ? type : Type::float64) {
      case Type::int8: return file_.read<std::int8_t, double>(expected);
      case Type::uint8: return file_.read<std::uint8_t, double>(expected);
      case Type::int16: return file_.read<std::int16_t, double>(expected);
      case Type::uint16: return file_.read<std::uint16_t, double>(expected);
      case Type::int32: return file_.read<std::int32_t, double>(expected);
      case Type::uint32: return file_.read<std::uint32_t, double>(expected);
      case Type::int64: return file_.read<std::int64_t, double>(expected);
      case Type::uint64: return file_.read<std::uint64_t, double>(expected);
      case Type::float32: return file_.read<float, double>(expected);
      default: return file_.read<double>(expected);
    }
  }

  int read_index(Type type) {
    double const value = read_number(type);
    if (!(value >= 0 && value < INT32_MAX) || value != static_cast<int>(value))
      file_.throw_error("expected a count or a vertex index, but found ", to_text(value));
    return static_cast<int>(value);
  }

  RecordReader file_;
  std::vector<Element> elements_;
  int vertex_count_ = 0;
  std::vector<Vec3d> vertices_;
  Triangulator faces_;
  std::vector<int> corners_;
};

}  // namespace

TriangleMesh parse_ply(std::string const& name, std::string_view bytes) {
  return PlyParser(name, bytes).parse();
}

}  // namespace geokos::io::impl
