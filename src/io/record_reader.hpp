#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>

#include "reserve.hpp"
#include "text_reader.hpp"

namespace geokos::io::impl {

/// Decodes the value at `data`, which has the byte order `order`.
template <Arithmetic T>
T decode(char const* data, std::endian order) {
  std::array<char, sizeof(T)> bytes;
  std::memcpy(bytes.data(), data, sizeof(T));
  if (order != std::endian::native) std::ranges::reverse(bytes);
  return std::bit_cast<T>(bytes);
}

/// Reads a file of text headers and numeric records. A record is a text line, or binary once `byte_order` is
/// set. Error messages then give the byte offset instead of the line number.
class RecordReader {
 public:
  RecordReader(std::string name, std::string_view bytes)
      : text(std::move(name), bytes, /*min_text_size=*/8) {}

  TextReader text;
  std::optional<std::endian> byte_order;

  /// Advances to the next value, which in a text file may be on the next line.
  RecordReader& advance() {
    if (!byte_order && text.get_rest().empty() && !text.read_line()) throw_truncated();
    return *this;
  }

  /// Reads a value that binary records store as a `Stored`.
  template <Arithmetic Stored, Arithmetic T = Stored>
  T read(char const* expected) {
    if (!byte_order) return text.read_number<T>(expected);
    std::endian const order = *byte_order;
    return static_cast<T>(decode<Stored>(read_bytes(sizeof(Stored)), order));
  }

  /// Consumes `size` bytes of a binary file.
  char const* read_bytes(std::size_t size) {
    auto const unread = text.get_unread();
    if (unread.size() < size) throw_truncated();
    text.skip_bytes(size);
    return unread.data();
  }

  void end_record() {
    if (!byte_order && !text.get_rest().empty())
      text.throw_unexpected("the end of the line", text.get_rest());
  }

  /// Rejects a `count` that exceeds the remaining bytes, given an item's minimum size: `values` in a text
  /// file and `bytes` in a binary one.
  std::size_t check_count(std::uint64_t count, std::string_view items, std::size_t values,
                          std::size_t bytes) const {
    std::size_t const remaining = text.get_rest().size() + text.get_unread().size();
    if (count > (remaining + 1) / std::max<std::size_t>(byte_order ? bytes : 2 * values, 1))
      throw_error(count, ' ', items, " do not fit in the ", remaining,
                  " remaining bytes; the file is truncated or corrupt");
    if (count >= INT32_MAX)
      geokos::impl::throw_error(Errc::too_large, text.name(), ": ", count, ' ', items, " are too many");
    return count;
  }

  void require_finite(Vec3d p) const {
    if (!is_finite(p)) throw_error("a coordinate is not finite");
  }

  template <class... Args>
  [[noreturn]] void throw_error(Args const&... args) const {
    if (!byte_order) text.throw_error(args...);
    geokos::impl::throw_error(Errc::file_format, text.name(), ": before byte ", text.offset(), ": ", args...);
  }

  [[noreturn]] void throw_truncated() const { throw_error("unexpected end of file; it is truncated"); }
};

}  // namespace geokos::io::impl
