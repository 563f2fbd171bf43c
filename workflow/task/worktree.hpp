// A task's branch and worktree. Each function can be run again after a kill, and none discards work.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/project.hpp"
#include "workflow/task/book.hpp"

namespace pmm {

/// Names a branch and a worktree for a task that starts from the workspace's HEAD. Makes neither.
TaskPlace choose_place(const Workspace& workspace, const Task& task);

bool has_worktree(const TaskPlace& place);
/// Makes the branch and the worktree, where they are missing.
Task check_out(const TaskBook& book, const Workspace& workspace, Task task);
/// The same, then runs `task.setup` unless it has run there. Refuses if that fails.
Task prepare(const TaskBook& book, const Workspace& workspace, Task task, const Settings& settings);
/// The task's worktree as a project, which no flag narrows.
Project open_worktree(const Project& project, const TaskPlace& place);

/// For when a cache has proved damaged, and may be one of theirs.
void drop_worktree_caches(const Workspace& workspace);

/// A throwaway checkout of a commit, beside the task's worktree. The next one removes what a kill left of it.
class TrialCheckout {
 public:
  TrialCheckout(const Workspace& workspace, const TaskPlace& place, const std::string& commit);
  TrialCheckout(const TrialCheckout&) = delete;
  TrialCheckout& operator=(const TrialCheckout&) = delete;
  ~TrialCheckout();

  const fs::path& folder() const { return folder_; }

 private:
  void remove() const;

  const Workspace& workspace_;
  fs::path folder_;
};

/// Removes the worktree and the branch of a closed task as far as they hold nothing else. Says what stays, and why.
std::vector<std::string> clean_up(const TaskBook& book, const Workspace& workspace, const Task& task);

}  // namespace pmm
