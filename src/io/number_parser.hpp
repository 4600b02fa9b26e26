#pragma once

#include <charconv>
#include <concepts>
#include <cstddef>
#include <string_view>

#include <geokos/config/scalar.hpp>

// The number syntax of all text formats. It does not depend on the locale.

namespace geokos::io::impl {

/// Parses the number at the start of `text`, rounded to the nearest double. Returns its length, or 0 if there
/// is none or it overflows. Accepts a leading +, "inf", "nan" and Fortran's D exponent.
std::size_t read_leading_double(std::string_view text, double& value);

/// The same for any type. An integer has base 10, and must be in the range of `T`.
template <Arithmetic T>
std::size_t read_leading_number(std::string_view text, T& value) {
  if constexpr (std::integral<T>) {
    bool const has_plus = text.starts_with('+') && !text.starts_with("+-");
    auto const result = std::from_chars(text.data() + (has_plus ? 1 : 0), text.data() + text.size(), value);
    return result.ec == std::errc{} ? static_cast<std::size_t>(result.ptr - text.data()) : 0;
  } else {
    double parsed = 0;
    std::size_t const length = read_leading_double(text, parsed);
    value = static_cast<T>(parsed);
    return length;
  }
}

/// Parses all of `text`, or returns false.
template <Arithmetic T>
bool from_text(std::string_view text, T& value) {
  return !text.empty() && read_leading_number(text, value) == text.size();
}

}  // namespace geokos::io::impl
