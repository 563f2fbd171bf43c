// How full the model's context is, and when to advise a handoff.
#pragma once

#include <optional>

#include "workflow/session/log.hpp"

namespace pmm {

/// The status line knows how full the context is, and some hooks its size. Each passes that on to the other hooks.
void record_context_use(const SessionLog& log, int percent);
void record_context_window(const SessionLog& log, double tokens);
/// Whether it has reached `context.handoff_percent`.
bool is_time_for_handoff(Project& project, double percent);
/// The percentage in use, the first time that it is past the threshold since the context was last emptied.
std::optional<int> handoff_due(Project& project, const SessionLog& log, const fs::path& transcript);
/// After a compaction, when the model no longer has what it was told.
void context_emptied(const SessionLog& log);

}  // namespace pmm
