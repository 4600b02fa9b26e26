#pragma once

#include "record_reader.hpp"

namespace geokos::io::impl {

/// Reads the values that the sections of a Gmsh file consist of.
class GmshReader : public RecordReader {
 public:
  using RecordReader::RecordReader;

  int version = 0;  ///< 2 for MSH 2.x, otherwise 41 or 42

  /// Advances to a line that is text even in a binary file.
  TextReader& read_text_line() {
    if (!text.read_line()) throw_truncated();
    return text;
  }

  /// Consumes the rest of the current line, and returns its quoted part if it has one.
  std::string read_name() {
    auto const line = text.get_line();
    std::size_t const open = line.find('"');
    std::size_t const close = line.find('"', open + 1);
    bool const is_quoted = open != std::string_view::npos;
    if (is_quoted && close == std::string_view::npos) throw_error("a name has no closing quote");
    std::string name(is_quoted ? line.substr(open + 1, close - open - 1) : text.get_rest());
    text.skip_line();
    return name;
  }

  int read_int(char const* expected) { return advance().read<std::int32_t>(expected); }
  std::uint64_t read_size(char const* expected) { return advance().read<std::uint64_t>(expected); }

  std::size_t read_count(char const* items, std::size_t values, std::size_t bytes) {
    return check_count(read_size("a count"), items, values, bytes);
  }

  /// Reads a count that has its own text line even in a binary file.
  std::size_t read_text_count(char const* items, std::size_t values, std::size_t bytes) {
    return check_count(read_text_line().read_number<std::uint64_t>("a count"), items, values, bytes);
  }

  /// Skips numbers. Gmsh writes the bounds of an empty entity with values that overflow a double.
  template <class Stored>
  void skip_numbers(std::size_t count) {
    for (; count > 0; --count) advance().read<Stored, long double>("a number");
  }

  int check_dimension(int dimension) const {
    if (dimension < 0 || dimension > 3) throw_error("a dimension must be 0 to 3, but is ", dimension);
    return dimension;
  }
};

}  // namespace geokos::io::impl
