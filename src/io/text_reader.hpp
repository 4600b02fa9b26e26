#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <geokos/config/number_text.hpp>
#include <geokos/core/error.hpp>
#include <geokos/math/vec3.hpp>

#include "number_parser.hpp"

namespace geokos::io::impl {

using geokos::impl::throw_error;
using geokos::impl::to_text;

inline bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

inline std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

inline char to_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

inline std::string to_lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = to_lower(c);
  return result;
}

/// Case-insensitive comparison with a lowercase `keyword`.
inline bool matches(std::string_view text, std::string_view keyword) {
  return std::equal(text.begin(), text.end(), keyword.begin(), keyword.end(),
                    [](char c, char lower) { return to_lower(c) == lower; });
}

/// Truncates, escapes and quotes `text` for an error message.
std::string quote_text(std::string_view text);

/// Tokenizes text into lines and words. Skips a byte-order mark, blank lines and # comments, and accepts LF,
/// CR and CRLF.
class TextReader {
 public:
  /// Binary data may follow the first `min_text_size` bytes.
  TextReader(std::string name, std::string_view bytes, std::size_t min_text_size = std::string_view::npos);

  /// Advances to the next non-empty line. Returns false at the end of the file.
  bool read_line();

  /// Advances to the next line, even if it is blank or a comment. Only `get_line` returns its text.
  bool read_raw_line();

  /// The unconsumed part of the current line.
  std::string_view get_rest() const { return line_; }

  void skip_line() { line_ = {}; }

  /// The entire current line, including any comment.
  std::string_view get_line() const { return whole_line_; }

  /// The next word, or an empty view at the end of the line. A trailing backslash continues the line.
  std::string_view read_word();

  /// Consumes the next word if it is a number on the current line. The parser finds its end, which saves a
  /// scan.
  template <Arithmetic T>
  bool accept_number(T& value) {
    std::size_t const length = read_leading_number(line_, value);
    if (length == 0 || (length != line_.size() && !is_blank(line_[length]))) return false;
    consume(length);
    return true;
  }

  /// Parses the next word as a number. `expected` describes it in the error message.
  template <Arithmetic T>
  T read_number(char const* expected) {
    T value{};
    if (accept_number(value)) return value;
    if (auto const found = read_word(); !from_text(found, value)) throw_unexpected(expected, found);
    return value;
  }

  /// Parses the next three words as finite coordinates.
  Vec3d read_vertex();

  /// The bytes after the current line, and their offset in the file.
  std::string_view get_unread() const { return {bytes_.data() + next_, bytes_.size() - next_}; }
  std::size_t offset() const { return next_; }
  void skip_bytes(std::size_t count) { next_ += count; }

  std::string const& name() const { return name_; }
  std::size_t line_number() const { return line_number_; }

  template <class... Args>
  [[noreturn]] void throw_error_at(std::size_t line, Args const&... args) const {
    if (bytes_.empty()) geokos::impl::throw_error(Errc::file_format, name_, ": the file is empty");
    geokos::impl::throw_error(Errc::file_format, name_, ':', line, ": ", args...);
  }

  template <class... Args>
  [[noreturn]] void throw_error(Args const&... args) const {
    throw_error_at(line_number_, args...);
  }

  [[noreturn]] void throw_unexpected(std::string_view expected, std::string_view found) const;

 private:
  void consume(std::size_t length) {
    while (length < line_.size() && is_blank(line_[length])) ++length;
    line_.remove_prefix(length);
  }

  /// The index of the next `c`, or the file size. `cached` keeps the result, so each byte is searched once.
  std::size_t find_next(char c, std::size_t from, std::size_t& cached) const {
    if (cached <= from) cached = std::min(bytes_.find(c, from), bytes_.size());
    return cached;
  }

  std::string name_;
  std::string_view bytes_, whole_line_, line_;
  std::size_t next_, line_number_ = 0;
  std::size_t next_lf_ = 0, next_cr_ = 0, next_hash_ = 0;  ///< cached search results
};

}  // namespace geokos::io::impl
