#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace geokos::io::impl {

using ColumnNames = std::vector<std::string>;

/// The column names in a header line. A comment marker and a prefix such as "VARIABLES =" are removed. If
/// whitespace separates the names, a unit in brackets joins the name before it.
ColumnNames split_header(std::string_view line, char separator);

/// The columns that a header gives to x, y and z.
struct AxisColumns {
  std::array<std::optional<std::size_t>, 3> indices;
  bool is_ambiguous = false;  ///< other columns match equally well

  int count() const { return indices[0].has_value() + indices[1].has_value() + indices[2].has_value(); }
};

/// Finds the best set of names that differ only in their axis. The plain x, y and z rank first, then names of
/// positions, such as "pos_x", "x-coordinate" and "Points:0". Any other set, such as "u_x", is ambiguous if
/// there are more than three columns.
AxisColumns find_axis_columns(ColumnNames const& names);

/// The indices of the columns called `name`. Letter case and units matter only if there is an exact match.
std::vector<std::size_t> find_named_columns(ColumnNames const& names, std::string_view name);

}  // namespace geokos::io::impl
