// An agent's call of one of Claude Code's tools, and what pmm may have against it.
#pragma once

#include <string>
#include <string_view>

#include "support/files.hpp"
#include "support/json_input.hpp"

namespace pmm {

/// The plugin's agents that have rights or duties of their own.
constexpr std::string_view kGatekeeper = "pmm:memory-gatekeeper";
constexpr std::string_view kManager = "pmm:manager";
constexpr std::string_view kWorker = "pmm:worker";

struct ToolCall {
  std::string tool;
  Json input;
  fs::path folder;    ///< The agent's current folder.
  std::string agent;  ///< Its type, such as `pmm:manager`; empty for a plain session.

  /// The call in a `tool_use` block of the model's reply.
  static ToolCall in_block(const Json& block);

  bool runs_shell() const { return tool == "Bash"; }
  bool edits_file() const;
  /// pmm's MCP tool `remember`, through the plugin or a server set up by hand.
  bool remembers() const;

  const std::string& command() const { return text_at(input, "command"); }
  /// As written; empty for a tool that takes none.
  const std::string& file() const;
  /// What it is about: its command, file, pattern or text, or else all its input.
  std::string subject() const;
};

struct Objection {
  enum class Decision { deny, ask };

  Decision decision = Decision::deny;
  std::string rule;    ///< Such as `force-push`.
  std::string reason;  ///< What was stopped, and what to do instead.
};

template <class... Args>
Objection deny(std::string_view rule, std::format_string<Args...> reason, Args&&... args) {
  return {Objection::Decision::deny, std::string(rule), formatted(reason, std::forward<Args>(args)...)};
}

template <class... Args>
Objection ask_person(std::format_string<Args...> reason, Args&&... args) {
  return {Objection::Decision::ask, "person", formatted(reason, std::forward<Args>(args)...)};
}

}  // namespace pmm
