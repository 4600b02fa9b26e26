#include <bit>
#include <cmath>

#include "npy.hpp"
#include "readers.hpp"
#include "record_reader.hpp"
#include "table_layout.hpp"

namespace geokos::io::impl {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyArray {
  std::string_view type;  ///< with its byte order, such as "<f8"
  std::vector<std::size_t> shape;
  bool is_column_major = false;
  std::string_view data;
};

/// The text after `key` and its colon in the header's Python dictionary.
std::string_view find_dictionary_value(std::string const& name, std::string_view dictionary,
                                       std::string const& key) {
  std::size_t const colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) throw_error(Errc::file_format, name, ": the .npy header has no ", key);
  return trim(dictionary.substr(colon + 1));
}

std::vector<std::size_t> parse_shape(std::string const& name, std::string_view tuple) {
  std::vector<std::size_t> shape;
  for (std::string_view rest = tuple; rest.starts_with(shape.empty() ? '(' : ',');) {
    rest = trim(rest.substr(1));
    std::size_t extent = 0;
    std::size_t const length = read_leading_number(rest, extent);
    if (length != 0) shape.push_back(extent);
    rest = trim(rest.substr(length));
    if (rest.starts_with(')') && shape.size() == 2) return shape;
    if (length == 0) break;
  }
  throw_error(Errc::file_format, name, ": the array has the shape ",
              quote_text(tuple.substr(0, tuple.find(')') + 1)),
              "; expected two dimensions, with one row per point");
}

NpyArray parse_npy_header(std::string const& name, std::string_view bytes) {
  if (!bytes.starts_with(npy_magic) || bytes.size() < 12 || bytes[6] < 1 || bytes[6] > 3)
    throw_error(Errc::file_format, name, ": expected a .npy file of version 1, 2 or 3, as numpy.save writes");
  std::size_t const begin = bytes[6] == 1 ? 10 : 12;
  std::size_t const size = bytes[6] == 1 ? decode<std::uint16_t>(&bytes[8], std::endian::little)
                                         : decode<std::uint32_t>(&bytes[8], std::endian::little);
  if (size > bytes.size() - begin) throw_error(Errc::file_format, name, ": the .npy header is truncated");
  std::string_view const dictionary = bytes.substr(begin, size);
  std::string_view const type = find_dictionary_value(name, dictionary, "descr");
  if (!type.starts_with('\'') && !type.starts_with('"'))
    throw_error(Errc::file_format, name, ": this is a structured array; expected a plain array of numbers");
  std::string_view const order = find_dictionary_value(name, dictionary, "fortran_order");
  if (!order.starts_with("True") && !order.starts_with("False"))
    throw_error(Errc::file_format, name, ": fortran_order is ", quote_text(order),
                "; expected True or False");
  return {type.substr(1, type.find(type[0], 1) - 1),
          parse_shape(name, find_dictionary_value(name, dictionary, "shape")), order.starts_with("True"),
          bytes.substr(begin + size)};
}

struct NpyType {
  std::string_view code;
  std::size_t size;
  double (*decode)(char const*, std::endian);
};

template <class T>
constexpr NpyType make_npy_type(std::string_view code) {
  return {code, sizeof(T),
          [](char const* data, std::endian order) { return static_cast<double>(decode<T>(data, order)); }};
}

NpyType find_npy_type(std::string const& name, std::string_view type) {
  static constexpr std::array types{make_npy_type<double>("f8"),       make_npy_type<float>("f4"),
                                    make_npy_type<std::int64_t>("i8"), make_npy_type<std::uint64_t>("u8"),
                                    make_npy_type<std::int32_t>("i4"), make_npy_type<std::uint32_t>("u4"),
                                    make_npy_type<std::int16_t>("i2"), make_npy_type<std::uint16_t>("u2"),
                                    make_npy_type<std::int8_t>("i1"),  make_npy_type<std::uint8_t>("u1")};
  for (NpyType const& known : types) {
    if (type.find_first_of("<>|") == 0 && type.substr(1) == known.code) return known;
  }
  throw_error(Errc::file_format, name, ": the array has the type ", quote_text(type),
              "; expected float64, float32 or integers");
}

}  // namespace

std::vector<Vec3d> parse_npy(std::string const& name, std::string_view bytes,
                             PointListOptions const& options) {
  NpyArray const array = parse_npy_header(name, bytes);
  NpyType const type = find_npy_type(name, array.type);
  std::endian const order = array.type[0] == '>' ? std::endian::big : std::endian::little;
  std::size_t const row_count = array.shape[0];
  std::size_t const column_count = array.shape[1];
  auto const columns = select_unnamed_columns(name, column_count, options);
  if (row_count > array.data.size() / type.size / column_count ||
      row_count * column_count * type.size != array.data.size()) {
    throw_error(Errc::file_format, name, ": the header declares ", row_count, " x ", column_count,
                " values, but ", array.data.size(), " bytes follow; the file is truncated or corrupt");
  }

  std::size_t const row_stride = type.size * (array.is_column_major ? 1 : column_count);
  std::size_t const column_stride = type.size * (array.is_column_major ? row_count : 1);
  bool const requires_zero_z = has_padded_z(column_count, options);
  std::vector<Vec3d> points;
  reserve_more(points, row_count);
  for (std::size_t row = 0; row < row_count; ++row) {
    Vec3d& point = points.emplace_back();
    for (int axis = 0; axis < std::ssize(columns); ++axis)
      point[axis] = type.decode(&array.data[row * row_stride + columns[axis] * column_stride], order);
    if (requires_zero_z && std::abs(point.z) > 0) throw_nonzero_z(name);
  }
  return points;
}

std::string format_npy_header(std::string_view type, std::vector<std::size_t> const& shape,
                              bool is_column_major) {
  std::string dictionary = std::endian::native == std::endian::little ? "{'descr': '<" : "{'descr': '>";
  dictionary += type;
  dictionary += is_column_major ? "', 'fortran_order': True" : "', 'fortran_order': False";
  dictionary += ", 'shape': (";
  for (std::size_t const extent : shape) dictionary += std::to_string(extent) + ',';
  dictionary += ")}";
  // Version 1.0, with the values aligned to 64 bytes.
  constexpr std::size_t dictionary_size = 192 - npy_magic.size() - 4;
  dictionary.resize(dictionary_size - 1, ' ');
  return std::string(npy_magic) + std::string{1, 0, static_cast<char>(dictionary_size), 0} + dictionary +
         '\n';
}

}  // namespace geokos::io::impl
