// Renders what hooks tell the model.
#pragma once

#include <cstddef>
#include <string>

#include "workflow/hook.hpp"

namespace pmm {

/// Tokens are estimated, so this leaves a margin below 2,000.
constexpr std::size_t kContextBudget = 1700;

/// The session's working state, if it has any, and then the orientation. A budget of 0 cuts nothing.
std::string context_text(const WorkingState& state, const Orientation& orientation, std::size_t budget);
Json context_json(const WorkingState& state, const Orientation& orientation);

/// Empty if there is nothing to tell it.
std::string text_for_model(const HookResponse& response);

}  // namespace pmm
