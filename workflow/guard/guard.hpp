// The guard rail: what an agent's tool call may not do. It stops accidents, and is not a sandbox.
#pragma once

#include <optional>

#include "index/project.hpp"
#include "workflow/tool_call.hpp"

namespace pmm {

/// Call it for every tool call: it decides itself which rules apply, reads no index and runs no program.
/// - In every session, the pmm commands that record a person's decision (`task approve`) get `ask`.
/// - The manager and the read-only agents may not edit code.
/// - They, task workers, and everyone if `guard.enabled` is set, may not run dangerous commands or read credentials.
std::optional<Objection> guard_tool_call(Project& project, const ToolCall& call);

}  // namespace pmm
