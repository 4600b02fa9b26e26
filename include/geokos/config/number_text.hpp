#pragma once

#include <charconv>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#ifdef __APPLE__
#include <xlocale.h>
#endif

#include <geokos/config/scalar.hpp>

// Host-side formatting and parsing for every precision. `std::to_chars` and `std::from_chars` are used for
// the types that every standard library supports.

namespace geokos::impl {

#ifdef GEOKOS_HAS_FLOAT128
int quad_to_text(char*, std::size_t, char const*, __float128) __asm__("strfromf128");
__float128 text_to_quad(char const*, char**) __asm__("strtof128");
#endif

/// Selects the "C" locale on this thread, so that the C library uses a decimal point.
class ClassicLocaleScope {
 public:
  ClassicLocaleScope() : previous_(uselocale(get_classic_locale())) {}
  ClassicLocaleScope(ClassicLocaleScope const&) = delete;
  ClassicLocaleScope& operator=(ClassicLocaleScope const&) = delete;
  ~ClassicLocaleScope() { uselocale(previous_); }

 private:
  static locale_t get_classic_locale() {
    static auto* const classic = newlocale(LC_ALL_MASK, "C", nullptr);
    return classic;
  }

  locale_t previous_;
};

/// Formats `x` so that it round-trips exactly. The meaningless sign of a NaN is omitted.
template <Real T>
std::string to_text(T x) {
  if (x != x) return "nan";  // NOLINT(misc-redundant-expression): std::isnan does not take every precision
  char text[64]{};
  if constexpr (sizeof(T) <= sizeof(double)) {
    std::to_chars(text, text + sizeof text, x);
  } else if constexpr (Quad<T>) {
#ifdef GEOKOS_HAS_FLOAT128
    ClassicLocaleScope const scope;
    quad_to_text(text, sizeof text, "%.36g", x);
#endif
  } else {
    ClassicLocaleScope const scope;
    std::snprintf(text, sizeof text, "%.*Lg", std::numeric_limits<T>::max_digits10, x);
  }
  return text;
}

/// `read_leading_number` through the C library.
template <Real T>
std::size_t read_with_c_library(std::string const& text, T& x) {
  ClassicLocaleScope const scope;
  char* end = nullptr;
  if constexpr (std::same_as<T, float>) {
    x = std::strtof(text.c_str(), &end);
  } else if constexpr (std::same_as<T, double>) {
    x = std::strtod(text.c_str(), &end);
  } else if constexpr (Quad<T>) {
#ifdef GEOKOS_HAS_FLOAT128
    x = text_to_quad(text.c_str(), &end);
#endif
  } else {
    x = std::strtold(text.c_str(), &end);
  }
  return static_cast<std::size_t>(end - text.c_str());
}

/// Parses the number at the start of `text` into `x`. Returns its length, or 0 if there is none.
template <Arithmetic T>
std::size_t read_leading_number(std::string_view text, T& x) {
  if constexpr (sizeof(T) > sizeof(double)) {
    std::string terminated(text);
    // Version 0.1.0 wrote these precisions with the decimal comma of the user's locale.
    std::size_t const comma = text.find(',');
    if (comma < text.size() - 1 && text[comma + 1] >= '0' && text[comma + 1] <= '9') terminated[comma] = '.';
    return read_with_c_library(terminated, x);
  } else if constexpr (requires(char const* position) { std::from_chars(position, position, x); }) {
    bool const has_plus = text.starts_with('+') && !text.starts_with("+-");
    auto const result = std::from_chars(text.data() + (has_plus ? 1 : 0), text.data() + text.size(), x);
    return result.ec == std::errc{} ? static_cast<std::size_t>(result.ptr - text.data()) : 0;
  } else {
    return read_with_c_library(std::string(text), x);  // libc++ 19 has std::from_chars only for integers.
  }
}

/// Parses all of `text` into `x`, or returns false. Accepts a leading + and Fortran's D exponent.
template <Arithmetic T>
bool from_text(std::string_view text, T& x) {
  std::size_t const length = read_leading_number(text, x);
  if (length == 0 || length == text.size()) return length != 0;
  if (text[length] != 'D' && text[length] != 'd') return false;
  std::string normalized(text);
  normalized[length] = 'e';
  return read_leading_number(normalized, x) == text.size();
}

}  // namespace geokos::impl
