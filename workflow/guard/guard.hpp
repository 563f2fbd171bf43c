// The guard rail: what an agent's tool call may not do. It stops accidents, and is not a sandbox.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "index/project.hpp"

namespace pmm {

struct ToolCall {
  std::string tool;  ///< `Bash`, `Edit`, `Write`, `MultiEdit`, `NotebookEdit`, `Read` or `Grep`; any other passes.
  Json input;
  fs::path folder;    ///< The agent's current folder.
  std::string agent;  ///< Its type, such as `pmm:manager`; empty for a plain session.
};

struct Objection {
  enum class Decision { deny, ask };

  Decision decision = Decision::deny;
  std::string rule;    ///< Such as `force-push`.
  std::string reason;  ///< For the agent: what was stopped, and what to do instead.
};

/// Call it for every tool call: it decides itself which rules apply, reads no index and runs no program.
/// - In every session, the pmm commands that record a person's decision (`task approve`) get `ask`.
/// - The manager and the read-only agents may not edit code.
/// - They, task workers, and everyone if `guard.enabled` is set, may not run dangerous commands or read credentials.
std::optional<Objection> guard_tool_call(Project& project, const ToolCall& call);

}  // namespace pmm
