// Getting candidate notes to the gatekeeper, and keeping its verdicts.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workflow/session/log.hpp"

namespace pmm {

/// False if `pmm capture off` was run in this clone, or the team's `capture.enabled` is false.
bool capture_is_on(Project& project);
void switch_capture(const Workspace& workspace, bool on);

/// The prompt that the gatekeeper gets: the working agent's, and then what the user really said last.
std::string gatekeeper_prompt(const SessionLog& log, std::string_view prompt);
/// Logs the rejections in the gatekeeper's last message.
void record_verdicts(const SessionLog& log, std::string_view message);

struct Rejection {
  std::string session;
  std::string time;
  std::string by;  ///< `gatekeeper`, or `hook` for a write that never reached it.
  std::string text;
};

/// The latest first.
std::vector<Rejection> rejections(const Workspace& workspace);

/// A command that failed, and the different one that then did its job.
struct Workaround {
  std::string failed;
  std::string worked;
  std::size_t times = 0;
};

void command_failed(const SessionLog& log, std::string_view command);
/// After an edit, a command that works shows only that the code was mended.
void code_changed(const SessionLog& log);
/// Returns a workaround once, when it has been seen `capture.repeats` times in this clone.
std::optional<Workaround> command_worked(Project& project, const SessionLog& log, std::string_view command);

}  // namespace pmm
