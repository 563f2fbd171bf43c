// Which of the project's files a tool call showed to the model, or changed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/project.hpp"
#include "workflow/tool_call.hpp"

namespace pmm {

struct Touch {
  std::string path;
  bool edited = false;
  std::optional<std::string> former;  ///< The file before the edit. If unknown, HEAD stands in for it.
};

/// After the call, with the tool's `response`.
std::vector<Touch> touches_of(const Project& project, const ToolCall& call, const Json& response);

/// The path from the root, with links followed; nothing if it is outside.
std::optional<std::string> project_path(const Project& project, const fs::path& path);

}  // namespace pmm
