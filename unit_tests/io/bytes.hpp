#pragma once

#include <algorithm>
#include <bit>
#include <string>

namespace geokos::test {

/// Builds a binary file of either byte order.
struct Bytes {
  std::endian order;
  std::string text;

  template <class... Values>
  Bytes& operator()(Values... values) {
    (append(values), ...);
    return *this;
  }

 private:
  void append(char const* substring) { text += substring; }

  template <class T>
  void append(T value) {
    text.append(reinterpret_cast<char const*>(&value), sizeof value);
    if (order != std::endian::native) std::reverse(text.end() - sizeof value, text.end());
  }
};

}  // namespace geokos::test
