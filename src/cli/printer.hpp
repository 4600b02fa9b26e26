#pragma once

#include <iomanip>
#include <iostream>
#include <utility>

#include <geokos/config/number_text.hpp>
#include <geokos/io/mesh.hpp>
#include <geokos/math/mat3.hpp>
#include <geokos/shapes/box.hpp>

#include "../io/escape.hpp"

namespace geokos::cli {

/// Prints named values as a table or as one JSON object.
class Printer {
 public:
  explicit Printer(bool as_json) : as_json_(as_json) {}

  template <class Value>
  void operator()(char const* name, Value const& value) {
    if (as_json_) {
      std::cout << std::exchange(separator_, ",\n") << "  \"" << name << "\": " << format(value);
    } else {
      std::cout << std::left << std::setw(20) << name << format(value) << '\n';
    }
  }

  void finish() const { std::cout << (as_json_ ? "\n}\n" : ""); }

 private:
  std::string format_null() const { return as_json_ ? "null" : "-"; }
  std::string format(bool value) const {
    return as_json_ ? (value ? "true" : "false") : (value ? "yes" : "no");
  }
  static std::string format(std::integral auto value) { return std::to_string(value); }
  std::string format(double value) const {
    return impl::is_finite(value) ? impl::to_text(value + 0.0) : format_null();
  }
  std::string format(io::PhysicalGroup const& group) const {
    std::string const dimension = format(group.dimension), tag = format(group.tag),
                      size = format(group.elements.size());
    if (!as_json_)
      return tag + ' ' + io::impl::quote_json(group.name) + ": " + size + " of dimension " + dimension;
    return R"({"dimension": )" + dimension + R"(, "tag": )" + tag + R"(, "name": )" +
           io::impl::quote_json(group.name) + R"(, "elements": )" + size + '}';
  }
  std::string format(io::MeshField const& field) const {
    std::string const name = io::impl::quote_json(field.name);
    std::string const count = format(field.component_count);
    if (!as_json_) return name + ": " + count + (field.component_count == 1 ? " component" : " components");
    return R"({"name": )" + name + R"(, "components": )" + count + '}';
  }
  template <class Item>
  std::string format(std::vector<Item> const& items) const {
    std::vector<std::string> parts(items.size());
    std::ranges::transform(items, parts.begin(), [&](Item const& item) { return format(item); });
    return items.empty() && !as_json_ ? format_null() : join(parts, break_row());
  }
  std::string format(Vec3d v) const {
    return is_finite(v) ? join({format(v.x), format(v.y), format(v.z)}, " ") : format_null();
  }
  std::string format(Box<double> box) const { return join({format(box.low), format(box.high)}, " to "); }
  std::string format(Mat3d const& m) const {
    if (!is_finite(m.rows[0])) return format_null();
    return join({format(m.rows[0]), format(m.rows[1]), format(m.rows[2])}, break_row());
  }

  static std::string break_row() { return '\n' + std::string(20, ' '); }

  std::string join(std::vector<std::string> const& parts, std::string const& separator) const {
    std::string joined;
    for (auto const& part : parts) joined += (joined.empty() ? "" : as_json_ ? ", " : separator) + part;
    return as_json_ ? '[' + joined + ']' : joined;
  }

  bool as_json_;
  char const* separator_ = "{\n";
};

}  // namespace geokos::cli
