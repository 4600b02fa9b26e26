#include <chrono>
#include <iostream>

#include <unistd.h>

#include "progress.hpp"

namespace geokos::cli {

Progress::Progress() {
  if (isatty(STDERR_FILENO) != 0) thread_ = std::thread([this] { run_loop(); });
}

void Progress::show(std::string const& stage, int percent) {
  std::scoped_lock const lock(mutex_);
  line_ = percent < 0 ? stage : stage + ", " + std::to_string(percent) + '%';
}

void Progress::finish() {
  {
    std::scoped_lock const lock(mutex_);
    is_finished_ = true;
  }
  finished_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Progress::run_loop() {
  using namespace std::chrono_literals;
  auto const start = std::chrono::steady_clock::now();
  std::size_t width = 0;
  auto const redraw = [&](std::string text) {
    width = std::max(width, text.size());
    text.resize(width, ' ');
    if (width > 0) std::cerr << '\r' + text + '\r';
  };
  std::unique_lock lock(mutex_);
  while (!finished_.wait_for(lock, width == 0 ? 500ms : 200ms, [&] { return is_finished_; }))
    redraw(line_ + " (" + std::to_string((std::chrono::steady_clock::now() - start) / 1s) + " s)");
  redraw("");
}

}  // namespace geokos::cli
