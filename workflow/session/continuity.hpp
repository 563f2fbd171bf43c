// What carries work over a compaction, a failure or the end of a session.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workflow/capture/signals.hpp"
#include "workflow/session/log.hpp"
#include "workflow/session/touches.hpp"

namespace pmm {

/// Logs a prompt of the user's.
void record_request(const SessionLog& log, std::string_view text, Signal signal);
/// Logs that a file of the project was read or edited, unless that is known.
void record_touch(const SessionLog& log, const Touch& touch);
/// Logs that a subagent stopped, and keeps its transcript in readable form under `subagent_file(id)`.
void record_subagent(const Project& project, const SessionLog& log, std::string_view id, std::string_view agent,
                     const fs::path& transcript, std::string_view result);
inline std::string subagent_file(std::string_view id) { return "agent-" + std::string(id); }

/// Hooks log as the session goes. This adds what only the transcript knows, such as all before `pmm init`.
void save_state(const Project& project, const SessionLog& log, const fs::path& transcript, std::string_view reason);

struct UserRequest {
  std::string text;    ///< Word for word, but for secrets.
  std::string signal;  ///< Such as `correction`; empty for an ordinary one.
};

struct WorkingState {
  std::vector<UserRequest> requests;  ///< Oldest first.
  std::vector<std::string> edited;    ///< The latest first.
  std::vector<std::string> read;      ///< The same, less those edited.
};

WorkingState working_state(const SessionLog& log);

struct Handoff {
  std::string session;
  std::string time;
  std::string summary;
  std::string next;
};

/// The latest that was left in this worktree.
std::optional<Handoff> last_handoff(const Workspace& workspace);
/// The previous session in this worktree, if an API failure was the last thing to happen in it.
std::optional<std::string> interrupted_session(const Workspace& workspace, std::string_view current);

/// Records the summary and the handoff, keeping an earlier one of the session for whichever is empty.
/// Returns what the next session will still lack, each with its remedy.
std::vector<std::string> end_session(Project& project, const SessionLog& log, std::string_view summary,
                                     std::string_view next);

}  // namespace pmm
