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

/// The output of a git command that prints one line; empty if it fails.
std::string git_line(const fs::path& folder, std::vector<std::string> arguments);
/// The commit at the tip of a branch; empty if there is no such branch.
std::string tip_of(const fs::path& folder, std::string_view branch);
bool is_ancestor(const fs::path& folder, const std::string& older, const std::string& newer);
/// The folder in which a branch is checked out.
std::optional<fs::path> checkout_of(const fs::path& folder, std::string_view branch);

/// The commit that the task would be merged into; empty if that branch has gone.
std::string parent_tip(const fs::path& folder, const TaskPlace& place);
/// Where the task's own commits begin: its base, or the later commit of its parent branch that it has taken in.
std::string fork_point(const fs::path& folder, const TaskPlace& place);
/// Their hashes and subjects, latest first.
std::vector<std::string> own_commits(const fs::path& folder, const TaskPlace& place);
Settings settings_at(const fs::path& folder, const std::string& commit);

/// What a worktree holds besides its last commit. A folder that git ignores as a whole is one entry.
struct Loose {
  std::vector<std::string> modified;
  std::vector<std::string> untracked;
  std::vector<std::string> ignored;

  static Loose in(const fs::path& worktree);
  /// The untracked and ignored entries that have come since `earlier`.
  std::vector<std::string> made_since(const Loose& earlier) const;
  /// The modified and untracked files, less caches and by-products.
  std::vector<std::string> uncommitted(const Task& task) const;
};

/// Those that someone has written to since the last setup or gate run, which makes them work.
std::vector<std::string> edited_by_products(const Task& task);

/// Removes the worktree and the branch of a closed task as far as they hold nothing else. Says what stays, and why.
std::vector<std::string> clean_up(const TaskBook& book, const Workspace& workspace, const Task& task);

}  // namespace pmm
