// How well recent work was run, by what the logs of tasks and sessions show.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "index/workspace.hpp"

namespace pmm {

struct AuditPart {
  std::string name;
  std::string question;  ///< What each occasion is, and when it counts as met.
  std::size_t occasions = 0;
  std::vector<std::string> lapses;

  /// From 0 to 100; nothing if there was no occasion.
  std::optional<std::size_t> score() const;
};

/// Ids of tasks.
struct SprintReview {
  std::string label;
  std::vector<std::string> planned;
  std::vector<std::string> done;
  std::vector<std::string> cancelled;
  std::vector<std::string> reworked;       ///< Tried again, or followed by a rework task.
  std::vector<std::string> scope_changes;  ///< Not ids: what changed once the work had begun.
};

struct Audit {
  std::vector<AuditPart> parts;
  std::optional<SprintReview> sprint;
  std::vector<std::string> problems;  ///< Logs that could not be read.

  /// The mean of the parts that have a score.
  std::optional<std::size_t> score() const;
};

/// Of the last `days`, or else of a sprint's tasks and the sessions in its time. An empty label is the latest sprint.
Audit audit(const Workspace& workspace, std::size_t days, const std::optional<std::string>& sprint);

}  // namespace pmm
