#include <bit>
#include <cstddef>

#include "escape.hpp"

namespace geokos::io::impl {
namespace {

std::string format_hex(char c) {
  auto const byte = static_cast<unsigned char>(c);
  return {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
}

bool is_control(char c) {
  return static_cast<unsigned char>(c) < ' ';
}

bool is_one_of(char c, std::string_view characters) {
  return characters.find(c) != std::string_view::npos;
}

/// The length of the UTF-8 character that starts `text`, or 0 if it is invalid. XML excludes U+FFFE and
/// U+FFFF.
std::size_t get_character_length(std::string_view text) {
  auto const lead = static_cast<unsigned char>(text[0]);
  auto const length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & (0x7fU >> length);
  for (char const c : text.substr(1, length - 1)) {
    auto const byte = static_cast<unsigned char>(c);
    if (std::countl_one(byte) != 1) return 0;
    code = code << 6 | (byte & 0x3fU);
  }
  constexpr char32_t min_code[] = {0, 0, 0x80, 0x800, 0x10000};
  bool const is_excluded = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
  return code < min_code[length] || code > 0x10ffff || is_excluded ? 0 : length;
}

/// Replaces invalid UTF-8, and control characters other than tab, LF and CR.
std::string replace_invalid_bytes(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    std::size_t const length = get_character_length(text);
    if (length == 0 || (is_control(text[0]) && !is_one_of(text[0], "\t\n\r"))) {
      result += "\\x" + format_hex(text[0]);
      text.remove_prefix(1);
    } else {
      result += text.substr(0, length);
      text.remove_prefix(length);
    }
  }
  return result;
}

}  // namespace

std::string escape_xml(std::string_view text) {
  std::string result;
  for (char const c : replace_invalid_bytes(text)) {
    if (is_one_of(c, "<>&\"\t\n\r")) {
      result += "&#" + std::to_string(int{c}) + ';';
    } else {
      result += c;
    }
  }
  return result;
}

std::string quote_json(std::string_view text) {
  std::string result = "\"";
  for (char const c : replace_invalid_bytes(text)) {
    if (is_control(c) || c == '"' || c == '\\') {
      result += "\\u00" + format_hex(c);
    } else {
      result += c;
    }
  }
  return result + '"';
}

std::string quote_csv(std::string_view text) {
  std::size_t const first = text.find_first_not_of(" \t\n\r");
  bool const is_formula = first != std::string_view::npos && is_one_of(text[first], "=+-@");
  std::string field = (is_formula ? "'" : "") + replace_invalid_bytes(text);
  if (field.find_first_of(",;#%\"\t\n\r") == std::string::npos) return field;
  std::string result = "\"";
  for (char const c : field) result.append(c == '"' ? 2 : 1, c);
  return result + '"';
}

}  // namespace geokos::io::impl
