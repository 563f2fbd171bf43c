// What pmm does at each of Claude Code's events. docs/claude-code.md has the table.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "workflow/brief/brief.hpp"
#include "workflow/capture/capture.hpp"
#include "workflow/session/cues.hpp"
#include "workflow/session/orientation.hpp"

namespace pmm {

/// Most events set only one or two of these, or none.
struct HookResponse {
  std::vector<std::string> notices;  ///< For the user.

  // For the model.
  WorkingState state;
  std::optional<Orientation> orientation;
  Signal signal = Signal::none;  ///< In the prompt, which may be worth a note.
  Cues cues;
  std::optional<Workaround> workaround;
  std::optional<int> context_percent;  ///< Set when it is time for a handoff.

  // For the client.
  std::optional<Objection> objection;
  Json amended_input;                   ///< The whole input of the tool call; null to leave it.
  std::optional<std::string> reminder;  ///< Why the agent may not stop yet.
};

/// Calls `deliver` unless hooks are idle in the event's project. It may then start a background refresh.
void respond_to_event(const Json& event, const Deadline& deadline, BriefWriter write_brief,
                      const std::function<void(const HookResponse&)>& deliver);

/// Whether `PMM_DISABLE` is set.
bool hooks_are_disabled();

}  // namespace pmm
