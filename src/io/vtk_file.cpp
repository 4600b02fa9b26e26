#include <bit>
#include <ostream>
#include <ranges>
#include <set>
#include <utility>

#include "escape.hpp"
#include "file.hpp"
#include "text_reader.hpp"
#include "vtk_file.hpp"

namespace geokos::io::impl {

std::string format_attribute(char const* name, std::string const& value) {
  return std::string(" ") + name + "=\"" + value + '"';
}

VtkFile::VtkFile(std::string type, std::string const& attributes) : type_(std::move(type)) {
  char const* const byte_order = std::endian::native == std::endian::little ? "LittleEndian" : "BigEndian";
  add_markup("<?xml version=\"1.0\"?>");
  add_markup("<VTKFile" + format_attribute("type", type_) + format_attribute("version", "1.0") +
             format_attribute("header_type", "UInt64") + format_attribute("byte_order", byte_order) + '>');
  add_markup('<' + type_ + attributes + '>');
}

void VtkFile::add_arrays(std::string const& tag, std::vector<VtkArray> const& arrays) {
  if (arrays.empty()) return;
  markup_ += '<' + tag;
  // The first field is the active one, which a viewer shows by default.
  int const first_count = arrays[0].component_count;
  if ((tag == "PointData" || tag == "CellData") && (first_count == 1 || first_count == 3))
    markup_ += format_attribute(first_count == 3 ? "Vectors" : "Scalars", escape_xml(arrays[0].name));
  markup_ += ">\n";
  std::set<std::string_view> names;
  for (VtkArray const& array : arrays) {
    if (array.name.empty()) throw_error(Errc::invalid_argument, "a field in a VTK file needs a name");
    if (!names.insert(array.name).second)
      throw_error(Errc::invalid_argument, "two fields are named ", quote_text(array.name));
    markup_ += "<DataArray" + format_attribute("type", array.type) +
               format_attribute("Name", escape_xml(array.name));
    if (array.component_count != 1)
      markup_ += format_attribute("NumberOfComponents", std::to_string(array.component_count));
    if (tag == "FieldData") markup_ += format_attribute("NumberOfTuples", "1");
    markup_ += format_attribute("format", "appended");
    blocks_.push_back({std::exchange(markup_, "/>\n"), array.bytes});
    total_bytes_ += sizeof(std::uint64_t) + array.bytes.size();
  }
  add_markup("</" + tag + '>');
}

void VtkFile::write(std::filesystem::path const& path) const {
  write_file(path, [&](std::ostream& stream) {
    // Arrays are stored in reverse order. meshio rewrites the offsets while it searches them, and in
    // ascending order it confuses two arrays at some sizes.
    std::size_t offset = total_bytes_;
    for (auto const& [prefix, bytes] : blocks_) {
      offset -= sizeof(std::uint64_t) + bytes.size();
      stream << prefix << format_attribute("offset", std::to_string(offset));
    }
    stream << markup_ << "</" << type_ << ">\n<AppendedData encoding=\"raw\">\n_";
    for (Block const& block : std::views::reverse(blocks_)) {
      std::uint64_t const size = block.bytes.size();
      stream.write(reinterpret_cast<char const*>(&size), sizeof size) << block.bytes;
    }
    stream << "\n</AppendedData>\n</VTKFile>\n";
  });
}

}  // namespace geokos::io::impl
