#include <array>
#include <atomic>
#include <climits>
#include <csignal>
#include <mutex>
#include <random>
#include <string>

#include <unistd.h>

#include "temporary_file.hpp"

namespace geokos::io::impl {

/// A node of the list that the signal handler reads. It takes no lock, so nodes are reused and never freed.
struct CleanupEntry {
  std::array<char, PATH_MAX + 1> path{};
  std::atomic<bool> is_active = false;
  CleanupEntry* next = nullptr;
};

namespace {

constexpr std::array terminating_signals{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};

std::atomic<CleanupEntry*> first_cleanup_entry = nullptr;
std::mutex list_mutex;
int active_entry_count = 0;

using SignalHandler = void (*)(int);

/// Installs `to` if the handler of `signal_number` is `from`.
void replace_handler(int signal_number, SignalHandler from, SignalHandler to) {
  struct sigaction action{};
  if (sigaction(signal_number, nullptr, &action) != 0 || action.sa_handler != from) return;
  action.sa_handler = to;
  sigaction(signal_number, &action, nullptr);
}

void remove_files_and_terminate(int signal_number) {
  for (CleanupEntry const* entry = first_cleanup_entry; entry != nullptr; entry = entry->next) {
    if (entry->is_active) unlink(entry->path.data());
  }
  replace_handler(signal_number, remove_files_and_terminate, SIG_DFL);
  raise(signal_number);
}

CleanupEntry* get_unused_entry() {
  for (CleanupEntry* entry = first_cleanup_entry; entry != nullptr; entry = entry->next) {
    if (!entry->is_active) return entry;
  }
  auto* const entry = new CleanupEntry;
  entry->next = first_cleanup_entry;
  first_cleanup_entry = entry;
  return entry;
}

}  // namespace

TemporaryFile::TemporaryFile(std::filesystem::path const& directory) {
  std::random_device random;
  path_ = directory / (".geokos-" + std::to_string(random()) + '-' + std::to_string(random()) + ".partial");
  std::scoped_lock const lock(list_mutex);
  entry_ = get_unused_entry();
  // A longer path cannot be created.
  entry_->path[path_.native().copy(entry_->path.data(), PATH_MAX)] = '\0';
  entry_->is_active = true;
  if (active_entry_count++ > 0) return;
  for (int const number : terminating_signals) replace_handler(number, SIG_DFL, remove_files_and_terminate);
}

TemporaryFile::~TemporaryFile() {
  unlink(path_.c_str());
  std::scoped_lock const lock(list_mutex);
  entry_->is_active = false;
  if (--active_entry_count > 0) return;
  for (int const number : terminating_signals) replace_handler(number, remove_files_and_terminate, SIG_DFL);
}

}  // namespace geokos::io::impl
