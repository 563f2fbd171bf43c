// Output for a person: made safe, and in colour and with progress only on a terminal.
#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

namespace pmm {

class Terminal {
 public:
  void print(std::string_view text);
  /// A line on standard error, after the program's name.
  void report(std::string_view message);

  static bool shows_progress();
  /// Shows nothing for work that is over in a moment.
  void progress(std::string_view stage, std::size_t done, std::size_t total);
  void clear_progress();

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point next_progress_ = Clock::now() + std::chrono::milliseconds(300);
  bool progress_shown_ = false;
};

}  // namespace pmm
