#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

// The lexical rules of a text table. A separator is ';', '\t', ',', or ' ' for any run of whitespace.

namespace geokos::io::impl {

struct TableField {
  std::string_view text;  ///< without quotes and surrounding whitespace
  bool is_quoted = false;
};

using TableFields = std::vector<TableField>;

/// The length of the comment marker (#, % or //) that starts the trimmed `line`, or 0. A spreadsheet's error
/// value, such as #N/A, is not a comment.
std::size_t get_comment_marker_length(std::string_view line);

/// Removes a trailing # comment, and parentheses around the whole row.
std::string_view strip_row(std::string_view line);

/// The first of ';', '\t' and ',' that `line` has outside quotes and brackets, or ' '. A tab beside a comma
/// is padding.
char detect_separator(std::string_view line);

/// Splits `line` into `fields`. A field in double quotes may contain separators. Returns false if a quote is
/// not closed.
bool split_fields(std::string_view line, char separator, TableFields& fields);

/// The number of fields, less the empty ones at the end.
std::size_t count_used_fields(TableFields const& fields);

/// Parses `text` as a number with a decimal comma.
bool parse_decimal_comma(std::string_view text, double& value);

/// Whether `text` is a spreadsheet's error value, or another common spelling of a missing number.
bool is_missing_value(std::string_view text);

}  // namespace geokos::io::impl
