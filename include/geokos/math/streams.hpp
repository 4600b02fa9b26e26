#pragma once

#include <cstring>
#include <istream>
#include <limits>
#include <ostream>
#include <string>

#include <geokos/config/number_text.hpp>
#include <geokos/math/mat3.hpp>

// Text and binary round trips, on the host. A read that fails sets the stream's failbit and changes nothing.

namespace geokos {

/// Writes "x y z" with digits that read back exactly, whatever the stream's precision.
template <Real T>
std::ostream& operator<<(std::ostream& stream, Vec3<T> const& a) {
  return stream << impl::to_text(a.x) + ' ' + impl::to_text(a.y) + ' ' + impl::to_text(a.z);
}

/// Reads three numbers separated by whitespace. They may be "inf" or "nan".
template <Real T>
std::istream& operator>>(std::istream& stream, Vec3<T>& a) {
  Vec3<T> parsed{};
  std::string token;
  for (int axis = 0; axis < 3; ++axis) {
    if (!(stream >> token) || !impl::from_text(token, parsed[axis])) stream.setstate(std::ios::failbit);
  }
  if (stream) a = parsed;
  return stream;
}

/// Writes one row per line.
template <Real T>
std::ostream& operator<<(std::ostream& stream, Mat3<T> const& m) {
  return stream << m.rows[0] << '\n' << m.rows[1] << '\n' << m.rows[2];
}

template <Real T>
std::istream& operator>>(std::istream& stream, Mat3<T>& m) {
  if (Mat3<T> parsed{}; stream >> parsed.rows[0] >> parsed.rows[1] >> parsed.rows[2]) m = parsed;
  return stream;
}

/// Writes the bytes of x, y and z in native byte order. Padding bytes are zero.
template <Real T>
std::ostream& write_binary(std::ostream& stream, Vec3<T> const& a) {
  // The x87 extended format, with its 64-bit significand, uses only 10 bytes of a `long double`.
  constexpr std::size_t value_size = std::numeric_limits<T>::digits == 64 ? 10 : sizeof(T);
  char bytes[3 * sizeof(T)]{};
  for (int axis = 0; axis < 3; ++axis) {
    T const value = a[axis];
    std::memcpy(bytes + axis * sizeof(T), &value, value_size);
  }
  return stream.write(bytes, sizeof bytes);
}

template <Real T>
std::istream& read_binary(std::istream& stream, Vec3<T>& a) {
  if (Vec3<T> parsed{}; stream.read(reinterpret_cast<char*>(&parsed), sizeof parsed)) a = parsed;
  return stream;
}

}  // namespace geokos
