#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <ostream>
#include <set>

#include <geokos/io/fields.hpp>

#include "check_fields.hpp"
#include "escape.hpp"
#include "file.hpp"
#include "npy.hpp"
#include "write_rows.hpp"

namespace geokos::io {
namespace {

template <Arithmetic T>
void append_entry(std::string& text, T value) {
  std::array<char, 32> digits;
  // The sign of a NaN has no meaning.
  if (std::isnan(static_cast<double>(value))) value = std::numeric_limits<T>::quiet_NaN();
  text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
  text += ',';
}

void append_entry(std::string& text, Vec3d vector) {
  for (int axis = 0; axis < 3; ++axis) append_entry(text, vector[axis]);
}

bool is_vector(Field const& field) {
  return std::holds_alternative<std::span<Vec3d const>>(field.values);
}

std::string format_header(Fields const& columns) {
  std::string header;
  std::set<std::string> names;
  auto const add_name = [&](std::string const& name) {
    std::string const quoted = impl::quote_csv(name);
    if (!names.insert(quoted).second)
      impl::throw_error(Errc::invalid_argument, "two columns are named ", impl::quote_text(name));
    header += quoted + ',';
  };
  for (Field const& column : columns) {
    if (is_vector(column)) {
      for (char const axis : {'x', 'y', 'z'}) add_name((column.name.empty() ? "" : column.name + '_') + axis);
    } else {
      add_name(column.name);
    }
  }
  header.back() = '\n';
  return header;
}

void check_columns(std::filesystem::path const& path, Fields const& columns) {
  if (columns.empty())
    impl::throw_error(Errc::invalid_argument, path.string(),
                      ": columns is empty; expected at least one field");
  impl::check_fields(columns, static_cast<double>(columns[0].size()), "rows");
}

template <class T>
void write_bytes(std::ostream& stream, std::span<T const> values) {
  stream.write(reinterpret_cast<char const*>(values.data()),
               static_cast<std::streamsize>(values.size_bytes()));
}

void write_npy_field(std::ostream& stream, Field const& field) {
  std::vector<std::size_t> shape{field.size()};
  if (is_vector(field)) shape.push_back(3);
  if (auto const extents = field.extents)
    shape = {std::size_t(extents->x), std::size_t(extents->y), std::size_t(extents->z)};
  bool const is_integer = std::holds_alternative<std::span<int const>>(field.values);
  stream << impl::format_npy_header(is_integer ? "i4" : "f8", shape, field.extents.has_value());
  std::visit([&](auto values) { write_bytes(stream, values); }, field.values);
}

void append_components(std::vector<double>& row, double value) {
  row.push_back(value);
}

void append_components(std::vector<double>& row, Vec3d vector) {
  row.insert(row.end(), {vector.x, vector.y, vector.z});
}

void write_npy_table(std::ostream& stream, Fields const& columns) {
  std::size_t const row_count = columns[0].size();
  std::size_t column_count = 0;
  for (Field const& column : columns) column_count += is_vector(column) ? 3 : 1;
  stream << impl::format_npy_header("f8", {row_count, column_count}, /*is_column_major=*/false);
  std::vector<double> entries;
  for (std::size_t row = 0; row < row_count && stream; ++row) {
    entries.clear();
    for (Field const& column : columns)
      std::visit([&](auto values) { append_components(entries, values[row]); }, column.values);
    write_bytes<double>(stream, entries);
  }
}

}  // namespace

std::vector<int> impl::narrow_integers(std::string const& name, std::span<double const> values) {
  std::vector<int> integers;
  integers.reserve(values.size());
  for (double const value : values) {
    if (value < std::numeric_limits<int>::min() || value > std::numeric_limits<int>::max()) {
      throw_error(Errc::too_large, "entry ", integers.size(), " of the field ", quote_text(name), " is ",
                  to_text(value), "; expected a 32-bit integer");
    }
    integers.push_back(static_cast<int>(value));
  }
  return integers;
}

void impl::write_rows(std::ostream& stream, Fields const& columns) {
  std::string text;
  std::size_t const row_count = columns[0].size();
  for (std::size_t row = 0; row < row_count && stream; ++row) {
    for (Field const& column : columns)
      std::visit([&](auto values) { append_entry(text, values[row]); }, column.values);
    text.back() = '\n';
    if (text.size() < 65536) continue;
    stream << text;
    text.clear();
  }
  stream << text;
}

void write_values(std::ostream& stream, Field const& field) {
  impl::write_rows(stream, {field});
}

void write_values(std::filesystem::path const& path, Field const& field) {
  impl::write_file(path, [&](std::ostream& stream) { write_values(stream, field); });
}

void write_csv(std::filesystem::path const& path, Fields const& columns) {
  check_columns(path, columns);
  std::string const header = format_header(columns);
  impl::write_file(path, [&](std::ostream& stream) { impl::write_rows(stream << header, columns); });
}

void write_npy(std::filesystem::path const& path, Fields const& columns) {
  check_columns(path, columns);
  impl::write_file(path, [&](std::ostream& stream) {
    if (columns.size() == 1) return write_npy_field(stream, columns[0]);
    write_npy_table(stream, columns);
  });
}

}  // namespace geokos::io
