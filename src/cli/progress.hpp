#pragma once

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace geokos::cli {

/// A progress line on standard error. It appears only on a terminal, and only after 500 ms.
class Progress {
 public:
  Progress();
  Progress(Progress const&) = delete;
  Progress& operator=(Progress const&) = delete;
  ~Progress() { finish(); }

  /// Sets the current stage, and its percentage if known.
  void show(std::string const& stage, int percent = -1);

  /// Calls `work(begin, end)` for chunks of `count` items of `item_size` queries each. Without a terminal
  /// there is one chunk, which is fastest.
  template <class Work>
  void run_in_chunks(std::string const& stage, std::size_t count, std::size_t item_size, Work const& work) {
    std::size_t const chunk_size = std::max(count / 100, (std::size_t{1} << 20) / item_size + 1);
    std::size_t const step = thread_.joinable() ? chunk_size : count;
    for (std::size_t begin = 0; begin < count; begin += step) {
      show(stage, static_cast<int>(100 * begin / count));
      work(begin, std::min(begin + step, count));
    }
  }

  /// Erases the line and stops updating it, so that results can be printed.
  void finish();

 private:
  void run_loop();

  std::mutex mutex_;
  std::condition_variable finished_;
  std::string line_;
  bool is_finished_ = false;
  std::thread thread_;
};

}  // namespace geokos::cli
