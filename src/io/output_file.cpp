#include <cerrno>
#include <cstdio>
#include <cstring>
#include <locale>
#include <memory>
#include <optional>
#include <ostream>

#include <fcntl.h>
#include <unistd.h>

#include "file.hpp"
#include "temporary_file.hpp"
#include "text_reader.hpp"

namespace geokos::io::impl {
namespace {

namespace fs = std::filesystem;

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

using FileHandle = std::unique_ptr<std::FILE, FileCloser>;

/// Forwards to a `FILE`, since an `std::ofstream` cannot use an open descriptor.
class FileStreamBuffer : public std::streambuf {
 public:
  explicit FileStreamBuffer(std::FILE* file) : file_(file) {}

  /// The `errno` of the failed write, or 0.
  int get_error() const { return error_; }

 protected:
  std::streamsize xsputn(char const* data, std::streamsize size) override {
    if (size == 0) return 0;
    auto const written = static_cast<std::streamsize>(std::fwrite(data, 1, size, file_));
    if (written != size) error_ = errno;
    return written;
  }

  int_type overflow(int_type value) override {
    char const c = traits_type::to_char_type(value);
    return value == traits_type::eof() || xsputn(&c, 1) == 1 ? 0 : traits_type::eof();
  }

 private:
  std::FILE* file_;
  int error_ = 0;
};

[[noreturn]] void throw_write_error(fs::path const& path, int error_number) {
  throw_error(Errc::file_access, path.string(), ": cannot be written: ", std::strerror(error_number));
}

fs::path get_directory(fs::path const& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

/// What an output path refers to, after following symbolic links.
struct Destination {
  fs::path path;
  fs::file_status status;
  std::optional<int> descriptor;  ///< for a name such as /dev/stdout or /dev/fd/3

  bool is_stream() const { return descriptor || fs::is_other(status); }
};

Destination find_destination(fs::path const& path) {
  constexpr int max_link_count = 40;
  fs::path target = path;
  std::error_code error;
  for (int link_count = 0; link_count < max_link_count; ++link_count) {
    int descriptor = 0;
    if (from_text(target.filename().string(), descriptor) &&
        fs::equivalent(get_directory(target), "/dev/fd", error))
      return {target, {}, descriptor};
    // The link to a pipe in /proc cannot be resolved by name.
    fs::file_status const status = fs::status(target, error);
    if (fs::is_other(status) || !fs::is_symlink(fs::symlink_status(target, error)))
      return {target, status, {}};
    target = get_directory(target) / fs::read_symlink(target, error);
    if (error) throw_write_error(path, error.value());
  }
  throw_write_error(path, ELOOP);
}

/// Throws if `destination` is a directory, or is write-protected.
void check_permission(fs::path const& path, Destination const& destination) {
  if (destination.descriptor) {
    int const flags = fcntl(*destination.descriptor, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) throw_write_error(path, EBADF);
  } else if (fs::is_directory(destination.status)) {
    throw_write_error(path, EISDIR);
  } else if (access(destination.path.c_str(), W_OK) != 0 && (errno != ENOENT || !path.has_filename())) {
    throw_write_error(path, errno);
  }
}

/// Takes ownership of `descriptor`, the result of `open` or `dup`.
void write_descriptor(fs::path const& path, int descriptor, std::function<void(std::ostream&)> const& write) {
  if (descriptor < 0) throw_write_error(path, errno);
  FileHandle file(fdopen(descriptor, "w"));
  if (!file) {
    int const error_number = errno;
    close(descriptor);
    throw_write_error(path, error_number);
  }
  FileStreamBuffer buffer(file.get());
  std::ostream stream(&buffer);
  stream.imbue(std::locale::classic());
  write(stream);
  if (!stream) throw_write_error(path, buffer.get_error());
  if (std::fclose(file.release()) != 0) throw_write_error(path, errno);
}

int create_file(TemporaryFile const& file) {
  return open(file.path().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

}  // namespace

bool is_stream(fs::path const& path) {
  return find_destination(path).is_stream();
}

void check_writable(fs::path const& path) {
  Destination const destination = find_destination(path);
  check_permission(path, destination);
  if (destination.is_stream()) return;
  fs::path const directory = get_directory(destination.path);
  if (std::error_code error; !fs::exists(directory, error) && !error) {
    throw_error(Errc::file_access, path.string(), ": cannot be written: the directory ", directory.string(),
                " does not exist");
  }
  TemporaryFile const temporary(directory);
  write_descriptor(path, create_file(temporary), [](std::ostream&) {});
}

void write_file(fs::path const& path, std::function<void(std::ostream&)> const& write) {
  Destination const destination = find_destination(path);
  check_permission(path, destination);
  if (destination.descriptor) {
    // A duplicate shares the offset and the append mode. Reopening the name would lose both.
    if (*destination.descriptor == STDOUT_FILENO) std::fflush(stdout);
    return write_descriptor(path, dup(*destination.descriptor), write);
  }
  if (destination.is_stream()) return write_descriptor(path, open(path.c_str(), O_WRONLY | O_CLOEXEC), write);

  TemporaryFile const temporary(get_directory(destination.path));
  std::error_code error;
  write_descriptor(path, create_file(temporary), [&](std::ostream& stream) {
    // Some file systems have no permissions, so a failure to copy them is not an error.
    if (fs::exists(destination.status))
      fs::permissions(temporary.path(), destination.status.permissions(), error);
    write(stream);
  });
  fs::rename(temporary.path(), destination.path, error);
  if (error) throw_write_error(path, error.value());
}

}  // namespace geokos::io::impl
