// What the hooks tell an agent about tasks. Neither function reads the index or runs a program.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/project.hpp"

namespace pmm {

struct OpenTask {
  std::string id;  ///< Such as `T7`.
  std::string title;
  std::string state;
  std::string next;   ///< What it waits for: a question to answer, or the next command.
  bool here = false;  ///< This project is the task's worktree.
};

/// The tasks that were started and are neither merged nor cancelled, those that need a person first.
std::vector<OpenTask> open_tasks(const Workspace& workspace);

struct Stopping {
  fs::path folder;
  std::string agent;          ///< Its type; empty for the main session.
  fs::path agent_transcript;  ///< Of a subagent, whose prompt tells which task it has.
};

/// The reason to block a Stop or SubagentStop: this is a worker, and its task is unverified.
/// It is recorded in the task's log, and so is given once for each start or launch.
std::optional<std::string> remind_worker(Project& project, const Stopping& stopping);

}  // namespace pmm
