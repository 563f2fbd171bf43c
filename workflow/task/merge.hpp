// Bringing verified work home.
#pragma once

#include <optional>
#include <string_view>

#include "workflow/task/work.hpp"

namespace pmm {

struct MergeResult : StepResult {
  std::optional<GateCheck> post_merge;  ///< If one is configured.
  std::optional<Task> rework;           ///< Opened because that failed.
};

/// Merges the verified commit into the branch that the task started from. The merge is computed away from every
/// worktree, which then only moves forward to it, so a conflict or a kill leaves nothing half merged.
MergeResult merge_task(Project& project, std::string_view id);
/// Pushes the verified commit and opens a pull request.
MergeResult propose_task(Project& project, std::string_view id);

}  // namespace pmm
