#include <array>

#include "table_fields.hpp"
#include "text_reader.hpp"

namespace geokos::io::impl {
namespace {

/// The index of the quote that closes the one at `open`, or `npos`. A doubled quote is part of the text.
std::size_t find_closing_quote(std::string_view line, std::size_t open) {
  std::size_t close = line.find('"', open + 1);
  while (close != std::string_view::npos && line.substr(close).starts_with("\"\""))
    close = line.find('"', close + 2);
  return close;
}

bool starts_with_error_value(std::string_view text) {
  static constexpr std::array errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  return std::ranges::any_of(errors, [&](char const* error) { return text.starts_with(error); });
}

/// The index of a # that follows a number or precedes whitespace. The one in "probe #2" belongs to a label.
std::size_t find_trailing_comment(std::string_view line) {
  bool in_quotes = false;
  char previous = ' ';
  for (std::size_t i = 0; i < line.size(); ++i) {
    in_quotes = in_quotes != (line[i] == '"');
    if (line[i] == '#' && !in_quotes && !starts_with_error_value(line.substr(i))) {
      bool const is_isolated = i > 0 && line[i - 1] == ' ' && line.substr(i).starts_with("# ");
      if (is_digit(previous) || is_isolated) return i;
    }
    if (!is_blank(line[i])) previous = line[i];
  }
  return std::string_view::npos;
}

std::size_t find_field_end(std::string_view line, std::size_t from, char separator) {
  if (separator != ' ') return std::min(line.find(separator, from), line.size());
  while (from < line.size() && !is_blank(line[from])) ++from;
  return from;
}

}  // namespace

std::size_t get_comment_marker_length(std::string_view line) {
  if (line.starts_with('#')) return starts_with_error_value(line) ? 0 : 1;
  if (line.starts_with('%')) return 1;
  return line.starts_with("//") ? 2 : 0;
}

std::string_view strip_row(std::string_view line) {
  if (line.find('#') != std::string_view::npos) line = line.substr(0, find_trailing_comment(line));
  std::string_view const trimmed = trim(line);
  if (trimmed.starts_with('(') && trimmed.find(')') == trimmed.size() - 1)
    return trimmed.substr(1, trimmed.size() - 2);
  return line;
}

char detect_separator(std::string_view line) {
  std::string unquoted;
  char closer = '\0';
  for (char const c : trim(line)) {
    if (closer != '\0') {
      if (c == closer) closer = '\0';
      continue;
    }
    if (c == '"') closer = '"';
    if (c == '[') closer = ']';
    if (c == '(') closer = ')';
    unquoted += c;
  }
  if (unquoted.find(';') != std::string_view::npos) return ';';
  if (unquoted.find(",\t") != std::string_view::npos || unquoted.find("\t,") != std::string_view::npos)
    return ',';
  if (unquoted.find('\t') != std::string_view::npos) return '\t';
  return unquoted.find(',') != std::string_view::npos ? ',' : ' ';
}

bool split_fields(std::string_view line, char separator, TableFields& fields) {
  fields.clear();
  for (std::size_t begin = 0; begin <= line.size();) {
    while (begin < line.size() && is_blank(line[begin]) && (separator != '\t' || line[begin] != '\t'))
      ++begin;
    if (begin == line.size() && separator == ' ') break;
    bool const opens_quote = begin < line.size() && line[begin] == '"';
    std::size_t const close = opens_quote ? find_closing_quote(line, begin) : begin;
    if (close == std::string_view::npos) return false;
    std::size_t const end = find_field_end(line, close, separator);
    std::string_view const text = trim(line.substr(begin, end - begin));
    bool const is_quoted = opens_quote && text.size() == close - begin + 1;
    fields.push_back({is_quoted ? trim(text.substr(1, text.size() - 2)) : text, is_quoted});
    begin = end + 1;
  }
  return true;
}

std::size_t count_used_fields(TableFields const& fields) {
  std::size_t count = fields.size();
  while (count > 0 && fields[count - 1].text.empty()) --count;
  return count;
}

bool parse_decimal_comma(std::string_view text, double& value) {
  std::string normalized(text);
  std::ranges::replace(normalized, ',', '.');
  return from_text(normalized, value);
}

bool is_missing_value(std::string_view text) {
  static constexpr std::array spellings{"na", "n/a", "<na>", "null", "none", "missing", "-", "--", "?", "."};
  // Fortran fills a field with asterisks if the value does not fit.
  return text.find_first_not_of('*') == std::string_view::npos || starts_with_error_value(text) ||
         std::ranges::any_of(spellings, [&](char const* spelling) { return matches(text, spelling); });
}

}  // namespace geokos::io::impl
