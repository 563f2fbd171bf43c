// Starting, interrupting and abandoning the work on a task.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/project.hpp"
#include "workflow/brief/brief.hpp"
#include "workflow/task/book.hpp"
#include "workflow/task/overlap.hpp"

namespace pmm {

struct StepResult {
  Task task;
  std::vector<std::string> remarks;  ///< What was kept, or needs attention.
};

struct StartRequest {
  bool run = false;
  std::optional<std::string> cause;  ///< Of the failures so far.
};

struct StartResult : StepResult {
  Overlaps overlaps;  ///< With the other open tasks.
};

/// Begins an attempt, or picks up the one under way, making whatever is missing of its worktree.
StartResult start_task(Project& project, std::string_view id, const StartRequest& request, BriefWriter write);

/// The fields for an event that may begin an attempt. Refuses a third attempt without a root cause.
Json climb_ladder(const Task& task, const std::optional<std::string>& cause, std::string_view step);

/// Stops the worker and leaves the worktree as it is. A question parks the task until a person answers.
StepResult pause_task(const Workspace& workspace, std::string_view id, const std::optional<std::string>& reason,
                      const std::optional<std::string>& question);
/// If the task had a background worker, launches the same command again. Reads no command from the settings.
StepResult resume_task(Project& project, std::string_view id, const std::optional<std::string>& answer,
                       BriefWriter write);
StepResult cancel_task(const Workspace& workspace, std::string_view id, const std::optional<std::string>& reason);

}  // namespace pmm
