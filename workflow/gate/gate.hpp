// The gate. Its commands come from the base commit and its scope from the approved plan, never from the worktree.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "index/project.hpp"
#include "workflow/task/task.hpp"

namespace pmm {

/// Judges the tip of the task's branch and logs the report. After a failure this begins the next attempt, for which
/// `cause` may be needed. Refuses, and counts no attempt, if the work is not committed.
Task verify_task(Project& project, std::string_view id, const std::optional<std::string>& cause);

}  // namespace pmm
