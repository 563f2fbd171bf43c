// Where tasks are kept: `tasks/ID/log.jsonl` in the state folder, one event a line.
// A writer replaces the whole log under a lock, so readers need none and a kill leaves the old log or the new.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/workspace.hpp"
#include "workflow/task/task.hpp"

namespace pmm {

/// In the main checkout, where it ignores itself.
constexpr std::string_view kWorktreesFolder = ".pmm-worktrees";

/// Nothing outside git, and for a bare repository or a submodule.
std::optional<fs::path> main_checkout(const Workspace& workspace);

/// `T7` may be written `t7` or `7`.
bool is_task_id(std::string_view word);

struct TaskList {
  std::vector<Task> tasks;            ///< Oldest first.
  std::vector<std::string> problems;  ///< One for each log that cannot be read.
};

class TaskBook {
 public:
  explicit TaskBook(const Workspace& workspace);

  std::optional<Task> find(std::string_view id) const;
  /// The same, but refuses an unknown id.
  Task get(std::string_view id) const;
  TaskList all() const;
  /// The task whose worktree has this top folder.
  std::optional<Task> at_worktree(const fs::path& folder) const;
  /// The task whose background worker this process descends from, or else the one whose worktree this is.
  std::optional<Task> current(const fs::path& root) const;

  Task create(const Json& description) const;
  /// Appends the event that `decide` makes of the task as it is under the lock; nothing if that is null.
  Task update(std::string_view id, const std::function<Json(const Task&)>& decide) const;
  Task append(std::string_view id, const Json& event) const;
  /// The same, provided that the step is legal at that moment.
  Task take(std::string_view id, TaskStep step, const Json& event) const;

  /// Also holds the briefs, the workers' output and that of the gate's commands.
  fs::path folder(const Task& task) const { return folder_ / task.id; }
  /// Held through a step that touches the worktree. Refuses if another has it for longer than `patience`.
  [[nodiscard]] FileLock lock_step(const Task& task,
                                   std::chrono::milliseconds patience = std::chrono::seconds(5)) const;
  bool is_in_step(const Task& task) const;
  /// Held while a worker lives. A lock, unlike a process id, means the same in a sandbox and after a restart.
  [[nodiscard]] FileLock lock_worker(const Task& task) const;

 private:
  fs::path folder_;
  std::optional<fs::path> main_checkout_;
};

}  // namespace pmm
