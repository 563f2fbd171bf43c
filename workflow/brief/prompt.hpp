// A brief as the text that a delegate reads.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "index/project.hpp"

namespace pmm {

/// What to append to the prompt of a subagent of this type, after a blank line. Nothing if the prompt names no file,
/// symbol or task of the project, or already holds a brief. The handoff is logged for `pmm audit`.
std::optional<std::string> brief_for_prompt(Project& project, std::string_view prompt, std::string_view agent);

}  // namespace pmm
