#include <cerrno>
#include <cstring>
#include <fstream>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "file.hpp"
#include "reserve.hpp"
#include "text_reader.hpp"

namespace geokos::io::impl {

namespace fs = std::filesystem;

namespace {

/// Returns no bytes if the file or its file system does not support a mapping.
std::string_view map_file(fs::path const& path) {
  std::error_code size_error;
  auto const size = fs::file_size(path, size_error);
  int const descriptor = size_error ? -1 : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return {};
  void const* const data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (data == MAP_FAILED) return {};
  return {static_cast<char const*>(data), size};
}

}  // namespace

bool has_extension(fs::path const& path, std::string_view extension) {
  return matches(path.extension().string(), extension);
}

std::string read_file(fs::path const& path) {
  std::ifstream stream(path, std::ios::binary);
  std::error_code size_error;
  auto const expected_size = fs::file_size(path, size_error);
  std::string bytes;
  for (std::size_t step = size_error ? 65536 : expected_size + 1; stream; step = bytes.size()) {
    std::size_t const size = bytes.size();
    reserve_more(bytes, step);
    bytes.resize(size + step);
    stream.read(bytes.data() + size, static_cast<std::streamsize>(step));
    bytes.resize(size + static_cast<std::size_t>(stream.gcount()));
  }
  if (!stream.eof())
    throw_error(Errc::file_access, path.string(), ": cannot be read: ", std::strerror(errno));
  return bytes;
}

FileContents::FileContents(fs::path const& path) {
  mapping_ = is_stream(path) ? std::string_view() : map_file(path);
  if (mapping_.empty()) copy_ = read_file(path);
}

FileContents::~FileContents() {
  if (!mapping_.empty()) munmap(const_cast<char*>(mapping_.data()), mapping_.size());
}

void check_readable(fs::path const& path) {
  if (access(path.c_str(), R_OK) != 0)
    throw_error(Errc::file_access, path.string(), ": cannot be read: ", std::strerror(errno));
}

}  // namespace geokos::io::impl
