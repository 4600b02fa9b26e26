#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <geokos/io/point_list.hpp>

namespace geokos::io::impl {

/// Which lines of a text table are data rows, and which of their fields are coordinates.
struct TableLayout {
  std::size_t header_line = 0;     ///< one-based, or 0 without a header
  std::size_t first_row_line = 0;  ///< beyond the end of the file if there are no rows
  char separator = ' ';
  bool has_tabs = false;             ///< whether a line of only tabs may be a row of empty fields
  std::size_t column_count = 0;      ///< without the empty columns at the end
  std::size_t max_column_count = 0;  ///< with them
  std::vector<std::size_t> columns;  ///< of x, y and optionally z
  bool requires_zero_z = false;      ///< see `has_padded_z`
};

/// Reads the lines up to the first data row. Throws if they do not determine the coordinate columns.
TableLayout find_table_layout(std::string const& name, std::string_view bytes,
                              PointListOptions const& options);

/// Whether unnamed columns are those of a planar point with z = 0. Any other third column is rejected, since
/// the columns could be an ID, x and y.
inline bool has_padded_z(std::size_t column_count, PointListOptions const& options) {
  return options.columns.empty() && options.dimension == 2 && column_count == 3;
}

/// The coordinate columns of a table without column names. Errors start with `position`.
std::vector<std::size_t> select_unnamed_columns(std::string const& position, std::size_t column_count,
                                                PointListOptions const& options);

[[noreturn]] void throw_nonzero_z(std::string const& position);

/// Advice for an error message if `row` seems to have decimal commas and also commas as separators.
char const* get_separator_advice(std::string_view row);

}  // namespace geokos::io::impl
