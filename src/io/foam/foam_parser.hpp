#pragma once

#include <bit>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <geokos/core/error.hpp>

namespace geokos::io::impl::foam {

/// The keywords of a dictionary, each with the text of its value.
using Entries = std::map<std::string, std::string>;

struct Header {
  std::string class_name;  ///< empty if the file has no header
  bool is_binary = false;  ///< whether lists of numbers are raw bytes; all other tokens are always text
  std::endian byte_order = std::endian::little;
  std::size_t label_size = 0;   ///< in bytes, or 0 if the header has no `arch`
  std::size_t scalar_size = 0;  ///< likewise
};

/// Tokenizes an OpenFOAM file. Copies share the bytes, and have their own position.
class Parser {
 public:
  /// Reads the `FoamFile` header, if there is one. `name` is the file name for error messages.
  Parser(std::string name, std::string bytes);

  std::string const& get_name() const { return name_; }
  Header const& get_header() const { return header_; }
  std::size_t count_unread() const { return rest_.size(); }

  /// Skips whitespace and comments, and returns the next character, or 0 at the end.
  char peek() {
    // The bytes end with a zero, so `data()` can be read at the end.
    if (*rest_.data() == ' ' || *rest_.data() == '\n') rest_.remove_prefix(1);
    char const next = *rest_.data();
    return next > ' ' && next != '/' ? next : skip_to_token();
  }

  bool accept(char token) {
    if (peek() != token) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void expect(char token) {
    if (!accept(token)) throw_unexpected(std::string{'"', token, '"'});
  }
  void expect_end();
  bool is_at_end();

  /// A keyword, or a quoted string without its quotes.
  std::string read_word();

  /// The text of an entry's value: up to its semicolon, or a whole subdictionary.
  std::string read_value();
  Entries read_dictionary();

  /// Reads the optional count of a list and its opening parenthesis. Returns the count, or -1.
  int begin_list();
  /// Reads the closing parenthesis, if it is next, and then compares `count` with `declared_count`.
  bool accept_list_end(int declared_count, std::size_t count);

  /// Appends a list. The form `count{value}` is accepted up to `max_uniform_count`.
  void read_labels(std::vector<int>& labels, std::size_t max_uniform_count);

  /// The fast path for a text list of faces: appends all that follow in the form `4(0 1 2 3)`.
  void read_plain_faces(std::vector<std::int64_t>& offsets, std::vector<int>& nodes);

  /// Appends a list of tuples. A `tuple_size` of 0 is a scalar without parentheses.
  void read_scalars(std::vector<double>& scalars, int tuple_size, std::size_t max_uniform_count);

  /// Appends one tuple in text form.
  template <class T>
  void read_tuple(std::vector<T>& values, int tuple_size);

  /// The parts of a collated file, one for each subdomain.
  std::vector<Parser> read_blocks();

  template <class... Args>
  [[noreturn]] void throw_error(Args const&... args) const {
    geokos::impl::throw_error(Errc::file_format, format_position(), args...);
  }

  [[noreturn]] void throw_unexpected(std::string_view expected);

 private:
  void read_header();
  char skip_to_token();
  void skip_comment();
  void skip_past(std::string_view terminator);
  std::string format_position() const;

  template <class T>
  T read_number(char const* expected);
  template <class T>
  void read_list(std::vector<T>& values, int tuple_size, std::size_t max_uniform_count);
  template <class T>
  void read_binary(std::vector<T>& values, std::size_t count);

  std::string name_;
  std::shared_ptr<std::string const> bytes_;
  std::string_view rest_;
  Header header_;
};

}  // namespace geokos::io::impl::foam
