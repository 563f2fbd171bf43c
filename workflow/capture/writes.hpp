// Who may write the project's memory. Only a hook knows which agent is calling, so the rule is enforced there.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "workflow/guard/guard.hpp"
#include "workflow/session/log.hpp"
#include "workflow/session/timely.hpp"

namespace pmm {

/// Whether it is pmm's MCP tool `remember`, through the plugin or a server set up by hand.
bool is_remember_tool(std::string_view tool);
/// Whether the file is in auto-memory or in the team's memory folder.
bool is_memory_file(const Project& project, const fs::path& real_path);

struct Ruling {
  std::optional<Objection> objection;
  /// The call is `remember` with what the user asked for, and must be spared the cold test.
  bool requested = false;
};

/// The gatekeeper may write. Any other agent may write only what the user has just asked to have remembered, a
/// personal preference, or the repair of a `check` finding. No one may write a secret, and overriding the gate,
/// forgetting a note or switching capture off needs a person. A refused note is logged.
Ruling vet_memory_write(TimelyIndex& index, const SessionLog& log, const ToolCall& call);

}  // namespace pmm
