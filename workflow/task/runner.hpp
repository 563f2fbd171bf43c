// Runs a project's commands for a task, and keeps what they print. Only `start`, `verify` and `merge` come here.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "index/settings.hpp"
#include "workflow/task/book.hpp"

namespace pmm {

/// The keys under `task` whose commands the gate runs after the tests, in order.
constexpr std::string_view kGateCommands[] = {"build", "lint", "functional", "visual"};

/// How long one command may take.
std::chrono::seconds command_timeout(const Settings& settings);

struct TaskCommand {
  std::string shown;
  std::vector<std::string> argv;
  std::string folder;  ///< Below the runner's.
};

class CommandRunner {
 public:
  CommandRunner(const TaskBook& book, const Task& task, const Settings& settings, fs::path folder);

  /// One after another, up to the first that fails. With none, the check is skipped.
  /// Refuses to go on once the task is paused or cancelled.
  GateCheck run(std::string_view name, const std::vector<TaskCommand>& commands) const;
  /// The same for shell command lines.
  GateCheck run_lines(std::string_view name, const std::vector<std::string>& lines) const;

 private:
  /// What went wrong, if anything did.
  std::string run_one(const TaskCommand& command, const fs::path& output) const;

  const TaskBook& book_;
  const Task& task_;
  std::chrono::seconds timeout_;
  fs::path folder_;
};

}  // namespace pmm
