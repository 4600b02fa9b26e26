#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include <geokos/core/error.hpp>

namespace geokos::io::impl {

/// Case-insensitive comparison with a lowercase `extension`.
bool has_extension(std::filesystem::path const& path, std::string_view extension);

/// Reads an entire file or pipe.
std::string read_file(std::filesystem::path const& path);

/// The contents of a file or a pipe. A regular file is mapped, since a copy takes as long as parsing binary
/// data.
class FileContents {
 public:
  explicit FileContents(std::filesystem::path const& path);
  FileContents(FileContents const&) = delete;
  FileContents& operator=(FileContents const&) = delete;
  ~FileContents();

  std::string_view get_bytes() const { return mapping_.empty() ? copy_ : mapping_; }

 private:
  std::string_view mapping_;
  std::string copy_;
};

/// Calls `parse`, one of readers.hpp, on the contents of `path`.
auto parse_file(std::filesystem::path const& path, auto parse) try {
  return parse(path.string(), FileContents(path).get_bytes());
} catch (std::bad_alloc const&) {
  geokos::impl::throw_error(Errc::out_of_memory, path.string(), ": there is not enough memory to read it");
}

/// Throws the error that `read_file` would for a missing or unreadable `path`. It does not open a pipe.
void check_readable(std::filesystem::path const& path);

/// Whether `path` is a device, a pipe, or the name of an open descriptor, such as /dev/stdout.
bool is_stream(std::filesystem::path const& path);

/// Throws if `write_file` could not start. It changes no file, and does not open a pipe.
void check_writable(std::filesystem::path const& path);

/// Calls `write` on a temporary file, which atomically replaces `path` on success, and is removed after an
/// exception or a terminating signal. A path that `is_stream` is written in place.
void write_file(std::filesystem::path const& path, std::function<void(std::ostream&)> const& write);

}  // namespace geokos::io::impl
