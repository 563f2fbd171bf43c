// Who may write the project's memory. Only a hook knows which agent is calling, so the rule is enforced there.
#pragma once

#include <optional>
#include <string>

#include "workflow/session/log.hpp"
#include "workflow/session/timely.hpp"
#include "workflow/tool_call.hpp"

namespace pmm {

struct Ruling {
  std::optional<Objection> objection;
  /// The call is `remember` with what the user asked for, and must be spared the cold test.
  bool requested = false;
};

/// The gatekeeper may write. Any other agent may write only what the user has just asked to have remembered, a
/// personal preference, or the repair of a `check` finding. No one may write a secret, and overriding the gate,
/// forgetting a note or switching capture off needs a person. A refused note is logged.
Ruling vet_memory_write(TimelyIndex& index, const SessionLog& log, const ToolCall& call);

/// After a call, with the tool's `response`: a line on the note that it wrote, if it wrote one.
std::optional<std::string> note_written(const Project& project, const ToolCall& call, const Json& response);

}  // namespace pmm
