#pragma once

#include <filesystem>

namespace geokos::io::impl {

struct CleanupEntry;

/// A unique file name in `directory`. The file is removed by the destructor, and also if a signal such as
/// SIGINT or SIGTERM terminates the process. A signal that the program handles or ignores is left to it.
class TemporaryFile {
 public:
  explicit TemporaryFile(std::filesystem::path const& directory);
  TemporaryFile(TemporaryFile const&) = delete;
  TemporaryFile& operator=(TemporaryFile const&) = delete;
  ~TemporaryFile();

  std::filesystem::path const& path() const { return path_; }

 private:
  std::filesystem::path path_;
  CleanupEntry* entry_;
};

}  // namespace geokos::io::impl
