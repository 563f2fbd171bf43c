// A long command that never outlives pmm, however pmm ends.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "support/process.hpp"
#include "workflow/task/output.hpp"

namespace pmm {

class Job {
 public:
  /// It has no input. Its output is appended to `output` during `wait`, with secrets masked.
  Job(const Launch& launch, const fs::path& output);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  /// Stops the command and whatever it left running: by SIGTERM, and after three seconds by SIGKILL.
  ~Job();

  /// Its status as in `Finished`, if it ends within that time.
  std::optional<int> wait(std::chrono::milliseconds time);
  std::size_t bytes_printed() const { return bytes_printed_; }

 private:
  /// Moves some output to the log. False if none came within that time.
  bool relay(int milliseconds);
  void relay_rest();
  void reap();

  MaskedLog log_;
  Descriptor pipe_;
  std::size_t bytes_printed_ = 0;
  pid_t leader_ = -1;
  pid_t watchdog_ = -1;
  Descriptor lifeline_;
  std::optional<int> status_;
};

}  // namespace pmm
