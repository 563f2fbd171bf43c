// A brief as the text that a delegate reads.
#pragma once

#include <string>

#include "cli/command.hpp"
#include "workflow/brief/brief.hpp"

namespace pmm {

/// The default budget is on top of what the task itself says, which a worker must get whole.
std::string brief_text(const Brief& brief, const Arguments& arguments);
Json brief_json(const Brief& brief, const Arguments& arguments);

/// With the default budget: a `BriefWriter`.
inline std::string delegate_text(const Brief& brief) { return brief_text(brief, {}); }

}  // namespace pmm
