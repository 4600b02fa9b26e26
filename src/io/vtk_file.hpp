#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <geokos/math/vec3.hpp>

namespace geokos::io::impl {

/// A data array of a VTK file. It does not copy the values.
struct VtkArray {
  template <class T>
  VtkArray(std::string array_name, std::span<T const> values, int components = std::same_as<T, Vec3d> ? 3 : 1)
      : name(std::move(array_name)),
        type(std::same_as<T, std::uint8_t>   ? "UInt8"
             : std::same_as<T, int>          ? "Int32"
             : std::same_as<T, std::int64_t> ? "Int64"
                                             : "Float64"),
        component_count(components),
        bytes(reinterpret_cast<char const*>(values.data()), values.size_bytes()) {}

  template <class T>
  VtkArray(std::string array_name, std::vector<T> const& values,
           int components = std::same_as<T, Vec3d> ? 3 : 1)
      : VtkArray(std::move(array_name), std::span<T const>(values), components) {}

  template <class T>
  VtkArray(std::string array_name, std::vector<T>&& values, int components = 1) = delete;

  std::string name;
  char const* type;
  int component_count;
  std::string_view bytes;
};

/// Returns ` name="value"`. `value` is already escaped.
std::string format_attribute(char const* name, std::string const& value);

/// A VTK XML file, with its arrays appended to the markup as raw bytes.
class VtkFile {
 public:
  /// `type` is the type of the data set, such as "ImageData".
  VtkFile(std::string type, std::string const& attributes);

  void add_markup(std::string const& markup) { markup_ += markup + '\n'; }

  /// Adds the element `tag` with `arrays`, unless there are none.
  void add_arrays(std::string const& tag, std::vector<VtkArray> const& arrays);

  void write(std::filesystem::path const& path) const;

 private:
  struct Block {
    std::string prefix;  ///< the markup before the offset attribute
    std::string_view bytes;
  };

  std::string type_;
  std::vector<Block> blocks_;
  std::string markup_;  ///< the markup after the last array's offset attribute
  std::size_t total_bytes_ = 0;
};

}  // namespace geokos::io::impl
