#pragma once

#include <array>
#include <charconv>
#include <ostream>
#include <string>
#include <string_view>

#include <geokos/math/vec3.hpp>

namespace geokos::io::impl {

/// Formats numbers with round-trip precision and independent of the locale.
class TextWriter {
 public:
  explicit TextWriter(std::ostream& stream) : stream_(stream) {}

  /// Appends each of `words` to the current line, separated by spaces.
  template <class... Words>
  void append(Words const&... words) {
    (append_word(words), ...);
  }

  /// Appends `words`, and ends the line.
  template <class... Words>
  void write_line(Words const&... words) {
    append(words...);
    line_ += '\n';
    stream_.write(line_.data(), std::ssize(line_));
    line_.clear();
  }

 private:
  void append_word(std::string_view word) {
    if (!line_.empty()) line_ += ' ';
    line_ += word;
  }

  template <Arithmetic T>
  void append_word(T value) {
    std::array<char, 32> text{};
    auto const result = std::to_chars(text.data(), text.data() + text.size(), value);
    append_word(std::string_view(text.data(), result.ptr));
  }

  void append_word(Vec3d point) { append(point.x, point.y, point.z); }

  std::ostream& stream_;
  std::string line_;
};

}  // namespace geokos::io::impl
