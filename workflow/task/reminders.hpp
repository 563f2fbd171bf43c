// What the hooks tell an agent about tasks. Neither function reads the index or runs a program.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/workspace.hpp"

namespace pmm {

struct OpenTask {
  std::string id;  ///< Such as `T7`.
  std::string title;
  std::string state;
  std::string next;  ///< What it waits for: a question to answer, or the next command.
};

/// The tasks that were started and are neither merged nor cancelled, those that need a person first.
std::vector<OpenTask> open_tasks(const Workspace& workspace);

/// The reason to block a Stop or SubagentStop: this is a worker, and its task is unverified.
/// It is recorded in the task's log, and so is given once for each start or launch.
/// `agent` is empty for the main session. A subagent's `transcript` tells which task it has.
std::optional<std::string> remind_worker(const Workspace& workspace, std::string_view agent,
                                         const fs::path& transcript);

}  // namespace pmm
