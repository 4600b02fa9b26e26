#pragma once

#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>

namespace geokos::test {

/// A file in its own temporary directory, which the destructor removes.
class ScratchFile {
 public:
  ScratchFile(std::string const& name, std::string const& bytes)
      : path_(std::filesystem::temp_directory_path() / ("geokos-" + std::to_string(std::random_device{}())) /
              name) {
    std::filesystem::create_directory(path_.parent_path());
    std::ofstream(path_, std::ios::binary) << bytes;
  }
  ScratchFile(ScratchFile const&) = delete;
  ScratchFile& operator=(ScratchFile const&) = delete;
  ~ScratchFile() {
    std::error_code ignored;
    std::filesystem::remove_all(path_.parent_path(), ignored);
  }

  std::filesystem::path const& path() const { return path_; }

  std::string bytes() const {
    std::ifstream stream(path_, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
  }

 private:
  std::filesystem::path path_;
};

}  // namespace geokos::test
