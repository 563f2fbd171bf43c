// The steps before work starts, and the notes kept during it. None runs a command or touches a worktree.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/project.hpp"
#include "workflow/task/book.hpp"

namespace pmm {

constexpr std::size_t kMaxTaskTextBytes = 32 << 10;

/// `lite`, `medium` and `heavy`.
std::vector<std::string> task_tiers();

/// What is unset stays as it is.
struct TaskDescription {
  std::optional<std::string> title, goal, sprint, tier;
  std::optional<std::vector<std::string>> after;
};

struct PlanRevision {
  std::optional<std::string> text;
  std::optional<std::vector<std::string>> targets, criteria, scope, exempt;

  bool empty() const { return !text && !targets && !criteria && !scope && !exempt; }
};

/// Its targets are kept as written until it is planned.
Task add_task(const Workspace& workspace, const TaskDescription& description, const PlanRevision& draft);
Task edit_task(const Workspace& workspace, std::string_view id, const TaskDescription& description);
/// Resolves the targets and fixes the scope. The plan then needs approving, also if the task had started.
Task plan_task(Project& project, std::string_view id, const PlanRevision& revision);
/// The files that use the targets and that the plan does not let the worker change.
std::vector<std::string> users_outside_scope(Project& project, const Task& task);
/// Approves the plan, or allows one more attempt after three have failed.
Task approve_task(const Workspace& workspace, std::string_view id);
Task note_progress(const Workspace& workspace, std::string_view id, const std::string& text);

/// Returns text that may go into a log. Refuses a secret, and fails on text that is blank or too long.
const std::string& vetted(std::string_view what, const std::string& text);
/// Refuses in a background worker.
void require_outside_worker(std::string_view step);

}  // namespace pmm
