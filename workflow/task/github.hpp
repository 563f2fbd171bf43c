// GitHub, through `gh`. Every value goes to it as `--flag=value` or on standard input, and so stays text.
#pragma once

#include <string>
#include <vector>

#include "index/workspace.hpp"
#include "workflow/task/task.hpp"

namespace pmm {

/// Pushes the verified commit, and returns the address of its pull request, which may have been open already.
std::string open_pull_request(const fs::path& folder, const Task& task);

struct SyncChange {
  std::string task;
  std::string action;  ///< `created`, `updated` or `closed` for an issue; `merged` for a pull request.
  std::string url;
};

/// Gives each open task an issue, keeps it up to date and closes it with the task. Takes note of merged pull requests.
std::vector<SyncChange> sync_tasks(const Workspace& workspace);

}  // namespace pmm
