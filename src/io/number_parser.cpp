#include <cmath>
#include <string>

#include <fast_float/fast_float.h>

#include "number_parser.hpp"

namespace geokos::io::impl {
namespace {

/// Parses the word that starts `text`, with the D at index `marker` as its exponent marker.
[[gnu::noinline]] std::size_t read_fortran_double(std::string_view text, std::size_t marker, double& value) {
  std::string word(text.substr(0, text.find_first_not_of("+-0123456789", marker + 1)));
  word[marker] = 'e';
  return read_leading_double(word, value);
}

}  // namespace

std::size_t read_leading_double(std::string_view text, double& value) {
  if (text.empty()) return 0;
  bool const has_plus = text.starts_with('+') && !text.starts_with("+-");
  auto const result =
      fast_float::from_chars(text.data() + (has_plus ? 1 : 0), text.data() + text.size(), value);
  // Some versions of fast_float report underflow and overflow as errors. All of them store the rounded value.
  if (result.ec == std::errc::invalid_argument) return 0;
  auto const length = static_cast<std::size_t>(result.ptr - text.data());
  if (length < text.size() && (text[length] == 'D' || text[length] == 'd'))
    return read_fortran_double(text, length, value);
  bool const overflows = std::isinf(value) && text.substr(0, length).find_first_of("iI") == std::string::npos;
  return overflows ? 0 : length;
}

}  // namespace geokos::io::impl
