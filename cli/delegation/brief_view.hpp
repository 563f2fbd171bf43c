// A brief as the text that a delegate reads.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/command.hpp"
#include "workflow/brief/brief.hpp"

namespace pmm {

/// The default budget is on top of what the task itself says, which a worker must get whole.
std::string brief_text(const Brief& brief, const Arguments& arguments = {});
Json brief_json(const Brief& brief, const Arguments& arguments);

/// What to append to the prompt of a subagent of this type, after a blank line: see `brief_for_delegate`.
std::optional<std::string> brief_for_prompt(Project& project, std::string_view prompt, std::string_view agent);

}  // namespace pmm
