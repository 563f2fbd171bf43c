#include "workflow/tool_call.hpp"

#include "support/text.hpp"

namespace pmm {

ToolCall ToolCall::in_block(const Json& block) { return {text_at(block, "name"), value_at(block, "input")}; }

bool ToolCall::edits_file() const { return is_one_of(tool, {"Edit", "MultiEdit", "Write", "NotebookEdit"}); }

bool ToolCall::remembers() const { return tool.starts_with("mcp__") && tool.ends_with("_pmm__remember"); }

const std::string& ToolCall::file() const {
  return text_at(input, tool == "NotebookEdit" ? "notebook_path" : "file_path");
}

std::string ToolCall::subject() const {
  for (const std::string_view key : {"command", "file_path", "pattern", "text"})
    if (const std::string& subject = text_at(input, key); !subject.empty()) return subject;
  return dump(input);
}

}  // namespace pmm
