// Running other programs, always with an argument vector and never through a shell.
#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/deadline.hpp"
#include "support/files.hpp"

namespace pmm {

struct Launch {
  std::vector<std::string> argv;
  fs::path folder;  ///< Empty for the current one.
  /// Changes to this process's environment; a variable without a value is removed.
  std::map<std::string, std::optional<std::string>> environment;
  std::string input;
  Deadline deadline;  ///< Past it, the program is killed and OutOfTime thrown.
};

struct Finished {
  int status = 0;  ///< The exit code; 128 plus the signal if killed; 127 if it could not start.
  std::string out;
  std::string err;

  bool ok() const { return status == 0; }
};

Finished run(const Launch& launch);

/// Starts a program in a session of its own, which outlives this process, and returns its id.
/// It has no input, and its output is appended to `log`.
pid_t start_detached(const Launch& launch, const fs::path& log = "/dev/null");

}  // namespace pmm
