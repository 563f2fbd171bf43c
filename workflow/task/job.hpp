// A long command that never outlives pmm, however pmm ends.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace pmm {

class Job {
 public:
  /// It has no input, and its output is appended to `output`.
  Job(const Launch& launch, const fs::path& output);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  /// Stops the command and whatever it left running: by SIGTERM, and after three seconds by SIGKILL.
  ~Job();

  /// Its status as in `Finished`, if it ends within that time.
  std::optional<int> wait(std::chrono::milliseconds time);

 private:
  fs::path output_;  ///< Its secrets are masked when the job ends.
  pid_t leader_;
  pid_t watchdog_ = -1;
  Descriptor lifeline_;
  std::optional<int> status_;
};

/// A command line from the settings, for `sh`. Its `{tests}` stands for `tests`, which the shell never reads as code.
std::vector<std::string> shell_argv(std::string command, const std::vector<std::string>& tests = {});

/// The end of a command's output, as whole lines.
std::string tail_of(const fs::path& output, std::size_t bytes);
/// Its last lines that are not blank, fit to be shown: without colours or secrets, and cut if long.
std::vector<std::string> last_lines(const fs::path& output, std::size_t count);
std::string without_colours(std::string text);

}  // namespace pmm
