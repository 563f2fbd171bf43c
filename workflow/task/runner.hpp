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
/// How much of a failed command's output its check quotes.
constexpr std::size_t kLinesOfFailure = 30;

/// The lines of the setting `task.NAME`, less the blank ones.
std::vector<std::string> command_lines(const Settings& settings, std::string_view name);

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
  /// The same for the lines of the setting `task.NAME`.
  GateCheck run_setting(std::string_view name) const;

 private:
  /// What went wrong, if anything did.
  std::string run_one(const TaskCommand& command, const fs::path& output) const;

  const TaskBook& book_;
  const Task& task_;
  const Settings& settings_;
  std::chrono::seconds timeout_;
  fs::path folder_;
};

}  // namespace pmm
