#include "../reserve.hpp"
#include "../text_reader.hpp"
#include "poly_mesh.hpp"

namespace geokos::io::impl::foam {
namespace {

FieldType const* find_field_type(std::string_view class_name) {
  for (FieldType const& type : field_types) {
    for (char const* const prefix : {"vol", "point"}) {
      std::string const name = prefix + std::string(type.type) + "Field";
      if (class_name == name || class_name == name + "::Internal") return &type;
    }
  }
  return nullptr;
}

/// Finds the `internalField` of a file, through the macros and includes that initial conditions use.
class FieldFinder {
 public:
  explicit FieldFinder(FileOpener const& open) : open_(open) {}

  /// Returns a parser at the value, or nothing if `file` has no such entry.
  std::optional<Parser> find_value(Parser file) {  // NOLINT(misc-no-recursion): max_include_count bounds it
    while (!file.is_at_end()) {
      if (file.accept(';')) continue;
      std::string const keyword = file.read_word();
      if (keyword.starts_with('#')) {
        std::string const argument = file.read_word();
        if (keyword != "#include" && keyword != "#includeIfPresent" && keyword != "#sinclude") continue;
        if (++include_count_ > max_include_count)
          file.throw_error("there are more than ", max_include_count, " includes");
        auto included = open_((std::filesystem::path(file.get_name()).parent_path() / argument).string());
        // A path that only OpenFOAM can resolve may redefine any macro.
        if (!included && keyword == "#include") macros_.clear();
        if (auto value = included ? find_value(*std::move(included)) : std::nullopt) return value;
      } else if (keyword != "internalField" && keyword != "value") {
        macros_[keyword] = expand_macros(file.read_value());
      } else if (file.peek() == 'n') {
        return file;
      } else {
        std::string const value = expand_macros(file.read_value());
        if (value.find_first_of("$#") != std::string::npos) {
          file.throw_error("internalField is ", quote_text(value),
                           ", which only OpenFOAM can evaluate; expand it with foamDictionary -expand");
        }
        return Parser(file.get_name() + ": internalField", value + ';');
      }
    }
    return std::nullopt;
  }

 private:
  static constexpr int max_include_count = 64;
  static constexpr std::size_t max_expanded_size = 4096;

  /// Replaces each `$name` and `${name}` that is defined.
  std::string expand_macros(std::string text) const {
    for (std::size_t at = text.find('$'); at < text.size() && text.size() < max_expanded_size;) {
      bool const has_braces = text[at + 1] == '{';
      std::size_t const begin = at + (has_braces ? 2 : 1);
      std::size_t const end = std::min(text.find_first_of(" ()}", begin), text.size());
      auto const found = macros_.find(text.substr(begin, end - begin));
      if (found != macros_.end()) text.replace(at, end - at + (has_braces ? 1 : 0), found->second);
      at = text.find('$', at + (found == macros_.end() ? 1 : found->second.size()));
    }
    return text;
  }

  FileOpener const& open_;
  Entries macros_;
  int include_count_ = 0;
};

void read_values(Parser& file, FieldType const& type, std::size_t count, std::vector<double>& values) {
  std::string const form = file.read_word();
  if (form == "uniform") {
    std::vector<double> tuple;
    file.read_tuple(tuple, type.tuple_size);
    reserve_more(values, count * tuple.size());
    for (std::size_t i = 0; i < count; ++i) {
      for (double const value : tuple) values.push_back(value);
    }
  } else if (form == "nonuniform") {
    if (file.peek() == 'L' && file.read_word() != type.list_type)
      file.throw_error("expected a ", type.list_type, ", as the class in the header declares");
    file.read_scalars(values, type.tuple_size, count);
  } else {
    file.throw_error("expected uniform or nonuniform, but found ", quote_text(form));
  }
  file.expect(';');
}

}  // namespace

bool is_field(Parser const& file) {
  return find_field_type(file.get_header().class_name) != nullptr;
}

void parse_field(Parser file, std::string const& field_name, FileOpener const& open, PolyMesh& mesh) {
  std::string const name = file.get_name();
  FieldType const* const type = find_field_type(file.get_header().class_name);
  if (type == nullptr) throw_invalid(name, "expected the class of a field, such as volScalarField");
  bool const is_on_cells = file.get_header().class_name.starts_with("vol");
  std::size_t const count = is_on_cells ? static_cast<std::size_t>(mesh.cell_count) : mesh.points.size();
  std::optional<Parser> value = FieldFinder(open).find_value(std::move(file));
  if (!value) throw_invalid(name, "there is no internalField");

  MeshField field{field_name, std::max(type->tuple_size, 1)};
  read_values(*value, *type, count, field.values);
  if (field.size() != count)
    throw_invalid(name, "has ", field.size(), " values, but the mesh has ", count,
                  is_on_cells ? " cells" : " points");
  for (std::size_t i = 0; field.component_count == 6 && i < field.values.size(); i += 6) {
    std::array<double, 6> tensor{};
    std::copy_n(&field.values[i], 6, tensor.begin());
    for (std::size_t k = 0; k < 6; ++k) field.values[i + k] = tensor[symmetric_tensor_order[k]];
  }
  (is_on_cells ? mesh.cell_fields : mesh.point_fields).push_back(std::move(field));
}

}  // namespace geokos::io::impl::foam
