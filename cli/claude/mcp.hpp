// `pmm mcp`: some of the commands as Model Context Protocol tools, in JSON-RPC with one message a line.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "cli/command.hpp"

namespace pmm {

constexpr std::size_t kMaxMcpMessageBytes = 1 << 20;

/// The reply to one line; nothing for a notification. `defaults` holds the global flags that the server was given.
std::optional<Json> answer_mcp(std::string_view line, const Arguments& defaults);

/// Answers standard input until it closes.
void serve_mcp(const Arguments& defaults);

}  // namespace pmm
